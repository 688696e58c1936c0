#!/usr/bin/env bash
# Fails on an include that points the wrong way, and on I/O or JSON in core.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0
# forbid FOLDER REGEX
forbid() {
  if grep -rnE "^#include [\"<]($2)" "$1"; then
    echo "error: $1 must not include the above" >&2
    status=1
  fi
}

above='tests/'
for layer in cli lsp 'linter formatter workspace' tablegen core/rewrite core/exec core/ir \
  core/spec core/op core/types core/affine core/source; do
  for folder in $layer; do
    forbid "$folder" "$above"
    for sibling in $layer; do
      [[ $sibling == "$folder" ]] || forbid "$folder" "$sibling/"
    done
  done
  above+="|${layer// //|}/"
done
# This library costs 3 s for each unit that includes it, so only the protocol's two folders do.
for folder in core linter formatter workspace cli lsp/features lsp/ir lsp/spec lsp/evaluate; do
  forbid "$folder" 'nlohmann/|lsp/protocol/(json|connection|jobs|client_traits)'
done
forbid core 'llvm/Support/JSON|yaml-cpp/|fstream|iostream|filesystem|llvm/Support/(FileSystem|Program)'
exit "$status"
