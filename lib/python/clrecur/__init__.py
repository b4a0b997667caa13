"""Recurrence analysis of time series on any OpenCL device.

    x = clrecur.roessler(5000)
    clrecur.rqa(x, dim=3, delay=6, threshold=1.2).measures["DET"]

rqa() quantifies a recurrence plot, RecurrencePlot gives its matrix and its picture, embed() chooses the
delay and the dimension, and read() opens a file. entropy(), couple() and compare() give entropies, the
coupling of channels and the differences between segments. Options have the names of the clrecur command's.
asarray() makes an array that NumPy's operators and functions work on, on the device.
"""

import atexit
import importlib
import os
from typing import TYPE_CHECKING

from . import _core

__version__: str = _core.version

if TYPE_CHECKING:
    from . import hmm as hmm
    from ._interface import *  # noqa: F403
    from ._interface import __all__ as __all__
else:

    def _load() -> None:
        interface = importlib.import_module("._interface", __name__)
        for name in [*interface.__all__, "__all__"]:
            globals().setdefault(name, getattr(interface, name))

    def __getattr__(name: str) -> object:
        if name in ("hmm", "ldpc"):
            return importlib.import_module(f".{name}", __name__)
        if name == "__all__" or not name.startswith("_"):
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return sorted({*globals()["__all__"], "hmm", *(name for name in globals() if name.startswith("__"))})


atexit.register(_core.wait_for_calls)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.forget_calls)
