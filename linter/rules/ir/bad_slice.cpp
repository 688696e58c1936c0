#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadSlice{
    .name = "bad-slice",
    .summary = "The offsets, sizes and strides of a slice or a view do not fit its types.",
    .why =
        "The type of a slice has its sizes, less any dims of size 1, and the type of a view "
        "has its strides and offset too. Since LLVM 21 a constant slice must lie inside its "
        "source.",
    .bad = R"(func.func @f(%t: tensor<8xf32>) {
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<2xf32>
  return
}
)",
    .good = R"(func.func @f(%t: tensor<8xf32>) {
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadSlice>,
};

}  // namespace oplens::linter
