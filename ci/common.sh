# shellcheck shell=bash
# What the scripts of this folder share. Sourcing it moves to the top of the checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cd "$root"
work=$root/build-ci
venv=$work/venv
cores=$(nproc)

# Builds of a copy of the checkout reuse the objects of build/, since paths under the base count as relative.
export CCACHE_DIR=${CCACHE_DIR:-$work/ccache}
export CCACHE_BASEDIR=$root
export CCACHE_NOHASHDIR=true
export CMAKE_GENERATOR=Ninja
cmake_options=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  if ! output=$("$@" 2>&1); then
    printf '%s\n%s\n' "$*" "$output" >&2
    return 1
  fi
}
