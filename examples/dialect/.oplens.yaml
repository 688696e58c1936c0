specs:
  - files: ops.yaml
    dialect: dsp
