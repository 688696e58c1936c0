specs:
  - files: ops.formula
    dialect: acme
    cpp-namespace: acme::ops
    base-class: ACME_Op
    dialect-def: ACME_Dialect
    attribute-list: true
    attribute-kinds:
      round_mode_attr: {values: [FLOOR, CEIL, default]}
      flag_attr: {values: boolean}
    function-kinds:
      round: {type-var: true, attributes: [round_mode_attr, flag_attr], cpp: acme::buildRound}
    functions:
      unary:
        replace: ['relu(x) = max_signed(x, 0)', {name: popcount, cpp: acme::buildPopcount}, sqrt, vague]
