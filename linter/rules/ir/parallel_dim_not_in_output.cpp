#include <optional>

#include "linter/ir_lint.h"
#include "linter/rules/ir/loops.h"

namespace oplens::linter {
namespace {

/// The word "parallel" of this loop, if the op itself spells its iterator types out.
std::optional<Range> findParallelWord(const OpContext& context, unsigned loop) {
  constexpr StringRef kWord = "parallel";
  const Range list = context.op.findAttr("iterator_types")->valueRange;
  SmallVector<StringRef, 8> entries;
  context.text(list).split(entries, ',');
  if (!context.op.range.contains(list) ||
      entries.size() != context.structured->instance.loops.size()) {
    return std::nullopt;
  }
  const size_t at = entries[loop].rfind(kWord);
  if (at == StringRef::npos) return std::nullopt;
  return Range::of(entries[loop].substr(at, kWord.size()), context.file.text());
}

void checkParallelLoops(const OpContext& context, Reporter& out) {
  const auto revisit = findRevisit(context, op::Iterator::Parallel, [](unsigned) { return true; });
  if (!revisit) return;
  const ir::Use& output = context.op.operands[revisit->operand];
  const std::optional<Range> word = findParallelWord(context, revisit->loop);
  Diagnostic& found = out.report(
      word.value_or(context.op.nameRange),
      "loop `{0}` is parallel, but does not index '{1}', so its iterations write the same element",
      withNames(context).definition->loops[revisit->loop].name, context.text(output.range));
  found.note(output.range, "the output");
  const ArrayRef<AffineMap> outputs =
      ArrayRef(context.structured->instance.maps).drop_front(context.op.inputs().size());
  if (word &&
      llvm::none_of(outputs, [&](const AffineMap& map) { return map.usesDim(revisit->loop); })) {
    found.fix(Safety::Unsafe, "Make it a reduction", Edit::replace(*word, "reduction"));
  }
}

}  // namespace

extern const Rule kParallelDimNotInOutput{
    .name = "parallel-dim-not-in-output",
    .severity = Severity::Warning,
    .summary = "A `parallel` loop of a `linalg.generic` does not occur in an output's map.",
    .why =
        "Iterations that are declared independent then write the same element, so tiling or "
        "vectorizing the op changes its result.",
    .fix = "Marks the loop as a `reduction`, if no output uses it.",
    .bad = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
    .good = R"(func.func @f(%a: memref<4x8xf32>, %c: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x8xf32>) outs(%c : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %old, %x : f32
    linalg.yield %sum : f32
  }
  return
}
)",
    .visits = ir::isStructured,
    .checkOp = checkParallelLoops,
};

}  // namespace oplens::linter
