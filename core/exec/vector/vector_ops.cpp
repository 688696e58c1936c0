#include "core/exec/vector/vector_ops.h"

#include <utility>

namespace oplens::exec {

Handler vectorHandler(ir::OpKind kind) {
  for (const auto find :
       {vectorMoveHandler, vectorMakerHandler, vectorMemoryHandler, vectorArithmeticHandler}) {
    if (const Handler handler = find(kind)) return handler;
  }
  return nullptr;
}

View allocateLanes(Frame& frame, const ir::Op& op, unsigned result) {
  const Type type = op.results[result].type;
  RunContext& context = frame.context();
  return context.allocate(elementOf(op, type), shapeOf(context, type), op.nameRange);
}

void setLanes(Frame& frame, const ir::Op& op, View lanes, unsigned result) {
  const ir::Value& target = op.results[result];
  if (target.type.isVector()) return frame.set(target, std::move(lanes));
  if (lanes.count() != 1) malformed(op, "its result must be a vector");
  frame.set(target, lanes.load(0));
}

View lanesOf(Frame& frame, const ir::Use& use) {
  if (typeOf(use).isVector()) return frame.view(use);
  return frame.context().cellWith(frame.scalar(use), use.user->nameRange);
}

const View& definedMask(Frame& frame, const ir::Use& use) {
  const View& mask = frame.view(use);
  if (!mask.element.isBool()) malformed(*use.user, "its mask must hold i1");
  if (const std::optional<Indices> lane = mask.firstUndefined()) {
    usedUndefined(use.range, formatted("lane {0} of the mask", indexText(*lane)),
                  mask.at(*lane).undefined);
  }
  return mask;
}

View boxOf(const View& view, ArrayRef<int64_t> offsets, ArrayRef<int64_t> sizes) {
  return view.slice(offsets, sizes, Indices(view.rank(), 1));
}

void copyLanes(const ir::Op& op, const View& from, const View& to) {
  if (from.shape != to.shape || from.element != to.element) {
    malformed(op, "its types do not fit each other");
  }
  to.copyFrom(from);
}

}  // namespace oplens::exec
