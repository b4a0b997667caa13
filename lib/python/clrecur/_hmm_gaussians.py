"""Hidden Markov models with one covariance for each state."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._context import DeviceLike
from ._hmm_base import BaseHMM
from ._hmm_inference import CHAIN
from ._hmm_values import (
    Algorithm,
    Arithmetic,
    CovarianceType,
    Fields,
    Floats,
    Seed,
    Starts,
    Strategy,
    shaped,
    spread,
)


def covariance_shape(kind: str, features: int) -> tuple[int, ...]:
    """In which the library holds one Gaussian's."""
    if kind not in ("diag", "full", "spherical", "tied"):
        raise ValueError(f"covariance_type must be 'diag', 'full', 'spherical' or 'tied', not {kind!r}")
    return (features, features) if kind in ("full", "tied") else (features,)


def free_covariances(kind: str, features: int) -> int:
    return {"spherical": 1, "diag": features}.get(kind, features * (features + 1) // 2)


def weighted_sums(deviations: Floats, weights: Floats, matrix: bool) -> tuple[Floats, Floats]:
    """Of the rows, and of their products."""
    weighted = deviations * weights[:, None]
    return weighted.sum(axis=0), weighted.T @ deviations if matrix else (weighted * deviations).sum(axis=0)


def _moved(visits: Floats, sums: Floats, products: Floats, by: Floats) -> tuple[Floats, Floats]:
    """Each state's sums and products, had `by` been added to its values."""
    moved = sums + visits[:, None] * by
    if products.ndim == 2:
        return moved, products + by * (sums + moved)
    return moved, products + by[:, :, None] * sums[:, None, :] + moved[:, :, None] * by[:, None, :]


class _CovarianceHMM(BaseHMM):
    """covars_ is set in the shape of its `covariance_type`, and reads as a matrix for each state."""

    _location: ClassVar[str]  # the attribute that has a row of features for each state

    covariance_type: str
    min_covar: float | None

    @property
    def covars_(self) -> Floats:
        covars = self._covars_by_state()
        return covars if covars.ndim == 3 else covars[:, :, None] * np.eye(covars.shape[1])

    @covars_.setter
    def covars_(self, covars: ArrayLike) -> None:
        self._covars_ = np.array(covars, dtype=np.float64)

    def _covars_by_state(self) -> Floats:
        covars, states = np.asarray(self._covars_), self.n_components
        location = getattr(self, self._location, None)
        known = getattr(self, "n_features", None) if location is None else np.shape(location)[-1]
        shape = covariance_shape(self.covariance_type, known)  # type: ignore[arg-type]
        if self.covariance_type == "spherical" and (covars.ndim == 1 or covars.size == states):
            return np.repeat(shaped(covars.ravel(), "covars_", states)[:, None], known or 1, axis=1)
        if self.covariance_type == "tied" and covars.ndim == 2:
            return np.stack([shaped(covars, "covars_", *shape)] * states)
        return shaped(covars, "covars_", states, *shape)

    def _native_field(self, name: str) -> Fields:
        if name == "covars_":
            return {"covars": self._covars_by_state(), "covariance_type": self.covariance_type}
        if name != self._location:
            return super()._native_field(name)
        rows = shaped(getattr(self, name), name, self.n_components, None)
        self.n_features = rows.shape[1]
        return {name[:-1]: rows}

    def _take_fields(self, fields: Fields) -> None:
        super()._take_fields(fields)
        rows = fields[self._location[:-1]].reshape(self.n_components, -1)
        setattr(self, self._location, rows)
        self.n_features = rows.shape[1]
        covars = fields["covars"].reshape(len(rows), *covariance_shape(self.covariance_type, self.n_features))
        self._covars_ = covars[0] if self.covariance_type == "tied" else covars

    def _native_training(self, channels: int) -> Fields:
        self.n_features = channels
        return {**super()._native_training(channels), "min_covar": self.min_covar}

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        distinct = 1 if self.covariance_type == "tied" else self.n_components
        covars = distinct * free_covariances(self.covariance_type, self.n_features)
        return {**super()._get_n_fit_scalars_per_param(), "c": covars}


class GaussianHMM(_CovarianceHMM):
    """Each step is a row of features. The model is startprob_, transmat_, means_ and covars_.

    covars_ is set in the shape of its `covariance_type`, and reads as a matrix for each state. No trained
    variance falls below `min_covar`, which by default lies far below what the values of X resolve.
    """

    _attributes: ClassVar[dict[str, str]] = {**CHAIN, "means_": "m", "covars_": "c"}
    _emission = "gaussian"
    _location = "means_"

    means_prior: ArrayLike
    means_weight: ArrayLike
    covars_prior: ArrayLike
    covars_weight: float
    means_: Any

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: CovarianceType = "diag",
        min_covar: float | None = None,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        means_prior: ArrayLike = 0,
        means_weight: ArrayLike = 0,
        covars_prior: ArrayLike = 0,
        covars_weight: float = 1,
        algorithm: Algorithm = "viterbi",
        random_state: Seed = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stmc",
        init_params: str = "stmc",
        implementation: str = "log",
        *,
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _native_training(self, channels: int) -> Fields:
        states = self.n_components
        return {
            **super()._native_training(channels),
            "means_prior": spread(self.means_prior, "means_prior", states, channels),
            "means_weight": spread(self.means_weight, "means_weight", states, channels),
            "covars_prior": spread(
                self.covars_prior, "covars_prior", states, *covariance_shape(self.covariance_type, channels)
            ),
            "covars_weight": self.covars_weight,
        }

    # For a subclass's own sums. The built-in ones are always made.
    def _needs_sufficient_statistics_for_mean(self) -> bool:
        return "m" in self.params

    def _needs_sufficient_statistics_for_covars(self) -> bool:
        return "c" in self.params

    def _weigh_steps(self, X: NDArray[Any], posteriors: Floats) -> Fields:
        matrix = self.covariance_type in ("full", "tied")
        found = [
            weighted_sums(X - mean, column, matrix)
            for mean, column in zip(self.means_, posteriors.T, strict=True)
        ]
        sums, products = map(np.array, zip(*found, strict=True))
        return {"visits": posteriors.sum(axis=0), "sums": sums, "products": products}

    def _stats_from_sums(self, sums: Fields) -> Fields:
        means = np.asarray(self.means_)
        products = sums["products"].reshape(
            len(means), *covariance_shape(self.covariance_type, means.shape[1])
        )
        obs, raw = _moved(sums["visits"], sums["sums"].reshape(means.shape), products, means)
        squares = (
            {"obs**2": raw}
            if raw.ndim == 2
            else {"obs**2": np.einsum("sii->si", raw).copy(), "obs*obs.T": raw}
        )
        return {"post": sums["visits"], "obs": obs, **squares}

    def _sums_from_stats(self, stats: Fields) -> Fields:
        raw = stats["obs*obs.T" if self.covariance_type in ("full", "tied") else "obs**2"]
        sums, products = _moved(stats["post"], stats["obs"], raw, -np.asarray(self.means_, float))
        return {"visits": stats["post"], "sums": sums, "products": products}

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return {**super()._get_n_fit_scalars_per_param(), "m": self.n_components * self.n_features}


class AutoregressiveHMM(_CovarianceHMM):
    """Each step is a row of features, which its state predicts from the `order` steps before it.

    In state s, X[t] is intercepts_[s], plus coefficients_[s, k - 1] @ X[t - k] for each k from 1 to `order`,
    plus noise of the covariance covars_[s]. The letter "a" of `params` stands for the first two.
    """

    _attributes: ClassVar[dict[str, str]] = {
        **CHAIN,
        "intercepts_": "a",
        "coefficients_": "a",
        "covars_": "c",
    }
    _emission = "autoregressive"
    _location = "intercepts_"

    order: int
    intercepts_: Any
    coefficients_: Any

    # `stats` sums deviations from this, since a signal's offset would drown the residuals.
    _level: Any = 0.0

    def __init__(
        self,
        n_components: int = 1,
        order: int = 2,
        covariance_type: CovarianceType = "diag",
        *,
        min_covar: float | None = None,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        algorithm: Algorithm = "viterbi",
        random_state: Seed = None,
        n_iter: int = 100,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stac",
        init_params: str = "stac",
        implementation: str = "log",
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _native_field(self, name: str) -> Fields:
        if name != "coefficients_":
            return super()._native_field(name)
        features = getattr(self, "n_features", None)
        return {
            "coefficients": shaped(
                self.coefficients_, name, self.n_components, self.order, features, features
            )
        }

    def _take_fields(self, fields: Fields) -> None:
        super()._take_fields(fields)
        self.coefficients_ = fields["coefficients"].reshape(
            self.n_components, -1, self.n_features, self.n_features
        )
        self.order = self.coefficients_.shape[1]

    def _native_training(self, channels: int) -> Fields:
        if self.order == 0:
            raise ValueError("order must be at least 1: GaussianHMM has none")
        return {**super()._native_training(channels), "order": self.order}

    def _fit_by_hooks(self, X: NDArray[Any], lengths: ArrayLike) -> None:
        self._level = np.nanmedian(X, axis=0)
        super()._fit_by_hooks(X, lengths)

    def _centres(self) -> Floats:
        return np.resize(self._level, self.n_features * (self.order + 1))

    def _weigh_steps(self, X: NDArray[Any], posteriors: Floats) -> Fields:
        counted = posteriors[self.order :]
        windows = np.hstack([X[lag : lag + len(counted)] - self._level for lag in range(self.order + 1)])
        sums, products = map(
            np.array, zip(*(weighted_sums(windows, column, True) for column in counted.T), strict=True)
        )
        return {
            "visits": counted.sum(axis=0),
            "sums": sums,
            "products": products,
            "centres": self._centres(),
        }

    def _stats_from_sums(self, sums: Fields) -> Fields:
        centres = (sums["centres"] - self._centres())[None]
        width = centres.size
        obs, raw = _moved(
            sums["visits"],
            sums["sums"].reshape(-1, width),
            sums["products"].reshape(-1, width, width),
            centres,
        )
        return {"post": sums["visits"], "obs": obs, "obs*obs.T": raw}

    def _sums_from_stats(self, stats: Fields) -> Fields:
        return {
            "visits": stats["post"],
            "sums": stats["obs"],
            "products": stats["obs*obs.T"],
            "centres": self._centres(),
        }

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        regressions = self.n_components * self.n_features * (self.order * self.n_features + 1)
        return {**super()._get_n_fit_scalars_per_param(), "a": regressions}
