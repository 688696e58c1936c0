--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: matmul
  cpp_class_name: MatmulOp
  doc: |-
    Multiplies two matrices.

    Both inputs are converted to the output's element type first, by `cast`.
  implements:
  - LinalgContractionOpInterface
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: A
    kind: input_tensor
    type_var: T1
    shape_map: affine_map<()[s0, s1, s2] -> (s0, s1)>
  - !LinalgOperandDefConfig
    name: B
    kind: input_tensor
    type_var: T2
    shape_map: affine_map<()[s0, s1, s2] -> (s1, s2)>
  - !LinalgOperandDefConfig
    name: C
    kind: output_tensor
    type_var: U
    shape_map: affine_map<()[s0, s1, s2] -> (s0, s2)>
  - !LinalgOperandDefConfig
    name: cast
    kind: type_fn_attr
    default_fn: cast_signed
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<(d0, d1, d2)[s0, s1, s2] -> (d0, d2)>
    - affine_map<(d0, d1, d2)[s0, s1, s2] -> (d2, d1)>
    - affine_map<(d0, d1, d2)[s0, s1, s2] -> (d0, d1)>
  iterator_types:
  - parallel
  - parallel
  - reduction
  assignments:
  - !ScalarAssign
    arg: C
    value: !ScalarExpression
      scalar_fn:
        kind: binary
        fn_name: add
        operands:
        - !ScalarExpression
          scalar_arg: C
        - !ScalarExpression
          scalar_fn:
            kind: binary
            fn_name: mul
            operands:
            - !ScalarExpression
              scalar_fn:
                kind: type
                attr_name: cast
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: A
            - !ScalarExpression
              scalar_fn:
                kind: type
                attr_name: cast
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: B
--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: fir
  cpp_class_name: FirOp
  doc: Filters a signal, and keeps one sample in every `hop`.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: signal
    kind: input_tensor
    type_var: T1
    shape_map: affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
  - !LinalgOperandDefConfig
    name: taps
    kind: input_tensor
    type_var: T2
    shape_map: affine_map<()[s0, s1, s2] -> (s2)>
  - !LinalgOperandDefConfig
    name: out
    kind: output_tensor
    type_var: U
    shape_map: affine_map<()[s0, s1, s2] -> (s0)>
  - !LinalgOperandDefConfig
    name: hop
    kind: index_attr
    index_attr_map: affine_map<()[s0, s1, s2] -> (s1)>
    default_indices:
    - 2
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<(d0, d1)[s0, s1, s2] -> (d0 * s1 + d1)>
    - affine_map<(d0, d1)[s0, s1, s2] -> (d1)>
    - affine_map<(d0, d1)[s0, s1, s2] -> (d0)>
  iterator_types:
  - parallel
  - reduction
  assignments:
  - !ScalarAssign
    arg: out
    value: !ScalarExpression
      scalar_fn:
        kind: binary
        fn_name: add
        operands:
        - !ScalarExpression
          scalar_arg: out
        - !ScalarExpression
          scalar_fn:
            kind: binary
            fn_name: mul
            operands:
            - !ScalarExpression
              scalar_fn:
                kind: type
                fn_name: cast_signed
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: signal
            - !ScalarExpression
              scalar_fn:
                kind: type
                fn_name: cast_signed
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: taps
--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: shape
  cpp_class_name: ShapeOp
  doc: Applies `curve` to each element.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: x
    kind: input_tensor
    type_var: T
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: y
    kind: output_tensor
    type_var: U
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: curve
    kind: unary_fn_attr
    default_fn: abs
  - !LinalgOperandDefConfig
    name: cast
    kind: type_fn_attr
    default_fn: cast_signed
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<() -> ()>
    - affine_map<() -> ()>
  iterator_types: []
  assignments:
  - !ScalarAssign
    arg: y
    value: !ScalarExpression
      scalar_fn:
        kind: unary
        attr_name: curve
        operands:
        - !ScalarExpression
          scalar_fn:
            kind: type
            attr_name: cast
            type_var: U
            operands:
            - !ScalarExpression
              scalar_arg: x
--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: mix
  cpp_class_name: MixOp
  doc: Combines two operands, element by element.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: a
    kind: input_tensor
    type_var: T
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: b
    kind: input_tensor
    type_var: T
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: y
    kind: output_tensor
    type_var: T
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: fun
    kind: binary_fn_attr
    default_fn: add
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<() -> ()>
    - affine_map<() -> ()>
    - affine_map<() -> ()>
  iterator_types: []
  assignments:
  - !ScalarAssign
    arg: y
    value: !ScalarExpression
      scalar_fn:
        kind: binary
        attr_name: fun
        operands:
        - !ScalarExpression
          scalar_arg: a
        - !ScalarExpression
          scalar_arg: b
--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: gate
  cpp_class_name: GateOp
  doc: Lets a sample through where `open` is true, and puts `rest` elsewhere.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: open
    kind: input_tensor
    type_var: B
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: x
    kind: input_tensor
    type_var: T
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: rest
    kind: scalar
    type_var: T
  - !LinalgOperandDefConfig
    name: y
    kind: output_tensor
    type_var: T
    shape_map: affine_map<() -> ()>
  - !LinalgOperandDefConfig
    name: pick
    kind: ternary_fn_attr
    default_fn: select
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<() -> ()>
    - affine_map<() -> ()>
    - affine_map<() -> ()>
    - affine_map<() -> ()>
  iterator_types: []
  assignments:
  - !ScalarAssign
    arg: y
    value: !ScalarExpression
      scalar_fn:
        kind: ternary
        attr_name: pick
        operands:
        - !ScalarExpression
          scalar_arg: open
        - !ScalarExpression
          scalar_arg: x
        - !ScalarExpression
          scalar_arg: rest
--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: ramp
  cpp_class_name: RampOp
  doc: Writes `start`, `start + 2`, `start + 4` and so on.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: start
    kind: scalar
    type_var: T
  - !LinalgOperandDefConfig
    name: y
    kind: output_tensor
    type_var: U
    shape_map: affine_map<()[s0] -> (s0)>
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<(d0)[s0] -> ()>
    - affine_map<(d0)[s0] -> (d0)>
  iterator_types:
  - parallel
  assignments:
  - !ScalarAssign
    arg: y
    value: !ScalarExpression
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
              scalar_arg: start
        - !ScalarExpression
          scalar_fn:
            kind: binary
            fn_name: mul
            operands:
            - !ScalarExpression
              scalar_fn:
                kind: type
                fn_name: cast_signed
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_index: 0
            - !ScalarExpression
              scalar_fn:
                kind: type
                fn_name: cast_signed
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_const: '2 : i64'
