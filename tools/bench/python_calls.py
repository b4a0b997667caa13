"""Times clrecur from Python: a repeated small call, the benchmark, and sliding windows with their table."""

import argparse
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import clrecur

BENCHMARK: dict[str, Any] = {"dim": 3, "delay": 6, "threshold": 1.2}


def time_calls(title: str, call: Callable[[], clrecur.RqaResult], repeats: int) -> None:
    """Prints the median by Python's clock, and how much of it was outside the library's own."""
    call()
    whole, outside = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        result = call()
        whole.append(time.perf_counter() - start)
        outside.append(whole[-1] - result.seconds["compute"])
    median, overhead = statistics.median(whole), statistics.median(outside)
    print(
        f"{title}: {median * 1e3:.3f} ms (median of {repeats}, best {min(whole) * 1e3:.3f}), of which Python "
        f"{overhead * 1e3:.3f} ms ({overhead / median:.1%}); DET {result.measures['DET']:.6f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="as for the clrecur command")
    parser.add_argument("--samples", type=int, default=1_000_000, help="of the benchmark")
    parser.add_argument("--windows", type=int, default=10_000, help="of 1,000 samples, 100 apart")
    parser.add_argument("--repeats", type=int, default=5, help="of the benchmark and the windows")
    args = parser.parse_args()
    options = {**BENCHMARK, "device": args.device}

    small = clrecur.roessler(500)
    print("device:", clrecur.rqa(small, **options).device["name"])
    time_calls("500 samples", lambda: clrecur.rqa(small, **options), 1000)

    x = clrecur.roessler(args.samples)
    for precision in ("exact", "single"):
        options["precision"] = precision
        time_calls(f"{args.samples:,} samples, {precision}", lambda: clrecur.rqa(x, **options), args.repeats)

    long = clrecur.roessler(900 + 100 * args.windows)

    def windows() -> clrecur.RqaResults:
        return clrecur.rqa(long, dim=3, delay=6, threshold=1.2, window=1000, step=100, device=args.device)

    time_calls(f"{args.windows:,} windows", lambda: windows()[0], args.repeats)
    if importlib.util.find_spec("pandas"):
        results = windows()
        results[:1].to_frame()
        start = time.perf_counter()
        results.to_frame()
        print(f"their DataFrame: {(time.perf_counter() - start) * 1e3:.3f} ms")


if __name__ == "__main__":
    main()
