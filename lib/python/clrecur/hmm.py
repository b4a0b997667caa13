"""Hidden Markov models with the classes, arguments and methods of hmmlearn.hmm.

    from clrecur import hmm
    model = hmm.GaussianHMM(n_components=3, random_state=0).fit(X)
    states = model.predict(X)

Beyond hmmlearn's arguments, each class takes these:
    n_init: Random starts that are trained at once. The most likely result is kept. "auto" is 8 where the
        emissions are drawn, and else 1.
    arithmetic: "float64", "scaled32" or "log32". "auto" is float64 where the device has it, else scaled32.
    strategy: What runs in parallel: "states", "sequences" or "time". "auto" chooses by the shape of X.
    device: As for clrecur.rqa().
`implementation` only tells what a subclass's hooks get: scaling turns to logarithms by itself where it must.
After each call, `method_` tells how and where it was computed, and how long that took.
"""

from __future__ import annotations

from typing import Any

from . import _core
from ._hmm_base import BaseHMM
from ._hmm_counts import CategoricalHMM, MultinomialHMM, PoissonHMM
from ._hmm_gaussians import AutoregressiveHMM, GaussianHMM
from ._hmm_mixture import GMMHMM
from ._hmm_monitor import ConvergenceMonitor

__all__ = [
    "GMMHMM",
    "AutoregressiveHMM",
    "BaseHMM",
    "CategoricalHMM",
    "ConvergenceMonitor",
    "GaussianHMM",
    "MultinomialHMM",
    "PoissonHMM",
    "from_json",
]

_CLASSES = (AutoregressiveHMM, BaseHMM, CategoricalHMM, GaussianHMM, GMMHMM, MultinomialHMM, PoissonHMM)

# Pickles then hold the public names.
for _class in (*_CLASSES, ConvergenceMonitor):
    _class.__module__ = __name__


def from_json(text: str, **options: Any) -> Any:
    """What to_json() or `clrecur hmm fit` wrote. `options` go to its class; fit() continues from it."""
    fields = _core.hmm_from_json(text)
    options = {"init_params": "", **options, "n_components": len(fields["startprob"])}
    if "covars" in fields:
        options["covariance_type"] = fields["covariance_type"]
    (model,) = (kind(**options) for kind in _CLASSES if kind._emission == fields["emission"])
    model._take_fields(fields)
    return model
