# The .oplens.yaml for HFusion, the fork of the spec format in Ascend's AscendNPU-IR.
specs:
  - files: '**/HFusionNamedStructuredOps.yaml'
    dialect: hfusion
    generation: llvm15
    tag-prefix: HFusion
    keys:
      function:
        rename: {attr_name: attr_names}
        require: [attr_names]
    attribute-list: true
    attribute-kinds:
      compare_fn_attr:
        values: [veq, vne, vle, vlt, vge, vgt, vule, vult, vuge, vugt]
      round_mode_attr:
        values: [RINT, ROUND, FLOOR, CEIL, TRUNC, ODD, TRUNCWITHOVERFLOW]
      unsigned_mode_attr:
        values: [SI2SI, SI2UI, UI2SI, UI2UI]
      atomic_kind_attr:
        values: [NONE, ADD, MAX, MIN, AND, OR, XOR, CAS, XCHG, UMAX, UMIN]
      enable_overflow_attr: {values: boolean, used: false}
      enable_saturate_attr: {values: boolean, used: false}
    function-kinds:
      compare: {arity: 2, attributes: [compare_fn_attr], result: i1}
      round: {type-var: true, attributes: [type_fn_attr, round_mode_attr, unsigned_mode_attr]}
      atomic_kind: {type-var: true, attributes: [atomic_kind_attr]}
      si2si: {type-var: true, attributes: [unsigned_mode_attr]}
    functions:
      unary:
        replace: ['relu(x) = max_signed(x, 0)', {name: 'rec(x) = 1 / x', types: float},
                  sqrt, rsqrt, vnot, tanh, sin, cos, atan, tan, absi, erf, log2, log10, log1p,
                  exp2, expm1, ilogb, asin, acos, asinh, acosh, atanh, sinh, lgamma, cosh,
                  nearbyint]
      binary:
        replace: [vor, vand, vxor, minf, maxf, powf, mod, modui, shli, shrsi, shrui, ldexp,
                  ceildivsi, ceildivui, floordivsi, powi, minnumf, maxnumf, atan2, divfhp,
                  copysign]
      ternary:
        add: ['fma(a, b, c) = a * b + c']
      type:
        add: [bitcast]
