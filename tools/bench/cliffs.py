"""Looks for cliffs: small changes to a signal or an option that make an analysis much slower.

Each row is a warm call from Python. Its ratio is to the first row of its group, or in the sweeps of an option
to the row before. Thresholds come from a rate on the unchanged signal, so a group's plots are about as full.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from peer_tools import Floats
from waiting import eeg

import clrecur

NETCDF_FILL = 9.969209968386869e36
RATE = 0.04
SAMPLES_FOR_THRESHOLD = 5000

Options = dict[str, Any]
Rows = Iterator[tuple[str, Floats, Options]]


def with_threshold(x: Floats, options: Options, rate: float = RATE) -> Options:
    found = clrecur.rqa(x[:SAMPLES_FOR_THRESHOLD], **options, rate=rate, ties="include", device="host")
    return options | {"threshold": found.threshold}


def replaced(x: Floats, places: Any, value: float) -> Floats:
    changed = x.copy()
    changed[places] = value
    return changed


def spoiled(x: Floats, options: Options) -> Rows:
    yield "as it is", x, options
    yield "one sample of 1e8", replaced(x, len(x) // 3, 1e8), options
    yield "one fill value of netCDF", replaced(x, len(x) // 3, NETCDF_FILL), options
    yield (
        "1% fill values in a row",
        replaced(x, slice(len(x) // 3, len(x) // 3 + len(x) // 100), NETCDF_FILL),
        options,
    )
    yield "0.1% scattered -9999", replaced(x, slice(500, None, 1000), -9999), options
    yield "an offset of 1e9", x + 1e9, options
    yield "a step of 1e6 halfway", x + 1e6 * (np.arange(len(x)) > len(x) // 2), options


def outliers(x: Floats, embedding: Options) -> Rows:
    return spoiled(x, with_threshold(x, embedding))


def rate_outliers(x: Floats, embedding: Options) -> Rows:
    return spoiled(x, embedding | {"rate": RATE})


def neighbour_outliers(x: Floats, embedding: Options) -> Rows:
    return spoiled(x, embedding | {"neighbours": 100})


def rounded(x: Floats, options: Options) -> Rows:
    """The threshold is a whole number of steps, on which many distances lie."""
    x = x / options["threshold"]
    yield "as it is", x, options | {"threshold": 1}
    for steps in (100, 10, 3, 1):
        whole = np.round(x * steps)
        yield f"{steps} steps of 1", whole, options | {"threshold": steps, "inclusive": steps == 1}
        yield (
            f"{steps} steps of 0.1",
            whole / 10,
            options | {"threshold": steps / 10, "inclusive": steps == 1},
        )


def ties(x: Floats, embedding: Options) -> Rows:
    return rounded(x, with_threshold(x, embedding))


def maximum_ties(x: Floats, embedding: Options) -> Rows:
    return rounded(x, with_threshold(x, embedding | {"metric": "maximum"}))


def neighbour_ties(x: Floats, embedding: Options) -> Rows:
    options = embedding | {"neighbours": 100}
    yield "as it is", x, options
    for steps in (100, 10, 2):
        yield f"{steps} steps of 0.1 in a deviation", np.round(x / x.std() * steps) / 10, options


def gaps(x: Floats, embedding: Options) -> Rows:
    options = with_threshold(x, embedding)
    scattered = np.random.default_rng(3).random(len(x))
    yield "none", x, options
    yield "one sample", replaced(x, len(x) // 3, np.nan), options
    for share in (0.01, 0.1):
        yield f"{share:.0%} scattered", replaced(x, scattered < share, np.nan), options
    yield "a third in a row", replaced(x, slice(len(x) // 3, 2 * len(x) // 3), np.nan), options


def dims(x: Floats, embedding: Options) -> Rows:
    for dim in (1, 2, 3, 4, 6, 8, 9, 12, 16, 17, 24, 32, 33, 48):
        yield f"dim {dim}", x, with_threshold(x, embedding | {"dim": dim})


def rates(x: Floats, embedding: Options) -> Rows:
    for rate in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9):
        yield f"rate {rate}", x, embedding | {"rate": rate}


def neighbours(x: Floats, embedding: Options) -> Rows:
    for count in (1, 3, 10, 30, 100, 300, 1000, 3000):
        yield f"{count} neighbours", x, embedding | {"neighbours": count}


Group = Callable[[Floats, Options], Rows]
CHANGES: list[Group] = [outliers, rate_outliers, neighbour_outliers, ties, maximum_ties, neighbour_ties, gaps]
SWEEPS: list[Group] = [dims, rates, neighbours]


def seconds_of(x: Floats, options: Options, args: argparse.Namespace) -> tuple[float, float]:
    """The best time and the recurrence rate. The first call may build kernels, which the best leaves out."""
    clock = time.process_time if args.cpu_time else time.perf_counter
    times = []
    for _ in range(args.repeats):
        start = clock()
        result = clrecur.rqa(x, **options, device=args.device)
        times.append(clock() - start)
    return min(times), float(result.measures["RR"])


def main() -> None:
    groups = {group.__name__.replace("_", "-"): group for group in CHANGES + SWEEPS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--signals", nargs="+", choices=("benchmark", "eeg"), default=["benchmark", "eeg"])
    parser.add_argument("--device", default="host", help="as for clrecur")
    parser.add_argument("--samples", type=int, help="by default 200,000 on a GPU, and else 20,000")
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of so many")
    parser.add_argument(
        "--cpu-time", action="store_true", help="of all threads, for a machine with other work"
    )
    args = parser.parse_args()

    warnings.simplefilter("ignore", clrecur.CautionWarning)
    device = clrecur.Context(args.device).device
    samples = args.samples or (200_000 if device.kind == "gpu" else 20_000)
    signals = {
        "benchmark": (np.asarray(clrecur.roessler(samples)), {"dim": 3, "delay": 6}),
        "eeg": (eeg(samples, 1), {"dim": 5, "delay": 8}),
    }
    print(f"device: {device.name}; {samples:,} samples")
    print("| Signal | Group | Case | RR | ms | Ratio |\n|---|---|---|--:|--:|--:|")
    for signal in args.signals:
        for name in args.groups:
            times: list[float] = []
            for case, x, options in groups[name](*signals[signal]):
                seconds, rate = seconds_of(x, options, args)
                times.append(seconds)
                ratio = seconds / (times[-2:][0] if groups[name] in SWEEPS else times[0])
                print(
                    f"| {signal} | {name} | {case} | {rate:.3f} | {1000 * seconds:.1f} | {ratio:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
