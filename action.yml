name: oplens
description: Lint MLIR Linalg op specs and IR, with the findings as annotations.
inputs:
  paths:
    description: Files and folders to check, one a line.
    default: .
  llvm:
    description: The target LLVM release, 13 to 23 or main. By default, what .oplens.yaml says.
    default: ''
  strict:
    description: Whether warnings fail too.
    default: 'false'
  check-format:
    description: Whether a file that oplens fmt would change fails too.
    default: 'false'
  since:
    description: A git revision. Only the lines that have changed since then are judged.
    default: ''
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github-action.sh"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_LLVM: ${{ inputs.llvm }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_CHECK_FORMAT: ${{ inputs.check-format }}
