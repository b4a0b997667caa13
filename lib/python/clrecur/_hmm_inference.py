"""What a hidden Markov model does once it has its parameters, by hmmlearn's names."""

from __future__ import annotations

import math
import operator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from . import _hmm_hooks as hooks
from ._context import Context, DeviceLike, context_for
from ._hmm_estimator import Estimator, not_fitted
from ._hmm_values import (
    Algorithm,
    Arithmetic,
    Fields,
    Floats,
    Seed,
    States,
    Strategy,
    as_series,
    draw_seed,
    sequences_of,
    shaped,
)
from ._samples import SeriesLike

CHAIN = {"startprob_": "s", "transmat_": "t"}


class Inference(Estimator):
    # The attributes that hold the model, with their letters in `params` and `init_params`.
    _attributes: ClassVar[dict[str, str]] = CHAIN
    _emission: ClassVar[str] = "given"
    _sample_type: ClassVar[type] = np.float64

    n_components: int
    n_features: Any
    algorithm: Algorithm
    random_state: Seed
    implementation: str
    arithmetic: Arithmetic
    strategy: Strategy
    device: DeviceLike

    startprob_: Any
    transmat_: Any
    method_: dict[str, Any]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        hooks.register(cls)

    def _to_state(self) -> dict[str, Any]:
        # A context belongs to its process.
        return {**vars(self), "device": None if isinstance(self.device, Context) else self.device}

    def _is_set(self, name: str) -> bool:
        try:
            return hasattr(self, name)
        except ValueError:  # its shape is wrong
            return True

    def __sklearn_is_fitted__(self) -> bool:
        return all(map(self._is_set, self._attributes))

    def _native_field(self, name: str) -> Fields:
        """One attribute, as the extension takes it."""
        states = operator.index(self.n_components)
        shape = (states,) if name == "startprob_" else (states, states)
        return {name[:-1]: shaped(getattr(self, name), name, *shape)}

    def _native_model(self, chain_only: bool = False) -> Fields:
        fields: Fields = {}
        for name in CHAIN if chain_only else self._attributes:
            if not self._is_set(name):
                raise not_fitted(f"this {type(self).__name__} has no {name}: call fit(), or set it")
            fields.update(self._native_field(name))
        return fields

    def _take_fields(self, fields: Fields) -> None:
        self.startprob_ = fields["startprob"]
        self.transmat_ = fields["transmat"].reshape(self.n_components, -1)

    def _steps_of(self, X: SeriesLike) -> Any:
        return X

    def _native_call(
        self, source: Any, lengths: ArrayLike | None
    ) -> tuple[_core.Context, _core.Series, Fields]:
        if self.implementation not in ("log", "scaling"):
            raise ValueError(f"implementation must be 'log' or 'scaling', not {self.implementation!r}")
        listed = None if lengths is None else np.asarray(lengths).ravel().tolist()
        if listed == []:
            raise ValueError("lengths is empty")
        options = {"lengths": listed, "arithmetic": self.arithmetic, "strategy": self.strategy}
        context = context_for(self.device, source)
        return context._native, as_series(source, context), options

    def _check(self) -> None:
        """Raises ValueError unless the attributes make a model, and turns them into arrays."""
        _core.hmm_check(self._native_model())
        for name in self._attributes.keys() & vars(self).keys():
            setattr(self, name, np.asarray(getattr(self, name), dtype=np.float64))

    def _check_sum_1(self, name: str) -> None:
        sums = np.sum(getattr(self, name), axis=-1)
        if not np.allclose(sums, 1):
            raise ValueError(f"each row of {name} must sum to 1, but the sums are {sums}")

    def _library_logs(self, X: SeriesLike) -> Floats:
        series = as_series(self._steps_of(np.asarray(X)))
        return _core.hmm_log_likelihoods(series, self._native_model()).reshape(-1, self.n_components)

    def _compute_log_likelihood(self, X: NDArray[Any]) -> Floats:
        """For each step of one sequence, its log-likelihood in each state."""
        if hooks.overrides(self, "_compute_log_likelihood") or not hooks.overrides(
            self, "_compute_likelihood"
        ):
            return self._library_logs(X)
        return logarithms(self._compute_likelihood(X))

    def _compute_likelihood(self, X: NDArray[Any]) -> Floats:
        is_called_by_override = hooks.overrides(self, "_compute_likelihood")
        with np.errstate(under="ignore"):
            return np.exp(self._library_logs(X) if is_called_by_override else self._compute_log_likelihood(X))

    def _hooked_logs(self, X: SeriesLike, lengths: ArrayLike | None) -> Floats:
        parts = sequences_of(np.asarray(X), lengths)
        if self.implementation == "scaling" and hooks.overrides(self, "_compute_likelihood"):
            return logarithms(np.concatenate([self._compute_likelihood(part) for part in parts]))
        return np.concatenate([self._compute_log_likelihood(part) for part in parts], dtype=np.float64)

    def _native_problem(
        self, X: SeriesLike, lengths: ArrayLike | None
    ) -> tuple[_core.Context, _core.Series, Fields, Fields]:
        if hooks.overrides(self, *hooks.OF_LIKELIHOOD, "_check"):
            self._check()
        is_given = hooks.overrides(self, *hooks.OF_LIKELIHOOD)
        model = self._native_model(is_given)
        context, series, options = self._native_call(
            self._hooked_logs(X, lengths) if is_given else self._steps_of(X), lengths
        )
        return context, series, model, options

    def score(self, X: SeriesLike, lengths: ArrayLike | None = None) -> float:
        """The log-likelihood of X, whose rows are steps of sequences of these `lengths`. NaN is missing."""
        score, _, self.method_ = _core.hmm_score(*self._native_problem(X, lengths), False)
        return score

    def score_samples(self, X: SeriesLike, lengths: ArrayLike | None = None) -> tuple[float, Floats]:
        """The log-likelihood, and the posterior of each state at each step."""
        score, posteriors, self.method_ = _core.hmm_score(*self._native_problem(X, lengths), True)
        return score, posteriors.reshape(-1, self.n_components)

    def predict_proba(self, X: SeriesLike, lengths: ArrayLike | None = None) -> Floats:
        """The posterior of each state at each step."""
        return self.score_samples(X, lengths)[1]

    def decode(
        self, X: SeriesLike, lengths: ArrayLike | None = None, algorithm: Algorithm | None = None
    ) -> tuple[float, States]:
        """The most likely path and, first, its log-probability.

        With "map", each step's most likely state and, as in hmmlearn, the sum of their posteriors.
        """
        chosen: str = algorithm or self.algorithm
        if chosen == "map":
            posteriors = self.predict_proba(X, lengths)
            return float(posteriors.max(axis=1).sum()), posteriors.argmax(axis=1)
        if chosen != "viterbi":
            raise ValueError(f"algorithm must be 'viterbi' or 'map', not {chosen!r}")
        log_prob, path, self.method_ = _core.hmm_decode(*self._native_problem(X, lengths))
        return log_prob, path.astype(np.int64)

    def predict(self, X: SeriesLike, lengths: ArrayLike | None = None) -> States:
        """The states that decode() finds."""
        return self.decode(X, lengths)[1]

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return {"s": self.n_components - 1, "t": self.n_components * (self.n_components - 1)}

    def _criterion(self, X: SeriesLike, lengths: ArrayLike | None, penalty: float) -> float:
        score = self.score(X, lengths)
        if not (share := getattr(self, "method_", {}).get("counted_share", 1)):
            raise ValueError("no step of X has the complete steps before it that the order asks for")
        return float(-2 * score / share + penalty * sum(self._get_n_fit_scalars_per_param().values()))

    def aic(self, X: SeriesLike, lengths: ArrayLike | None = None) -> float:
        """Akaike's information criterion; lower is better."""
        return self._criterion(X, lengths, 2)

    def bic(self, X: SeriesLike, lengths: ArrayLike | None = None) -> float:
        """The Bayesian information criterion; lower is better."""
        return self._criterion(X, lengths, math.log(max(len(self._steps_of(X)), 1)))

    def _native_sample(
        self, model: Fields, steps: int, seed: int, first: int | None, device: DeviceLike
    ) -> tuple[NDArray[Any], States]:
        if first is not None:
            if not 0 <= first < self.n_components:
                raise ValueError(f"currstate must be from 0 to {self.n_components - 1}, not {first}")
            model["startprob"] = (np.arange(self.n_components) == first).astype(np.float64)
        if operator.index(steps) < 1:
            raise ValueError(f"n_samples must be at least 1, not {steps}")
        options = {"lengths": [steps], "strategy": self.strategy, "random_state": seed}
        values, states = _core.hmm_sample(context_for(device)._native, model, options)
        return values.reshape(steps, -1).astype(self._sample_type, copy=False), states.astype(np.int64)

    def _generate_sample_from_state(self, state: int, random_state: Seed = None) -> Any:
        return self._native_sample(self._native_model(), 1, draw_seed(random_state), state, "host")[0][0]

    def sample(
        self, n_samples: int = 1, random_state: Seed = None, currstate: int | None = None
    ) -> tuple[NDArray[Any], States]:
        """One sequence of observations and its states, the first of which is `currstate` if that is given."""
        if hooks.overrides(self, "_generate_sample_from_state", "_check"):
            self._check()
        seed = draw_seed(self.random_state if random_state is None else random_state)
        has_hook = hooks.overrides(self, "_generate_sample_from_state")
        values, states = self._native_sample(
            self._native_model(has_hook), n_samples, seed, currstate, self.device
        )
        if has_hook:
            generator = np.random.RandomState(seed % 2**32)
            values = np.array(
                [self._generate_sample_from_state(state, random_state=generator) for state in states]
            )
        return values, states

    def get_stationary_distribution(self) -> Floats:
        """A distribution of the states that a transition leaves as it is."""
        transmat = self._native_field("transmat_")["transmat"]
        equations = np.vstack([transmat.T - np.eye(len(transmat)), np.ones(len(transmat))])
        solution: Floats = np.linalg.lstsq(equations, np.eye(len(equations))[-1], rcond=None)[0].clip(0)
        return solution

    def to_json(self) -> str:
        """The model as `clrecur hmm --model` and from_json() read it."""
        return _core.hmm_to_json(self._native_model())


def logarithms(probabilities: ArrayLike) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(np.asarray(probabilities, dtype=np.float64))
