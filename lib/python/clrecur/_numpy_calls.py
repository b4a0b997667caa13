"""Which calls of NumPy's heavy functions can be computed elsewhere with the same answer.

Each reader has the signature of NumPy's function, and returns its arguments in order. It raises TypeError for
a call that is left to NumPy.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _numpy_threads
from ._array_base import Unsupported, can_hold


@dataclass(frozen=True)
class HeavyFunction:
    function: Any
    read: Callable[..., tuple[Any, ...]]
    on_threads: Callable[..., Any]
    is_sound: Callable[[NDArray[Any], Any], bool] = lambda a, result: True


def _require(condition: Any) -> None:
    if not condition:
        raise Unsupported


def _is_plain(a: Any, kinds: str) -> bool:
    return can_hold(a) and a.dtype.kind in kinds and a.flags.c_contiguous and a.flags.aligned and a.size > 0


def _is_axis(axis: Any, a: NDArray[Any]) -> bool:
    return type(axis) is int and -a.ndim <= axis < a.ndim


def _slide(a: Any, v: Any, mode: Any) -> tuple[Any, ...]:
    _require(type(v) in (np.ndarray, list) and type(mode) is str and mode in ("valid", "same", "full"))
    v = np.asarray(v)
    _require(_is_plain(a, "fc") and _is_plain(np.ascontiguousarray(v), "fc") and a.ndim == v.ndim == 1)
    return a, v, mode


def _sort(a: Any, axis: Any = -1, kind: Any = None) -> tuple[Any, ...]:
    _require(_is_plain(a, "iuf") and _is_axis(axis, a) and kind is None)
    return a, axis


def _argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> tuple[Any, ...]:
    """The default kind has an order of its own for equal values."""
    is_stable = (kind, stable) in (("stable", None), ("mergesort", None), (None, True))
    _require(_is_plain(a, "iuf") and _is_axis(axis, a) and is_stable)
    return a, axis, "stable"


def _transform(
    kinds: str, a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = None
) -> tuple[Any, ...]:
    _require(
        _is_plain(a, kinds) and _is_axis(axis, a) and out is None and (n is None or type(n) in (int, np.intp))
    )
    return a, n, axis, norm


def _histogram(a: Any, bins: Any = 10, range: Any = None) -> tuple[Any, ...]:
    _require(_is_plain(a, "iuf") and type(bins) is int and (range is None or type(range) in (tuple, list)))
    return a, bins, range


def _has_one_order(a: NDArray[Any], result: NDArray[Any]) -> bool:
    """Zeros of both signs are equal, as NaNs are, and NumPy alone knows in which order it leaves them."""
    if a.dtype.kind != "f":
        return True
    if a.ndim > 1:
        least = a.min()
        return bool(least > 0 or (least <= 0 and not np.signbit(a[a == 0]).any()))
    zeros = result[result.searchsorted(a.dtype.type(0)) : result.searchsorted(a.dtype.type(0), "right")]
    return not np.isnan(result[-1]) and not np.signbit(zeros).any()


def heavy_functions() -> list[HeavyFunction]:
    found = [
        HeavyFunction(np.convolve, lambda a, v, mode="full": _slide(a, v, mode), _numpy_threads.slide),
        HeavyFunction(np.correlate, lambda a, v, mode="valid": _slide(a, v, mode), _numpy_threads.slide),
        HeavyFunction(np.sort, _sort, _numpy_threads.sort, _has_one_order),
        HeavyFunction(np.argsort, _argsort, _numpy_threads.argsort),
        HeavyFunction(np.histogram, _histogram, _numpy_threads.histogram),
    ]
    # NumPy 1 transforms in float64 alone, and lays its results out otherwise.
    if np.lib.NumpyVersion(np.__version__) >= "2.0.0":
        for name, kinds in (("fft", "fc"), ("ifft", "fc"), ("rfft", "f"), ("irfft", "c")):
            found.append(
                HeavyFunction(getattr(np.fft, name), partial(_transform, kinds), _numpy_threads.transform)
            )
    return found
