// An op in generic form shows how a release stores its attributes, which its custom form hides.

#include <optional>
#include <string>

#include "core/rewrite/ir/upgrades.h"

namespace oplens::rewrite {
namespace {

using ir::OpKind;

/// Up to LLVM 15 these were plain arrays, in which -1 stood for a dynamic size or padding.
void respellStaticLists(Editor& editor, const ir::Op& op) {
  for (const ir::NamedAttr& attribute : op.attributes) {
    const bool holdsSizes =
        llvm::is_contained({"static_sizes", "static_low", "static_high"}, attribute.name);
    if (!holdsSizes && attribute.name != "static_offsets" && attribute.name != "static_strides") {
      continue;
    }
    auto values = attribute.value.asIntegers();
    const StringRef written = editor.written(attribute.valueRange);
    if (!values || !written.starts_with("[") || written.starts_with("[:")) continue;
    for (int64_t& value : *values) value = holdsSizes && value == -1 ? kDynamic : value;
    editor.replace(attribute.valueRange,
                   formatted("array<i64{0}{1}>", values->empty() ? "" : ": ",
                             llvm::make_range(values->begin(), values->end())),
                   &op);
  }
}

void respellWinogradSizes(Editor& editor, const ir::Op& op) {
  const ir::NamedAttr* m = op.findAttr("m");
  const ir::NamedAttr* r = op.findAttr("r");
  const std::optional<unsigned> fmr = winogradFmrOf(op);
  if (!fmr || editor.written(m->nameRange) != "m" || editor.written(r->nameRange) != "r") return;
  const Range both =
      m->nameRange.through(m->valueRange).through(r->nameRange).through(r->valueRange);
  const auto isBetween = [&](const ir::NamedAttr& other) {
    return &other != m && &other != r && both.contains(other.nameRange.begin);
  };
  if (llvm::none_of(op.attributes, isBetween)) {
    editor.replace(both, formatted("fmr = {0} : i32", *fmr), &op);
  }
}

}  // namespace

void upgradeGenericForm(Editor& editor, const ir::Op& op, Release to) {
  if (to >= Release::V16) respellStaticLists(editor, op);
  const bool isWinograd = op.kind >= OpKind::LinalgWinogradFilterTransform &&
                          op.kind <= OpKind::LinalgWinogradOutputTransform;
  if (isWinograd && to >= Release::V21) respellWinogradSizes(editor, op);
}

}  // namespace oplens::rewrite
