// One op, which sums the converted elements of a vector, in each generation of the format.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include "core/source/basics.h"

namespace oplens::test {

struct SpecGeneration {
  StringRef name;
  StringRef classKey, typeKey, shapeKey;
  StringRef input, output;  ///< Role entries.
  StringRef add, cast;      ///< The start of an expression, up to its operands.

  std::string op() const {
    return formatted(R"(metadata: {{name: total, {0}: TotalOp}
structured_op:
  args:
  - {{name: src, {3}, {1}: T, {2}: 'affine_map<()[s0] -> (s0)>'}
  - {{name: dst, {4}, {1}: U, {2}: 'affine_map<()[s0] -> ()>'}
  indexing_maps:
    static_indexing_maps: ['affine_map<(d0)[s0] -> (d0)>', 'affine_map<(d0)[s0] -> ()>']
  iterator_types: [reduction]
  assignments:
  - arg: dst
    value: {{{5}, operands: [scalar_arg: dst, {6}]}}
)",
                     classKey, typeKey, shapeKey, input, output, add, conversion());
  }
  std::string conversion() const {
    return formatted("{0}type_var: U, operands: [scalar_arg: src]}", cast);
  }
};

inline constexpr SpecGeneration kSpecGenerations[] = {
    {"2021", "cpp_op_name", "element_type_var", "shape", "usage: input", "usage: output",
     "scalar_apply: {fn_name: add", "symbolic_cast: {"},
    {"llvm13", "cpp_class_name", "type_var", "shape_map", "usage: InputOperand",
     "usage: OutputOperand", "scalar_apply: {fn_name: add", "symbolic_cast: {"},
    {"llvm14", "cpp_class_name", "type_var", "shape_map", "usage: InputOperand",
     "usage: OutputOperand", "arith_fn: {fn_name: add", "type_fn: {fn_name: cast, "},
    {"2022-02", "cpp_class_name", "type_var", "shape_map", "usage: Input", "usage: Output",
     "arith_fn: {fn_name: add", "type_fn: {fn_name: cast, "},
    {"llvm15", "cpp_class_name", "type_var", "shape_map", "kind: input_tensor",
     "kind: output_tensor", "scalar_fn: {kind: binary, fn_name: add",
     "scalar_fn: {kind: type, fn_name: cast_signed, "},
};

/// The text with the first of each `from` replaced by its `to`. One that is not there fails the
/// test.
std::string edited(StringRef text, std::initializer_list<std::pair<StringRef, StringRef>> changes);

}  // namespace oplens::test
