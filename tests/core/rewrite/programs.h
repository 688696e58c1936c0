// Whole programs, which the tests run before and after each rewrite.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "core/types/release.h"

namespace oplens::rewrite {

struct Program {
  Release release;
  llvm::StringLiteral text;  ///< Its first op is the function to run.
};

inline constexpr Program kPrograms[] = {
    {Release::V13,
     R"(func @main(%a: tensor<3x2xf32>, %b: tensor<4x3xf32>, %image: tensor<1x5x5x2xf32>,
    %filter: tensor<2x2x2x3xf32>) -> (tensor<4x2xf32>, tensor<1x2x2x3xf32>, tensor<1x2x2x2xf32>, tensor<5x2xf32>) {
  %zero = constant 0.0 : f32
  %0 = linalg.init_tensor [4, 2] : tensor<4x2xf32>
  %1 = linalg.fill(%zero, %0) : f32, tensor<4x2xf32> -> tensor<4x2xf32>
  %2 = linalg.matmul_column_major ins(%a, %b : tensor<3x2xf32>, tensor<4x3xf32>) outs(%1 : tensor<4x2xf32>) -> tensor<4x2xf32>
  %3 = constant dense<0.5> : tensor<1x2x2x3xf32>
  %4 = linalg.conv_2d_input_nhwc_filter_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
    ins(%image, %filter : tensor<1x5x5x2xf32>, tensor<2x2x2x3xf32>) outs(%3 : tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  %window = linalg.init_tensor [3, 3] : tensor<3x3xf32>
  %5 = constant dense<-1.0> : tensor<1x2x2x2xf32>
  %6 = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
    ins(%image, %window : tensor<1x5x5x2xf32>, tensor<3x3xf32>) outs(%5 : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %7 = linalg.pad_tensor %a low[1, 0] high[1, 0] {
  ^bb0(%i: index, %j: index):
    linalg.yield %zero : f32
  } : tensor<3x2xf32> to tensor<5x2xf32>
  return %2, %4, %6, %7 : tensor<4x2xf32>, tensor<1x2x2x3xf32>, tensor<1x2x2x2xf32>, tensor<5x2xf32>
}
)"},
    {Release::V14,
     R"(func @main(%a: tensor<2x3xi1>, %b: tensor<3x2xi1>, %c: tensor<2x2xi1>, %x: tensor<2x3xi8>,
    %y: tensor<3x2xi8>, %z: tensor<2x2xi32>, %f: tensor<2x2xf32>) -> (tensor<2x2xi1>, tensor<2x2xi32>, tensor<2x2xf32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xi1>, tensor<3x2xi1>) outs(%c : tensor<2x2xi1>) -> tensor<2x2xi1>
  %1 = linalg.matmul_unsigned ins(%x, %y : tensor<2x3xi8>, tensor<3x2xi8>) outs(%z : tensor<2x2xi32>) -> tensor<2x2xi32>
  %2 = linalg.soft_plus_2d ins(%f : tensor<2x2xf32>) outs(%f : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0, %1, %2 : tensor<2x2xi1>, tensor<2x2xi32>, tensor<2x2xf32>
}
)"},
    {Release::V16,
     R"(func.func @main(%i: tensor<1x2x2x3x3xf32>, %k: tensor<2x2x2x2x2xf32>, %o: tensor<1x2x2x2x2xf32>,
    %v: tensor<12xf32>) -> (tensor<1x2x2x2x2xf32>, tensor<?x4xf32>, f32, tensor<12xf32>) {
  %0 = linalg.conv_2d_ngchw_fgchw ins(%i, %k : tensor<1x2x2x3x3xf32>, tensor<2x2x2x2x2xf32>) outs(%o : tensor<1x2x2x2x2xf32>) -> tensor<1x2x2x2x2xf32>
  %1 = tensor.cast %v : tensor<12xf32> to tensor<?xf32>
  %2 = tensor.expand_shape %1 [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %zero = arith.constant 0.0 : f32
  %3 = scf.parallel (%n) = (%c0) to (%c9) step (%c1) init (%zero) -> f32 {
    %e = tensor.extract %v[%n] : tensor<12xf32>
    scf.reduce(%e) : f32 {
    ^bb0(%l: f32, %r: f32):
      %m = arith.maxf %l, %r : f32
      scf.reduce.return %m : f32
    }
    scf.yield
  }
  %4 = linalg.map ins(%v : tensor<12xf32>) outs(%v : tensor<12xf32>)
    (%in: f32) {
      %twice = arith.addf %in, %in : f32
      linalg.yield %twice : f32
    }
  return %0, %2, %3, %4 : tensor<1x2x2x2x2xf32>, tensor<?x4xf32>, f32, tensor<12xf32>
}
)"},
    {Release::V13,
     R"(func @main(%a: memref<2x3xf32>, %b: memref<3x2xf32>, %s: memref<2x2xf32>, %t: memref<2x2xf32>)
    -> (memref<3x2xf32>, memref<2x2xf32>) {
  linalg.copy(%a, %b) {inputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x3xf32>, memref<3x2xf32>
  linalg.copy(%s, %t) {outputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x2xf32>, memref<2x2xf32>
  return %b, %t : memref<3x2xf32>, memref<2x2xf32>
}
)"},
    // Generic form, whose numbers and regions outlive their meaning.
    {Release::V17,
     R"(func.func @main(%i: tensor<1x2x1x1x1xf32>, %k: tensor<2x2x1x1x1xf32>, %o: tensor<1x2x2x1x1xf32>,
    %m: memref<1xf32>, %x: f32, %n: i8) -> (tensor<1x2x2x1x1xf32>, tensor<1x2x2x1x1xf32>, memref<1xf32>, f32) {
  %0 = "linalg.conv_2d_ngchw_fgchw"(%i, %k, %o) ({
  ^bb0(%a: f32, %b: f32, %c: f32):
    %p = arith.mulf %a, %b : f32
    linalg.yield %p : f32
  }) {operandSegmentSizes = array<i32: 2, 1>}
    : (tensor<1x2x1x1x1xf32>, tensor<2x2x1x1x1xf32>, tensor<1x2x2x1x1xf32>) -> tensor<1x2x2x1x1xf32>
  %1 = "linalg.fill"(%n, %o) ({
  ^bb0(%a: i8, %c: f32):
    %f = arith.sitofp %a : i8 to f32
    linalg.yield %f : f32
  }) {operandSegmentSizes = array<i32: 1, 1>} : (i8, tensor<1x2x2x1x1xf32>) -> tensor<1x2x2x1x1xf32>
  %c0 = arith.constant 0 : index
  %2 = "memref.atomic_rmw"(%x, %m, %c0) {kind = 9 : i64} : (f32, memref<1xf32>, index) -> f32
  %c1 = arith.constant 1 : index
  %3 = "scf.parallel"(%c0, %c1, %c1, %x) ({
  ^bb0(%at: index):
    "scf.reduce"(%2) ({
    ^bb0(%l: f32, %r: f32):
      %s = arith.addf %l, %r : f32
      scf.reduce.return %s : f32
    }) : (f32) -> ()
    "scf.yield"() : () -> ()
  }) {operandSegmentSizes = array<i32: 1, 1, 1, 1>} : (index, index, index, f32) -> f32
  return %0, %1, %m, %3 : tensor<1x2x2x1x1xf32>, tensor<1x2x2x1x1xf32>, memref<1xf32>, f32
}
)"},
    {Release::V19,
     R"(func.func @main(%a: tensor<2x3xi8>, %s: i16, %w: tensor<2x3xi32>, %q: tensor<2x2xi32>,
    %f: tensor<2x3xf32>, %x: f32, %r: tensor<3xf32>) -> (tensor<2x3xi32>, tensor<2x2xi32>, tensor<3xf32>) {
  %0 = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>, cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %s : tensor<2x3xi8>, i16) outs(%w : tensor<2x3xi32>) -> tensor<2x3xi32>
  %1 = linalg.fill ins(%s : i16) outs(%q : tensor<2x2xi32>) -> tensor<2x2xi32>
  %2 = linalg.matmul_transpose_b ins(%a, %a : tensor<2x3xi8>, tensor<2x3xi8>) outs(%1 : tensor<2x2xi32>) -> tensor<2x2xi32>
  %3 = linalg.elemwise_binary ins(%f, %x : tensor<2x3xf32>, f32) outs(%f : tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = linalg.max ins(%3, %f : tensor<2x3xf32>, tensor<2x3xf32>) outs(%f : tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = linalg.reduce { arith.subf } ins(%4 : tensor<2x3xf32>) outs(%r : tensor<3xf32>) dimensions = [0]
  return %0, %2, %5 : tensor<2x3xi32>, tensor<2x2xi32>, tensor<3xf32>
}
)"},
};

}  // namespace oplens::rewrite
