// The warnings for what MLIR accepts, and is sure to go wrong when it runs.
#include <gtest/gtest.h>

#include "core/source/text.h"
#include "tests/linter/ir/ir_checks.h"

namespace oplens::test {
namespace {

std::string withIndices(StringRef body) {
  return inFunction(
      "%t: tensor<5x?xf32>, %m: memref<5xf32>, %mm: memref<2x5xf32>, %v: vector<4xf32>, "
      "%s: vector<[4]xf32>, %k: vector<4xi1>, %i: index, %x: f32",
      formatted("%less = arith.constant -1 : index\n%c1 = arith.constant 1 : index\n"
                "%c2 = index.constant 2\n%c5 = arith.constant 5 : index\n{0}",
                body));
}

TEST(ConstantOutOfRange, FindsEachKindOfIndex) {
  for (const StringRef body :
       {"%r = tensor.dim %t, «%c2» : tensor<5x?xf32>",
        "%r = memref.dim %m, «%less» : memref<5xf32>",
        "%r = tensor.extract %t[«%c5», %c5] : tensor<5x?xf32>",
        "%r = tensor.insert %x into %t[%i, «%less»] : tensor<5x?xf32>",
        "memref.store %x, %m[«%c5»] : memref<5xf32>", "%r = affine.load %m[«%c5»] : memref<5xf32>",
        "affine.store %x, %m«[5]» : memref<5xf32>",
        "%r = vector.extract %v[«%c5»] : f32 from vector<4xf32>",
        "%r = vector.transfer_read %mm[«%c2», %c5], %x : memref<2x5xf32>, vector<4xf32>"}) {
    expectIrFindings("constant-out-of-range", withIndices(body));
  }
}

TEST(ConstantOutOfRange, LeavesWhatMayBeInside) {
  for (const StringRef body :
       {"%r = tensor.dim %t, %c1 : tensor<5x?xf32>", "%r = memref.load %m[%i] : memref<5xf32>",
        "%r = vector.extract %v[%less] : f32 from vector<4xf32>",
        "%r = vector.insert %x, %s [%c5] : f32 into vector<[4]xf32>",
        "vector.transfer_write %v, %mm[%c2, %i], %k : vector<4xf32>, memref<2x5xf32>"}) {
    expectCleanIr(withIndices(body));
  }
}

TEST(TransferPastEnd, TakesBackOnlyTheBrokenPromise) {
  const auto read = [](StringRef promise) {
    return withIndices(
        formatted("%r = vector.transfer_read %mm[%i, %c2], %x {{{0}, permutation_map "
                  "= affine_map<(a, b) -> (b, a)>} : memref<2x5xf32>, vector<4x2xf32>",
                  promise));
  };
  expectIrFix("transfer-past-end", read("«in_bounds = [true, true]»"),
              read("in_bounds = [false, true]"));
}

TEST(TransferPastEnd, LeavesWhatFitsOrIsMasked) {
  for (const StringRef body :
       {"vector.transfer_write %v, %m[%c1] {in_bounds = [true]} : vector<4xf32>, memref<5xf32>",
        "vector.transfer_write %v, %m[%c2], %k {in_bounds = [true]} : vector<4xf32>, memref<5xf32>",
        "vector.mask %k { vector.transfer_write %v, %m[%c2] {in_bounds = [true]} : vector<4xf32>, "
        "memref<5xf32> } : vector<4xi1>",
        "%r = vector.transfer_read %t[%i, %c5], %x {in_bounds = [true]} : tensor<5x?xf32>, "
        "vector<9xf32>"}) {
    expectCleanIr(withIndices(body));
  }
}

TEST(TransferPastEnd, AMisspelledPromiseIsNone) {
  expectIrFindings("misspelled-attribute",
                   withIndices("vector.transfer_write %v, %m[%c2] {«inbounds» = [true]} : "
                               "vector<4xf32>, memref<5xf32>"));
}

TEST(OutputShapeMismatch, ComparesNumbersAndConstants) {
  const auto expand = [](StringRef sizes, StringRef shape) {
    return withIndices(
        formatted("%r = tensor.expand_shape %t [[0], [1, 2]] output_shape {0} : "
                  "tensor<5x?xf32> into tensor<{1}xf32>",
                  sizes, shape));
  };
  expectCleanIr(expand("[%c5, %i, %c2]", "5x?x2"));
  expectIrFindings("output-shape-mismatch", expand("«[5, %i, 3]»", "5x?x2"));
  expectIrFindings("output-shape-mismatch", expand("«[5, %i, %c1]»", "5x?x2"));
  expectIrFindings("output-shape-mismatch", inFunction("%t: tensor<?xf32>", R"(
    %c3 = arith.constant 3 : index
    %r = tensor.expand_shape %t [[0, 1]] output_shape «[%c3, %c3]» : tensor<?xf32> into tensor<?x2xf32>)"));
}

std::string reduction(StringRef combiner, StringRef start, StringRef type, StringRef output) {
  return formatted(R"(func.func @f(%x: tensor<3x{2}>) -> tensor<{2}> {{
  %start = arith.constant dense<{1}> : tensor<{2}>
  %r = linalg.reduce {{ arith.{0} } ins(%x : tensor<3x{2}>) outs({3} : tensor<{2}>) dimensions = [0]
  return %r : tensor<{2}>
})",
                   combiner, start, type, output);
}

TEST(ReductionStart, FindsAZeroThatIsNoIdentity) {
  for (const StringRef combiner : {"muli", "andi", "maxsi", "minsi", "minui"}) {
    expectIrFindings("reduction-start", reduction(combiner, "0", "i8", "«%start»"));
  }
  for (const StringRef combiner : {"mulf", "maximumf", "minnumf"}) {
    expectIrFindings("reduction-start", reduction(combiner, "0.0", "f16", "«%start»"));
    expectCleanIr(reduction(combiner, "1.0", "f16", "%start"));
  }
  for (const StringRef combiner : {"addi", "ori", "xori", "maxui"}) {
    expectCleanIr(reduction(combiner, "0", "i8", "%start"));
  }
}

TEST(ReductionStart, SeesANamedOpAndAFilledBuffer) {
  const auto pool = [](StringRef between, StringRef output) {
    return inFunction("%x: memref<1x2x1xf32>, %w: memref<2xf32>", formatted(R"(
      %zero = arith.constant 0.0 : f32
      %o = memref.alloc() : memref<1x1x1xf32>
      linalg.fill ins(%zero : f32) outs(%o : memref<1x1x1xf32>)
      {0}
      linalg.pooling_nwc_max ins(%x, %w : memref<1x2x1xf32>, memref<2xf32>) outs({1} : memref<1x1x1xf32>))",
                                                                            between, output));
  };
  expectIrFindings("reduction-start", pool("", "«%o»"));
  expectCleanIr(pool("\"a.seed\"(%o) : (memref<1x1x1xf32>) -> ()", "%o"));
}

TEST(ReductionStart, LetsTheLargestMagnitudeStartAtZero) {
  expectCleanIr(R"(func.func @f(%x: tensor<3xf32>) -> tensor<f32> {
    %start = arith.constant dense<0.0> : tensor<f32>
    %r = linalg.reduce ins(%x : tensor<3xf32>) outs(%start : tensor<f32>) dimensions = [0]
      (%a: f32, %most: f32) {
        %size = math.absf %a : f32
        %new = arith.maximumf %size, %most : f32
        linalg.yield %new : f32
      }
    return %r : tensor<f32>
  })");
}

TEST(ReductionStart, LetsAShiftStartAtZero) {
  const auto shift = [](StringRef op, StringRef output) {
    return formatted(R"(func.func @f(%x: tensor<3xf32>) -> tensor<3xf32> {{
      %start = arith.constant dense<0.0> : tensor<f32>
      %peak = linalg.reduce {{ arith.maximumf } ins(%x : tensor<3xf32>) outs({1} : tensor<f32>) dimensions = [0]
      %all = linalg.broadcast ins(%peak : tensor<f32>) outs(%x : tensor<3xf32>) dimensions = [0]
      %r = linalg.map {{ arith.{0} } ins(%x, %all : tensor<3xf32>, tensor<3xf32>) outs(%x : tensor<3xf32>)
      return %r : tensor<3xf32>
    })",
                     op, output);
  };
  expectCleanIr(shift("subf", "%start"));
  expectIrFindings("reduction-start", shift("divf", "«%start»"));
}

}  // namespace
}  // namespace oplens::test
