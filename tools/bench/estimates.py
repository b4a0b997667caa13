"""How often the intervals of `estimate` hold the exact value, and how long estimates take.

estimates.py coverage [--seeds 200] [--tolerance 0.03]
estimates.py time [--samples 100000000] [--tolerance 0.01]
"""

from __future__ import annotations

import argparse
import time
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

import clrecur

Floats = NDArray[np.float64]
NAMES = ("RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr")
BENCHMARK = {"dim": 3, "delay": 6}


def roessler(length: int) -> Floats:
    """An orbit takes its steps one by one, so a long series is joined from orbits of a million samples."""
    piece = min(length, 1_000_000)
    orbits = [np.asarray(clrecur.roessler(piece, seed)) for seed in range(min(-(-length // piece), 20))]
    return np.resize(np.concatenate(orbits), length)


def red_noise(length: int, seed: int = 1) -> Floats:
    return np.asarray(lfilter([1], [1, -0.95], np.random.default_rng(seed).normal(size=length)))


def with_gaps(series: Floats) -> Floats:
    series[::997] = series[len(series) // 3 : len(series) // 2] = np.nan
    return series


def coverage_cases(length: int) -> dict[str, tuple[Floats, dict[str, Any]]]:
    rng = np.random.default_rng(0)
    rhythm = np.sin(np.arange(length) / 7) + rng.normal(0, 0.1, length)
    bursts = rng.standard_t(3, length) * np.repeat(np.exp(rng.normal(size=length // 200 + 1)), 200)[:length]
    return {
        "Roessler, threshold": (roessler(length), BENCHMARK | {"threshold": 1.2}),
        "Roessler, rate": (roessler(length), BENCHMARK | {"rate": 0.02}),
        "white noise, rate": (rng.normal(size=length), {"dim": 2, "rate": 0.05}),
        "red noise with gaps": (with_gaps(red_noise(length)), {"dim": 3, "threshold": 2.0, "theiler": 20}),
        "noisy rhythm, lmin 5": (rhythm, {"dim": 2, "delay": 11, "rate": 0.05, "lmin": 5, "vmin": 3}),
        "bursts, cross plot": (bursts, {"dim": 2, "threshold": 0.5, "cross": red_noise(length // 2)}),
        "rounded, ties spread": (np.round(red_noise(length)), {"dim": 2, "rate": 0.05}),
        "one decimal, rate": (np.round(red_noise(length) / 5, 1), {"dim": 3, "rate": 0.05}),
    }


def coverage(seeds: int, tolerance: float, length: int) -> None:
    print(f"Percent of {seeds} intervals that hold the exact value: tolerance {tolerance}, {length} samples")
    print(f"{'':24}" + "".join(f"{name:>7}" for name in NAMES) + "  missed the tolerance")
    for label, (series, options) in coverage_cases(length).items():
        exact = clrecur.rqa(series, **options).measures
        found = [clrecur.rqa(series, **options, estimate=tolerance, seed=seed) for seed in range(seeds)]
        shares = []
        for name in NAMES:
            low, high = np.array([(result.intervals or {})[name] for result in found]).T
            shares.append(np.mean((low <= exact[name]) & (exact[name] <= high)))
        missed = sum(any(own["kind"] == "tolerance-missed" for own in result.cautions) for result in found)
        print(f"{label:24}" + "".join(f"{100 * share:7.1f}" for share in shares) + f"  {missed}", flush=True)


def timed(label: str, series: Floats, **options: Any) -> None:
    start, start_of_cores = time.perf_counter(), time.process_time()
    found = clrecur.rqa(series, **options)
    seconds, of_cores = time.perf_counter() - start, time.process_time() - start_of_cores
    known = [name for name in ("RR", "DET", "L", "LAM", "TT") if found.measures[name] > 0]
    widest = max((np.ptp((found.intervals or {})[n]) / 2 / found.measures[n] for n in known), default=np.nan)
    kinds = " ".join(own["kind"] for own in found.cautions)
    print(
        f"{label:24}{seconds:8.2f}{of_cores:8.2f}{found.counted_cells:10.1e}{100 * widest:8.3f}  {kinds}",
        flush=True,
    )


def times(tolerance: float, length: int) -> None:
    print(f"Seconds from samples in memory to measures: tolerance {tolerance}, {length} samples")
    print(f"{'':24}{'clock':>8}{'cores':>8}{'cells':>10}{'error %':>8}")
    series = roessler(length)
    options = BENCHMARK | {"estimate": tolerance}
    timed("only the scans", series, **BENCHMARK, threshold=1.2, estimate=0.5)
    timed("the benchmark", series, **options, threshold=1.2)
    timed("with a rate", series, **options, rate=0.05)
    timed("cross plot", series, **options, threshold=1.2, cross=series[length // 2 :])
    timed("with gaps", with_gaps(series), **options, threshold=1.2)
    piece = np.random.default_rng(0).normal(size=min(length, 20_000_003))
    for first in range(0, length, len(piece)):
        series[first : first + len(piece)] = piece[: length - first]
    timed("white noise, rate", series, dim=3, rate=0.05, estimate=tolerance)
    timed("hardly anything recurs", series, dim=10, threshold=0.01, estimate=tolerance)
    timed("noise, share of the std", series, dim=3, threshold=1, threshold_unit="std", estimate=tolerance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("coverage", "time"))
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--tolerance", type=float)
    parser.add_argument("--samples", type=int)
    given = parser.parse_args()
    warnings.simplefilter("ignore", clrecur.CautionWarning)
    if given.what == "coverage":
        coverage(given.seeds, given.tolerance or 0.03, given.samples or 30_000)
    else:
        times(given.tolerance or 0.01, given.samples or 100_000_000)


if __name__ == "__main__":
    main()
