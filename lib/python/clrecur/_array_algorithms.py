"""NumPy's scans, sorts, histograms and transforms on Arrays. See _array_functions for their form."""

from __future__ import annotations

import math
import operator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array_base import DTYPES, ArrayBase, Unsupported, checked_axis, download, op
from ._array_functions import FUNCTIONS, implements, kind_of, reduced
from ._array_ufuncs import scanned


def along(native: _core.Array, axis: Any) -> tuple[_core.Array, int]:
    """With an axis from 0. None stands for the flattened array."""
    if axis is None:
        return native.reshape([native.size()]), 0
    return native, checked_axis(axis, len(native.shape()))


def _cumulative(name: str, like: ArrayBase, a: ArrayBase, axis: Any = None, dtype: Any = None) -> Any:
    if dtype is not None or a.ndim == 0:
        raise Unsupported
    return like._result(scanned(name, *along(a._native, axis)))


def _sort(
    indices: bool, like: ArrayBase, a: ArrayBase, axis: Any = -1, kind: Any = None, *, stable: Any = None
) -> Any:
    if a.ndim == 0 or kind not in (None, "quicksort", "mergesort", "heapsort", "stable"):
        raise Unsupported
    return like._result(_core.sort(*along(a._native, axis), indices))


def bin_edges(native: _core.Array, bins: Any, span: Any) -> NDArray[Any]:
    """As numpy.histogram_bin_edges, which needs to see no more than the least value and the greatest."""
    if isinstance(bins, str) or kind_of(native) not in "iuf":
        raise Unsupported("a histogram takes integers or real numbers, and a number of bins or their edges")
    needs_ends = span is None and np.ndim(bins) == 0 and native.size() > 0
    ends = [download(reduced(end, native, None)) for end in ("min", "max")] if needs_ends else []
    return np.histogram_bin_edges(np.array(ends, DTYPES[native.dtype()]), np.asarray(bins)[()], span)


def outgrows_float64(native: _core.Array, edges: NDArray[Any]) -> bool:
    """Whether these are integers so large that only NumPy bins them as NumPy does.

    The library compares exact values with float64 edges. NumPy keeps integer edges, or rounds the values.
    """
    if DTYPES[native.dtype()] not in (np.int64, np.uint64) or native.size() == 0:
        return False
    sizes = np.abs(edges.astype(np.float64))
    return bool(np.any((sizes >= 2.0**53) & (sizes < np.inf)))


@implements(np.histogram)
def _histogram(like: ArrayBase, a: Any, bins: Any = 10, range: Any = None, density: Any = None) -> Any:
    native = like._beside(a)
    edges = bin_edges(native, bins, range)
    if outgrows_float64(native, edges) or edges.itemsize > 8:
        raise Unsupported
    counts = _core.histogram(native, edges.tolist(), None)
    if not density:
        return like._result(counts), like._adopt(edges)
    found = download(counts)
    return like._adopt(found / np.diff(edges).astype(float) / found.sum()), like._adopt(edges)


def _transformed(
    real: bool, inverse: bool, native: _core.Array, n: Any, axis: Any, norm: str | None
) -> _core.Array:
    place = checked_axis(axis, len(native.shape()))
    given = native.shape()[place]
    length = (2 * (given - 1) if real and inverse else given) if n is None else operator.index(n)
    if length < 1 or given == 0 or norm not in (None, "backward", "ortho", "forward"):
        raise Unsupported
    result = _core.fft(native, real, inverse, length, place)
    if norm in (None, "backward"):
        return result
    factor = math.sqrt(length) if norm == "ortho" else float(length)
    return op("multiply", result, factor if inverse else 1 / factor)


def _fft(
    real: bool, inverse: bool, like: ArrayBase, a: Any, n: Any = None, axis: Any = -1, norm: Any = None
) -> Any:
    return like._result(_transformed(real, inverse, like._beside(a), n, axis, norm))


def _fftn(
    real: bool,
    inverse: bool,
    usual: Any,
    like: ArrayBase,
    a: Any,
    s: Any = None,
    axes: Any = ...,
    norm: Any = None,
) -> Any:
    native = like._beside(a)
    axes = usual if axes is Ellipsis else axes
    if s is not None and (axes is None or len(s) != len(axes) or None in s):
        raise Unsupported
    axes = list(range(len(native.shape())) if axes is None else axes)
    steps = [(False, n, axis) for n, axis in zip([None] * len(axes) if s is None else s, axes, strict=True)]
    if not steps:
        raise Unsupported
    steps[-1] = (real, *steps[-1][1:])
    for is_real, n, axis in steps if real and inverse else steps[::-1]:
        native = _transformed(is_real, inverse, native, n, axis, norm)
    return like._result(native)


def _slide(convolves: bool, like: ArrayBase, a: Any, v: Any, mode: Any = None) -> Any:
    first, second = like._beside(a), like._beside(v)
    is_plain = all(len(each.shape()) == 1 and each.size() > 0 for each in (first, second))
    if not is_plain or mode not in (None, "full", "same", "valid"):
        raise Unsupported
    # An FFT leaves rounding noise of either sign where NumPy has exact zeros.
    return like._result(_core.slide(first, second, convolves, {"mode": mode, "axis": -1, "method": "direct"}))


FUNCTIONS.update(
    {
        np.cumsum: partial(_cumulative, "sum"),
        np.cumprod: partial(_cumulative, "product"),
        np.sort: partial(_sort, False),
        np.argsort: partial(_sort, True),
        np.correlate: partial(_slide, False),
        np.convolve: partial(_slide, True),
    }
)
for _name in ("fft", "ifft", "rfft", "irfft"):
    _kind = ("r" in _name, "i" in _name)
    implements(getattr(np.fft, _name))(partial(_fft, *_kind))
    implements(getattr(np.fft, f"{_name}2"))(partial(_fftn, *_kind, (-2, -1)))
    implements(getattr(np.fft, f"{_name}n"))(partial(_fftn, *_kind, None))
