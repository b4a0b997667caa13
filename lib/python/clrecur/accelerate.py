"""`python -m clrecur.accelerate script.py` runs an unchanged script with faster heavy NumPy calls."""

from __future__ import annotations

import argparse
import os
import sys
import types

from ._accelerator import Accelerator
from ._context import Context

__all__: list[str] = []


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m clrecur.accelerate",
        description="Runs an unchanged NumPy script with its heavy calls on all cores or on a device.",
        allow_abbrev=False,
    )
    parser.add_argument("--device", help="as for clrecur (default: CLRECUR_DEVICE, or auto)")
    parser.add_argument(
        "--min-size",
        type=int,
        default=100_000,
        metavar="N",
        help="the values that make an array large (100000)",
    )
    parser.add_argument("--report", action="store_true", help="tell at the end where the heavy calls ran")
    parser.add_argument("script", help="a Python file")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the script's own")
    return parser


def _run(path: str) -> None:
    """As Python does, where runpy would put `path` into sys.argv, and drop the module before atexit."""
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    script.__file__ = path
    with open(path, "rb") as file:
        source = file.read()
    exec(compile(source, path, "exec", dont_inherit=True), vars(script))


def _main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.min_size < 1:
        parser.error(f"--min-size must be at least 1, not {options.min_size}")
    if not os.path.isfile(options.script):
        parser.error(f"there is no file {options.script!r}")
    try:
        context = Context(options.device)
    except (RuntimeError, ValueError) as error:
        sys.exit(f"clrecur: {error}")
    folder = os.path.dirname(os.path.realpath(options.script))
    # argparse drops a "--" that follows the script's name.
    given = sys.argv[len(sys.argv) - len(options.arguments) - 1 :]
    sys.argv = [options.script, *(given if given[0] == "--" else given[1:])]
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = folder
    accelerator = Accelerator(context, options.min_size)
    accelerator.install()
    try:
        _run(os.path.join(os.getcwd(), options.script))
    finally:
        if options.report:
            print("\n".join(f"clrecur: {line}" for line in accelerator.report()), file=sys.stderr)


if __name__ == "__main__":
    _main()
