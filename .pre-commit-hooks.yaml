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
- id: oplens-fmt-changed
  name: oplens fmt (changed lines)
  description: Format only the lines of MLIR IR and Linalg op specs that the commit changes.
  language: script
  entry: packaging/oplens.sh fmt --force-exclude --since HEAD
  files: \.(mlir|ya?ml)$
  require_serial: true
