"""Times sample entropy against antropy, images against pyts, a batch of dyads, and a matrix of couplings."""

from __future__ import annotations

import argparse
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import clrecur

RNG = np.random.default_rng(0)


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, float, Any]:
    """The seconds of the first call and of the best, and its result. A slow call is made only once."""
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 5:
        start = time.perf_counter()
        result = work(*arguments, **options)
        seconds.append(time.perf_counter() - start)
    return seconds[0], min(seconds), result


def entropy(device: str) -> None:
    import antropy

    for name, x in ("noise", RNG.normal(size=100_000)), ("Rössler", clrecur.roessler(100_000)):
        cold, warm, ours = timed(clrecur.entropy, x, device=device)
        _, peer, theirs = timed(antropy.sample_entropy, x)
        np.testing.assert_allclose(ours.measures["SampEn"], theirs, rtol=1e-10)
        print(f"entropy of {name}: first {cold:.3f} s, best {warm:.3f} s; antropy {peer:.2f} s")


def images(_: str) -> None:
    import pyts.image

    import clrecur.sklearn

    rows = np.cumsum(RNG.normal(size=(5000, 128)), 1)
    variants: list[dict[str, Any]] = [
        {},
        {"threshold": 1.0},
        {"threshold": "distance"},
        {"threshold": "point"},
        {"dimension": 3},
    ]
    for arguments in variants:
        cold, warm = timed(
            lambda own: clrecur.sklearn.RecurrencePlot(**own).transform(rows).shape, arguments
        )[:2]
        peer = timed(lambda own: pyts.image.RecurrencePlot(**own).transform(rows).shape, arguments)[1]
        print(f"images with {arguments}: first {cold:.3f} s, best {warm:.3f} s; pyts {peer:.3f} s")


def pairs(device: str) -> None:
    for name, longest in ("that change at every step", 1), ("that last 1 to 9 steps", 9):
        members = [
            np.repeat(RNG.integers(0, 6, 800), RNG.integers(1, longest + 1, 800))[:800] for _ in range(60)
        ]
        strangers = [(members[a], members[30 + b]) for a in range(30) for b in range(30) if a != b]
        cold, warm, _ = timed(clrecur.rqa_batch, strangers, match="category", device=device)
        print(f"{len(strangers)} pairs of 800 categories {name}: first {cold:.3f} s, best {warm:.3f} s")


def couple(device: str) -> None:
    """All 2,016 pairs of 64 channels, in 100 windows of 1,000 samples."""
    channels = np.asarray(clrecur.generate("ar", 100_000, count=64, coefficients=[1.6, -0.8]), float).T
    variants: list[dict[str, Any]] = [{}, {"measure": "CPR"}, {"measure": "MCR"}]
    if device == "gpu":
        variants += [
            {"measure": "DET", "pairing": "cross", "threshold": 3},
            {"measure": "DET", "pairing": "cross"},
        ]
    for options in variants:
        cold, warm, result = timed(
            clrecur.couple, channels, dim=3, delay=3, window=1000, device=device, **options
        )
        print(f"coupling with {options}: first {cold:.2f} s, best {warm:.2f} s on {result.device['name']}")


def main() -> None:
    parts = {each.__name__: each for each in (entropy, images, pairs, couple)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    warnings.simplefilter("ignore", clrecur.CautionWarning)
    for name in given.parts or parts:
        parts[name](given.device)


if __name__ == "__main__":
    main()
