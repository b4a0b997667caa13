"""NumPy's heavy functions on several threads. NumPy computes each piece, so the values are its own.

Each takes NumPy's function, a Crew, and the arguments that _numpy_calls has checked. It raises
Unsupported where threads would not pay.
"""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._array_base import Unsupported

Function = Callable[..., Any]

# NumPy has a quick loop for shorter kernels, and BLAS has its own threads for longer ones.
_KERNELS = range(12, 10_000)


class Crew(NamedTuple):
    threads: int
    least_piece: int
    """Fewer values take less time than a thread does to start."""


def _pieces(length: int, crew: Crew, weight: int = 1) -> list[slice]:
    count = min(crew.threads, length, length * weight // crew.least_piece)
    if count < 2:
        raise Unsupported
    return [slice(*ends) for ends in itertools.pairwise(length * k // count for k in range(count + 1))]


def _run(work: Function, pieces: Sequence[Any]) -> list[Any]:
    results: dict[int, Any] = {}

    def strictly(place: int) -> None:
        # After a failure the plain call is made, which gives the warning or the error.
        with contextlib.suppress(Exception), np.errstate(all="raise"):
            results[place] = work(pieces[place])

    helpers = []
    try:
        for place in range(1, len(pieces)):
            helper = threading.Thread(target=strictly, args=[place])
            helper.start()
            helpers.append(helper)
        strictly(0)
    finally:
        for helper in helpers:
            helper.join()
    if len(results) < len(pieces):
        raise Unsupported
    return [results[place] for place in range(len(pieces))]


def _across(a: NDArray[Any], axis: int, crew: Crew) -> list[tuple[slice, ...]]:
    """Pieces that hold whole rows along `axis`."""
    other = max((k for k in range(a.ndim) if k != axis % a.ndim), key=lambda k: a.shape[k], default=None)
    if other is None:
        raise Unsupported
    length = a.shape[other]
    return [(*(slice(None),) * other, piece) for piece in _pieces(length, crew, a.size // length)]


def slide(plain: Function, crew: Crew, a: NDArray[Any], v: NDArray[Any], mode: str) -> Any:
    taps = len(v)
    if taps not in _KERNELS or len(a) < 16 * taps:
        raise Unsupported
    before = {"valid": 0, "same": taps // 2, "full": taps - 1}[mode]
    after = {"valid": 0, "same": (taps - 1) // 2, "full": taps - 1}[mode]
    inner = len(a) - taps + 1
    pieces = _pieces(inner, crew, 1 + taps // 128)
    head, tail = plain(a[:taps], v, mode), plain(a[-taps:], v, mode)
    result = np.empty(before + inner + after, head.dtype)
    result[:before], result[before + inner :] = head[:before], tail[len(tail) - after :]

    def fill(piece: slice) -> None:
        result[before:][piece] = plain(a[piece.start : piece.stop + taps - 1], v, "valid")

    _run(fill, pieces)
    return result


def sort(plain: Function, crew: Crew, a: NDArray[Any], axis: int) -> Any:
    def in_halves(values: NDArray[Any], hands: int) -> None:
        if hands < 2 or len(values) < 2 * crew.least_piece:
            return values.sort()
        middle = len(values) // 2
        values.partition(middle)
        _run(lambda half: in_halves(half, hands // 2), [values[:middle], values[middle:]])

    def in_rows(piece: tuple[slice, ...]) -> None:
        values[piece] = a[piece]
        values[piece].sort(axis)

    if a.ndim > 1:
        pieces, values = _across(a, axis, crew), np.empty(a.shape, a.dtype)
        _run(in_rows, pieces)
        return values
    if crew.threads < 2 or a.size < 2 * crew.least_piece:
        raise Unsupported
    values = a.copy()
    in_halves(values, crew.threads)
    return values


def argsort(plain: Function, crew: Crew, a: NDArray[Any], axis: int, kind: str) -> Any:
    pieces, order = _across(a, axis, crew), np.empty(a.shape, np.intp)
    _run(lambda piece: np.copyto(order[piece], a[piece].argsort(axis, "stable")), pieces)
    return order


def transform(plain: Function, crew: Crew, a: NDArray[Any], n: Any, axis: int, norm: Any) -> Any:
    pieces = _across(a, axis, crew)
    *whole, _ = pieces[0]
    no_rows = plain(a[(*whole, slice(0))], n, axis, norm)
    shape = list(no_rows.shape)
    shape[len(whole)] = a.shape[len(whole)]
    result = np.empty(shape, no_rows.dtype)
    _run(lambda piece: plain(a[piece], n, axis, norm, result[piece]), pieces)
    return result


def histogram(plain: Function, crew: Crew, a: NDArray[Any], bins: Any, span: Any) -> Any:
    values = a.ravel()
    pieces = _pieces(len(values), crew)
    if span is None and isinstance(bins, int):
        span = values.min(), values.max()
    found = _run(lambda piece: plain(values[piece], bins, span), pieces)
    return sum(counts for counts, _ in found), found[0][1]
