#!/usr/bin/env bash
# Runs the oplens on PATH or, if there is none, builds the one of this checkout. For the pre-commit
# hooks and the GitHub Action, which get a checkout but no binary.
set -euo pipefail

if command -v oplens >/dev/null; then
  exec oplens "$@"
fi
root=$(cd "$(dirname "$0")/.." && pwd)
[[ -x $root/build/bin/oplens ]] || "$root/dev" build
exec "$root/build/bin/oplens" "$@"
