"""Times clrecur's forward pass and Baum-Welch iteration beside a scan in JAX, both from NumPy arrays."""

import argparse
import functools
import math
import timeit
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from baum_welch import SHAPES, make_model

import clrecur

jax.config.update("jax_enable_x64", True)

# A scan along all of one long sequence would leave a GPU idle, so its stretches are scanned side by side.
STRETCH = 2000


def walk(rows: Any, moves: Any, emissions: Any) -> tuple[Any, Any]:
    """Takes the rows of each sequence through all steps. Returns them scaled, and the scales' logarithm."""

    def step(before: Any, emission: Any) -> tuple[Any, Any]:
        after = before @ moves * emission[:, None, :]
        total = after.sum(axis=(1, 2))
        return after / total[:, None, None], jnp.log(total)

    rows, scales = jax.lax.scan(step, rows, emissions, unroll=4)
    return rows, scales.sum()


def log_likelihood(model: dict[str, Any], X: Any) -> Any:
    """X is sequences by steps."""
    if "emissionprob" in model:
        emissions = model["emissionprob"].T[X.T]
    else:
        means, variances = model["means"], model["covars"]
        emissions = jnp.exp(-((X.T[..., None] - means) ** 2) / (2 * variances)) / jnp.sqrt(
            2 * jnp.pi * variances
        )
    first, moves = (model["startprob"] * emissions[0])[:, None, :], model["transmat"]
    if len(X) > 1:
        return walk(first, moves, emissions[1:])[1]
    stretches, states = (len(emissions) - 1) // STRETCH, len(moves)
    cut = 1 + stretches * STRETCH
    by_stretch = emissions[1:cut, 0].reshape(stretches, STRETCH, states).swapaxes(0, 1)
    matrices, within = walk(jnp.tile(jnp.eye(states), (stretches, 1, 1)), moves, by_stretch)

    def join(before: Any, matrix: Any) -> tuple[Any, Any]:
        after = before @ matrix
        return after / after.sum(), jnp.log(after.sum())

    joined, between = jax.lax.scan(join, first, matrices, unroll=4)
    return within + between.sum() + walk(joined, moves, emissions[cut:])[1]


def iterate(model: dict[str, Any], X: Any) -> dict[str, Any]:
    """The expected counts are slopes of the log-likelihood."""
    slopes = jax.grad(log_likelihood)(model, X)
    counts = {name: model[name] * slopes[name] for name in model.keys() - {"means", "covars"}}
    trained = {name: rows / rows.sum(axis=-1, keepdims=True) for name, rows in counts.items()}
    if "means" in model:
        visits, variances = counts["startprob"] + counts["transmat"].sum(axis=0), model["covars"]
        moves = variances * slopes["means"] / visits
        trained["means"] = model["means"] + moves
        trained["covars"] = variances + 2 * variances**2 * slopes["covars"] / visits - moves**2
    return trained


def median_seconds(work: Callable[[], Any], repeats: int) -> float:
    """After a first run, which builds the kernels."""
    return float(np.median(timeit.repeat(work, number=1, repeat=repeats + 1)[1:]))


def compare(emission: str, shape: str, args: argparse.Namespace) -> None:
    states, sequences, steps = SHAPES[shape]
    sequences, steps = (
        (math.ceil(sequences * args.share), steps) if sequences > 1 else (1, math.ceil(steps * args.share))
    )
    make = functools.partial(make_model, clrecur.hmm, emission, states, device=args.device)
    ours, lengths = make(), [steps] * sequences
    X = ours.sample(sequences * steps, 2)[0]
    model = {"startprob": ours.startprob_, "transmat": ours.transmat_}
    if emission == "categorical":
        model["emissionprob"] = ours.emissionprob_
    else:
        model.update(means=ours.means_.ravel(), covars=ours.covars_.ravel())
    score, train, table = jax.jit(log_likelihood), jax.jit(iterate), X.reshape(sequences, steps)
    fresh = [make() for _ in range(args.repeats + 2)]
    races: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
        "forward pass": (lambda: ours.score(X, lengths), lambda: float(score(model, table))),
        "Baum-Welch": (
            lambda: fresh.pop().fit(X, lengths).transmat_,
            lambda: jax.device_get(train(model, table))["transmat"],
        ),
    }
    for name, (own, theirs) in races.items():
        own_seconds, their_seconds = median_seconds(own, args.repeats), median_seconds(theirs, args.repeats)
        print(
            f"{emission}, {states} states, {sequences} x {steps} steps, {name}: {own_seconds * 1e3:.1f} ms, "
            f"JAX {their_seconds * 1e3:.1f} ms; they differ by {np.max(np.abs(own() / theirs() - 1)):.0e}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="as for the clrecur command")
    parser.add_argument("--shape", nargs="+", choices=["batch", "long"], default=["batch", "long"])
    parser.add_argument("--share", type=float, default=1, help="of the full size")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    print("device:", clrecur.Context(args.device).device.name, "and for JAX", jax.devices()[0].device_kind)
    for shape in args.shape:
        for emission in ("categorical", "gaussian"):
            compare(emission, shape, args)


if __name__ == "__main__":
    main()
