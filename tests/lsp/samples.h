#pragma once

#include <string>

#include "core/source/basics.h"

namespace oplens::test {

inline const std::string kIrUri = "file:///nowhere/a%20b.mlir";
inline const std::string kSpecUri = "file:///nowhere/ops.yaml";

inline const std::string kMatmul =
    R"(func.func @product(%a: tensor<2x3xi8>, %b: tensor<3x2xi8>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
)";

inline const std::string kWiden = R"(--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: widen
  cpp_class_name: WidenOp
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: I
    kind: input_tensor
    type_var: T
    shape_map: affine_map<()[s0] -> (s0)>
  - !LinalgOperandDefConfig
    name: O
    kind: output_tensor
    type_var: U
    shape_map: affine_map<()[s0] -> (s0)>
  - !LinalgOperandDefConfig
    name: promote
    kind: type_fn_attr
    default_fn: cast_signed
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<(d0)[s0] -> (d0)>
    - affine_map<(d0)[s0] -> (d0)>
  iterator_types:
  - parallel
  assignments:
  - !ScalarAssign
    arg: O
    value: !ScalarExpression
      scalar_fn:
        kind: type
        attr_name: promote
        type_var: U
        operands:
        - !ScalarExpression
          scalar_arg: I
)";

/// With the first occurrence changed.
inline std::string replaced(std::string text, StringRef from, StringRef to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace oplens::test
