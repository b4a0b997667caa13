"""hmmlearn's hooks: the methods with which a subclass changes how a model works."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ._hmm_values import Floats

OF_START = ("_init", "_check", "_check_and_set_n_features")
OF_LIKELIHOOD = ("_compute_log_likelihood", "_compute_likelihood")
OF_ITERATION = (
    "_do_estep",
    "_estep_begin",
    "_initialize_sufficient_statistics",
    "_accumulate_sufficient_statistics",
    "_compute_lower_bound",
    "_do_mstep",
)
ALL = (*OF_START, *OF_LIKELIHOOD, *OF_ITERATION, "_generate_sample_from_state")

# Parts of hmmlearn that the library does in one piece, and what a subclass can override instead.
_REFUSED = {
    "score() and score_samples()": ("_score", "_score_log", "_score_scaling"),
    "decode()": ("_decode_viterbi", "_decode_map"),
    "_do_estep()": ("_fit_log", "_fit_scaling", "_compute_posteriors_log", "_compute_posteriors_scaling"),
    "_accumulate_sufficient_statistics()": (
        "_accumulate_sufficient_statistics_log",
        "_accumulate_sufficient_statistics_scaling",
    ),
    "_compute_log_likelihood()": ("_compute_log_weighted_gaussian_densities",),
    "_check()": ("_check_sum_1", "_init_covar_priors", "_fix_priors_shape"),
}

_own: set[object] = set()


def register(cls: type) -> None:
    """Remembers the hooks of the package's classes, and refuses a hook that would be ignored."""
    if cls.__module__.startswith(f"{__package__}."):
        _own.update(getattr(cls, name) for name in (*ALL, "_check_sum_1") if hasattr(cls, name))
    for instead, names in _REFUSED.items():
        for name in names:
            if hasattr(cls, name) and getattr(cls, name) not in _own:
                raise TypeError(
                    f"{cls.__name__} defines {name}, which clrecur never calls: override {instead}"
                )


def overrides(model: object, *names: str) -> bool:
    """Whether one of these is the user's, be it by a subclass or by assignment."""
    return any(getattr(getattr(model, name), "__func__", None) not in _own for name in names)


class Lattice(NDArrayOperatorsMixin):
    """An array that is computed when it is first read, since few hooks read theirs."""

    def __init__(self, compute: Callable[[], Floats]) -> None:
        self._compute = compute

    @cached_property
    def _values(self) -> Floats:
        return self._compute()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._values, dtype) if copy else np.asarray(self._values, dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **options: Any) -> Any:
        def plain(values: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(value._values if isinstance(value, Lattice) else value for value in values)

        if "out" in options:
            options["out"] = plain(options["out"])
        return getattr(ufunc, method)(*plain(inputs), **options)

    def __getitem__(self, index: Any) -> Any:
        return self._values[index]

    def __len__(self) -> int:
        return len(self._values)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._values, name)


def lattices(startprob: Floats, transmat: Floats, logs: Floats, scaled: bool) -> tuple[Lattice, Lattice]:
    """The forward and the backward variables of a sequence: logarithms, or scaled as hmmlearn scales them."""

    def walk(first: Floats, matrix: Floats, steps: Floats) -> Floats:
        rows = np.empty_like(steps)
        with np.errstate(divide="ignore", under="ignore"):
            rows[0], moves = np.log(first), np.log(matrix)
            for t in range(1, len(rows)):
                rows[t] = np.logaddexp.reduce((rows[t - 1] + steps[t - 1])[:, None] + moves)
        return rows

    forward = Lattice(lambda: walk(startprob, transmat, logs) + logs)
    backward = Lattice(lambda: walk(np.ones_like(startprob), transmat.T, logs[::-1])[::-1])
    if not scaled:
        return forward, backward
    totals = Lattice(lambda: np.append(0, np.logaddexp.reduce(forward, axis=1))[:, None])
    return Lattice(lambda: np.exp(forward - totals[1:])), Lattice(
        lambda: np.exp(backward + totals[:-1] - totals[-1])
    )
