// An op in generic form shows how a release stores its attributes, which its custom form hides.

#include <optional>
#include <string>
#include <utility>

#include "core/ir/atomic_kinds.h"
#include "core/ir/tokens.h"
#include "core/rewrite/ir/upgrades.h"

namespace oplens::rewrite {
namespace {

using ir::OpKind;

std::string arrayText(StringRef type, ArrayRef<int64_t> values) {
  return formatted("array<{0}{1}{2}>", type, values.empty() ? "" : ": ",
                   llvm::make_range(values.begin(), values.end()));
}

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
    editor.replace(attribute.valueRange, arrayText("i64", *values), &op);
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

void renumberAtomicKinds(Editor& editor, const ir::Op& op, StringRef name, Release from) {
  const ir::NamedAttr* kinds = op.findAttr(name);
  if (kinds == nullptr) return;
  for (const ir::FileToken& token : editor.file().tokens().in(kinds->valueRange)) {
    int64_t number = 0;
    if (token.kind != ir::Tok::Integer || editor.written(token.range).getAsInteger(0, number)) {
      continue;
    }
    const std::optional<int64_t> current = ir::currentAtomicKind(number, from);
    if (current && *current != number) editor.replace(token.range, std::to_string(*current));
  }
}

/// The parser has turned the offsets of LLVM 13 into sizes.
void respellCaseSegments(Editor& editor, const ir::Op& op) {
  const ir::NamedAttr* segments = op.findAttr("case_operand_segments");
  if (segments == nullptr || !editor.written(segments->valueRange).starts_with("dense")) return;
  if (const auto sizes = segments->value.asIntegers()) {
    editor.replace(segments->nameRange.through(segments->valueRange),
                   formatted("{0} = {1}", segments->name, arrayText("i32", *sizes)), &op);
  }
}

/// The bounds of `affine.for` got new names, and their maps no longer part its operands.
void respellLoopBounds(Editor& editor, const ir::Op& op) {
  const ir::NamedAttr* lower = op.findAttr("lowerBoundMap");
  const ir::NamedAttr* upper = op.findAttr("upperBoundMap");
  if (lower == nullptr || upper == nullptr || op.segmentSizes.empty() ||
      editor.written(lower->nameRange) != "lower_bound") {
    return;
  }
  const SmallVector<int64_t, 4> sizes(op.segmentSizes);
  editor.replace(lower->nameRange,
                 formatted("operandSegmentSizes = {0}, {1}", arrayText("i32", sizes), lower->name));
  editor.replace(upper->nameRange, upper->name);
}

/// MLIR itself reads these, so they change in every dialect. The parser has noted those of our own.
void respellSegmentSizes(Editor& editor, const ir::Op& op, Release to) {
  constexpr std::pair<StringRef, StringRef> kNames[] = {
      {"operand_segment_sizes", "operandSegmentSizes"},
      {"result_segment_sizes", "resultSegmentSizes"}};
  for (const auto& [oldName, newName] : kNames) {
    const ir::NamedAttr* attribute = op.findAttr(oldName);
    if (attribute == nullptr || !attribute->value.is(ir::AttrKind::Dense)) continue;
    const auto sizes = attribute->value.asIntegers();
    if (!sizes) continue;
    editor.replace(
        attribute->nameRange.through(attribute->valueRange),
        formatted("{0} = {1}", has(to, Feature::CamelCaseSegmentSizes) ? newName : oldName,
                  arrayText("i32", *sizes)),
        &op);
  }
}

}  // namespace

void upgradeGenericForm(Editor& editor, const ir::Op& op, Move move) {
  const Release to = move.to;
  if (op.kind == OpKind::None || op.kind == OpKind::LinalgNamed) {
    if (has(to, Feature::DenseArrays)) respellSegmentSizes(editor, op, to);
    return;
  }
  if (move.gains(Feature::SortedAtomicKinds)) {
    if (op.kind == OpKind::MemRefAtomicRmw) renumberAtomicKinds(editor, op, "kind", move.from);
    if (op.kind == OpKind::AffineParallel) renumberAtomicKinds(editor, op, "reductions", move.from);
  }
  if (has(to, Feature::DenseArrays)) respellStaticLists(editor, op);
  if (op.kind == OpKind::CfSwitch && has(to, Feature::DenseArrays)) respellCaseSegments(editor, op);
  if (op.kind == OpKind::AffineFor && has(to, Feature::CamelCaseLoopBounds))
    respellLoopBounds(editor, op);
  const bool isWinograd = llvm::is_contained(
      {OpKind::LinalgWinogradFilterTransform, OpKind::LinalgWinogradInputTransform,
       OpKind::LinalgWinogradOutputTransform},
      op.kind);
  if (isWinograd && has(to, Feature::WinogradFmr)) respellWinogradSizes(editor, op);
}

}  // namespace oplens::rewrite
