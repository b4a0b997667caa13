"""The public names of the package, which loads them when the first is asked for."""

from . import ldpc
from ._analyses import recurrence_rates, rqa, rqa_batch
from ._array import Array, asarray, from_dlpack
from ._array_base import FuseError, float_float
from ._comparison import Comparison, compare
from ._context import Context, Device, Placement, devices, last_placement
from ._coupling import CoupleResult, couple
from ._embed import EmbedResult, embed
from ._entropy import EntropyResult, EntropyResults, entropy
from ._files import Recording, read, roessler
from ._fuse import fuse
from ._images import recurrence_images
from ._log import CautionWarning
from ._matrix import RecurrencePlot
from ._options import Joint
from ._primitives import convolve, convolve2d, correlate, histogram, logsumexp, scan
from ._random import Random
from ._results import RqaResult, RqaResults
from ._samples import DeviceSamples
from ._signals import generate
from ._significance import SignificanceResult, SignificanceResults
from ._surrogates import significance, surrogates
from ._view import View, view

__all__ = [
    "Array",
    "CautionWarning",
    "Comparison",
    "Context",
    "CoupleResult",
    "Device",
    "DeviceSamples",
    "EmbedResult",
    "EntropyResult",
    "EntropyResults",
    "FuseError",
    "Joint",
    "Placement",
    "Random",
    "Recording",
    "RecurrencePlot",
    "RqaResult",
    "RqaResults",
    "SignificanceResult",
    "SignificanceResults",
    "View",
    "asarray",
    "compare",
    "convolve",
    "convolve2d",
    "correlate",
    "couple",
    "devices",
    "embed",
    "entropy",
    "float_float",
    "from_dlpack",
    "fuse",
    "generate",
    "histogram",
    "last_placement",
    "ldpc",
    "logsumexp",
    "read",
    "recurrence_images",
    "recurrence_rates",
    "roessler",
    "rqa",
    "rqa_batch",
    "scan",
    "significance",
    "surrogates",
    "view",
]

# Pickles then hold the public names, which outlive the private modules.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __package__
