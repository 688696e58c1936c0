#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kInvalidCast{
    .name = "invalid-cast",
    .summary = "A cast goes the wrong way, keeps the width, or joins types that it cannot.",
    .why =
        "Each arith cast serves one direction and one pair of kinds. A tensor or memref "
        "cast may add or drop what is known of a shape, but not change it.",
    .fix = "Swaps `ext` and `trunc`, where only one cast fits.",
    .bad = R"(func.func @f(%x: f32) {
  %r = arith.extf %x : f32 to f16
  return
}
)",
    .good = R"(func.func @f(%x: f32) {
  %r = arith.truncf %x : f32 to f16
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::InvalidCast>,
};

}  // namespace oplens::linter
