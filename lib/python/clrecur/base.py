"""The classes that scripts import from hmmlearn.base."""

from .hmm import BaseHMM, ConvergenceMonitor

__all__ = ["BaseHMM", "ConvergenceMonitor"]
