- id: oplens-check
  name: oplens check
  description: Lint MLIR Linalg op specs and IR.
  language: script
  entry: packaging/oplens.sh check --force-exclude
  files: \.(mlir|ya?ml|py|tc)$
  require_serial: true
- id: oplens-fmt
  name: oplens fmt
  description: Format MLIR IR and Linalg op specs.
  language: script
  entry: packaging/oplens.sh fmt --force-exclude
  files: \.(mlir|ya?ml)$
  require_serial: true
