#include <vector>

#include "linter/ir_lint.h"
#include "linter/rules/ir/attribute_effects.h"

namespace oplens::linter {
namespace {

/// The custom form reads every attribute from `{...}` too, so all of `<{...}>` can go there.
void offerMove(const OpContext& context, Diagnostic& found) {
  const ir::Op& op = context.op;
  const std::vector<ir::Spelling>& spellings = context.file.unitAt(op.range.begin).spellings;
  const auto properties = llvm::find_if(spellings, [&](const ir::Spelling& spelling) {
    return spelling.op == &op && spelling.kind == ir::SpellingKind::Properties;
  });
  if (properties == spellings.end()) return;
  const Range range = properties->range;
  const StringRef after = context.file.text().substr(range.end).ltrim();
  if (!context.text(range).ends_with("}>") || after.starts_with("{}")) return;
  Edit close = Edit::erase(Range::at(range.end - 1, 1));
  if (after.starts_with("{")) {
    close = Edit::replace({range.end - 2, Range::of(after, context.file.text()).begin + 1}, ", ");
  }
  found.fix(Safety::Unsafe, "Move it to {...}", {Edit::erase(Range::at(range.begin, 1)), close});
}

void checkIgnored(const OpContext& context, Reporter& out) {
  const ir::Op& op = context.op;
  for (const ir::NamedAttr& written : op.attributes) {
    const Effect effect = effectOf(context, written);
    if (effect == Effect::AsWritten) continue;
    const StringRef why = effect == Effect::NotDefined ? "does not define it"
                          : effect == Effect::NotUsed  ? "declares it, but its body does not use it"
                                                       : "builds its body before it reads <{...}>";
    Diagnostic& found = out.report(placeOfName(op, written), "'{0}' has no effect: '{1}' {2}",
                                   written.name, op.name, why);
    if (effect == Effect::StoredOnly) offerMove(context, found);
  }
}

}  // namespace

extern const Rule kIgnoredAttribute{
    .name = "ignored-attribute",
    .severity = Severity::Warning,
    .summary = "`cast`, `fun`, `strides` or `dilations` stands where it has no effect.",
    .why =
        "Many named ops have no such attribute, and cast signed and step by 1 whatever it "
        "says. A function in `<{...}>` of the custom form is stored but not applied, so "
        "printing and rereading the op changes it.",
    .fix = "Moves it from `<{...}>` to `{...}`.",
    .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul <{cast = #linalg.type_fn<cast_unsigned>}>
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
    .visits = ir::isStructured,
    .checkOp = checkIgnored,
};

}  // namespace oplens::linter
