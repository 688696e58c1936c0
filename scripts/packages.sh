# shellcheck shell=bash
# Installs what a task lacks. Everything goes to standard error.

install_packages() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing the Debian packages that are missing: $*"
  "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >/dev/null </dev/null
} >&2

# need PACKAGE...
need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so it is up to you to provide: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

# want PACKAGE CONSEQUENCE: for a package that the task can do without.
want() {
  need "$1" || echo "Could not install $1, so $2." >&2
}

# The newest on offer, since an older TableGen library cannot read all of a newer MLIR's files.
need_llvm() {
  local newest
  newest=$({
    echo llvm-19-dev
    apt-cache pkgnames llvm- 2>/dev/null || true
  } | grep -Ex 'llvm-[0-9]+-dev' | sort -V | tail -n 1)
  need "$newest"
}

# Many people have their Node.js from elsewhere, and Debian's would then conflict with it.
need_node() {
  command -v npm >/dev/null || need nodejs npm
}
