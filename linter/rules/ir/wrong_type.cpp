#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kWrongType{
    .name = "wrong-type",
    .summary = "An operand or result has a type that the op does not take there.",
    .why =
        "Each op asks for certain kinds of type: a ranked tensor, an index, the element "
        "type of its buffer.",
    .bad = R"(func.func @f(%m: memref<4xf32>, %i: index) {
  %n = tensor.dim %m, %i : memref<4xf32>
  return
}
)",
    .good = R"(func.func @f(%m: memref<4xf32>, %i: index) {
  %n = memref.dim %m, %i : memref<4xf32>
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::WrongType>,
};

}  // namespace oplens::linter
