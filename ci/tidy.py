"""Runs clang-tidy on C and C++ sources: tidy.py CONFIGURED_UNITY_BUILD_FOLDER JOBS SOURCE..."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = [os.environ.get("CLANG_TIDY", "clang-tidy"), "--quiet", "--checks=-bugprone-suspicious-include"]
# Templates are then parsed only where they are used, which spares most of the standard library's.
TIDY += ["--extra-arg=-fdelayed-template-parsing", "--extra-arg=-w"]


def loose_flags(source: Path) -> list[str]:
    """For a file that CMake does not compile."""
    if source.suffix != ".c":
        return ["-std=c++20", "-Ilib/include", "-Ilib/src", "-Itests"]
    mpi = subprocess.check_output(["pkg-config", "--cflags-only-I", "mpi-c"], text=True)
    return mpi.replace("-I", "-isystem").split()


def sources_in(unit: Path) -> set[Path]:
    """The files that a unity file includes, or else the file itself."""
    if unit.parent.name != "Unity":
        return {unit}
    return {Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())}


def tidy_commands(build: Path, sources: list[str]) -> list[list[str]]:
    """One for each compiled file that holds new sources, the largest first; then for what is not compiled."""
    units = {Path(entry["file"]) for entry in json.loads((build / "compile_commands.json").read_text())}
    unread = {Path(source).resolve() for source in sources}
    commands = []
    for unit in sorted(units, key=lambda unit: (-len(sources_in(unit)), unit)):
        if sources_in(unit) & unread:
            unread -= sources_in(unit)
            commands.append([*TIDY, f"-p={build}", str(unit)])
    return commands + [[*TIDY, str(source), "--", *loose_flags(source)] for source in sorted(unread)]


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(" ".join(command), done.stdout, done.stderr, sep="\n", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        sys.exit(not all(list(pool.map(passes, tidy_commands(Path(sys.argv[1]), sys.argv[3:])))))
