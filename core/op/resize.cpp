#include "core/op/resize.h"

#include "core/op/instantiate/stages.h"

namespace oplens::op {

std::optional<Refusal> resize(Instance& instance, const StructuredOp& op,
                              const Arguments& arguments) {
  instance.uncheckedMismatch.reset();
  return checkShapes({op, arguments, instance});
}

}  // namespace oplens::op
