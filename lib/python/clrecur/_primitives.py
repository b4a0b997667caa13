"""The primitives that NumPy has no name or too few options for. Each takes Arrays or anything array-like."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array import Array, asarray
from ._array_algorithms import along, bin_edges, outgrows_float64
from ._array_base import checked_axis
from ._array_functions import reduced
from ._context import DeviceLike, context_for

Mode: TypeAlias = Literal["full", "same", "valid"]
Method: TypeAlias = Literal["auto", "direct", "fft"]


def _pair(first: Any, second: Any, device: DeviceLike) -> tuple[Array, Array]:
    context = context_for(device, first, second)
    return asarray(first, device=context), asarray(second, device=context)


def logsumexp(
    a: Any, axis: int | tuple[int, ...] | None = None, *, keepdims: bool = False, device: DeviceLike = None
) -> Any:
    """log(sum(exp(a))) over the axes, by default all, without overflow."""
    array = asarray(a, device=device)
    return array._result(reduced("logsumexp", array._native, axis, keepdims))


def scan(
    a: Any,
    op: Literal["sum", "product", "min", "max", "log-add"] = "sum",
    *,
    axis: int | None = -1,
    exclusive: bool = False,
    device: DeviceLike = None,
) -> Array:
    """Running results along an axis, or over the flattened array for None.

    With `exclusive`, each value is left out of its own result, so the first is the operation's identity.
    """
    array = asarray(a, device=device)
    native, place = along(array._native, axis)
    return array._new(_core.scan(native, op, place, bool(exclusive)))


def histogram(
    a: Any,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    *,
    axis: int | None = None,
    device: DeviceLike = None,
) -> tuple[Array, NDArray[Any]]:
    """The counts and edges of numpy.histogram. With `axis`, each row along it has its own counts."""
    array = asarray(a, device=device)
    place = None if axis is None else checked_axis(axis, array.ndim)
    edges = bin_edges(array._native, bins, range)
    if not outgrows_float64(array._native, edges):
        return array._new(_core.histogram(array._native, edges.tolist(), place)), edges
    values = array._host()
    span = (values.min(), values.max()) if range is None else range
    rows = values.ravel() if place is None else values
    counts = np.apply_along_axis(
        lambda row: np.histogram(row, np.asarray(bins)[()], span)[0], place or 0, rows
    )
    return asarray(counts.astype(np.int64), device=array._context), edges


def _slide(convolves: bool, a: Any, v: Any, device: DeviceLike, **options: Any) -> Array:
    first, second = _pair(a, v, device)
    checked_axis(options["axis"], first.ndim)
    if options["mode"] is not None and options["max_lag"] is not None:
        raise ValueError("give mode or max_lag, not both")
    return first._new(_core.slide(first._native, second._native, convolves, options))


def correlate(
    a: Any,
    v: Any,
    mode: Mode | None = None,
    *,
    max_lag: int | None = None,
    axis: int = -1,
    method: Method = "auto",
    device: DeviceLike = None,
) -> Array:
    """numpy.correlate along an axis. `v` has one axis, or else the other axes of `a` too.

    Args:
        mode: By default "valid".
        max_lag: In place of a mode, the lags from -max_lag to max_lag.
        method: "direct", "fft", or "auto" for the faster.
    """
    return _slide(False, a, v, device, mode=mode, max_lag=max_lag, axis=axis, method=method)


def convolve(
    a: Any,
    v: Any,
    mode: Mode | None = None,
    *,
    max_lag: int | None = None,
    axis: int = -1,
    method: Method = "auto",
    device: DeviceLike = None,
) -> Array:
    """numpy.convolve with the options of correlate(). The mode is "full" by default; lags run from 0."""
    return _slide(True, a, v, device, mode=mode, max_lag=max_lag, axis=axis, method=method)


def convolve2d(
    images: Any,
    weights: Any,
    mode: Mode = "full",
    boundary: Literal["zero", "nearest", "reflect", "wrap"] = "zero",
    *,
    device: DeviceLike = None,
) -> Array:
    """Convolves the last two axes of `images` with `weights`, as scipy.signal.convolve2d."""
    first, second = _pair(images, weights, device)
    return first._new(_core.convolve2d(first._native, second._native, mode, boundary))
