#include "core/exec/fast/kernels/kernels.h"
#include "core/exec/scalar/apply.h"
#include "core/exec/stop.h"

namespace oplens::exec::fast {
namespace {

bool interpret(void* out, const void* a, const void* b, const void* c, size_t count,
               const Parameters& parameters) {
  const Operation operation{.op = parameters.op,
                            .type = parameters.resultType,
                            .immediate = static_cast<uint32_t>(parameters.numbers[0])};
  const std::array strips{a, b, c};
  std::array<Scalar, 3> values;
  SmallVector<const Scalar*, 3> operands;
  for (unsigned k = 0; k < infoOf(parameters.op).operandCount; ++k) {
    values[k] = Scalar::zero(parameters.operandTypes[k]);
    operands.push_back(&values[k]);
  }
  try {
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < operands.size(); ++k) {
        values[k].bits = static_cast<const uint64_t*>(strips[k])[i];
      }
      const Scalar result = exec::apply(operation, operands);
      if (result.undefined) return false;
      static_cast<uint64_t*>(out)[i] = result.bits.getZExtValue();
    }
  } catch (const Stop&) {
    return false;  // The exact engine meets it again, and reports it with its place.
  }
  return true;
}

}  // namespace

Kernel interpretKernel() { return {interpret, interpret}; }

}  // namespace oplens::exec::fast
