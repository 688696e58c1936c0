#include <llvm/ADT/DenseSet.h>

#include "core/spec/check/map_facts.h"
#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

class Uses {
 public:
  explicit Uses(const spec::Definition& op) : sizers_(op.iterators->size()) {
    op.forEachExpression([&](const spec::Expression& expression) {
      if (expression.kind == spec::Expression::Kind::Arg) names_.insert(*expression.word);
      for (const spec::Word& attribute : expression.attributes) names_.insert(*attribute);
    });
    for (const auto [operand, map] : llvm::zip(op.operands(), *op.indexingMaps)) {
      const spec::MapFacts facts(*map);
      symbols_ |= facts.symbols;
      for (const int loop : facts.plain.set_bits()) sizers_[loop].push_back(operand);
    }
  }

  /// The message for an arg that has no effect; null for any other.
  const char* complaintAbout(const spec::Arg& arg) const {
    if (names_.contains(*arg.name) || !arg.role->usedByBody) return nullptr;
    switch (arg.role->kind) {
      case spec::ArgKind::Input:
        return sizesALoopAlone(arg) ? nullptr : "the input '{0}' is never read";
      case spec::ArgKind::Scalar:
        return "the scalar '{0}' is never read";
      case spec::ArgKind::IndexAttribute:
        return spec::MapFacts(*arg.indexMap).symbols.anyCommon(symbols_)
                   ? nullptr
                   : "no indexing map uses a symbol of the attribute '{0}'";
      case spec::ArgKind::FnAttribute:
        return "the attribute '{0}' chooses no function of the body";
      case spec::ArgKind::Output:
        break;
    }
    return nullptr;
  }

 private:
  bool sizesALoopAlone(const spec::Arg& input) const {
    return llvm::any_of(sizers_, [&](ArrayRef<const spec::Arg*> operands) {
      return operands.size() == 1 && operands.front() == &input;
    });
  }

  llvm::SmallDenseSet<StringRef, 8> names_;
  llvm::SmallBitVector symbols_;
  std::vector<SmallVector<const spec::Arg*, 3>> sizers_;  ///< For each loop.
};

void checkUnusedArg(const SpecContext& context, Reporter& out) {
  context.forEachSoundOp([&](const spec::Definition& op) {
    const Uses uses(op);
    for (const spec::Arg& arg : *op.args) {
      const char* complaint = uses.complaintAbout(arg);
      if (!complaint) continue;
      Diagnostic& reported = out.report(arg.name.range, complaint, *arg.name);
      if (!arg.isAttribute() || !arg.node) continue;
      reported.fix(Safety::Unsafe, formatted("Delete the attribute '{0}'", *arg.name),
                   context.editor().remove(*arg.node));
    }
  });
}

constexpr Changed kWithUnusedArg(kWidenExample, "attr_name: convert", "fn_name: cast_signed");

}  // namespace

extern const Rule kUnusedArg{
    .name = "unused-arg",
    .severity = Severity::Warning,
    .summary = "An arg has no effect on what the op computes.",
    .why =
        "Users can pass or set it and nothing changes, which often means that the body names the "
        "wrong arg. An input that only gives a loop its size, like a pooling window, counts as "
        "used.",
    .fix = "Deletes an unused attribute. This is unsafe, since IR may set it.",
    .bad = kWithUnusedArg.text(),
    .good = kWidenExample,
    .checkSpec = checkUnusedArg,
};

}  // namespace oplens::linter
