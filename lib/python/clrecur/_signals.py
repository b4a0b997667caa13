"""Test signals, made on the device."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeAlias

from . import _core
from ._array import Array
from ._context import DeviceLike, context_for
from ._keywords import Progress

SignalKind: TypeAlias = Literal[
    "white", "pink", "brown", "power-law", "ar", "sine", "logistic", "henon", "lorenz", "roessler"
]
Numbers: TypeAlias = float | Iterable[float] | None


def generate(
    kind: SignalKind,
    length: int = 10_000,
    *,
    count: int | None = None,
    seed: int = 0,
    first: int = 0,
    snr: float | None = None,
    beta: float | None = None,
    coefficients: Numbers = None,
    periods: Numbers = None,
    amplitudes: Numbers = None,
    parameters: Numbers = None,
    component: Literal["x", "y", "z"] | None = None,
    transient: int | None = None,
    interval: float | None = None,
    device: DeviceLike = None,
    progress: Progress | None = None,
) -> Array:
    """A test signal in float64. Equal arguments give equal bits on the host and on every device.

    Args:
        count: If given, the result is an ensemble with a row for each member.
        first: The number of the first member. A member does not depend on which others are made with it.
        snr: Adds white noise whose variance is that many decibels below each member's own.
        beta: For "power-law", the exponent of the spectrum 1/f**beta.
        coefficients: For "ar", those of x(t - 1), x(t - 2), ...
        periods, amplitudes: For "sine", one of each for each term. Periods count samples.
        parameters: r of "logistic"; a and b of "henon"; sigma, rho and beta of "lorenz"; a, b and c of
            "roessler".
        component, transient: The variable of a map or a flow, and the samples to drop first.
        interval: The time between the samples of a flow.
        device, progress: As for rqa().
    """
    lists = {
        "coefficients": coefficients,
        "periods": periods,
        "amplitudes": amplitudes,
        "parameters": parameters,
    }
    options = {
        "kind": str(kind),
        "length": length,
        "count": count,
        "seed": seed,
        "first": first,
        "snr": snr,
        "beta": beta,
        "component": component,
        "transient": transient,
        "interval": interval,
        **{
            name: given if given is None or isinstance(given, Iterable) else [given]
            for name, given in lists.items()
        },
    }
    context = context_for(device)
    return Array(_core.generate(context._native, options, progress), context)
