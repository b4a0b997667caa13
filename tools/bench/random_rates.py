"""Times clrecur's random streams and test signals beside cuRAND (through CuPy, if present) and NumPy.

    python3 tools/bench/random_rates.py [--log2-count 28]

Each figure is the best of several calls, from the call until the values are in the device's memory.
"""

import argparse
import importlib.util
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import clrecur


def report(name: str, count: int, call: Callable[[], object], repeats: int = 10) -> None:
    seconds = timeit.repeat(call, number=1, repeat=repeats)
    print(f"{name:<44}{count / min(seconds) / 1e9:10.3f} G/s", flush=True)


def time_curand(count: int) -> None:
    cupy = importlib.import_module("cupy")
    curand = importlib.import_module("cupy_backends.cuda.libs.curand")
    generator = curand.createGenerator(curand.CURAND_RNG_PSEUDO_PHILOX4_32_10)
    state = cupy.random.RandomState(1, method=curand.CURAND_RNG_PSEUDO_PHILOX4_32_10)
    values = cupy.empty(count, "float32")
    calls = {
        "cuRAND generateUniform": partial(curand.generateUniform, generator, values.data.ptr, count),
        "cuRAND generateNormal": partial(curand.generateNormal, generator, values.data.ptr, count, 0, 1),
        "CuPy random_sample": partial(state.random_sample, count, "float32"),
        "CuPy standard_normal": partial(state.standard_normal, count, "float32"),
    }

    def finished(call: Callable[[], object]) -> None:
        call()
        cupy.cuda.Device().synchronize()

    for name, call in calls.items():
        report(name, count, partial(finished, call))


def time_numpy(count: int) -> None:
    generator = np.random.Generator(np.random.Philox(1))
    values = np.empty(count, np.float32)
    report("NumPy Philox uniform", count, partial(generator.random, dtype=np.float32, out=values), 3)
    report("NumPy Philox normal", count, partial(generator.standard_normal, dtype=np.float32, out=values), 3)


def time_streams(count: int) -> None:
    generators: list[Any] = ["philox", "threefry", "mwc", "bashkirov"]
    for generator in generators:
        random = clrecur.Random(1, generator=generator)
        report(f"{generator} uniform", count, partial(random.uniform, count))
        report(f"{generator} normal", count, partial(random.normal, count))
    report(
        "philox normal, float64", count // 2, partial(clrecur.Random(1).normal, count // 2, dtype=np.float64)
    )


def time_signals(count: int) -> None:
    members = max(count // 40_000, 1)
    kinds: dict[Any, dict[str, Any]] = {
        "pink": {},
        "ar": {"coefficients": [0.9, -0.5]},
        "henon": {},
        "lorenz": {},
    }
    for kind, options in kinds.items():
        call = partial(clrecur.generate, kind, 10_000, count=members, **options)
        report(f"{members} {kind} signals of 10,000 samples", members * 10_000, call, 3)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--log2-count", type=int, default=28)
    count = 1 << parser.parse_args().log2_count
    print(clrecur.Context().device.name)
    time_streams(count)
    (time_curand if importlib.util.find_spec("cupy") else time_numpy)(count)
    time_signals(count)


if __name__ == "__main__":
    main()
