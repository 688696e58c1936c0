// Op definitions that the tests of conversion, formatting and migration share.
#pragma once

#include <string>

#include <gtest/gtest.h>

#include "core/source/basics.h"

namespace oplens::test {

inline constexpr llvm::StringLiteral kPoolPython = R"(from mlir.dialects.linalg.opdsl.lang import *


@linalg_structured_op
def peak_1d(
    I=TensorDef(T, S.OW * S.SW + S.KW),
    K=TensorDef(V, S.KW, index_dims=[D.k]),
    bias=ScalarDef(U),
    O=TensorDef(U, S.OW, output=True),
    hop=IndexAttrDef(S.SW, default=[1]),
):
    """Finds the peak of each window.

    The bias is added first.
    """
    domain(D.w, D.k)
    O[D.w] = ReduceFn.max_signed[D.k,](
        TypeFn.cast_signed(U, I[D.w * S.SW + D.k]) + bias
    )
)";

/// What OpDSL dumps for the above, but for the blank last line.
inline constexpr llvm::StringLiteral kPoolYaml = R"(--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: peak_1d
  cpp_class_name: Peak1DOp
  doc: |-
    Finds the peak of each window.

    The bias is added first.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: I
    kind: input_tensor
    type_var: T
    shape_map: affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
  - !LinalgOperandDefConfig
    name: K
    kind: input_tensor
    type_var: V
    shape_map: affine_map<()[s0, s1, s2] -> (s2)>
  - !LinalgOperandDefConfig
    name: bias
    kind: scalar
    type_var: U
  - !LinalgOperandDefConfig
    name: O
    kind: output_tensor
    type_var: U
    shape_map: affine_map<()[s0, s1, s2] -> (s0)>
  - !LinalgOperandDefConfig
    name: hop
    kind: index_attr
    index_attr_map: affine_map<()[s0, s1, s2] -> (s1)>
    default_indices:
    - 1
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<(d0, d1)[s0, s1, s2] -> (d0 * s1 + d1)>
    - affine_map<(d0, d1)[s0, s1, s2] -> (d1)>
    - affine_map<(d0, d1)[s0, s1, s2] -> ()>
    - affine_map<(d0, d1)[s0, s1, s2] -> (d0)>
  iterator_types:
  - parallel
  - reduction
  assignments:
  - !ScalarAssign
    arg: O
    value: !ScalarExpression
      scalar_fn:
        kind: binary
        fn_name: max_signed
        operands:
        - !ScalarExpression
          scalar_arg: O
        - !ScalarExpression
          scalar_fn:
            kind: binary
            fn_name: add
            operands:
            - !ScalarExpression
              scalar_fn:
                kind: type
                fn_name: cast_signed
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: I
            - !ScalarExpression
              scalar_arg: bias
)";

/// The text with every `from` replaced. There must be one.
inline std::string replaced(StringRef text, StringRef from, StringRef to) {
  EXPECT_TRUE(text.contains(from)) << from.str();
  std::string result;
  for (; text.contains(from); text = text.split(from).second) {
    result += text.split(from).first.str() + to.str();
  }
  return result + text.str();
}

/// The same op as LLVM 13 wrote it.
inline std::string poolYamlOfLlvm13() {
  std::string text = kPoolYaml.str();
  const std::pair<StringRef, StringRef> changes[] = {
      {"kind: input_tensor", "usage: InputOperand"},
      {"kind: scalar", "usage: InputOperand"},
      {"kind: output_tensor", "usage: OutputOperand"},
      {"kind: index_attr\n    index_attr_map",
       "usage: IndexAttribute\n    type_var: I64\n    attribute_map"},
      {"    default_indices:\n    - 1\n", ""},
      {"scalar_fn:\n        kind: binary\n        fn_name: max_signed",
       "scalar_apply:\n        fn_name: max"},
      {"scalar_fn:\n            kind: binary", "scalar_apply:"},
      {"scalar_fn:\n                kind: type\n                fn_name: cast_signed",
       "symbolic_cast:"},
  };
  for (const auto& [from, to] : changes) text = replaced(text, from, to);
  return text;
}

}  // namespace oplens::test
