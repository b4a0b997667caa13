"""Times peers on the work of clrecur-bench-arrays: arrays.py LOG2_SIZE {numpy,numexpr,cupy}..."""

import argparse
import importlib
import os
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

CASES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "add": lambda a, b, c: a + b,
    "ten": lambda a, b, c: (a * b + c) * (a - b) / (c * c + 1.5) + a * 0.5 - b,
    "sum": lambda a, b, c: a.sum(),
}


def median_seconds(work: Callable[[], object], wait: Callable[[], object]) -> float:
    times = timeit.repeat("work(); wait()", number=1, repeat=16, globals={"work": work, "wait": wait})
    return statistics.median(times[1:])


def numexpr_cases(a: Any, b: Any, c: Any) -> dict[str, Callable[[], object]]:
    numexpr = importlib.import_module("numexpr")
    numexpr.set_num_threads(len(os.sched_getaffinity(0)))
    # Literals would turn the expression into float64.
    names = {"a": a, "b": b, "c": c, "p": a.dtype.type(1.5), "q": a.dtype.type(0.5)}
    ten = partial(numexpr.evaluate, "(a * b + c) * (a - b) / (c * c + p) + a * q - b", names)
    return {
        "add": partial(numexpr.evaluate, "a + b", names),
        "ten": ten,
        "ten, into an existing array": partial(ten, out=a.copy()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log2_size", type=int)
    parser.add_argument("peers", nargs="+", choices=["numpy", "numexpr", "cupy"])
    options = parser.parse_args()
    for peer in options.peers:
        module = importlib.import_module("cupy" if peer == "cupy" else "numpy")
        counts = module.arange(1 << options.log2_size, dtype="int32")
        inputs = [(counts % period).astype("float32") / period + 1 for period in (1009, 1013, 1019)]
        wait = module.cuda.Device().synchronize if peer == "cupy" else lambda: None
        cases: dict[str, Callable[[], object]] = {
            name: partial(case, *inputs) for name, case in CASES.items()
        }
        if peer == "numexpr":
            cases = numexpr_cases(*inputs)
        else:
            cases["copy"] = inputs[0].copy
        for name, work in cases.items():
            print(f"{peer:8} {median_seconds(work, wait) * 1e3:9.3f} ms  {name}", flush=True)


if __name__ == "__main__":
    main()
