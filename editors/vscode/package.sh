#!/usr/bin/env bash
# package.sh BINARY OUTPUT.vsix: packages the extension with that server inside. The server's
# NOTICES.txt is expected one folder above the binary's, where the build leaves it.
set -euo pipefail

binary=$(realpath "$1")
output=$(realpath -m "$2")
cd "$(dirname "$0")"

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
rm -rf dist server
npm run --silent build
cp ../../docs/oplens.schema.json dist/
npm ls --omit=dev --all --parseable | tail -n +2 | while read -r package; do
  printf '======== %s ========\n\n' "${package##*node_modules/}"
  find "$package" -maxdepth 1 -iname 'licen[sc]e*' -exec cat {} +
done >dist/NOTICES.txt
install -D --strip "$binary" server/oplens
cp "$(dirname "$binary")/../NOTICES.txt" server/

target=linux-$(node -p process.arch)
npx vsce package --no-dependencies --allow-missing-repository --skip-license --target "$target" -o "$output"
