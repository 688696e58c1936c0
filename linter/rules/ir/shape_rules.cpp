// The errors in the shapes of ops that are not structured.

#include <array>

#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

using ir::FaultKind;

constexpr std::array kShapeRules{
    Rule{
        .name = "bad-slice",
        .summary = "The offsets, sizes and strides of a slice or a view do not fit its types.",
        .why = "The type of a slice has its sizes, less any dims of size 1, and the type of a view "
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
        .checkIr = reportFaults<FaultKind::BadSlice>,
    },
    Rule{
        .name = "bad-reshape",
        .summary = "The two types of a reshape do not hold the same elements.",
        .why = "Each group of neighbouring dims multiplies to one dim of the collapsed type. In a "
               "memref, the dims of a group must be contiguous.",
        .bad = R"(func.func @f(%t: tensor<3x4xf32>) {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<3x4xf32> into tensor<7xf32>
  return
}
)",
        .good = R"(func.func @f(%t: tensor<3x4xf32>) {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadReshape>,
    },
    Rule{
        .name = "bad-pack",
        .summary = "The tiles of a pack or an unpack do not fit its tensors.",
        .why = "The packed tensor has the number of tiles in each dim, and then the tile sizes. A "
               "size that its tile does not divide needs a padding value.",
        .bad = R"(func.func @f(%t: tensor<16xf32>, %out: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4]
      into %out : tensor<16xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
)",
        .good = R"(func.func @f(%t: tensor<16xf32>, %out: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4]
      into %out : tensor<16xf32> -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
)",
        .checkIr = reportFaults<FaultKind::BadPack>,
    },
};

}  // namespace

ArrayRef<Rule> shapeRules() { return kShapeRules; }

}  // namespace oplens::linter
