#!/usr/bin/env bash
# The step of action.yml. Its inputs come as variables, so that none is ever read as shell code.
set -euo pipefail

oplens=$(dirname "$0")/oplens.sh
mapfile -t paths < <(grep . <<<"${INPUT_PATHS:-.}")
since=()
[[ -z ${INPUT_SINCE:-} ]] || since=(--since "$INPUT_SINCE")
flags=(--format github "${since[@]}")
[[ -z ${INPUT_LLVM:-} ]] || flags+=(--llvm "$INPUT_LLVM")
[[ ${INPUT_STRICT:-} != true ]] || flags+=(--strict)

status=0
"$oplens" check "${flags[@]}" -- "${paths[@]}" || status=$?
if [[ ${INPUT_CHECK_FORMAT:-} == true ]]; then
  "$oplens" fmt --check "${since[@]}" -- "${paths[@]}" || status=$((status > $? ? status : $?))
fi
exit "$status"
