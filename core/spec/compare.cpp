#include "core/spec/compare.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "core/op/formula.h"
#include "core/spec/schema.h"
#include "core/spec/write/upgrade.h"

namespace oplens::spec {
namespace {

using op::Attribute;
using op::Expr;
using op::Operand;
using op::StructuredOp;

/// Spells the parts of an op so that parts of one meaning get one text, whatever they are called.
class Keys {
 public:
  /// Shapes count only where `other` has one too.
  Keys(const StructuredOp& op, const StructuredOp& other) : op_(op) {
    for (const Attribute& attribute : op.attributes) {
      for (const auto& [position, symbol] : llvm::enumerate(attribute.symbols)) {
        symbols_.try_emplace(symbol, formatted("{0}[{1}]", attribute.name, position));
      }
    }
    // A size is known by the first place where it stands alone, else by where it first appears.
    for (const bool standsAlone : {true, false}) {
      for (const auto& [position, operand] : llvm::enumerate(op.operands)) {
        if (!operand.shape || position >= other.operands.size() ||
            !other.operands[position].shape) {
          continue;
        }
        nameSizes(position, *operand.shape, standsAlone);
      }
    }
  }

  std::string ofSymbol(unsigned symbol) const {
    const auto found = symbols_.find(symbol);
    return found == symbols_.end() ? "" : found->second;
  }

  std::string of(ArrayRef<AffineExpr> indices) const {
    return llvm::join(llvm::map_range(indices, [&](const AffineExpr& index) { return of(index); }),
                      ",");
  }

  /// A variable is known by the first operand that has it.
  std::string ofType(StringRef typeVar) const {
    static const Schema kToday;
    if (kToday.predefinedType(typeVar)) return typeVar.str();
    const auto hasIt = [&](const Operand& operand) { return operand.typeVar == typeVar; };
    return std::to_string(llvm::find_if(op_.operands, hasIt) - op_.operands.begin());
  }

  std::string of(const Attribute& attribute) const {
    if (attribute.kind == Attribute::Kind::Function) {
      return formatted("{0} {1}", static_cast<int>(attribute.fnKind), attribute.defaultFn);
    }
    const std::vector<int64_t> values = attribute.defaultIndices.empty()
                                            ? neutralIndices(attribute.symbols.size())
                                            : attribute.defaultIndices;
    return formatted("[{0}]", llvm::make_range(values.begin(), values.end()));
  }

  std::string of(const Expr& expr) const {
    if (expr.kind == Expr::Kind::Constant) return expr.constant.str();
    if (expr.kind != Expr::Kind::Apply) {
      return formatted("{0}{1}", expr.kind == Expr::Kind::Operand ? '%' : '#', expr.position);
    }
    std::string key = expr.attribute ? "$" + op_.attributes[*expr.attribute].name : expr.fnName;
    for (const unsigned further : expr.furtherAttributes) key += "$" + op_.attributes[further].name;
    key += expr.ownKind + "<" + (expr.typeVar.empty() ? "" : ofType(expr.typeVar)) + ">(";
    for (const Expr& operand : expr.operands) key += of(operand) + ",";
    return key + ")";
  }

 private:
  void nameSizes(size_t operand, ArrayRef<AffineExpr> shape, bool standsAlone) {
    for (const auto& [dim, size] : llvm::enumerate(shape)) {
      if (standsAlone && size.isBinary()) continue;
      size_t count = 0;
      size.forEachLeaf([&, place = formatted("{0}.{1}", operand, dim)](const AffineExpr& leaf) {
        const std::optional<unsigned> symbol = leaf.asSymbol();
        if (symbol && symbols_.try_emplace(*symbol, formatted("{0}.{1}", place, count)).second)
          ++count;
      });
    }
  }

  /// Each term's key and its factor, which wraps as `index` does.
  using Terms = std::map<std::string, uint64_t>;

  void addTerms(const AffineExpr& index, uint64_t factor, Terms& terms) const {
    if (const auto constant = index.asConstant()) {
      terms[""] += factor * static_cast<uint64_t>(*constant);
    } else if (!index.isBinary()) {
      terms[index.asSymbol() ? "$" + ofSymbol(*index.asSymbol()) : index.str()] += factor;
    } else if (index.kind() == AffineKind::Add) {
      addTerms(index.lhs(), factor, terms);
      addTerms(index.rhs(), factor, terms);
    } else if (index.kind() == AffineKind::Mul && index.rhs().asConstant()) {
      addTerms(index.lhs(), factor * static_cast<uint64_t>(*index.rhs().asConstant()), terms);
    } else {
      std::string left = of(index.lhs());
      std::string right = of(index.rhs());
      if (index.kind() == AffineKind::Mul && right < left) std::swap(left, right);
      terms[formatted("{0}({1},{2})", static_cast<int>(index.kind()), left, right)] += factor;
    }
  }

  /// As a sum in which like terms are gathered, so their order makes no difference.
  std::string of(const AffineExpr& index) const {
    Terms terms;
    addTerms(index, 1, terms);
    std::string key;
    for (const auto& [term, factor] : terms) {
      if (factor != 0) key += formatted("+{0}*{1}", factor, term);
    }
    return key;
  }

  const StructuredOp& op_;
  std::map<unsigned, std::string> symbols_;
};

std::string loopsText(const StructuredOp& op) {
  std::vector<std::string> loops;
  loops.reserve(op.loops.size());
  for (const op::Loop& loop : op.loops) {
    loops.push_back(loop.name + ": " + op::nameOf(loop.iterator).str());
  }
  return loops.empty() ? "no loops" : llvm::join(loops, ", ");
}

std::string assignmentText(const StructuredOp& op, size_t output) {
  return op::accessOf(op, op.inputCount() + output) + " = " +
         op::expressionText(op, op.body[output]);
}

class Comparison {
 public:
  Comparison(const StructuredOp& before, const StructuredOp& after)
      : before_(before), after_(after), beforeKeys_(before, after), afterKeys_(after_, before) {
    borrowNames();
  }

  std::vector<Difference> run() && {
    if (before_.className != after_.className)
      add("the class name", before_.className, after_.className);
    compareSets("what it implements", before_.implements, after_.implements);
    compareSets("what it defines", before_.defines, after_.defines);
    if (!std::ranges::equal(before_.operands, after_.operands, {}, &Operand::role,
                            &Operand::role)) {
      // Nothing else can be paired up.
      add("the operands", op::formulaOf(before_), op::formulaOf(after_));
      return std::move(differences_);
    }
    for (unsigned position = 0; position < before_.operands.size(); ++position)
      compareOperand(position);
    compareAttributes();
    if (!std::ranges::equal(before_.loops, after_.loops, {}, &op::Loop::iterator,
                            &op::Loop::iterator)) {
      add("the loops", loopsText(before_), loopsText(after_));
    }
    for (size_t output = 0; output < before_.body.size(); ++output) {
      if (beforeKeys_.of(before_.body[output]) == afterKeys_.of(after_.body[output])) continue;
      add("the body", assignmentText(before_, output), assignmentText(after_, output),
          after_.body[output].range);
    }
    return std::move(differences_);
  }

 private:
  void add(std::string part, std::string before, std::string after, Range range = {}) {
    differences_.push_back({std::move(part), std::move(before), std::move(after), range});
  }

  /// With two sets of names, two formulas could look alike and differ, or the other way round.
  void borrowNames() {
    if (before_.loops.size() == after_.loops.size()) {
      for (const auto& [old, now] : llvm::zip(before_.loops, after_.loops)) now.name = old.name;
    }
    llvm::StringMap<std::string> names;
    llvm::StringSet<> taken;
    for (const auto& [symbol, name] : llvm::enumerate(before_.symbols)) {
      names[beforeKeys_.ofSymbol(symbol)] = name;
      taken.insert(name);
    }
    names.erase("");
    for (const auto& [symbol, name] : llvm::enumerate(after_.symbols)) {
      if (const auto found = names.find(afterKeys_.ofSymbol(symbol)); found != names.end()) {
        name = found->second;
        continue;
      }
      while (!taken.insert(name).second) name += '_';
    }
  }

  void compareSets(StringRef part, ArrayRef<std::string> before, ArrayRef<std::string> after) {
    if (std::set(before.begin(), before.end()) == std::set(after.begin(), after.end())) return;
    add(part.str(), llvm::join(before, ", "), llvm::join(after, ", "));
  }

  void compareOperand(unsigned position) {
    const Operand& old = before_.operands[position];
    const Operand& now = after_.operands[position];
    const bool typesDiffer = beforeKeys_.ofType(old.typeVar) != afterKeys_.ofType(now.typeVar);
    const bool shapesDiffer =
        old.shape && now.shape && beforeKeys_.of(*old.shape) != afterKeys_.of(*now.shape);
    if (typesDiffer || shapesDiffer) {
      add(formatted("the {0} of '{1}'", typesDiffer ? "type" : "shape", now.name),
          op::declarationOf(before_, position), op::declarationOf(after_, position), now.range);
    }
    if (beforeKeys_.of(old.indexing.results) != afterKeys_.of(now.indexing.results)) {
      add(formatted("the indexing of '{0}'", now.name), op::accessOf(before_, position),
          op::accessOf(after_, position), now.range);
    }
  }

  void compareAttributes() {
    for (const Attribute& old : before_.attributes) {
      const Attribute* now = after_.findAttribute(old.name);
      if (now && beforeKeys_.of(old) == afterKeys_.of(*now)) continue;
      add(formatted("attribute '{0}'", old.name), op::declarationOf(before_, old),
          now ? op::declarationOf(after_, *now) : "", now ? now->range : Range());
    }
    for (const Attribute& now : after_.attributes) {
      if (before_.findAttribute(now.name)) continue;
      add(formatted("attribute '{0}'", now.name), "", op::declarationOf(after_, now), now.range);
    }
  }

  const StructuredOp& before_;
  StructuredOp after_;
  Keys beforeKeys_;
  Keys afterKeys_;
  std::vector<Difference> differences_;
};

StringRef docOf(const StructuredOp& op) {
  return op.doc && *op.doc != "null" ? StringRef(*op.doc).trim() : "";
}

}  // namespace

std::vector<Difference> compare(const StructuredOp& before, const StructuredOp& after) {
  return Comparison(before, after).run();
}

bool differInWording(const StructuredOp& before, const StructuredOp& after) {
  const auto sameNames = [](const Operand& a, const Operand& b) {
    return a.name == b.name && a.typeVar == b.typeVar;
  };
  return docOf(before) != docOf(after) ||
         !std::ranges::equal(before.operands, after.operands, sameNames);
}

}  // namespace oplens::spec
