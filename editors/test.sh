#!/usr/bin/env bash
# test.sh VSIX BINARY: tests the panel's model, the extension in real VS Code, and the set-ups in
# Neovim, Helix and Emacs.
# With OPLENS_SCREENSHOTS set to a folder, it also leaves pictures there.
set -euo pipefail

export OPLENS_VSIX OPLENS_BINARY OPLENS_EDITORS
OPLENS_VSIX=$(realpath "$1")
OPLENS_BINARY=$(realpath "$2")
OPLENS_EDITORS=${XDG_CACHE_HOME:-$HOME/.cache}/oplens
cd "$(dirname "$0")"
# shellcheck source=scripts/packages.sh
source ../scripts/packages.sh

command -v chromium >/dev/null || need chromium fonts-dejavu-core
command -v tmux >/dev/null || need tmux
want libmlir-22-dev "the test that learns a dialect will be skipped"
want llvm-22-tools "the test that runs lit will be skipped"
# Debian has no VS Code or Helix, and its Neovim and Emacs are too old.
for editor in code-server nvim helix emacs; do
  [[ ! -d $OPLENS_EDITORS/$editor/bin ]] || continue
  if ! command -v micromamba >/dev/null; then
    echo "error: these tests get $editor from conda-forge, which needs micromamba on PATH" >&2
    exit 1
  fi
  echo "Installing $editor from conda-forge into $OPLENS_EDITORS" >&2
  micromamba create -y -q -p "$OPLENS_EDITORS/$editor" -c conda-forge "$editor"
done

npm --prefix vscode --silent test
node --test --test-concurrency=1 --test-reporter=spec vscode/test/*.test.mjs
