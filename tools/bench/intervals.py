"""How often the intervals of `confidence` and of compare() hold the true value.

The true value of a measure is its mean over all signals of one kind, and the true difference of two
such signals is 0.
"""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

import clrecur

Floats = NDArray[np.float64]
Maker = Callable[[np.random.Generator, int, int], Floats]
NAMES = ("RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr")


def filtered(*denominator: float) -> Maker:
    def make(rng: np.random.Generator, count: int, length: int) -> Floats:
        return np.array(lfilter([1], denominator, rng.normal(size=(count, length + 500)))[:, 500:])

    return make


def noisy_henon(rng: np.random.Generator, count: int, length: int) -> Floats:
    orbit = [rng.uniform(0, 0.1, count), rng.uniform(0, 0.1, count)]
    for _ in range(length + 200):
        orbit.append(1 - 1.4 * orbit[-1] ** 2 + 0.3 * orbit[-2])
    return np.array(orbit[-length:]).T + rng.normal(0, 0.05, (count, length))


def categories(rng: np.random.Generator, count: int, length: int) -> Floats:
    steps = rng.choice(4, (count, length), p=[0.6, 0.2, 0.1, 0.1])
    return np.minimum(np.cumsum(steps, 1) % 5, 3).astype(float)


def roessler(rng: np.random.Generator, count: int, length: int) -> Floats:
    made = clrecur.generate("roessler", length, count=count, seed=int(rng.integers(2**31)), interval=0.5)
    return np.asarray(made, float)


KINDS: dict[str, tuple[Maker, dict[str, Any]]] = {
    "red noise, rate": (filtered(1, -0.8), {"dim": 2}),
    "red noise, threshold": (filtered(1, -0.8), {"dim": 2, "threshold": 0.8}),
    "rhythm, rate": (filtered(1, -1.6, 0.8), {"dim": 3, "delay": 3, "theiler": 5}),
    "noisy Hénon, rate": (noisy_henon, {"dim": 2}),
    "noisy Hénon, threshold": (noisy_henon, {"dim": 2, "threshold": 0.4, "threshold_unit": "std"}),
    "white noise, rate": (filtered(1), {}),
    "categories": (categories, {"match": "category"}),
    "Rössler, rate": (roessler, {"dim": 3, "delay": 3, "theiler": 3}),
}


def coverage(kind: str, count: int, length: int, seed: int = 0) -> dict[str, tuple[float, float]]:
    """For each measure with intervals: the share that hold its mean, and that for differences of two."""
    make, options = KINDS[kind]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", clrecur.CautionWarning)
        results = clrecur.rqa_batch(
            make(np.random.default_rng(seed), count, length), confidence=0.95, **options
        )
    shares = {}
    for name in NAMES:
        values = results.measures[name]
        low, high = np.array([(result.intervals or {})[name] for result in results]).T
        if np.isnan(low).mean() > 0.5:
            continue
        # As compare() joins them, for each signal and the next.
        below, above = values - low, high - values
        change = np.roll(values, 1) - values
        holds_zero = (change <= np.hypot(np.roll(below, 1), above)) & (
            -change <= np.hypot(np.roll(above, 1), below)
        )
        shares[name] = (
            float(np.mean((low <= values.mean()) & (values.mean() <= high))),
            float(holds_zero.mean()),
        )
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="signals of each kind")
    parser.add_argument("--length", type=int, default=2000)
    given = parser.parse_args()
    print("Percent of 95% intervals that hold the true measure / the true difference")
    for kind in KINDS:
        shares = coverage(kind, given.count, given.length)
        print(
            f"{kind:24}",
            *(f"{name} {100 * a:.1f}/{100 * b:.1f} " for name, (a, b) in shares.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
