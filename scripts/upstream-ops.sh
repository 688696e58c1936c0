#!/usr/bin/env bash
# upstream-ops.sh FOLDER: dumps the 87 ops of LLVM 19 there, for the benchmark, and prints the
# file's path. Only conda-forge packages OpDSL, so without micromamba it prints nothing.
set -euo pipefail

folder=$1
ops=$folder/llvm-19-ops.yaml
if [[ ! -s $ops ]]; then
  command -v micromamba >/dev/null || exit 0
  echo "Installing OpDSL from conda-forge into $folder" >&2
  micromamba create -y -q -p "$(realpath -m "$folder/opdsl")" -c conda-forge \
    mlir-python-bindings=19 pyyaml numpy >&2
  "$folder/opdsl/bin/python" -m mlir.dialects.linalg.opdsl.dump_oplib .ops.core_named_ops >"$ops"
fi
echo "$ops"
