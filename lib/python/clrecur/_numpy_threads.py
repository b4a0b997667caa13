"""NumPy's heavy functions on several threads. NumPy computes each piece, so the values are its own.

Each takes NumPy's function, the number of threads, and the arguments that _numpy_calls has checked. It raises
Unsupported where threads would not pay.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array_base import Unsupported

Function = Callable[..., Any]

# NumPy has a quick loop for shorter kernels, and BLAS has its own threads for longer ones.
_KERNELS = range(12, 10_000)
# Fewer values take less time than a thread does to start.
_LEAST_PIECE = 150_000


def _pieces(length: int, threads: int, weight: int = 1) -> list[slice]:
    count = min(threads, length, length * weight // _LEAST_PIECE)
    if count < 2:
        raise Unsupported
    return [slice(*ends) for ends in itertools.pairwise(length * k // count for k in range(count + 1))]


def _run(work: Function, pieces: Iterable[Any]) -> list[Any]:
    def strictly(piece: Any) -> Any:
        with np.errstate(all="raise"):  # the plain call then gives the warning
            return work(piece)

    first, *others = pieces
    with ThreadPoolExecutor(len(others)) as pool:
        later = pool.map(strictly, others)
        return [strictly(first), *later]


def _across(a: NDArray[Any], axis: int, threads: int) -> list[tuple[slice, ...]]:
    """Pieces that hold whole rows along `axis`."""
    other = max((k for k in range(a.ndim) if k != axis % a.ndim), key=lambda k: a.shape[k], default=None)
    if other is None:
        raise Unsupported
    length = a.shape[other]
    return [(*(slice(None),) * other, piece) for piece in _pieces(length, threads, a.size // length)]


def slide(plain: Function, threads: int, a: NDArray[Any], v: NDArray[Any], mode: str) -> Any:
    taps = len(v)
    if taps not in _KERNELS or len(a) < 16 * taps:
        raise Unsupported
    before = {"valid": 0, "same": taps // 2, "full": taps - 1}[mode]
    after = {"valid": 0, "same": (taps - 1) // 2, "full": taps - 1}[mode]
    pieces = _pieces(len(a) - taps + 1, threads)
    inner = _run(lambda piece: plain(a[piece.start : piece.stop + taps - 1], v, "valid"), pieces)
    head, tail = plain(a[:taps], v, mode), plain(a[-taps:], v, mode)
    return np.concatenate([head[:before], *inner, tail[len(tail) - after :]])


def sort(plain: Function, threads: int, a: NDArray[Any], axis: int) -> Any:
    def in_halves(values: NDArray[Any], crew: int) -> None:
        if crew < 2 or len(values) < 2 * _LEAST_PIECE:
            return values.sort()
        middle = len(values) // 2
        values.partition(middle)
        _run(lambda half: in_halves(half, crew // 2), [values[:middle], values[middle:]])

    if a.ndim > 1:
        pieces, values = _across(a, axis, threads), a.copy()
        _run(lambda piece: values[piece].sort(axis), pieces)
        return values
    if threads < 2 or a.size < 2 * _LEAST_PIECE:
        raise Unsupported
    values = a.copy()
    in_halves(values, threads)
    return values


def argsort(plain: Function, threads: int, a: NDArray[Any], axis: int, kind: str) -> Any:
    pieces, order = _across(a, axis, threads), np.empty(a.shape, np.intp)
    _run(lambda piece: np.copyto(order[piece], a[piece].argsort(axis, "stable")), pieces)
    return order


def transform(plain: Function, threads: int, a: NDArray[Any], n: Any, axis: int, norm: Any) -> Any:
    pieces = _across(a, axis, threads)
    *whole, _ = pieces[0]
    no_rows = plain(a[(*whole, slice(0))], n, axis, norm)
    shape = list(no_rows.shape)
    shape[len(whole)] = a.shape[len(whole)]
    result = np.empty(shape, no_rows.dtype)
    _run(lambda piece: plain(a[piece], n, axis, norm, result[piece]), pieces)
    return result


def histogram(plain: Function, threads: int, a: NDArray[Any], bins: Any, span: Any) -> Any:
    values = a.ravel()
    pieces = _pieces(len(values), threads)
    if span is None and isinstance(bins, int):
        span = values.min(), values.max()
    found = _run(lambda piece: plain(values[piece], bins, span), pieces)
    return sum(counts for counts, _ in found), found[0][1]
