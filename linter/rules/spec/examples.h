// Sound ops, each as short as it can be. A rule's bad example is one of them with one change.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "core/source/basics.h"

namespace oplens::linter {

inline constexpr llvm::StringLiteral kWidenExample = R"(--- !LinalgOpConfig
metadata: {name: widen, cpp_class_name: WidenOp}
structured_op:
  args:
  - {name: src, kind: input_tensor, type_var: T, shape_map: 'affine_map<() -> ()>'}
  - {name: dst, kind: output_tensor, type_var: U, shape_map: 'affine_map<() -> ()>'}
  - {name: convert, kind: type_fn_attr, default_fn: cast_signed}
  indexing_maps:
    static_indexing_maps: ['affine_map<() -> ()>', 'affine_map<() -> ()>']
  iterator_types: []
  assignments:
  - arg: dst
    value:
      scalar_fn: {kind: type, attr_name: convert, type_var: U, operands: [scalar_arg: src]}
)";

inline constexpr llvm::StringLiteral kRowSumExample = R"(--- !LinalgOpConfig
metadata: {name: row_sum, cpp_class_name: RowSumOp}
structured_op:
  args:
  - {name: grid, kind: input_tensor, type_var: T, shape_map: 'affine_map<()[M, N] -> (M, N)>'}
  - {name: sums, kind: output_tensor, type_var: T, shape_map: 'affine_map<()[M, N] -> (M)>'}
  indexing_maps:
    static_indexing_maps:
    - affine_map<(m, n)[M, N] -> (m, n)>
    - affine_map<(m, n)[M, N] -> (m)>
  iterator_types: [parallel, reduction]
  assignments:
  - arg: sums
    value:
      scalar_fn: {kind: binary, fn_name: add, operands: [scalar_arg: sums, scalar_arg: grid]}
)";

inline constexpr llvm::StringLiteral kSampleExample = R"(--- !LinalgOpConfig
metadata: {name: sample, cpp_class_name: SampleOp}
structured_op:
  args:
  - {name: src, kind: input_tensor, type_var: T, shape_map: 'affine_map<()[N, S] -> (N * S)>'}
  - {name: dst, kind: output_tensor, type_var: T, shape_map: 'affine_map<()[N, S] -> (N)>'}
  - name: hop
    kind: index_attr
    index_attr_map: affine_map<()[N, S] -> (S)>
    default_indices: [2]
  indexing_maps:
    static_indexing_maps:
    - affine_map<(n)[N, S] -> (n * S)>
    - affine_map<(n)[N, S] -> (n)>
  iterator_types: [parallel]
  assignments:
  - {arg: dst, value: {scalar_arg: src}}
)";

inline constexpr llvm::StringLiteral kRampExample = R"(--- !LinalgOpConfig
metadata: {name: ramp, cpp_class_name: RampOp}
structured_op:
  args:
  - {name: dst, kind: output_tensor, type_var: F32, shape_map: 'affine_map<()[N] -> (N)>'}
  indexing_maps:
    static_indexing_maps: ['affine_map<(n)[N] -> (n)>']
  iterator_types: [parallel]
  assignments:
  - arg: dst
    value:
      scalar_fn:
        kind: binary
        fn_name: mul
        operands:
        - scalar_const: '2.0 : f32'
        - scalar_fn: {kind: type, fn_name: cast_signed, type_var: F32, operands: [scalar_index: 0]}
)";

/// The op of `kRowSumExample`.
inline constexpr llvm::StringLiteral kRowSumPython =
    R"(from mlir.dialects.linalg.opdsl.lang import *

@linalg_structured_op
def row_sum(grid=TensorDef(T, S.M, S.N), sums=TensorDef(T, S.M, output=True)):
    sums[D.m] += grid[D.m, D.n]
)";

/// An example with the first `from` replaced. The compiler makes it, so it costs a run nothing.
class Changed {
 public:
  consteval Changed(StringRef example, std::string_view from, std::string_view to) {
    const std::string_view whole = example;
    const auto [begin, end] = std::ranges::search(whole, from);
    if (begin == end) throw std::invalid_argument("the example lacks the text to replace");
    char* next = std::copy(whole.begin(), begin, text_.data());
    next = std::copy(to.begin(), to.end(), next);
    size_ = std::copy(end, whole.end(), next) - text_.data();
  }

  constexpr StringRef text() const { return {text_.data(), size_}; }

 private:
  std::array<char, 1024> text_{};
  size_t size_ = 0;
};

}  // namespace oplens::linter
