"""Times each kind of plot from samples in host memory to measures, with the kernels already built."""

import argparse
import statistics
import time
import warnings
from typing import Any

import numpy as np
from peer_tools import Floats
from waiting import eeg

import clrecur

Options = dict[str, Any]


def kinds(samples: int) -> dict[str, tuple[Floats, Options]]:
    x = np.asarray(clrecur.roessler(samples))
    brain = eeg(samples, 1)
    embedded: Options = {"dim": 3, "delay": 6}
    benchmark = embedded | {"threshold": 1.2}
    return {
        "benchmark": (x, benchmark),
        "rate": (x, embedded | {"rate": 0.05}),
        "times": (x, benchmark | {"recurrence_times": True}),
        "neighbours": (x, embedded | {"neighbours": samples // 30}),
        "ten-neighbours": (x, embedded | {"neighbours": 10}),
        "mean": (x, embedded | {"threshold": 0.2, "threshold_unit": "mean"}),
        "thresholds": (x, embedded | {"threshold": [step / 10 for step in range(5, 25)]}),
        "noise": (np.random.default_rng(1).normal(size=samples), {"dim": 3, "threshold": 0.84}),
        "eeg5": (brain, {"dim": 5, "delay": 8, "threshold": 1.3}),
        "eeg20": (brain, {"dim": 20, "delay": 8, "threshold": 4.4}),
        "channels": (
            np.column_stack([eeg(samples, seed) for seed in range(8)]),
            {"dim": 3, "delay": 8, "threshold": 5.2},
        ),
        "joint": (brain, {"dim": 5, "delay": 8, "threshold": 2.0, "joint": eeg(samples, 2)}),
    }


def counts(results: Any) -> list[Any]:
    return [
        result.histograms for result in (results if isinstance(results, clrecur.RqaResults) else [results])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", nargs="*", help="all of them by default")
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--samples", type=int, default=474_275)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--check", action="store_true", help="compares the histograms with the host's")
    args = parser.parse_args()

    print("device:", clrecur.Context(args.device).device.name)
    warnings.simplefilter("ignore", clrecur.CautionWarning)
    work = kinds(args.samples)
    for name in args.kind or work:
        x, options = work[name]
        seconds = []
        for _ in range(args.repeats + 1):
            start = time.perf_counter()
            results = clrecur.rqa(x, device=args.device, **options)
            seconds.append(time.perf_counter() - start)
        warm = statistics.median(seconds[1:])
        print(f"{name:15} {warm:.4f} s, first {seconds[0]:.2f} s, RR {np.max(results.measures['RR']):.5f}")
        if args.check and counts(results) != counts(clrecur.rqa(x, device="host", **options)):
            raise SystemExit(f"{name}: the host counts other lines")


if __name__ == "__main__":
    main()
