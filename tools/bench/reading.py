"""Times clrecur.read() against pandas.read_csv() and numpy.load(), in CPU time and by the clock."""

import argparse
import functools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import clrecur

BLOCK = 100_000


def write_table(path: Path, layout: str, rows: int) -> None:
    """A block of noise is repeated, beside times that run on."""
    noise = np.random.default_rng(1).normal(size=(BLOCK, 3)).tolist()
    header, form = {
        "short": ("x", "{:.4f}"),
        "full": ("x", "{!r}"),
        "channels": ("x,y,z", "{:.4f},{:.4f},{:.4f}"),
        "timed": ("time,x", "@{3:03}.{4:02},{0:.4f}"),
        "dated": ("time,x", "@ {5:02}:{6:02}:{7:02},{0:.4f}"),
    }[layout]
    length = 86400 if layout == "dated" else BLOCK
    block = "".join(
        form.format(*noise[i], i // 100, i % 100, i // 3600, i // 60 % 60, i % 60) + "\n"
        for i in range(length)
    )
    with path.open("w") as file:
        file.write(header + "\n")
        for k in range(-(-rows // length)):
            file.write(block.replace("@", str(np.datetime64("2024-01-01") + k if layout == "dated" else k)))


def seconds_of(call: Callable[[], object]) -> tuple[float, float]:
    cpu, clock = time.process_time(), time.perf_counter()
    call()
    return time.process_time() - cpu, time.perf_counter() - clock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", default=["short", "full", "channels", "timed", "dated", "npy"])
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="the best one counts")
    args = parser.parse_args()
    print(f"pandas {pd.__version__}; seconds of CPU time, and by the clock")
    with tempfile.TemporaryDirectory() as folder:
        for layout in args.layouts:
            peer: Callable[[Path], object]
            if layout == "npy":
                path, name, peer = Path(folder) / "array.npy", "NumPy", np.load
                np.save(path, np.resize(np.random.default_rng(1).normal(size=BLOCK), args.rows))
            else:
                path, name, peer = Path(folder) / "table.csv", "pandas", pd.read_csv
                write_table(path, layout, args.rows)
            calls = functools.partial(clrecur.read, path, column="all"), functools.partial(peer, path)
            ours, theirs = np.min([[seconds_of(call) for call in calls] for _ in range(args.repeats)], axis=0)
            print(
                f"{layout}, {path.stat().st_size / 1e6:.0f} MB: clrecur {ours[0]:.2f} ({ours[1]:.2f}), "
                f"{name} {theirs[0]:.2f} ({theirs[1]:.2f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
