"""Time against size for four jobs: in NumPy, on the host, on a device and under "auto". Prints Markdown."""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import clrecur

TAPS = np.hanning(64).astype(np.float32)
JOBS: dict[str, Callable[[Any, Any], Any]] = {
    "add": lambda a, b: a + b,
    "sin": lambda a, b: np.sin(a),
    "sum": lambda a, b: a.sum(),
    "correlate": lambda a, b: np.correlate(a, b),
}
Call = Callable[[], object]


def inputs(job: str, size: int) -> list[Any]:
    values = np.random.default_rng(size).random(size, np.float32)
    return [values, values[::-1].copy() if job == "add" else TAPS if job == "correlate" else None]


def resident(job: str, given: list[Any], context: clrecur.Context) -> Call:
    """Arrays in, an Array out. They stay wherever the jobs before have left them."""
    a, b = (None if values is None else clrecur.asarray(values, device=context) for values in given)

    def call() -> object:
        result = JOBS[job](a, b)
        return result.evaluate() if isinstance(result, clrecur.Array) else result

    return call


def with_transfers(job: str, given: list[Any], context: clrecur.Context) -> Call:
    """NumPy arrays in, a NumPy array out."""

    def call() -> object:
        a, b = (None if values is None else clrecur.asarray(values, device=context) for values in given)
        return np.asarray(JOBS[job](a, b))

    return call


def median_seconds(call: Call, seconds: float) -> float:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def pay_setup(call: Call, context: clrecur.Context) -> None:
    """Repeats a job until "auto" has built its kernels, as a long loop would make it do."""
    end = time.perf_counter() + 30
    call()
    while clrecur.last_placement(context).setup_seconds and time.perf_counter() < end:
        call()


def best_times(calls: list[Call], seconds: float) -> list[float]:
    """The sides take turns, so that a busy moment of the machine does not decide."""
    rounds = [[median_seconds(call, seconds) for call in calls] for _ in range(3)]
    return [min(times) for times in zip(*rounds, strict=True)]


def microseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1e6:.3g}'):,.10g}"


def row(job: str, size: int, contexts: list[clrecur.Context], seconds: float) -> str:
    given = inputs(job, size)
    cells = [job, f"{size:,}", microseconds(*best_times([lambda: JOBS[job](*given)], seconds / 2))]
    for make in (resident, with_transfers):
        calls = [make(job, given, context) for context in contexts]
        for _ in range(6):  # from which "auto" corrects its estimate
            calls[-1]()
        host, device, auto = best_times(calls, seconds)
        cells += [*map(microseconds, (host, device, auto)), f"{auto / min(host, device):.2f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", nargs="+", choices=list(JOBS), default=list(JOBS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[10**power for power in range(3, 8)])
    parser.add_argument("--seconds", type=float, default=0.02, help="of one turn of one side")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        auto = clrecur.Context("auto", cache_dir=cache)
        contexts = [clrecur.Context("host"), clrecur.Context(auto.device, cache_dir=cache), auto]
        print(f"{auto.device.name}, float32, microseconds; first resident, then with transfers\n")
        print("| Job | Values | NumPy |" + " Host | Device | Auto | Ratio |" * 2 + "\n|---|" + "--:|" * 10)
        for job in options.jobs:
            pay_setup(resident(job, inputs(job, max(options.sizes)), auto), auto)
            for size in options.sizes:
                print(row(job, size, contexts, options.seconds), flush=True)
        del auto, contexts  # which save the cost model


if __name__ == "__main__":
    main()
