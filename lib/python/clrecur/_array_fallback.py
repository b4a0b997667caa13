"""Whatever the device lacks, done by NumPy on the host with the same answer and the same effects."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array_base import ArrayBase, is_reordered, refuse_in_trace, upload

logger = logging.getLogger("clrecur.fallback")

# NumPy's functions whose views are read-only. A view of a read-only stand-in does not tell.
_READ_ONLY_VIEWS = ("diag", "diagonal", "broadcast_to", "sliding_window_view")
# How NumPy and SciPy refuse to write to a read-only array.
_REFUSED_WRITE = re.compile("read-?only|write?able|output array is not acceptable", re.IGNORECASE)


class _Call:
    """Stands NumPy arrays in for the Arrays among a call's arguments, and carries the outcome back."""

    def __init__(self, like: ArrayBase, writable: bool) -> None:
        self.like = like
        self.writable = writable
        self.views_are_read_only = False
        self.stand_ins: dict[int, tuple[ArrayBase, NDArray[Any]]] = {}
        self.originals: dict[int, NDArray[Any]] = {}
        self.plain: list[NDArray[Any]] = []

    def to_host(self, value: Any) -> Any:
        if isinstance(value, ArrayBase):
            if id(value) not in self.stand_ins:
                values = self.originals[id(value)] = value._host()
                if self.writable:  # even a read-only one is copied, since ufunc.at ignores the flag
                    values = values.copy()
                    values.flags.writeable = value._is_writeable
                self.stand_ins[id(value)] = value, values
            return self.stand_ins[id(value)][1]
        if type(value) in (list, tuple):
            return type(value)(self.to_host(item) for item in value)
        if isinstance(value, np.ndarray):
            self.plain.append(value)
        return value

    def run(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        try:
            result = function(
                *self.to_host(args), **{name: self.to_host(item) for name, item in kwargs.items()}
            )
        finally:  # what was written before an error stays written
            for key, (array, values) in self.stand_ins.items() if self.writable else ():
                _write_back(array, self.originals[key], values)
        self.views_are_read_only = getattr(function, "__name__", "") in _READ_ONLY_VIEWS and not kwargs.get(
            "writeable"
        )
        return self.from_host(result)

    def from_host(self, value: Any) -> Any:
        if isinstance(value, (list, tuple)) and any(isinstance(item, np.ndarray) for item in value):
            items = [self.from_host(item) for item in value]
            return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
        if not isinstance(value, np.ndarray):
            return value
        for array, values in self.stand_ins.values():
            if value is values:
                return array
        for array, values in self.stand_ins.values():
            if np.may_share_memory(value, values):
                view = _same_view(array, values, value)
                found: Any = self.like._adopt(value.copy()) if view is None else view
                if view is None or self.views_are_read_only or not array._is_writeable:
                    found.flags.writeable = False
                return found
        if any(value is given or np.may_share_memory(value, given) for given in self.plain):
            return value
        return self.like._adopt(value)


def _bits(values: NDArray[Any]) -> NDArray[Any]:
    return values.reshape(-1).view(f"u{min(values.itemsize, 8)}")


def _write_back(array: ArrayBase, before: NDArray[Any], after: NDArray[Any]) -> None:
    """Only what has changed, since another view or another thread may have written the rest meanwhile."""
    changed = _bits(before) != _bits(after)
    if changed.any():
        with array._relatives().lock:
            merged = np.where(changed, _bits(after), _bits(array._host()))
            array._assign(upload(merged.view(before.dtype).reshape(before.shape), array._context))


def _same_view(array: ArrayBase, values: NDArray[Any], view: NDArray[Any]) -> ArrayBase | None:
    """The view of `array` that `view` is of its contiguous stand-in `values`, if strides can give it."""
    size = values.itemsize
    if (
        type(view) is not np.ndarray
        or view.dtype != values.dtype
        or any(step % size for step in view.strides)
    ):
        return None

    def place(flat: int) -> int:
        index = np.unravel_index(flat, values.shape) if values.ndim else ()
        return sum(int(at) * stride for at, stride in zip(index, array._handle.strides(), strict=True))

    first = (view.ctypes.data - values.ctypes.data) // size
    steps = [step // size if length > 1 else 0 for step, length in zip(view.strides, view.shape, strict=True)]
    strides = [place(first + step) - place(first) for step in steps]
    for length, step, stride in zip(view.shape, steps, strides, strict=True):
        if place(first + (length - 1) * step) != place(first) + (length - 1) * stride:
            return None
    return array._strided(view.shape, strides, place(first))


def _has_callback(value: Any) -> bool:
    if type(value) in (list, tuple):
        return any(map(_has_callback, value))
    return callable(value) and not isinstance(value, (type, np.ufunc))


def fall_back(
    like: ArrayBase,
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: Mapping[str, Any],
    writes: bool = False,
) -> Any:
    """Calls `function` with NumPy's arrays. What it changes is written back, and its views stay views."""
    name = getattr(function, "__name__", function)
    refuse_in_trace(f"{name} has no kernel for these arguments")
    for given in (*args, *kwargs.values()):
        if isinstance(given, str) and given in ("A", "K", "a", "k") and is_reordered(args):
            raise ValueError(
                f"{name} cannot follow the order {given!r} of a transposed Array: give 'C' or 'F'"
            )
    logger.debug("%s runs in NumPy", name)
    # A call that runs the caller's code must run once.
    if not writes and kwargs.get("out") is None and not _has_callback((*args, *kwargs.values())):
        try:
            return _Call(like, writable=False).run(function, args, kwargs)
        except ValueError as error:
            if not _REFUSED_WRITE.search(str(error)):
                raise
    return _Call(like, writable=True).run(function, args, kwargs)
