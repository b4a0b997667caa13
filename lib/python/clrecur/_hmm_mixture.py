"""The hidden Markov model whose states emit mixtures of Gaussians."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._context import DeviceLike
from ._hmm_base import BaseHMM
from ._hmm_gaussians import covariance_shape, free_covariances, weighted_sums
from ._hmm_inference import CHAIN, logarithms
from ._hmm_values import (
    Algorithm,
    Arithmetic,
    CovarianceType,
    Fields,
    Floats,
    Seed,
    Starts,
    Strategy,
    as_series,
    shaped,
    spread,
)


class GMMHMM(BaseHMM):
    """Each step is a row of features, from one of its state's `n_mix` Gaussians.

    The model is startprob_, transmat_, weights_, means_ and covars_. The last has a number, a row or a
    matrix for each Gaussian of each state, or if "tied" one matrix for each state.
    """

    _attributes: ClassVar[dict[str, str]] = {**CHAIN, "weights_": "w", "means_": "m", "covars_": "c"}
    _emission = "mixture"

    n_mix: int
    covariance_type: str
    min_covar: float | None
    weights_prior: ArrayLike
    means_prior: ArrayLike
    means_weight: ArrayLike
    covars_prior: ArrayLike | None
    covars_weight: ArrayLike | None
    weights_: Any
    means_: Any
    covars_: Any

    def __init__(
        self,
        n_components: int = 1,
        n_mix: int = 1,
        min_covar: float | None = None,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        weights_prior: ArrayLike = 1.0,
        means_prior: ArrayLike = 0.0,
        means_weight: ArrayLike = 0.0,
        covars_prior: ArrayLike | None = None,
        covars_weight: ArrayLike | None = None,
        algorithm: Algorithm = "viterbi",
        covariance_type: CovarianceType = "diag",
        random_state: Seed = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stmcw",
        init_params: str = "stmcw",
        implementation: str = "log",
        *,
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _covars_shape(self) -> tuple[int, ...]:
        """That of covars_."""
        own = covariance_shape(self.covariance_type, self.n_features)
        if self.covariance_type == "tied":
            return (self.n_components, *own)
        return (self.n_components, self.n_mix, *(() if self.covariance_type == "spherical" else own))

    def _by_gaussian(self, covars: Floats) -> Floats:
        """From the shape of covars_ to the library's."""
        widened = {"tied": covars[:, None], "spherical": covars[..., None]}.get(self.covariance_type, covars)
        own = covariance_shape(self.covariance_type, self.n_features)
        return np.broadcast_to(widened, (self.n_components, self.n_mix, *own)).copy()

    def _native_field(self, name: str) -> Fields:
        if name == "weights_":
            return {"weights": shaped(self.weights_, name, self.n_components, self.n_mix)}
        if name == "means_":
            means = shaped(self.means_, name, self.n_components, self.n_mix, None)
            self.n_features = means.shape[2]
            return {"means": means}
        if name == "covars_":
            covars = self._by_gaussian(shaped(self.covars_, name, *self._covars_shape()))
            return {"covars": covars, "covariance_type": self.covariance_type}
        return super()._native_field(name)

    def _as_library_covars(self, values: Floats) -> Floats:
        own = covariance_shape(self.covariance_type, self.n_features)
        return values.reshape(self.n_components, self.n_mix, *own)

    def _take_fields(self, fields: Fields) -> None:
        super()._take_fields(fields)
        self.weights_ = fields["weights"].reshape(self.n_components, -1)
        self.means_ = fields["means"].reshape(*self.weights_.shape, -1)
        _, self.n_mix, self.n_features = self.means_.shape
        covars = self._as_library_covars(fields["covars"])
        self.covars_ = {"tied": covars[:, 0], "spherical": covars[..., 0]}.get(self.covariance_type, covars)

    def _covariance_priors(self) -> tuple[Floats, Floats]:
        """What hmmlearn's priors add to the sums of squares, and to the steps by which those are divided."""
        shape, features, kind = self._covars_shape(), self.n_features, self.covariance_type

        def given(name: str, default: float, shape: tuple[int, ...]) -> Floats:
            value = getattr(self, name)
            return np.broadcast_to(spread(default if value is None else value, name, *shape), shape)

        if kind in ("full", "tied"):
            neutral = features + 1 + (self.n_mix if kind == "tied" else 1)
            steps = given("covars_weight", -neutral, shape[:-2]) + neutral
            return given("covars_prior", 0, shape), steps.reshape(self.n_components, -1, 1)
        squares = 2 * given("covars_weight", 0, shape)
        if kind == "diag":
            return squares, 2 * given("covars_prior", -1.5, shape) + 3
        steps = 1 + 2 * (given("covars_prior", -1 - self.n_mix / 2, shape) + 1) / features
        return squares / features, steps[..., None]

    def _means_priors(self) -> tuple[Floats, Floats]:
        shape = (self.n_components, self.n_mix, self.n_features)
        weights = spread(self.means_weight, "means_weight", *shape[:2])[..., None]
        return np.broadcast_to(
            spread(self.means_prior, "means_prior", *shape), shape
        ).copy(), np.broadcast_to(weights, shape).copy()

    def _native_training(self, channels: int) -> Fields:
        if self.n_mix == 0:
            raise ValueError("n_mix must be at least 1")
        self.n_features = channels
        (means, weights), (squares, steps) = self._means_priors(), self._covariance_priors()
        return {
            **super()._native_training(channels),
            "n_mix": self.n_mix,
            "min_covar": self.min_covar,
            "weights_prior": spread(self.weights_prior, "weights_prior", self.n_components, self.n_mix),
            "means_prior": means,
            "means_weight": weights,
            "covars_prior": self._by_gaussian(squares),
            "covars_steps": np.broadcast_to(steps, means.shape).copy(),
        }

    def _weigh_steps(self, X: NDArray[Any], posteriors: Floats) -> Fields:
        model = self._native_model()
        shares = np.zeros((len(X), self.n_components, self.n_mix))
        matrix = self.covariance_type in ("full", "tied")
        if len(X):
            plain = {**self._native_model(chain_only=True), "covariance_type": "full" if matrix else "diag"}
            for m in range(self.n_mix):
                one = {name: model[name][:, m].copy() for name in ("means", "covars")}
                shares[:, :, m] = _core.hmm_log_likelihoods(as_series(X), plain | one).reshape(len(X), -1)
            shares += logarithms(model["weights"])
            with np.errstate(under="ignore"):
                shares = posteriors[:, :, None] * np.exp(
                    shares - np.logaddexp.reduce(shares, axis=2, keepdims=True)
                )
        found = [
            weighted_sums(X - model["means"][s, m], shares[:, s, m], matrix)
            for s, m in np.ndindex(shares.shape[1:])
        ]
        sums, products = map(np.array, zip(*found, strict=True))
        return {"visits": shares.sum(axis=0), "sums": sums, "products": products}

    def _initialize_sufficient_statistics(self) -> Fields:
        stats = super()._initialize_sufficient_statistics()
        stats["m_n"] += np.multiply(*self._means_priors())
        return stats

    def _stats_from_sums(self, sums: Fields) -> Fields:
        visits = sums["visits"].reshape(self.n_components, self.n_mix)
        products = self._as_library_covars(sums["products"])
        return {
            "post_mix_sum": visits,
            "post_sum": visits.sum(axis=1),
            "m_n": sums["sums"].reshape(*visits.shape, -1) + visits[..., None] * self.means_,
            "c_n": products.sum(axis={"tied": 1, "spherical": 2}.get(self.covariance_type, ())),
        }

    def _sums_from_stats(self, stats: Fields) -> Fields:
        visits = stats["post_mix_sum"]
        sums = stats["m_n"] - np.multiply(*self._means_priors()) - visits[..., None] * self.means_
        copies = {"tied": self.n_mix, "spherical": self.n_features}.get(self.covariance_type, 1)
        return {"visits": visits, "sums": sums, "products": self._by_gaussian(stats["c_n"]) / copies}

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        gaussians = self.n_components * self.n_mix
        distinct = self.n_components if self.covariance_type == "tied" else gaussians
        return {
            **super()._get_n_fit_scalars_per_param(),
            "m": gaussians * self.n_features,
            "c": distinct * free_covariances(self.covariance_type, self.n_features),
            "w": self.n_mix - 1,  # hmmlearn counts the weights of one state
        }
