"""Compiles OpenCL programs for absent GPUs: offline_compile.py amd|intel|apple LOCAL_BYTES FOLDER."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG = ["clang-15", "-x", "cl", "-cl-std=CL1.2", "-w"]
SCALARS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"]


def output_of(*words: str | Path) -> str:
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError((done.stdout + done.stderr)[:2000])
    return done.stdout


def largest(pattern: str, text: str) -> int:
    return max((int(number) for number in re.findall(pattern, text)), default=0)


def for_amd(program: Path, _: Path) -> int:
    """For the Radeon RX 6000 series. Like the next two, it returns the most local memory of a kernel."""
    (library,) = Path("/usr/lib").glob("*/amdgcn/bitcode")
    target = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", f"--rocm-device-lib-path={library}"]
    assembly = output_of(*CLANG, *target, "-O3", "-S", "-o", "-", program)
    return largest(r"\.amdhsa_group_segment_fixed_size (\d+)", assembly)


def for_intel(program: Path, scratch: Path) -> int:
    """For Tiger Lake's Iris Xe, which has no float64."""
    options = ["-options", "-cl-std=CL1.2 -w", "--format", "zebin"]
    output_of("ocloc", "compile", "-q", "-device", "tgllp", "-file", program, *options, "-out_dir", scratch)
    (binary,) = scratch.glob("*.bin")
    return largest(r"slm_size: +(\d+)", binary.read_bytes().decode("latin1"))


def for_apple(program: Path, scratch: Path) -> int:
    """Apple's compiler is not to be had. This is Clang with the macros that it defines on Intel Macs."""
    vectors = [f"{scalar}{lanes}" for scalar in SCALARS for lanes in (2, 3, 4, 8, 16)]
    lines = [f"typedef {name} __{name};\n#define {name} __{name}\n" for name in vectors]
    lines += [f"#define {scalar}32 __Reserved_Name__Do_not_use_{scalar}32\n" for scalar in SCALARS]
    macros = scratch / "macros.h"
    macros.write_text("".join(lines))
    output_of(*CLANG, "-target", "spir64", "-fsyntax-only", "-include", macros, program)
    return 0


COMPILERS: dict[str, Callable[[Path, Path], int]] = {"amd": for_amd, "intel": for_intel, "apple": for_apple}


def measure(vendor: str, program: Path) -> tuple[float, int, str]:
    """Seconds, bytes of local memory, and the compiler's error if there is one."""
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            local_bytes = COMPILERS[vendor](program, Path(scratch))
        except RuntimeError as error:
            return 0, 0, str(error)
    return time.monotonic() - start, local_bytes, ""


def all_compile(vendor: str, limit: int, folder: Path) -> bool:
    programs = sorted(folder.glob("*.cl"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = dict(zip(programs, pool.map(lambda each: measure(vendor, each), programs), strict=True))
    failures = {
        program: error or f"it takes {size} bytes of local memory"
        for program, (_, size, error) in results.items()
        if error or size > limit
    }
    for program, reason in failures.items():
        print(f"{program.name}: {reason}")
    slowest = max(programs, key=lambda program: results[program][0])
    most = max(size for _, size, _ in results.values())
    print(
        f"{vendor}: {len(programs) - len(failures)} of {len(programs)} programs compile, with at most "
        f"{most} bytes of local memory; {slowest.name} takes longest, {results[slowest][0]:.1f} s"
    )
    # Many kernels use local memory, so none found means that the compiler's output was not understood.
    return not failures and (most > 0 or vendor == "apple")


if __name__ == "__main__":
    sys.exit(not all_compile(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])))
