"""What neighbours, means, high dimensions, `embed` and pictures cost, against a plain analysis or SciPy."""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from peer_tools import Floats
from scipy.spatial import KDTree
from waiting import eeg

import clrecur

Call = Callable[[], Any]


def scipy_neighbours(x: Floats, dim: int, delay: int, count: int) -> None:
    vectors = np.lib.stride_tricks.sliding_window_view(x, (dim - 1) * delay + 1)[:, ::delay]
    KDTree(vectors).query(vectors, count + 1)  # the nearest is the vector itself


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="host", help="as for clrecur")
    parser.add_argument("--samples", type=int, default=50_000)
    parser.add_argument("--long", type=int, default=200_000, help="the samples for a picture and for embed")
    parser.add_argument("--ecg", help="a file whose first column has at least --samples")
    parser.add_argument("--repeats", type=int, default=2, help="of one if that takes over a second")
    parser.add_argument(
        "--cpu-time", action="store_true", help="of all threads, for a machine with other work"
    )
    args = parser.parse_args()
    clock = time.process_time if args.cpu_time else time.perf_counter

    def seconds(call: Call) -> float:
        times: list[float] = []
        while len(times) < args.repeats and sum(times) < 1:
            start = clock()
            call()
            times.append(clock() - start)
        return min(times)

    def compare(title: str, yardstick: Call, works: dict[str, Call]) -> None:
        unit = seconds(yardstick)
        print(f"| {title} | {unit:.3g} s | |")
        for name, work in works.items():
            own = seconds(work)
            print(f"| {name} | {own:.3g} s | {own / unit:.1f} |", flush=True)

    def analysis(x: Floats, dim: int, delay: int) -> Call:
        """With the threshold at which a twentieth of the cells of a part recur."""
        part = clrecur.rqa(x[:8000], dim=dim, delay=delay, rate=0.05, device=args.device)
        return partial(clrecur.rqa, x, dim=dim, delay=delay, threshold=part.threshold, device=args.device)

    warnings.simplefilter("ignore", clrecur.CautionWarning)
    print("device:", clrecur.Context(args.device).device.name)
    print("| Work | Time | Ratio |\n|---|--:|--:|")
    rqa = partial(clrecur.rqa, dim=3, device=args.device)
    embed = partial(clrecur.embed, device=args.device)
    brain = eeg(args.samples, 1)
    for name, x, delay in (("benchmark", np.asarray(clrecur.roessler(args.samples)), 6), ("EEG", brain, 8)):
        compare(
            f"SciPy's 10 neighbours on one core, {name}",
            partial(scipy_neighbours, x, 3, delay, 10),
            {"an analysis with 10 neighbours": partial(rqa, x, delay=delay, neighbours=10)},
        )
    compare(
        "EEG, dim 3",
        analysis(brain, 3, 8),
        {
            "with a thirtieth as neighbours": partial(rqa, brain, delay=8, neighbours=args.samples // 30),
            "with a share of the mean": partial(rqa, brain, delay=8, threshold=0.33, threshold_unit="mean"),
            "dim 16": analysis(brain, 16, 8),
        },
    )
    if args.ecg:
        heart = np.asarray(clrecur.read(args.ecg, column=1).values, dtype=float)[: args.samples]
        compare("ECG, dim 5", analysis(heart, 5, 8), {"embed": partial(embed, heart)})
    long = eeg(args.long, 1)
    plot = clrecur.RecurrencePlot(long, dim=5, delay=8, threshold=1.3, device=args.device)
    compare(
        f"EEG, dim 5, {args.long:,} samples",
        partial(clrecur.rqa, long, dim=5, delay=8, threshold=1.3, device=args.device),
        {"its picture": plot.picture, "embed": partial(embed, long)},
    )


if __name__ == "__main__":
    main()
