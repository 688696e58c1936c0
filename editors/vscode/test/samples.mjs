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
