// The errors in Linalg ops, and in the ops of registered specs.

#include <array>

#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

using ir::FaultKind;

constexpr std::array kStructuredOpRules{
    Rule{
        .name = "bad-function-attribute",
        .summary = "A function attribute such as `cast`, `fun` or `kind` has an unknown value, or "
                   "is another kind of attribute.",
        .why = "MLIR refuses the op. It never falls back on the default function.",
        .fix = "Writes the one value that is close, or wraps a string in its attribute.",
        .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadFunctionAttribute>,
    },
    Rule{
        .name = "bad-index-attribute",
        .summary = "`strides`, `dilations`, a permutation or a list of dims has the wrong type, "
                   "length or values.",
        .why = "Strides and dilations are dense i64 elements, one for each spatial dim, and none "
               "is 0. A dim must exist, and may be listed only once.",
        .fix = "Retypes a splat or a list of integers.",
        .bad =
            R"(func.func @f(%a: memref<1x8x8x3xf32>, %b: memref<2x2xf32>, %c: memref<1x4x4x3xf32>) {
  linalg.pooling_nhwc_sum {strides = dense<2> : tensor<1xi64>}
      ins(%a, %b : memref<1x8x8x3xf32>, memref<2x2xf32>) outs(%c : memref<1x4x4x3xf32>)
  return
}
)",
        .good =
            R"(func.func @f(%a: memref<1x8x8x3xf32>, %b: memref<2x2xf32>, %c: memref<1x4x4x3xf32>) {
  linalg.pooling_nhwc_sum {strides = dense<2> : tensor<2xi64>}
      ins(%a, %b : memref<1x8x8x3xf32>, memref<2x2xf32>) outs(%c : memref<1x4x4x3xf32>)
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadIndexAttribute>,
    },
    Rule{
        .name = "bad-iterator-type",
        .summary = "`iterator_types` is missing, or an entry is no iterator type in the spelling "
                   "that the form needs.",
        .why = "The custom form takes \"parallel\" and \"reduction\" as strings, and MLIR crashes "
               "on an attribute there. Since LLVM 16 the generic form takes only "
               "`#linalg.iterator_type<...>`.",
        .fix = "Writes the one name that is close, in the right spelling.",
        .bad = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["paralel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
)",
        .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadIteratorType>,
    },
    Rule{
        .name = "operand-count",
        .summary = "The number of inputs, outputs, indices or dynamic sizes is wrong.",
        .why = "A named op has fixed inputs and outputs, an access needs an index for each dim, "
               "and a new tensor or buffer needs a size for each `?`.",
        .bad = R"(func.func @f() {
  %t = tensor.empty() : tensor<?x4xf32>
  return
}
)",
        .good = R"(func.func @f() {
  %t = tensor.empty() : tensor<2x4xf32>
  return
}
)",
        .checkIr = reportFaults<FaultKind::OperandCount>,
    },
    Rule{
        .name = "mixed-tensor-memref",
        .summary = "A structured op has both tensor and memref operands.",
        .why = "Since LLVM 19 an op works either on values or on buffers.",
        .bad = R"(func.func @f(%a: tensor<8xf32>, %c: memref<8xf32>) {
  linalg.exp ins(%a : tensor<8xf32>) outs(%c : memref<8xf32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.exp ins(%a : memref<8xf32>) outs(%c : memref<8xf32>)
  return
}
)",
        .exampleRelease = Release::V22,
        .checkIr = reportFaults<FaultKind::MixedTensorMemref>,
    },
    Rule{
        .name = "bad-indexing-maps",
        .summary = "The indexing maps do not fit the operands and the loops.",
        .why = "Each operand has one map, with one dim for each loop and no symbols. Each loop "
               "takes its range from an operand dim that it indexes alone.",
        .bad = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
)",
        .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadIndexingMaps>,
    },
    Rule{
        .name = "operand-rank",
        .summary = "An operand's rank is not the one that the op indexes it with.",
        .why = "A structured op reads each operand through a map, which must have one result for "
               "each of the operand's dims.",
        .bad = R"(func.func @f(%a: memref<2x4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<2x4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .checkIr = reportFaults<FaultKind::OperandRank>,
    },
    Rule{
        .name = "shape-mismatch",
        .summary = "An operand's size contradicts another's, or is too small for the window that "
                   "reads it.",
        .why = "Every operand that a loop indexes must have the range of that loop. A window, with "
               "its strides and dilations, must stay inside its input.",
        .bad = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<6x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<6x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<4x8xi8>, %b: memref<8x5xi8>, %c: memref<4x5xi32>) {
  linalg.matmul
      ins(%a, %b : memref<4x8xi8>, memref<8x5xi8>) outs(%c : memref<4x5xi32>)
  return
}
)",
        .checkIr = reportFaults<FaultKind::ShapeMismatch>,
    },
    Rule{
        .name = "result-type-mismatch",
        .summary = "A result does not have the type that follows from the operands.",
        .why = "A Linalg op has one result for each tensor output, of exactly that type, encoding "
               "included. Loops, loads and other ops tie their results to their operands in like "
               "ways.",
        .fix = "Copies the types of the outputs.",
        .bad = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<?xf32>
  return %r : tensor<8xf32>
}
)",
        .good = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
)",
        .checkIr = reportFaults<FaultKind::ResultTypeMismatch>,
    },
    Rule{
        .name = "block-argument-mismatch",
        .summary = "A body's arguments are not the ones that its op passes, in number or type.",
        .why = "The body of a structured op takes one element of each input and each output. The "
               "body of `linalg.map` takes one of the output only since LLVM 22.",
        .fix = "Adds the argument for the output, if only that is missing.",
        .bad = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}
)",
        .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f32, %out: f32):
    linalg.yield %x : f32
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::BlockArgumentMismatch>,
    },
    Rule{
        .name = "yield-mismatch",
        .summary =
            "A yield is missing, or its values are not what its op needs, in number or type.",
        .why = "The body of a structured op yields one element for each output. A loop or a "
               "conditional yields one value for each result.",
        .bad = R"(func.func @f(%a: memref<8xf16>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf16>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f16, %old: f32):
    linalg.yield %x : f16
  }
  return
}
)",
        .good = R"(func.func @f(%a: memref<8xf16>, %c: memref<8xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%a : memref<8xf16>) outs(%c : memref<8xf32>) {
  ^bb0(%x: f16, %old: f32):
    %wide = arith.extf %x : f16 to f32
    linalg.yield %wide : f32
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::YieldMismatch>,
    },
    Rule{
        .name = "unsupported-element-type",
        .summary = "No scalar op or implicit cast exists for these element types.",
        .why = "MLIR refuses the op, often blaming a hidden op that has no location, and crashes "
               "for `linalg.elementwise`.",
        .bad = R"(func.func @f(%a: memref<8xi32>, %c: memref<8xi32>) {
  linalg.exp
      ins(%a : memref<8xi32>) outs(%c : memref<8xi32>)
  return
}
)",
        .good = R"(func.func @f(%a: memref<8xf32>, %c: memref<8xf32>) {
  linalg.exp
      ins(%a : memref<8xf32>) outs(%c : memref<8xf32>)
  return
}
)",
        .checkIr = reportFaults<FaultKind::UnsupportedElementType>,
    },
};

}  // namespace

ArrayRef<Rule> structuredOpRules() { return kStructuredOpRules; }

}  // namespace oplens::linter
