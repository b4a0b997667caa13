# shellcheck shell=bash disable=SC2034
# What the scripts of ci/stages share.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export POCL_SIGFPE_HANDLER=0
# All stages share the kernels that any has built, and leave the user's caches alone.
export CLRECUR_CACHE_DIR=$work/kernels/clrecur
export POCL_CACHE_DIR=$work/kernels/pocl
export CLRECUR_DEVICE=${CLRECUR_DEVICE:-cpu}
# With no bytecode there, each start of Python would compile the standard library and NumPy anew.
export PYTHONPYCACHEPREFIX=$work/pycache
unset PYTHONDONTWRITEBYTECODE
[[ -z ${CLRECUR_TEST_DATA:-} ]] || CLRECUR_TEST_DATA=$(realpath "$CLRECUR_TEST_DATA")

scratch=$(realpath "$(mktemp -d)")
failures=0
finish() {
  local status=$?
  rm -rf "$scratch"
  exit $((status != 0 || failures > 0))
}
trap finish EXIT

# check NAME COMMAND...: one test. The command stops at its first error; the stage goes on, and fails at its end.
check() {
  local name=$1 status
  shift
  set +e
  (set -e; "$@")
  status=$?
  set -e
  if ((status == 0)); then
    echo "ok: $name"
  else
    echo "not ok: $name"
    failures=$((failures + 1))
  fi
}

# build_in FOLDER [CMAKE_OPTION...] [-- TARGET...]: builds the project in $project, or else the current folder.
build_in() {
  local folder=$1 options=()
  shift
  while (($# > 0)) && [[ $1 != -- ]]; do options+=("$1") && shift; done
  quietly cmake -S "${project:-.}" -B "$folder" "${cmake_options[@]}" "${options[@]}"
  # Tests that run meanwhile come first, since some watch how soon a signal is obeyed.
  quietly nice ninja -C "$folder" -j "$cores" "${@:2}"
}

# Older sanitizers crash where the kernel spreads addresses widely, so that is turned off where it may be.
fixed_addresses=(setarch "$(uname -m)" --addr-no-randomize)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()

# The stages subproject and tsan compile alike and in like folders, so that the compiler cache serves the second.
bare_options=("$as_one_file" -DCLRECUR_WERROR=ON -DCLRECUR_WITH_{CAIRO,SNDFILE,MATIO,HDF5,ZIP,PNG,VKFFT,HTTPLIB}"=OFF"
  -DCMAKE_CXX_FLAGS="-O0 -fsanitize=thread")
fetched_source=$scratch/build/_deps/clrecur-src

# cross_build TARGET: the command and the tests for a target of ci/dependencies, in $work/TARGET/build.
cross_build() {
  ci/dependencies "$1"
  build_in "$work/$1/build" --toolchain "$work/$1/toolchain.cmake" -DCLRECUR_WERROR=ON -DCLRECUR_LINK_OPENCL=OFF \
    -DCLRECUR_WITH_MPI=OFF
}

# check_emulated COMMAND...: the command as built for another system.
check_emulated() {
  CLRECUR_EMULATED=$(printf '%q ' "$@") "$venv/bin/python" -m pytest -q -p no:cacheprovider tests/cli/test_other_systems.py
}

# run_ctest FOLDER [OPTION...]
run_ctest() {
  "${fixed_addresses[@]}" ctest --verbose --no-tests=error --timeout 900 --test-dir "$@"
}

# use_only_driver FILE: keeps other drivers from being loaded. They are slow to load, and a sanitizer would
# report their leaks.
use_only_driver() {
  export OCL_ICD_VENDORS
  OCL_ICD_VENDORS=$(mktemp -d -p "$scratch")/
  cp "$1" "$OCL_ICD_VENDORS"
}
if [[ $CLRECUR_DEVICE == cpu && -e /etc/OpenCL/vendors/pocl.icd ]]; then
  use_only_driver /etc/OpenCL/vendors/pocl.icd
fi

# PoCL compiles each kernel for any group size when the disk cache asks for its binary, and again for the size of
# a launch. ctest covers the second form, so stages that go through the cache may do with the first.
compile_kernels_once() {
  export POCL_WORK_GROUP_SPECIALIZATION=0
}

# The test programs of the modules that have kernels, which are those with cases named "small: ...".
device_test_programs() {
  grep -rl --include '*.cpp' 'TEST_CASE("small: ' tests | cut -d / -f 2 | sort -u | sed 's|^|build/bin/test_|'
}

# passes_tests COMMAND...: a doctest program that must run at least one case.
passes_tests() {
  "$@" | tee "$scratch/output"
  grep -Eq 'test cases: +[1-9]' "$scratch/output"
}

# check_device_tests [DOCTEST_OPTION...]
check_device_tests() {
  for program in $(device_test_programs); do check "$program" passes_tests "$program" "$@"; done
}

# Copies the checkout, with what is not committed yet, into a new Git repository outside it.
copy_source() {
  mkdir -p "$1"
  project_files . | tar --create --null --files-from - | tar --extract --directory "$1"
  git -C "$1" init --quiet --initial-branch main
  git -C "$1" add --all
  git -C "$1" -c user.name=ci -c user.email= -c commit.gpgsign=false commit --quiet --no-verify -m Copy
  export CCACHE_BASEDIR=$scratch
}

# The main job is the analysis of 2,000 samples of the Roessler signal with dim 3, delay 6 and threshold 1.2.
# Its answer is that of a dense matrix in NumPy.
main_job_answer=$(<tests/consumers/main_job_answer.txt)

# Runs a command in the scratch folder, and looks for the answer in what it prints.
prints_answer() {
  local output
  output=$(cd "$scratch" && "$@" | tr -d '\r')
  grep -qx "$main_job_answer" <<<"$output" || { echo "$* printed: $output" && return 1; }
}

# The main job through the command at the given path, with its answer in the words of the examples.
command_main_job() {
  "$1" generate roessler --length 2000 -o signal.txt
  "$1" rqa signal.txt --dim 3 --delay 6 --threshold 1.2 --json --plot plot.png |
    python3 -c 'import json, sys; print("DET %.6f" % json.load(sys.stdin)["measures"]["DET"])'
}

# pip_install ARGUMENT: installs into the new environment $scratch/venv, which also sees the packages of $venv.
pip_install() {
  "$venv/bin/python" -m venv --without-pip "$scratch/venv"
  local site='import sysconfig; print(sysconfig.get_path("platlib"))'
  "$venv/bin/python" -c "$site" >"$("$scratch/venv/bin/python" -c "$site")/ci.pth"
  # With the options and the folder's name of build/, its objects come from the compiler cache.
  TMPDIR=$scratch CMAKE_ARGS="${cmake_options[*]} -DCLRECUR_WERROR=ON" SKBUILD_BUILD_DIR=build \
    quietly nice "$scratch/venv/bin/python" -m pip install "$1"
}

check_python_package() {
  check "the Python package runs the main job" \
    prints_answer "$scratch/venv/bin/python" "$root/tests/consumers/main_job.py"
  check "the Python package brings the command" prints_answer command_main_job "$scratch/venv/bin/clrecur"
}
