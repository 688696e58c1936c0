// The code action that makes a conversion signed or unsigned.
#include "lsp/spec/mentions.h"
#include "lsp/spec/spec_analysis.h"

namespace oplens::lsp {
namespace {

/// The word that settles the conversion at the offset: its function's name, or the default of the
/// attribute that chooses it. Of nested conversions the innermost counts.
const spec::Word* castAt(const spec::Definition& op, Offset offset, const spec::Arg*& attribute) {
  const auto defaultOf = [&](const spec::Arg* arg) {
    const bool choosesCast = arg && arg->role && arg->role->fnKind == FnKind::Type;
    attribute = choosesCast ? arg : nullptr;
    return choosesCast ? &arg->defaultFn : nullptr;
  };
  for (const spec::Arg& arg : itemsOf(op.args)) {
    if (arg.range.touches(offset)) return defaultOf(&arg);
  }
  const spec::Expression* cast = nullptr;
  op.forEachExpression([&](const spec::Expression& call) {
    if (call.fnKind && call.fnKind->kind == FnKind::Type && call.range.touches(offset))
      cast = &call;
  });
  if (!cast || !cast->callee()) return nullptr;
  return cast->word ? &cast->word : defaultOf(op.findArg(*cast->callee()));
}

}  // namespace

std::vector<Refactoring> SpecAnalysis::refactorings(Range range) const {
  const spec::Definition* op = read_.opAt(range.begin);
  const spec::Arg* attribute = nullptr;
  const spec::Word* cast = op ? castAt(*op, range.begin, attribute) : nullptr;
  if (!cast) return {};

  std::vector<Refactoring> found;
  for (const Mention& mention : mentionsOf(*op, text_)) {
    if (mention.kind != Mention::Kind::Function || !cast->range.contains(mention.range)) continue;
    for (const StringRef other : op->schema->findFunctionKind(FnKind::Type)->names()) {
      if (other == mention.name) continue;
      found.push_back(
          {attribute ? formatted("Switch the default of '{0}' to {1}", attribute->label(), other)
                     : formatted("Switch the cast to {0}", other),
           {Edit::replace(mention.range, other)}});
    }
  }
  return found;
}

}  // namespace oplens::lsp
