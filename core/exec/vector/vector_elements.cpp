// Linalg ops whose elements are vectors. The engines hold only scalars, so these run point by
// point.
#include <llvm/Support/SaveAndRestore.h>

#include "core/exec/vector/vector_ops.h"

namespace oplens::exec {
namespace {

Value elementValue(Frame& frame, const ir::Use& use, const View& view, ArrayRef<int64_t> index) {
  const Type type = typeOf(use);
  const View element = view.elementAt(view.positionOf(index));
  if (!type.isVector() && !type.element().isVector()) return element.load(0);
  const Indices lanes = shapeOf(frame.context(), type.isVector() ? type : type.element());
  return frame.context().copyOf(element.withLanes(lanes), use.user->nameRange);
}

/// A named op cannot compute with vectors, so it is one that copies them, as `fill` does.
Values copiedBy(const ir::Op& op, const op::Instance& instance, const Values& elements) {
  const auto isCopied = [&](ScalarId id) { return id < elements.size(); };
  if (!instance.body || !llvm::all_of(instance.body->yields, isCopied)) {
    cannotEvaluate(op.nameRange, "this op on elements that are vectors");
  }
  Values yields;
  for (const ScalarId id : instance.body->yields) yields.push_back(elements[id]);
  return yields;
}

}  // namespace

void runOnVectorElements(Frame& frame, const ir::Op& op, const LoopNest& nest,
                         const op::Instance& instance) {
  const bool hasRegion = !op.regions.empty() && !op.regions.front().blocks.empty();
  forEachIndex(nest.sizes, [&](ArrayRef<int64_t> point) {
    frame.context().tick();
    Values elements;
    for (const auto [use, view, map] : llvm::zip(op.operands, nest.operands, nest.maps)) {
      elements.push_back(elementValue(frame, use, view, accessedIndex(map, point)));
    }
    const llvm::SaveAndRestore current(frame.point, point);
    const Values yields = hasRegion ? frame.run(op.regions.front(), std::move(elements))
                                    : copiedBy(op, instance, elements);
    if (yields.size() != nest.outputs().size()) {
      malformed(op, "its body must yield a value for each output");
    }
    for (const ir::Use& use : op.operands) {
      if (typeOf(use).isMemRef()) frame.readable(use);  // The body may have freed it.
    }
    for (const auto [value, view, map] :
         llvm::zip(yields, nest.outputs(), nest.maps.drop_front(nest.inputCount))) {
      fillWith(op, view.elementAt(view.positionOf(accessedIndex(map, point))), value);
    }
  });
}

}  // namespace oplens::exec
