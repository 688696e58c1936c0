#!/usr/bin/env bash
# fuzz.sh [SECONDS [TARGET...]]: runs the fuzzers of build/fuzz, one on each core.
# Corpora, logs and findings stay in build/fuzz/runs, so a later run goes on from them.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-300}
shift || true
fuzzer=build/fuzz/bin/oplens_fuzzer
# LLVM's arena would poison memory that its uninstrumented YAML parser then uses.
export ASAN_OPTIONS=allow_user_poisoning=0
targets=("$@")
((${#targets[@]} > 0)) || mapfile -t targets < <("$fuzzer" -runs=1 2>/dev/null)

# The seeds are the examples and the texts that the tests hold as raw strings.
seeds=build/fuzz/seeds
mkdir -p "$seeds"
find examples tests/fuzz/seeds -type f -exec cp {} "$seeds" \;
# shellcheck disable=SC2016  # Perl expands these.
find tests linter -name '*.cpp' -print0 | xargs -0 perl -0777 -ne '
  while (/R"(\w*)\((.*?)\)\1"/gs) { open my $out, ">", "'"$seeds"'/text-" . ++$n; print $out $2 }'

fuzz_one() {
  local folder=build/fuzz/runs/$1
  mkdir -p "$folder/corpus"
  if OPLENS_FUZZ_TARGET=$1 "$fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=20 \
    -artifact_prefix="$folder/" "$folder/corpus" "$seeds" >"$folder/log" 2>&1; then
    echo "$1: $(tail -n 1 "$folder/log")"
  else
    echo "$1: FAILED; see $folder/log"
    return 1
  fi
}
export -f fuzz_one
export fuzzer seconds seeds
# shellcheck disable=SC2016  # The inner shell expands it.
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz_one "$1"' fuzz
