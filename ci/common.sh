# shellcheck shell=bash disable=SC2034
# What the scripts of this folder share. Sourcing it moves to the top of the checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cd "$root"
work=$root/build-ci
venv=$work/venv
clang=$work/clang
cores=$(nproc)

# Builds of a copy of the checkout reuse the objects of build/, since paths under the base count as relative.
export CCACHE_DIR=${CCACHE_DIR:-$work/ccache}
export CCACHE_BASEDIR=$root
export CCACHE_NOHASHDIR=true
# ccache would split the path at its spaces.
[[ $root == *" "* ]] || export CCACHE_PREFIX=$root/ci/compile
export CMAKE_GENERATOR=Ninja
export CXX=${CXX:-c++}
cmake_options=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
# For builds that nobody edits against: the headers and templates that folders share are then compiled once.
as_one_file=-DCLRECUR_UNITE_LIBRARY=ON
# For builds with many test programs.
quick_linker=-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  if ! output=$("$@" 2>&1); then
    printf '%s\n%s\n' "$*" "$output" >&2
    return 1
  fi
}

# install_conda PREFIX ARGUMENT...: packages from conda-forge, unless the prefix has them.
install_conda() {
  [[ $(cat "$1/installed" 2>/dev/null) != "$*" ]] || return 0
  command -v micromamba >/dev/null || { echo "micromamba is needed to install ${*:2}" >&2 && return 1; }
  echo "Installing ${*:2} into $1" >&2
  rm -rf "$1"
  quietly micromamba create --yes --prefix "$1" -c conda-forge "${@:2}" || return
  echo "$*" >"$1/installed"
}

# install_python FOLDER ARGUMENT...: an environment with packages from PyPI, unless the folder has them.
install_python() {
  [[ $(cat "$1/installed" 2>/dev/null) != "$*" ]] || return 0
  echo "Installing ${*:2} into $1" >&2
  quietly python3 -m venv --clear "$1"
  quietly "$1/bin/pip" install --no-compile "${@:2}"
  echo "$*" >"$1/installed"
}

# The files that match the patterns and are not ignored, each ended by a null character. Git is asked through
# an empty repository, so that this works in an unpacked archive too.
project_files() {
  local empty
  empty=$(mktemp -d)
  git init --quiet --bare "$empty"
  git --git-dir "$empty" --work-tree "$root" ls-files -z --others --exclude-standard -- "$@"
  rm -rf "$empty"
}

# Makes sure of `system` packages, the `python` environment or the `build` with tests, unless ci/test has.
require() {
  [[ -z ${CLRECUR_CI_PREPARED:-} ]] || return 0
  ci/setup system
  [[ " $* " != *" python "* ]] || ci/setup python
  [[ " $* " != *" build "* ]] || quietly ci/build --tests
}
