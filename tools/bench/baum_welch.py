"""Times one Baum-Welch iteration of clrecur and of hmmlearn, from a NumPy array to the new model."""

import argparse
import math
import timeit
from typing import Any

import numpy as np
from numpy.typing import NDArray

import clrecur

# States, sequences, and the steps of each.
SHAPES = {"batch": (64, 4096, 1000), "long": (8, 1, 10_000_000), "mixture": (16, 1024, 1000)}
SYMBOLS = 16
COMPONENTS, FEATURES = 4, 8  # of the mixture


def make_model(module: Any, emission: str, states: int, **options: Any) -> Any:
    random = np.random.default_rng(1)
    options.update(n_iter=1, tol=-math.inf, init_params="", implementation="scaling")
    if emission == "categorical":
        model = module.CategoricalHMM(states, **options)
        model.emissionprob_ = random.dirichlet(np.ones(SYMBOLS), states)
    elif emission == "mixture":
        model = module.GMMHMM(states, COMPONENTS, **options)
        model.weights_ = random.dirichlet(np.ones(COMPONENTS), states)
        model.means_ = random.normal(0, 2, (states, COMPONENTS, FEATURES))
        model.covars_ = random.uniform(0.5, 2, (states, COMPONENTS, FEATURES))
        if module is not clrecur.hmm:  # hmmlearn would run k-means, although it keeps the start
            model._init = lambda X, lengths: None
    else:
        model = module.GaussianHMM(states, **options)
        model.means_ = random.normal(0, 2, (states, 1))
        model.covars_ = random.uniform(0.5, 2, (states, 1))
    model.startprob_ = random.dirichlet(np.ones(states))
    model.transmat_ = (random.dirichlet(np.ones(states), states) + np.eye(states)) / 2
    return model


def time_fit(model: Any, X: NDArray[Any], lengths: list[int]) -> float:
    return timeit.timeit(lambda: model.fit(X, lengths), number=1)


def compare(emission: str, shape: str, args: argparse.Namespace) -> None:
    import hmmlearn.hmm

    states, sequences, steps = SHAPES[shape]
    if sequences > 1:
        sequences = math.ceil(sequences * args.share)
    else:
        steps = math.ceil(steps * args.share)
    lengths = [steps] * sequences
    X = make_model(clrecur.hmm, emission, states, device=args.device).sample(sequences * steps, 2)[0]

    # hmmlearn takes one sequence after the other, so its time is in proportion to their number.
    taken = math.ceil(sequences * args.peer_share)
    theirs = make_model(hmmlearn.hmm, emission, states)
    their_seconds = time_fit(theirs, X[: taken * steps], lengths[:taken]) * sequences / taken
    scaled = f" (scaled from {taken} sequences)" if taken < sequences else ""
    print(f"{emission}, {states} states, {sequences} x {steps} steps: hmmlearn {their_seconds:.2f} s{scaled}")
    for arithmetic in args.arithmetic:
        options = {"device": args.device, "arithmetic": arithmetic}
        models = [make_model(clrecur.hmm, emission, states, **options) for _ in range(args.repeats + 1)]
        seconds = float(np.median([time_fit(model, X, lengths) for model in models][1:]))
        method = models[-1].method_
        parts = ", ".join(f"{name} {part * 1e3:.1f}" for name, part in method["seconds"].items())
        ours = make_model(clrecur.hmm, emission, states, **options).fit(X[: taken * steps], lengths[:taken])
        difference = np.abs(ours.transmat_ - theirs.transmat_).max()
        print(
            f"  {method['arithmetic']}, strategy {method['strategy']}: {seconds * 1e3:.1f} ms, "
            f"{their_seconds / seconds:.1f} times faster ({parts}); transmat_ differs by {difference:.0e}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="as for the clrecur command")
    parser.add_argument("--shape", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument(
        "--emission", nargs="+", choices=["categorical", "gaussian"], default=["categorical", "gaussian"]
    )
    parser.add_argument("--arithmetic", nargs="+", default=["auto"])
    parser.add_argument("--share", type=float, default=1, help="of the full size, for both")
    parser.add_argument("--peer-share", type=float, default=1, help="of those sequences, for hmmlearn")
    parser.add_argument(
        "--repeats", type=int, default=5, help="of clrecur, after one that builds the kernels"
    )
    args = parser.parse_args()
    print("device:", clrecur.Context(args.device).device.name)
    for shape in args.shape:
        for emission in ["mixture"] if shape == "mixture" else args.emission:
            compare(emission, shape, args)


if __name__ == "__main__":
    main()
