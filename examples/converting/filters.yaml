--- !LinalgOpConfig
metadata: !LinalgOpMetadata
  name: fir
  cpp_class_name: FirOp
  doc: Filters a signal and keeps every hop-th result.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: signal
    kind: input_tensor
    type_var: Sample
    shape_map: affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
  - !LinalgOperandDefConfig
    name: taps
    kind: input_tensor
    type_var: Sample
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
    - 1
  indexing_maps: !LinalgIndexingMapsConfig
    static_indexing_maps:
    - affine_map<(d0, d1)[s0, s1, s2] -> (d0 + d1 * s1)>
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
