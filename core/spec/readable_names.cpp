#include "core/spec/readable_names.h"

#include <algorithm>

#include <llvm/ADT/StringSet.h>

namespace oplens::spec {
namespace {

// In the order of preference. `o` and `l` look like digits.
constexpr llvm::StringLiteral kParallelLetters = "mnijhgfedcba";
constexpr llvm::StringLiteral kReductionLetters = "kpqrsxyzwv";

std::optional<unsigned> findScaledLoop(const AffineExpr& index, unsigned symbol) {
  if (!index.isBinary()) return std::nullopt;
  if (index.kind() == AffineKind::Mul && index.rhs().asSymbol() == symbol)
    return index.lhs().asDim();
  const std::optional<unsigned> left = findScaledLoop(index.lhs(), symbol);
  return left ? left : findScaledLoop(index.rhs(), symbol);
}

class Namer {
 public:
  explicit Namer(op::StructuredOp& op) : op_(op) {
    for (const op::Operand& operand : op.operands) {
      taken_.insert(operand.name);
      taken_.insert(operand.typeVar);
    }
    for (const op::Attribute& attribute : op.attributes) taken_.insert(attribute.name);
    for (const op::Loop& loop : op.loops) taken_.insert(loop.name);
    for (const std::string& symbol : op.symbols) taken_.insert(symbol);
  }

  void run() {
    nameLoops(op::Iterator::Parallel, kParallelLetters);
    nameLoops(op::Iterator::Reduction, kReductionLetters);
    for (const auto [position, loop] : llvm::enumerate(op_.loops)) {
      claim(loop.name, "d" + std::to_string(position));
    }
    nameAttributeSymbols();
    nameSizes();
    for (const auto [position, symbol] : llvm::enumerate(op_.symbols)) {
      claim(symbol, "S" + std::to_string(position));
    }
  }

 private:
  void claim(std::string& name, std::string wanted) {
    if (!name.empty()) return;
    while (!taken_.insert(wanted).second) wanted += '_';
    name = std::move(wanted);
  }

  void nameLoops(op::Iterator iterator, StringRef letters) {
    SmallVector<op::Loop*, 8> unnamed;
    for (op::Loop& loop : op_.loops) {
      if (loop.iterator == iterator && loop.name.empty()) unnamed.push_back(&loop);
    }
    std::string chosen;
    for (size_t at = 0; at < letters.size() && chosen.size() < unnamed.size(); ++at) {
      const StringRef letter = letters.substr(at, 1);
      if (!taken_.contains(letter) && !taken_.contains(letter.upper())) chosen += letter;
    }
    llvm::sort(chosen);
    for (const auto [loop, letter] : llvm::zip(unnamed, chosen)) claim(loop->name, {letter});
  }

  /// The loop of the first `loop * symbol`; null if there is none.
  const op::Loop* loopScaledBy(unsigned symbol) const {
    for (const op::Operand& operand : op_.operands) {
      for (const AffineExpr& index : operand.indexing.results) {
        if (const std::optional<unsigned> loop = findScaledLoop(index, symbol))
          return &op_.loops[*loop];
      }
    }
    return nullptr;
  }

  void nameAttributeSymbols() {
    for (const op::Attribute& attribute : op_.attributes) {
      for (const auto [position, symbol] : llvm::enumerate(attribute.symbols)) {
        std::string name = attribute.name;
        if (attribute.symbols.size() > 1) {
          const op::Loop* loop = loopScaledBy(symbol);
          name = name.substr(0, 1) + (loop ? loop->name : std::to_string(position));
        }
        claim(op_.symbols[symbol], StringRef(name).upper());
      }
    }
  }

  void nameSizes() {
    for (const op::Operand& operand : op_.operands) {
      if (!operand.shape) continue;
      for (const auto [size, index] : llvm::zip(*operand.shape, operand.indexing.results)) {
        const std::optional<unsigned> symbol = size.asSymbol();
        const std::optional<unsigned> loop = index.asDim();
        if (symbol && loop) claim(op_.symbols[*symbol], StringRef(op_.loops[*loop].name).upper());
      }
    }
  }

  op::StructuredOp& op_;
  llvm::StringSet<> taken_;
};

}  // namespace

void giveReadableNames(op::StructuredOp& op) { Namer(op).run(); }

}  // namespace oplens::spec
