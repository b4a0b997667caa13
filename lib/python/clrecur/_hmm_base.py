"""Training: in the library as a whole, or step by step through the hooks that a subclass overrides."""

from __future__ import annotations

import logging
import math
import operator
import string
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _log
from . import _hmm_hooks as hooks
from ._context import DeviceLike
from ._hmm_inference import Inference, logarithms
from ._hmm_monitor import ConvergenceMonitor
from ._hmm_values import (
    Algorithm,
    Arithmetic,
    Fields,
    Floats,
    Seed,
    Starts,
    Strategy,
    draw_seed,
    sequences_of,
    spread,
)
from ._samples import SeriesLike

_Self = TypeVar("_Self", bound="BaseHMM")
_logger = logging.getLogger("clrecur")


class BaseHMM(Inference):
    """A chain, startprob_ and transmat_, with emissions of your own. The other classes derive from it.

    Each row of X holds a step's log-likelihood in each state, unless a subclass computes those in
    _compute_log_likelihood(X). To train its own parameters too, it overrides hmmlearn's _init,
    _initialize_sufficient_statistics, _accumulate_sufficient_statistics and _do_mstep.
    """

    startprob_prior: ArrayLike
    transmat_prior: ArrayLike
    n_iter: int
    tol: float
    verbose: bool
    params: str
    init_params: str
    n_init: Starts
    monitor_: ConvergenceMonitor

    _variance_floors: Floats = np.empty(0)

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        algorithm: Algorithm = "viterbi",
        random_state: Seed = None,
        n_iter: int = 10,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = string.ascii_letters,
        init_params: str = string.ascii_letters,
        implementation: str = "log",
        *,
        n_init: Starts = "auto",
        arithmetic: Arithmetic = "auto",
        strategy: Strategy = "auto",
        device: DeviceLike = None,
    ) -> None:
        self._keep_arguments(locals())

    def _keep_arguments(self, arguments: dict[str, Any]) -> None:
        for name in [name for name in arguments if name not in ("self", "__class__")]:
            setattr(self, name, arguments[name])
        self.monitor_ = ConvergenceMonitor(self.tol, self.n_iter, self.verbose)

    # Each class of emissions has its own form of the next four.

    def _native_training(self, channels: int) -> Fields:
        """The options of training, as the extension takes them."""
        states = operator.index(self.n_components)
        return {
            "n_components": states,
            "emission": self._emission,
            "params": "".join(set(self._attributes.values()) & set(self.params)),
            "startprob_prior": spread(self.startprob_prior, "startprob_prior", states),
            "transmat_prior": spread(self.transmat_prior, "transmat_prior", states, states),
        }

    def _weigh_steps(self, X: NDArray[Any], posteriors: Floats) -> Fields:
        """What the library's statistics would hold of the emissions under these posteriors."""
        return {}

    def _stats_from_sums(self, sums: Fields) -> Fields:
        """The emissions' entries of hmmlearn's `stats`, from the library's statistics."""
        return {}

    def _sums_from_stats(self, stats: Fields) -> Fields:
        return {"visits": np.zeros(self.n_components)}

    def _needs_init(self, code: str, name: str) -> bool:
        if code in self.init_params and self._is_set(name):
            _logger.warning(
                "%s will be overwritten: to start from it, take %r out of init_params", name, code
            )
        return code in self.init_params or not self._is_set(name)

    def _kept_attributes(self) -> list[str]:
        return [name for name, code in self._attributes.items() if not self._needs_init(code, name)]

    def _warn_of_few_values(self, values: int) -> None:
        by_letter = self._get_n_fit_scalars_per_param() or {}
        if values < (free := sum(count for letter, count in by_letter.items() if letter in self.params)):
            _logger.warning("%d values give a degenerate solution for %d free parameters", values, free)

    def _check_and_set_n_features(self, X: NDArray[Any]) -> None:
        features = X.shape[1] if X.ndim > 1 else 1
        if getattr(self, "n_features", features) != features:
            raise ValueError(f"X has {features} features, but the model has {self.n_features}")
        self.n_features = features

    def _native_start(self, kept: Iterable[str]) -> Fields:
        start = (
            {"covariance_type": getattr(self, "covariance_type", None)}
            if "covars_" in self._attributes
            else {}
        )
        for name in kept:
            start.update(self._native_field(name))
        return start

    def _native_fit(
        self, source: Any, lengths: ArrayLike | None, kept: Iterable[str], watch: Any = None, **options: Any
    ) -> tuple[Fields, list[float], Floats, Fields]:
        context, series, common = self._native_call(source, lengths)
        training = self._native_training(_core.hmm_shape(series)[1])
        if set(kept) != set(self._attributes):
            options["random_state"] = draw_seed(self.random_state)
        return _core.hmm_fit(
            context, series, self._native_start(kept), {**common, **training, **options}, watch
        )

    def _init(self, X: NDArray[Any], lengths: ArrayLike | None = None) -> None:
        """Draws the `init_params`, and whatever is not set."""
        self._check_and_set_n_features(X)
        if len(kept := self._kept_attributes()) < len(self._attributes):
            is_given = self._emission == "given"
            source, cuts = (
                (np.zeros((1, self.n_components)), None) if is_given else (self._steps_of(X), lengths)
            )
            self._take_fields(self._native_fit(source, cuts, kept, n_iter=0, n_init=1)[0])
        self._warn_of_few_values(X.size)

    def _initialize_sufficient_statistics(self) -> Fields:
        states = self.n_components
        nothing = self._weigh_steps(np.empty((0, getattr(self, "n_features", 1))), np.empty((0, states)))
        return {
            "nobs": 0,
            "start": np.zeros(states),
            "trans": np.zeros((states, states)),
            **self._stats_from_sums(nothing),
        }

    def _add_statistics(self, stats: Fields, sequences: int, sums: Fields) -> None:
        chain = {
            "nobs": sequences,
            "start": sums["starts"],
            "trans": sums["transitions"].reshape(self.n_components, -1),
        }
        for name, value in {**chain, **self._stats_from_sums(sums)}.items():
            stats[name] = stats[name] + value

    def _native_expect(self, source: Any, lengths: ArrayLike | None, model: Fields) -> tuple[float, Fields]:
        context, series, options = self._native_call(source, lengths)
        score, sums, self.method_ = _core.hmm_expect(context, series, model, options)
        return possible(score), sums

    def _accumulate_sufficient_statistics(
        self,
        stats: Fields,
        X: NDArray[Any],
        lattice: Floats,
        posteriors: Floats,
        fwdlattice: Any,
        bwdlattice: Any,
    ) -> None:
        """Adds one sequence. `lattice` holds its log-likelihoods, or under "scaling" its likelihoods."""
        if self._emission != "given" and np.isnan(X).any():
            raise ValueError(
                "X holds NaN, which a class with its own likelihoods or statistics cannot train on"
            )
        logs = logarithms(lattice) if self.implementation == "scaling" else lattice
        chain = self._native_expect(logs, None, self._native_model(chain_only=True))[1]
        emissions = self._weigh_steps(X.reshape(len(X), -1), posteriors)
        self._add_statistics(
            stats, 1, {"starts": posteriors[0], "transitions": chain["transitions"], **emissions}
        )

    def _estep_begin(self) -> None:
        pass

    def _do_estep(self, X: NDArray[Any], lengths: ArrayLike | None) -> tuple[Fields, float]:
        stats = self._initialize_sufficient_statistics()
        self._estep_begin()
        if not hooks.overrides(self, *hooks.OF_LIKELIHOOD, "_accumulate_sufficient_statistics"):
            score, sums = self._native_expect(self._steps_of(X), lengths, self._native_model())
            self._add_statistics(stats, 1 if lengths is None else np.size(lengths), sums)
            return stats, score
        all_logs, chain = self._hooked_logs(X, lengths), self._native_model(chain_only=True)
        context, series, options = self._native_call(all_logs, lengths)
        score, found, self.method_ = _core.hmm_score(context, series, chain, options, True)
        possible(score)
        scaled = self.implementation == "scaling"
        parts = (sequences_of(whole, lengths) for whole in (X, all_logs, found.reshape(all_logs.shape)))
        for sequence, logs, posteriors in zip(*parts, strict=True):
            with np.errstate(under="ignore"):
                lattice = np.exp(logs) if scaled else logs
            forward, backward = hooks.lattices(chain["startprob"], chain["transmat"], logs, scaled)
            self._accumulate_sufficient_statistics(stats, sequence, lattice, posteriors, forward, backward)
        return stats, score

    def _compute_lower_bound(self, curr_logprob: float) -> float:
        return curr_logprob

    def _do_mstep(self, stats: Fields) -> None:
        """Updates the `params`."""
        model = self._native_model()
        sums = {
            "starts": stats["start"],
            "transitions": stats["trans"],
            "floors": self._variance_floors,
            **self._sums_from_stats(stats),
        }
        arrays = {name: np.ascontiguousarray(value, dtype=np.float64) for name, value in sums.items()}
        self._take_fields(
            _core.hmm_maximise(model, arrays, self._native_training(getattr(self, "n_features", 0)))
        )

    def _fit_by_hooks(self, X: NDArray[Any], lengths: ArrayLike) -> None:
        monitor = self.monitor_
        if "covars_" in self._attributes:
            self._variance_floors = self._native_fit(X, lengths, self._attributes, n_iter=0)[2]
        for _ in range(self.n_iter):
            stats, score = self._do_estep(X, lengths)
            bound = self._compute_lower_bound(score)
            self._do_mstep(stats)
            monitor.report(bound)
            if monitor.converged:
                break
        if (
            type(monitor) is ConvergenceMonitor
            and monitor.iter
            and self.tol > -math.inf
            and not monitor._gain() < self.tol
        ):
            _log.warn(
                f"training has not converged by iteration {monitor.iter}: raise n_iter", _log.CautionWarning
            )

    def _fit_in_library(self, X: SeriesLike, lengths: ArrayLike | None, kept: list[str]) -> None:
        monitor = self.monitor_
        has_own_rule = type(monitor) is not ConvergenceMonitor
        starts = (1 if has_own_rule else 0) if self.n_init == "auto" else self.n_init
        if self.n_init == 0:
            raise ValueError("n_init must be at least 1, or 'auto'")

        def watch(score: float) -> bool:
            monitor.report(score)
            return not (has_own_rule and monitor.converged)

        # Of several starts, only the end tells whose history counts.
        is_watched = starts == 1 or (starts == 0 and len(kept) == len(self._attributes))
        source = (
            self._hooked_logs(X, lengths)
            if hooks.overrides(self, *hooks.OF_LIKELIHOOD)
            else self._steps_of(X)
        )
        tol = -math.inf if has_own_rule and is_watched else self.tol
        fields, history, _, self.method_ = self._native_fit(
            source, lengths, kept, watch if is_watched else None, n_iter=self.n_iter, tol=tol, n_init=starts
        )
        self._take_fields(fields)
        for score in [] if is_watched else history:
            monitor.report(score)
        _log.caution(self.method_["cautions"])

    def fit(self: _Self, X: SeriesLike, lengths: ArrayLike | None = None) -> _Self:
        """Trains the `params` by Baum-Welch, after drawing the `init_params` and whatever is not set."""
        if type(self.monitor_) is ConvergenceMonitor:
            self.monitor_.tol, self.monitor_.n_iter = self.tol, self.n_iter
            self.monitor_.verbose = self.monitor_.verbose or self.verbose
        self.monitor_._reset()
        has_likelihoods = hooks.overrides(self, *hooks.OF_LIKELIHOOD)
        by_hooks = hooks.overrides(self, *hooks.OF_ITERATION) or (
            has_likelihoods and self._emission != "given"
        )
        if not by_hooks and not hooks.overrides(self, *hooks.OF_START):
            if has_likelihoods:
                self._check_and_set_n_features(np.asarray(X))
            self._fit_in_library(X, lengths, self._kept_attributes())
            self._warn_of_few_values(np.size(X))  # type: ignore[arg-type]
            return self
        if self.n_init not in ("auto", 1):
            raise ValueError("a class with hooks for training has one start: n_init must be 1")
        values = self._steps_of(np.asarray(X))
        lengths = np.array([len(values)]) if lengths is None else lengths
        self._init(values, lengths)
        self._check()
        if by_hooks:
            self._fit_by_hooks(values, lengths)
        else:
            self._fit_in_library(values, lengths, list(self._attributes))
        return self


def possible(score: float) -> float:
    if not math.isfinite(score):
        raise ValueError(
            "a sequence is impossible under the model, or its likelihoods underflow: it cannot be trained on"
        )
    return score
