export const specWithTypo = `--- !LinalgOpConfig
metadata: {name: widen, cpp_class_name: WidenOp}
structured_op:
  args:
  - {name: I, kind: input_tensor, type_var: T, shape_map: 'affine_map<() -> ()>'}
  - {name: O, kind: output_tensor, type_var: U, shape_map: 'affine_map<() -> ()>'}
  - {name: promote, kind: type_fn_attr, default_fn: cast_signed}
  indexing_maps:
    static_indexing_maps: ['affine_map<() -> ()>', 'affine_map<() -> ()>']
  iterator_types: []
  assignments:
  - arg: O
    value:
      scalar_fn:
        kind: type
        attr_name: promot
        type_var: U
        operands:
        - scalar_arg: I
`;

export const spec = specWithTypo.replace("attr_name: promot", "attr_name: promote");

export const looseIr = "func.func   private @f(%a:f32)->f32\n";

/** Signed, each element is -1 * 2 * 16. Unsigned, it is 255 * 2 * 16. */
export const matmul = `// Bytes times gains. Is 0xFF -1, or 255?
func.func @mix(%bytes: tensor<4x16xi8>,
               %gains: tensor<16x4xf32>,
               %acc: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %sum = linalg.matmul
    ins(%bytes, %gains
      : tensor<4x16xi8>, tensor<16x4xf32>)
    outs(%acc : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %sum : tensor<4x4xf32>
}
`;

export const runComment = "// oplens: run --input 4x16xi8=-1 --input 16x4xf32=2 --input 4x4xf32=0\n";

export const batched = `func.func @flip(%x: tensor<3x40x5xf32>, %o: tensor<3x40x5xf32>) -> tensor<3x40x5xf32> {
  %r = linalg.negf ins(%x : tensor<3x40x5xf32>) outs(%o : tensor<3x40x5xf32>) -> tensor<3x40x5xf32>
  return %r : tensor<3x40x5xf32>
}
`;

/** A large `%turns` makes it run for good. */
export const slow = `func.func @slow(%turns: index, %x: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%y = %x) -> tensor<4xi32> {
    %twice = arith.addi %y, %y : tensor<4xi32>
    scf.yield %twice : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
`;

export const quantize = `func.func @quantize(%x: tensor<3xf32>) -> tensor<3xi8> {
  %bytes = arith.fptosi %x : tensor<3xf32> to tensor<3xi8>
  return %bytes : tensor<3xi8>
}
`;

export const usesSpec = `func.func @use(%x: tensor<i8>, %o: tensor<i32>) -> tensor<i32> {
  %r = my.widen ins(%x : tensor<i8>) outs(%o : tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
`;

/** The second dump has lost the sign of its maximum. */
export const passLog = `// -----// IR Dump After OneShotBufferizePass (one-shot-bufferize) //----- //
func.func @larger(%x: memref<3x4xi8>, %y: memref<3x4xi8>) {
  linalg.max ins(%x, %y : memref<3x4xi8>, memref<3x4xi8>) outs(%x : memref<3x4xi8>)
  return
}

larger.mlir:2:3: remark: lowered to loops
// -----// IR Dump After MyLoopsPass (my-loops) //----- //
func.func @larger(%x: memref<3x4xi8>, %y: memref<3x4xi8>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      %a = affine.load %x[%i, %j] : memref<3x4xi8>
      %b = affine.load %y[%i, %j] : memref<3x4xi8>
      %max = arith.maxui %a, %b : i8
      affine.store %max, %x[%i, %j] : memref<3x4xi8>
    }
  }
  return
}
`;

export const litConfiguration = `import lit.formats
config.name = "samples"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.environment["PATH"] = "/usr/lib/llvm-22/bin:/bin"
`;

export const litTest = `// RUN: grep -v // %s | FileCheck %s

// CHECK-LABEL: func @sum
// CHECK-SAME: (%[[A:.*]]: f32)
// CHECK: %[[SUM:.*]] = arith.mulf %[[A]], {{.*}} : f32
// CHECK-NEXT: return %[[SUM]]
func.func @sum(%a: f32) -> f32 {
  %sum = arith.addf %a, %a : f32
  return %sum : f32
}
`;
