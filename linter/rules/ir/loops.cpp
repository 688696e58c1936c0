#include "linter/rules/ir/loops.h"

#include <optional>

namespace oplens::linter {

ir::Structured withNames(const OpContext& context) {
  return *ir::lowerWithNames(context.file, context.op, context.structured->model.arguments.release);
}

std::optional<Revisit> findRevisit(const OpContext& context, op::Iterator iterator,
                                   function_ref<bool(unsigned operand)> isSuspect) {
  const ir::Op& op = context.op;
  if (op.kind != ir::OpKind::LinalgGeneric) return std::nullopt;
  const op::Instance& instance = context.structured->instance;
  for (unsigned operand = op.inputs().size(); operand < op.operands.size(); ++operand) {
    for (unsigned loop = 0; loop < instance.loops.size(); ++loop) {
      if (instance.loops[loop].loop.iterator == iterator && instance.loops[loop].size != 1 &&
          !instance.maps[operand].usesDim(loop) && isSuspect(operand)) {
        return Revisit{loop, operand};
      }
    }
  }
  return std::nullopt;
}

}  // namespace oplens::linter
