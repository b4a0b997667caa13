"""Hidden Markov models of symbols and of counts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._context import DeviceLike
from ._hmm_base import BaseHMM
from ._hmm_inference import CHAIN
from ._hmm_values import Algorithm, Arithmetic, Fields, Floats, Seed, Starts, Strategy, shaped, spread
from ._samples import SeriesLike


class _CountsHMM(BaseHMM):
    """Its last attribute has a row for each state, which is estimated from sums of the observations."""

    _sample_type = np.int64

    def _native_field(self, name: str) -> Fields:
        if name in CHAIN:
            return super()._native_field(name)
        rows = shaped(np.atleast_2d(getattr(self, name)), name, self.n_components, self._known_width())
        self.n_features = rows.shape[1]
        return {name[:-1]: rows}

    def _known_width(self) -> int | None:
        return None

    def _take_fields(self, fields: Fields) -> None:
        super()._take_fields(fields)
        *_, name = self._attributes
        setattr(self, name, fields[name[:-1]].reshape(self.n_components, -1))
        self.n_features = getattr(self, name).shape[1]

    def _check_counts(self, X: NDArray[Any]) -> None:
        present = X[~np.isnan(X)]
        if np.any((present < 0) | (present != np.floor(present))):
            raise ValueError("X must hold whole numbers that are not negative")

    def _weigh_steps(self, X: NDArray[Any], posteriors: Floats) -> Fields:
        return {"visits": posteriors.sum(axis=0), "sums": posteriors.T @ X}

    def _stats_from_sums(self, sums: Fields) -> Fields:
        return {"obs": sums["sums"].reshape(self.n_components, -1)}

    def _sums_from_stats(self, stats: Fields) -> Fields:
        return {"visits": stats.get("post", np.zeros(self.n_components)), "sums": stats["obs"]}

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        *_, letter = self._attributes.values()
        free = self.n_features - 1 if letter == "e" else self.n_features
        return {**super()._get_n_fit_scalars_per_param(), letter: self.n_components * free}


class CategoricalHMM(_CountsHMM):
    """Each step is a symbol below n_features. The model is startprob_, transmat_ and emissionprob_."""

    _attributes: ClassVar[dict[str, str]] = {**CHAIN, "emissionprob_": "e"}
    _emission = "categorical"

    emissionprob_prior: ArrayLike
    emissionprob_: Any

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        *,
        emissionprob_prior: ArrayLike = 1.0,
        n_features: int | None = None,
        algorithm: Algorithm = "viterbi",
        random_state: Seed = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = "ste",
        implementation: str = "log",
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _known_width(self) -> int | None:
        return None if self.n_features is None else int(self.n_features)

    def _steps_of(self, X: SeriesLike) -> Any:
        # As in hmmlearn, a single row is a sequence too.
        return np.transpose(np.asanyarray(X)) if isinstance(X, (list, np.ndarray)) and len(X) == 1 else X

    def _check_and_set_n_features(self, X: NDArray[Any]) -> None:
        self._check_counts(X)
        symbols = int(np.nanmax(X)) + 1
        if self.n_features is None:
            self.n_features = symbols
        elif symbols > self.n_features:
            raise ValueError(f"X holds the symbol {symbols - 1}, but n_features is {self.n_features}")

    def _native_training(self, channels: int) -> Fields:
        width = self.n_features or np.atleast_1d(self.emissionprob_prior).shape[-1]
        prior = spread(self.emissionprob_prior, "emissionprob_prior", self.n_components, width)
        return {
            **super()._native_training(channels),
            "n_features": self.n_features,
            "emissionprob_prior": prior,
        }

    def _weigh_steps(self, X: NDArray[Any], posteriors: Floats) -> Fields:
        symbols = X.ravel().astype(np.intp)
        return {
            "sums": np.array(
                [np.bincount(symbols, column, self.n_features) for column in posteriors.T], float
            )
        }


class MultinomialHMM(_CountsHMM):
    """Each step is n_trials symbols, as a row of counts. The model is that of CategoricalHMM.

    n_trials is one number, or one for each step. If it is None, fit() takes it from X.
    """

    _attributes: ClassVar[dict[str, str]] = {**CHAIN, "emissionprob_": "e"}
    _emission = "multinomial"

    n_trials: Any
    emissionprob_: Any

    def __init__(
        self,
        n_components: int = 1,
        n_trials: ArrayLike | None = None,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        algorithm: Algorithm = "viterbi",
        random_state: Seed = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = "ste",
        implementation: str = "log",
        *,
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _native_field(self, name: str) -> Fields:
        return {
            **super()._native_field(name),
            **({} if name in CHAIN else {"n_trials": self._one_total() or 0}),
        }

    def _one_total(self) -> Any:
        totals = np.unique([] if self.n_trials is None else self.n_trials)
        return totals.item() if totals.size == 1 else None

    def _native_start(self, kept: Iterable[str]) -> Fields:
        return {**super()._native_start(kept), "n_trials": self._one_total()}

    def _take_fields(self, fields: Fields) -> None:
        super()._take_fields(fields)
        if self.n_trials is None:
            self.n_trials = fields["n_trials"] or None

    def _check_and_set_n_features(self, X: NDArray[Any]) -> None:
        super()._check_and_set_n_features(X)
        self._check_counts(X)
        self._check_totals(X)
        if self.n_trials is None and not np.isnan(X).any():
            self.n_trials = X.sum(axis=1).astype(np.int64)

    def _check_totals(self, X: SeriesLike) -> None:
        if self.n_trials is None:
            return
        totals = np.atleast_2d(np.asarray(X).T).sum(axis=0)
        if np.size(self.n_trials) not in (1, len(totals)):
            raise ValueError(
                f"n_trials holds {np.size(self.n_trials)} numbers, but X has {len(totals)} steps"
            )
        if (wrong := np.flatnonzero(np.abs(totals - np.asarray(self.n_trials, float)) > 0)).size:
            raise ValueError(
                f"the counts of step {wrong[0]} sum to {totals[wrong[0]]:g}, which is not n_trials"
            )

    def _fit_in_library(self, X: SeriesLike, lengths: ArrayLike | None, kept: list[str]) -> None:
        if np.size(self.n_trials) > 1:  # the library checks a single one
            self._check_totals(X)
        super()._fit_in_library(X, lengths, kept)


class PoissonHMM(_CountsHMM):
    """Each step is a row of independent counts, whose means in each state are lambdas_."""

    _attributes: ClassVar[dict[str, str]] = {**CHAIN, "lambdas_": "l"}
    _emission = "poisson"

    lambdas_prior: ArrayLike
    lambdas_weight: ArrayLike
    lambdas_: Any

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        lambdas_prior: ArrayLike = 0.0,
        lambdas_weight: ArrayLike = 0.0,
        algorithm: Algorithm = "viterbi",
        random_state: Seed = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stl",
        init_params: str = "stl",
        implementation: str = "log",
        *,
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _native_training(self, channels: int) -> Fields:
        priors = {
            name: spread(getattr(self, name), name, self.n_components, channels)
            for name in ("lambdas_prior", "lambdas_weight")
        }
        return {**super()._native_training(channels), **priors}

    def _stats_from_sums(self, sums: Fields) -> Fields:
        return {**super()._stats_from_sums(sums), "post": sums["visits"]}
