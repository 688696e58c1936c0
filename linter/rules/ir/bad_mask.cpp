#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadMask{
    .name = "bad-mask",
    .summary = "A mask does not fit the vector or the op that it masks.",
    .why =
        "A mask has one lane for each lane that the op works on: for a contraction, one for each "
        "point of its loops, and for a transfer, the dims that are not broadcast, in the order of "
        "the source. `vector.mask` holds one op, of a kind that can be masked.",
    .bad = R"(func.func @f(%v: vector<8xf32>, %m: vector<4xi1>) -> f32 {
  %r = vector.mask %m { vector.reduction <add>, %v : vector<8xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
}
)",
    .good = R"(func.func @f(%v: vector<8xf32>, %m: vector<8xi1>) -> f32 {
  %r = vector.mask %m { vector.reduction <add>, %v : vector<8xf32> into f32 } : vector<8xi1> -> f32
  return %r : f32
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadMask>,
};

}  // namespace oplens::linter
