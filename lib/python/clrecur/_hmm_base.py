"""What the hidden Markov models share: hmmlearn's methods, on the library's functions."""

from __future__ import annotations

import inspect
import math
import operator
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._context import Context, DeviceLike, context_for
from ._hmm_monitor import ConvergenceMonitor
from ._hmm_values import Floats, Seed, as_series, draw_seed, shaped, spread
from ._samples import SeriesLike
from ._stored import Stored

Algorithm: TypeAlias = Literal["viterbi", "map"]
Arithmetic: TypeAlias = Literal["auto", "scaled32", "log32", "float64"]
Strategy: TypeAlias = Literal["auto", "states", "sequences", "time"]
States: TypeAlias = NDArray[np.int64]
Fields: TypeAlias = dict[str, Any]

_Self = TypeVar("_Self", bound="Hmm")


class NotFittedError(ValueError, AttributeError):
    pass


class Hmm(Stored):
    """Subclasses keep each argument of their constructor as the attribute of that name."""

    # The attributes that hold the model, by the initials of `params` and `init_params`.
    _attributes: ClassVar[dict[str, str]] = {"s": "startprob_", "t": "transmat_"}
    _emission: ClassVar[str] = "given"

    n_components: int
    n_features: Any
    startprob_prior: ArrayLike
    transmat_prior: ArrayLike
    algorithm: Algorithm
    random_state: Seed
    n_iter: int
    tol: float
    verbose: bool
    params: str
    init_params: str
    implementation: str
    n_init: int
    arithmetic: Arithmetic
    strategy: Strategy
    device: DeviceLike

    startprob_: Any
    transmat_: Any
    monitor_: ConvergenceMonitor
    method_: dict[str, Any]

    def _keep(self, arguments: dict[str, Any]) -> None:
        vars(self).update(
            {name: value for name, value in arguments.items() if name not in ("self", "__class__")}
        )
        self.monitor_ = ConvergenceMonitor(self.tol, self.n_iter, self.verbose)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn's clone() asks for them."""
        parameters = inspect.signature(type(self)).parameters.values()
        return {
            p.name: getattr(self, p.name)
            for p in parameters
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }

    def set_params(self: _Self, **params: Any) -> _Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _to_state(self) -> dict[str, Any]:
        # A context belongs to its process.
        return {**vars(self), "device": None if isinstance(self.device, Context) else self.device}

    def _field(self, initial: str) -> Fields:
        """One attribute, as the extension takes it."""
        states = operator.index(self.n_components)
        if initial == "s":
            return {"startprob": shaped(self.startprob_, "startprob_", states)}
        return {"transmat": shaped(self.transmat_, "transmat_", states, states)}

    def _take(self, fields: Fields) -> None:
        self.startprob_ = fields["startprob"]
        self.transmat_ = fields["transmat"].reshape(self.n_components, -1)

    def _training(self, channels: int) -> dict[str, Any]:
        """The options of training that belong to the emissions."""
        return {}

    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return {"s": self.n_components - 1, "t": self.n_components * (self.n_components - 1)}

    def _model(self) -> Fields:
        fields: Fields = {}
        for initial, name in self._attributes.items():
            if not hasattr(self, name):
                raise NotFittedError(f"this {type(self).__name__} has no {name}: call fit(), or set it")
            fields.update(self._field(initial))
        return fields

    def _observations(self, X: SeriesLike) -> Any:
        return X

    def _prepare(
        self, X: SeriesLike, lengths: ArrayLike | None
    ) -> tuple[_core.Series, _core.Context, dict[str, Any]]:
        if self.implementation not in ("log", "scaling"):
            raise ValueError(f"implementation must be 'log' or 'scaling', not {self.implementation!r}")
        listed = None if lengths is None else np.asarray(lengths).ravel().tolist()
        if listed == []:
            raise ValueError("lengths is empty")
        options = {"lengths": listed, "arithmetic": self.arithmetic, "strategy": self.strategy}
        source = self._observations(X)
        context = context_for(self.device, source)
        return as_series(source, context), context._native, options

    def _score(self, X: SeriesLike, lengths: ArrayLike | None, with_posteriors: bool) -> tuple[float, Floats]:
        model = self._model()
        series, context, options = self._prepare(X, lengths)
        score, posteriors, self.method_ = _core.hmm_score(context, series, model, options, with_posteriors)
        return score, posteriors.reshape(-1, self.n_components)

    def score(self, X: SeriesLike, lengths: ArrayLike | None = None) -> float:
        """The log-likelihood of X, whose rows are steps of sequences of these `lengths`. NaN is missing."""
        return self._score(X, lengths, False)[0]

    def score_samples(self, X: SeriesLike, lengths: ArrayLike | None = None) -> tuple[float, Floats]:
        """The log-likelihood, and the posterior of each state at each step."""
        return self._score(X, lengths, True)

    def predict_proba(self, X: SeriesLike, lengths: ArrayLike | None = None) -> Floats:
        """The posterior of each state at each step."""
        return self._score(X, lengths, True)[1]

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
        model = self._model()
        series, context, options = self._prepare(X, lengths)
        log_prob, path, self.method_ = _core.hmm_decode(context, series, model, options)
        return log_prob, path.astype(np.int64)

    def predict(self, X: SeriesLike, lengths: ArrayLike | None = None) -> States:
        """The states that decode() finds."""
        return self.decode(X, lengths)[1]

    def aic(self, X: SeriesLike, lengths: ArrayLike | None = None) -> float:
        """Akaike's information criterion; lower is better."""
        return -2 * self.score(X, lengths) + 2 * sum(self._get_n_fit_scalars_per_param().values())

    def bic(self, X: SeriesLike, lengths: ArrayLike | None = None) -> float:
        """The Bayesian information criterion; lower is better."""
        score = self.score(X, lengths)
        steps = _core.hmm_shape(as_series(self._observations(X)))[0]
        return -2 * score + math.log(steps) * sum(self._get_n_fit_scalars_per_param().values())

    def _train(
        self, X: SeriesLike, lengths: ArrayLike | None, init_params: str, **overrides: Any
    ) -> list[float]:
        series, context, options = self._prepare(X, lengths)
        states = operator.index(self.n_components)
        kept = [i for i, name in self._attributes.items() if i not in init_params and hasattr(self, name)]
        options.update(
            self._training(_core.hmm_shape(series)[1]),
            n_components=states,
            emission=self._emission,
            n_init=self.n_init,
            n_iter=self.n_iter,
            tol=self.tol,
            params="".join(initial for initial in self._attributes if initial in self.params),
            startprob_prior=spread(self.startprob_prior, "startprob_prior", states),
            transmat_prior=spread(self.transmat_prior, "transmat_prior", states, states),
        )
        if len(kept) < len(self._attributes):
            options["random_state"] = draw_seed(self.random_state)
        start = {"covariance_type": getattr(self, "covariance_type", None)}
        for initial in kept:
            start.update(self._field(initial))
        watch = overrides.pop("watch", None)
        fields, history, self.method_ = _core.hmm_fit(context, series, start, {**options, **overrides}, watch)
        self._take(fields)
        return history

    def _reset_monitor(self) -> ConvergenceMonitor:
        monitor = self.monitor_
        if type(monitor) is ConvergenceMonitor:
            monitor.tol, monitor.n_iter = self.tol, self.n_iter
            monitor.verbose = monitor.verbose or self.verbose
        monitor._reset()
        return monitor

    def fit(self: _Self, X: SeriesLike, lengths: ArrayLike | None = None) -> _Self:
        """Trains the `params` by Baum-Welch, after drawing the `init_params` and whatever is not set."""
        monitor = self._reset_monitor()

        def watch(log_likelihood: float) -> bool:
            monitor.report(log_likelihood)
            return not monitor.converged

        if self.n_init == 1:
            self._train(X, lengths, self.init_params, tol=-math.inf, watch=watch)
        else:  # each start stops by itself, and only then is it known whose history counts
            for log_likelihood in self._train(X, lengths, self.init_params):
                monitor.report(log_likelihood)
        return self

    def _draw(self, n_samples: int, seed: int, currstate: int | None) -> tuple[Floats, States]:
        model = self._model()
        if currstate is not None:
            if not 0 <= currstate < self.n_components:
                raise ValueError(f"currstate must be from 0 to {self.n_components - 1}, not {currstate}")
            model["startprob"] = (np.arange(self.n_components) == currstate).astype(np.float64)
        if operator.index(n_samples) < 1:
            raise ValueError(f"n_samples must be at least 1, not {n_samples}")
        options = {"lengths": [n_samples], "strategy": self.strategy, "random_state": seed}
        values, states = _core.hmm_sample(context_for(self.device)._native, model, options)
        return values.reshape(n_samples, -1), states.astype(np.int64)

    def sample(
        self, n_samples: int = 1, random_state: Seed = None, currstate: int | None = None
    ) -> tuple[NDArray[Any], States]:
        """One sequence of observations and its states, the first of which is `currstate` if that is given."""
        seed = draw_seed(self.random_state if random_state is None else random_state)
        values, states = self._draw(n_samples, seed, currstate)
        return values.astype(np.int64) if self._emission == "categorical" else values, states

    def get_stationary_distribution(self) -> Floats:
        """A distribution of the states that a transition leaves as it is."""
        transmat = self._field("t")["transmat"]
        equations = np.vstack([transmat.T - np.eye(len(transmat)), np.ones(len(transmat))])
        solution: Floats = np.linalg.lstsq(equations, np.eye(len(equations))[-1], rcond=None)[0].clip(0)
        return solution

    def to_json(self) -> str:
        """The model as `clrecur hmm --model` and from_json() read it."""
        return _core.hmm_to_json(self._model())
