"""Test signals, made on the device."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _core
from ._array import Array
from ._context import context_for
from ._keywords import RUNNING, keywords
from ._options import SignalOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

SignalKind: TypeAlias = Literal[
    "white", "pink", "brown", "power-law", "ar", "sine", "logistic", "henon", "lorenz", "roessler"
]


@keywords(_core.signal_options + RUNNING)
def generate(kind: SignalKind, length: int = 10_000, **options: Unpack[SignalOptions]) -> Array:
    """A test signal in float64, or with `count` a row for each member of an ensemble.

    Equal arguments give equal bits on the host and on every device.
    """
    given = {**options, "kind": str(kind), "length": length}
    for name in (option["name"] for option in _core.signal_options if option["type"] == "list"):
        if given.get(name) is not None and not isinstance(given[name], Iterable):
            given[name] = [given[name]]
    context = context_for(options.get("device"))
    return Array(_core.generate(context._native, given, options.get("progress")), context)
