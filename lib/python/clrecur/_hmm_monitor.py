"""The history of a hidden Markov model's training."""

from __future__ import annotations

import math
import sys
from collections import deque

from ._stored import Stored


class ConvergenceMonitor(Stored):
    """Keeps the log-likelihood at the beginning of each iteration in `history`, and their number in `iter`.

    As in hmmlearn, a subclass with its own `converged` may be assigned to a model's `monitor_`.
    """

    _template = "{iter:10d} {log_prob:16.8f} {delta:+16.8f}"

    def __init__(self, tol: float, n_iter: int, verbose: bool) -> None:
        self.tol = tol
        self.n_iter = n_iter
        self.verbose = verbose
        self.history: deque[float] = deque()
        self.iter = 0

    def _reset(self) -> None:
        self.history.clear()
        self.iter = 0

    def _gain(self) -> float:
        return self.history[-1] - self.history[-2] if len(self.history) > 1 else math.nan

    def report(self, log_prob: float) -> None:
        """Records an iteration. If `verbose`, prints its number, log-likelihood and gain to stderr."""
        self.history.append(log_prob)
        self.iter += 1
        if self.verbose:
            print(
                self._template.format(iter=self.iter, log_prob=log_prob, delta=self._gain()), file=sys.stderr
            )

    @property
    def converged(self) -> bool:
        """Whether the last gain was below `tol`, or, as in hmmlearn, all `n_iter` iterations have run."""
        return self.iter == self.n_iter or self._gain() < self.tol

    def __repr__(self) -> str:
        name, history = type(self).__name__, list(self.history)
        return f"{name}(iter={self.iter}, converged={self.converged}, history={history})"
