"""Fails on an include that goes against the layers of docs/architecture.md: layers.py ROOT."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder of lib/src includes only from itself and from those before it.
LAYERS = [
    "base",
    "runtime",
    "dispatch/placement",
    "dispatch/shards",
    "dispatch",
    "primitives",
    "array",
    "random",
    "series",
    "embedding",
    "recurrence/terms",
    "recurrence/reference",
    "recurrence/host",
    "recurrence/device",
    "recurrence/shared",
    "recurrence",
    "studies",
    "signals",
    "surrogates",
    "hmm",
    "ldpc",
    "diagnostics",
    "schema",
    "capi",
    "io",
    "plot",
]
# These see nothing of lib/src.
FRONT_ENDS = ["lib/include", "lib/python/src", "tools/clrecur", "tools/mpi", "examples"]


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    for file in sorted(folder.rglob("*.[ch]*")):
        for name in re.findall(
            r'^\s*#\s*include\s*["<]([^">]+)', file.read_text(encoding="utf-8"), re.MULTILINE
        ):
            yield file, name


def faults(root: Path) -> Iterator[str]:
    source = root / "lib" / "src"

    def layer_of(file: Path) -> str:
        return file.parent.relative_to(source).as_posix().removesuffix("/vkfft")

    def private_folder(file: Path, name: str) -> str | None:
        found = ((base / name).resolve() for base in (file.parent, source))
        header = next((path for path in found if path.is_file() and path.is_relative_to(source)), None)
        return layer_of(header) if header else None

    for file, name in includes(source):
        own, used = layer_of(file), private_folder(file, name)
        if own not in LAYERS:
            yield f"{file}: its folder is not among the layers"
        elif used is not None and used not in LAYERS[: LAYERS.index(own) + 1]:
            yield f"{file}: {name} is of a later layer than {own}"
        # VkFFT is written against OpenCL's own types.
        elif name.startswith("CL/") and file.parent.name not in ("runtime", "vkfft"):
            yield f"{file}: only runtime includes OpenCL"
    for folder in FRONT_ENDS:
        for file, name in includes(root / folder):
            own_header = ".." not in name and (root / folder / name).is_file()
            if not own_header and private_folder(file, name) is not None:
                yield f"{file}: {name} is no public header"


if __name__ == "__main__":
    found = list(dict.fromkeys(faults(Path(sys.argv[1]).resolve())))
    sys.exit("\n".join(found) if found else 0)
