"""Measures how often the default significance test rejects, and prints the tables of docs/surrogates.md.

Linear signals and strangers should be rejected at the test's level, and the others always.
"""

import argparse
import functools
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import signal

import clrecur

Samples: TypeAlias = NDArray[Any]
Random: TypeAlias = np.random.Generator
Family: TypeAlias = Callable[[Random, int], Samples]

MEASURES = ("DET", "L", "ENTR", "LAM", "TT")
ALPHA = 0.05
SETTLING = 2000
SMOOTH = [1.9, -0.92]


def filtered(noise: Samples, numerator: Any, denominator: Any) -> Samples:
    x: Samples = signal.lfilter(numerator, denominator, noise)[SETTLING:]
    return x


def autoregression(coefficients: list[float], draw: str = "standard_normal", *shape: float) -> Family:
    """Gaussian innovations give it variance 1."""
    denominator = [1, *(-np.array(coefficients))]
    gain = np.linalg.norm(signal.lfilter([1], denominator, np.eye(1, SETTLING)[0]))
    return lambda random, n: filtered(
        getattr(random, draw)(*shape, size=n + SETTLING), [1 / gain], denominator
    )


def low_passed(random: Random, n: int) -> Samples:
    return 3 * filtered(random.normal(size=n + SETTLING), *signal.butter(4, 0.1))


def seen_through(function: Callable[[Samples], Samples], family: Family) -> Family:
    return lambda random, n: function(family(random, n))


def rain(wetness: Samples) -> Samples:
    return np.round(8 * np.maximum(wetness - 0.6, 0) ** 1.5, 1)


def with_gaps(random: Random, n: int) -> Samples:
    return np.where(random.random(n) < 0.05, np.nan, autoregression(SMOOTH)(random, n))


def three_channels(random: Random, n: int) -> Samples:
    first, second = autoregression(SMOOTH)(random, n + 5), low_passed(random, n)
    return np.column_stack([first[5:], first[:n] + second / 2, second + autoregression([0.8])(random, n) / 2])


def categories(random: Random, n: int) -> Samples:
    """Four states, each of which is kept with a chance of 0.8 or left for one of the next two."""
    return (random.integers(4) + np.cumsum(random.choice(3, n, p=[0.8, 0.15, 0.05]))) % 4


def system(kind: Literal["henon", "logistic", "lorenz", "roessler"], **options: Any) -> Family:
    def make(random: Random, n: int) -> Samples:
        return np.asarray(
            clrecur.generate(kind, n, seed=int(random.integers(1, 2**62)), device="host", **options)
        )

    return make


FLOW = {"dim": 3, "delay": 3}
MAP = {"dim": 3, "delay": 1}
LABELS = {"dim": 2, "match": "category"}
LINEAR: dict[str, tuple[Family, dict[str, Any]]] = {
    "White noise": (autoregression([0]), FLOW),
    "Smooth AR(2)": (autoregression(SMOOTH), FLOW),
    "Low-passed noise": (low_passed, FLOW),
    "Narrow-band AR(2)": (autoregression([1.96 * np.cos(0.3), -(0.98**2)]), FLOW),
    "AR(1) of 0.99": (autoregression([0.99]), FLOW),
    "exp of AR(2)": (seen_through(np.exp, autoregression(SMOOTH)), FLOW),
    "sinh of AR(2)": (seen_through(lambda x: np.sinh(1.5 * x), autoregression(SMOOTH)), FLOW),
    "AR(1), Student's t(3)": (autoregression([0.8], "standard_t", 3), FLOW),
    "AR(1), exponential": (autoregression([0.9], "standard_exponential"), FLOW),
    "AR(2), rounded to 1/4": (seen_through(lambda x: np.round(4 * x), autoregression(SMOOTH)), FLOW),
    "AR(2), cut off at 0": (seen_through(lambda x: np.maximum(x, 0), autoregression(SMOOTH)), FLOW),
    "Rain, 73% dry": (seen_through(rain, autoregression([0.5])), {}),
    "Events, 5%": (seen_through(lambda x: 1.0 * (x > 1.645), autoregression([0])), FLOW),
    "AR(2), 5% missing": (with_gaps, FLOW),
    "Three channels": (three_channels, {"dim": 2, "delay": 3}),
    "Markov chain": (categories, LABELS),
}
NONLINEAR: dict[str, tuple[Family, dict[str, Any]]] = {
    f"{name}{', 10% noise' if snr else ''}": (system(kind, snr=snr, **options), plot)  # type: ignore[arg-type]
    for name, kind, options, plot in [
        ("Hénon", "henon", {}, MAP),
        ("Logistic", "logistic", {}, MAP),
        ("Lorenz", "lorenz", {"interval": 0.08}, {"dim": 3, "delay": 2}),
        ("Rössler", "roessler", {"interval": 0.5}, FLOW),
    ]
    for snr in (None, 20)
}
FAMILIES = LINEAR | NONLINEAR
PAIRED = ("White noise", "Smooth AR(2)", "AR(1) of 0.99", "Markov chain", "Lorenz", "Rössler")
LAG = 5


def any_corrected(tests: Iterable[clrecur.SignificanceResult]) -> bool:
    return any(test["p_corrected"] <= ALPHA for result in tests for test in result.measures.values())


def alone(name: str, n: int, seed: int, **options: Any) -> list[bool]:
    """Whether each measure is rejected, and whether any is after correction."""
    family, plot = FAMILIES[name]
    result = clrecur.significance(family(np.random.default_rng(seed), n), seed=seed, **plot, **options)
    return [*(result.measures[measure]["p"] <= ALPHA for measure in MEASURES), any_corrected([result])]


def in_windows(name: str, n: int, seed: int, **options: Any) -> list[bool]:
    """Whether any measure of any window lies outside the simultaneous band."""
    family, plot = FAMILIES[name]
    x = family(np.random.default_rng(seed), n)
    tests = clrecur.significance(
        x, window=n // 8, step=n // 16, seed=seed, **plot, **options
    ).measures.values()
    return [
        any(((t["value"] < t["low_corrected"]) | (t["value"] > t["high_corrected"])).any() for t in tests)
    ]


def in_pairs(name: str, n: int, seed: int, **options: Any) -> list[bool]:
    """Whether strangers are rejected and a follower is found, in a cross plot and then in a joint plot.

    The last two are for strangers in any window of those plots.
    """
    family, plot = FAMILIES[name]
    random = np.random.default_rng(seed)
    leader, stranger = family(random, n + LAG), family(random, n)
    # A follower keeps four in five of the leader's categories, or its values under noise.
    noise = np.where(random.random(n + LAG) < 0.2, family(random, n + LAG), leader)
    follower = noise if "match" in plot else leader + 0.3 * leader.std() * random.normal(size=n + LAG)
    test = functools.partial(clrecur.significance, leader[LAG:], seed=seed, **plot, **options)
    windows: Callable[..., Any] = functools.partial(test, window=n // 4)
    lagged = test(cross=follower[:n]).measures["RRpeak"]
    return [
        any_corrected([test(cross=stranger)]),
        lagged["p_corrected"] <= ALPHA and abs(lagged["lag"] - LAG) <= 2,
        any_corrected([test(joint=stranger)]),
        any_corrected([test(joint=follower[LAG:])]),
        any_corrected(windows(cross=stranger)),
        any_corrected(windows(joint=stranger)),
    ]


STUDIES: dict[str, tuple[Callable[..., list[bool]], Iterable[str], Iterable[str]]] = {
    "alone": (alone, FAMILIES, (*MEASURES, "Any, corrected")),
    "windows": (in_windows, LINEAR, ["Any window outside"]),
    "pairs": (
        in_pairs,
        PAIRED,
        [
            "Cross, strangers",
            "Cross, follower",
            "Joint, strangers",
            "Joint, follower",
            "Cross, windows",
            "Joint, windows",
        ],
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--samples", type=int, nargs="+", default=[256, 4096])
    parser.add_argument("--signals", type=int, default=1000, help="of each family")
    parser.add_argument("--count", type=int, default=199, help="of surrogates")
    parser.add_argument("--families", nargs="+", default=[""], help="parts of their names")
    parser.add_argument("--threads", type=int, default=8)
    args = parser.parse_args()

    warnings.simplefilter("ignore", clrecur.CautionWarning)
    context = clrecur.Context(args.device)
    trial, names, columns = STUDIES[args.study]
    print(f"{context.device.name}; percent of {args.signals} signals")
    print("| Signal | Samples |", " | ".join(columns), "|")
    with ThreadPoolExecutor(args.threads) as pool:
        for name in (name for name in names if any(part in name for part in args.families)):
            for n in args.samples:
                start = time.monotonic()
                run = functools.partial(trial, name, n, count=args.count, device=context)
                shares = 100 * np.mean(list(pool.map(run, range(args.signals))), axis=0)
                print(f"| {name} | {n:,} |", " | ".join(f"{share:.1f}" for share in shares), "|", flush=True)
                print(f"{time.monotonic() - start:.1f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
