--- !LinalgOpConfig
# oplens: run --input 4xi8=1,2,3,-1 --input 2xi8=1,10 --input i32 --expect 21,32,-7
# oplens: run --input 4xi8=1,2,3,-1 --input 2xi8=1,10 --input i32 \
#   --attr widen=cast_unsigned --attr hop=2 --expect 21,2553
metadata: !LinalgOpMetadata
  name: window_sum
  cpp_class_name: WindowSumOp
  doc: Adds up a weighted window at every hop along a signal.
structured_op: !LinalgStructuredOpConfig
  args:
  - !LinalgOperandDefConfig
    name: signal
    kind: input_tensor
    type_var: T
    shape_map: affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>
  - !LinalgOperandDefConfig
    name: weights
    kind: input_tensor
    type_var: T
    shape_map: affine_map<()[s0, s1, s2] -> (s2)>
  - !LinalgOperandDefConfig
    name: sums
    kind: output_tensor
    type_var: U
    shape_map: affine_map<()[s0, s1, s2] -> (s0)>
  - !LinalgOperandDefConfig
    name: widen
    kind: type_fn_attr
    default_fn: cast_signed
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
    - affine_map<(d0, d1)[s0, s1, s2] -> (d0)>
  iterator_types:
  - parallel
  - reduction
  assignments:
  - !ScalarAssign
    arg: sums
    value: !ScalarExpression
      scalar_fn:
        kind: binary
        fn_name: add
        operands:
        - !ScalarExpression
          scalar_arg: sums
        - !ScalarExpression
          scalar_fn:
            kind: binary
            fn_name: mul
            operands:
            - !ScalarExpression
              scalar_fn:
                kind: type
                attr_name: widen
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: signal
            - !ScalarExpression
              scalar_fn:
                kind: type
                attr_name: widen
                type_var: U
                operands:
                - !ScalarExpression
                  scalar_arg: weights
