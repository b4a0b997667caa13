"""NumPy's functions that make, join or view Arrays. See _array_functions for their form."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._array_base import (
    ArrayBase,
    Unsupported,
    checked_axes,
    checked_axis,
    float_float,
    following,
    lengths_of,
    memory_order,
    type_code,
)
from ._array_functions import FUNCTIONS, implements

FUNCTIONS.update(
    {
        np.shape: lambda like, a: a.shape,
        np.ndim: lambda like, a: a.ndim,
        np.size: lambda like, a: a.size,
        np.iscomplexobj: lambda like, x: x.dtype.kind == "c",
        np.isrealobj: lambda like, x: x.dtype.kind != "c",
        np.result_type: lambda like, *given: np.result_type(
            *(each.dtype if isinstance(each, ArrayBase) else each for each in given)
        ),
    }
)
if hasattr(np, "astype"):  # from NumPy 2
    FUNCTIONS[np.astype] = lambda like, x, dtype, /, *, copy=True: x.astype(dtype, copy=copy)


@implements(np.shares_memory, np.may_share_memory)
def _are_related(like: ArrayBase, a: Any, b: Any, /) -> bool:
    return isinstance(a, ArrayBase) and isinstance(b, ArrayBase) and a._relatives() is b._relatives()


def _plain_order(a: ArrayBase, order: Any) -> str:
    """As "C", "F" or "K"."""
    letter = order.upper() if isinstance(order, str) else order or "C"
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be one of 'C', 'F', 'A' or 'K', not {order!r}")
    if letter != "A":
        return str(letter)
    _check_order_is_known(a, order)
    return "F" if not a._is_contiguous() and _reversed(a)._is_contiguous() else "C"


def _check_order_is_known(a: ArrayBase, order: str) -> None:
    if a._lacks_order and a._is_table():
        raise ValueError(f"an Array that comes from a transposed one has no order {order!r}: give 'C' or 'F'")


def laid_out_as(a: ArrayBase, order: Any, native: _core.Array) -> Any:
    """New values, in the order that NumPy gives to a copy of `a`."""
    plain, array = _plain_order(a, order), a._new(native)
    if plain == "F" and array._is_table():
        return _reversed(a._new(_reversed(array)._native.copy()))
    return following((a,), array) if plain == "K" else array


@implements(np.copy)
def _copy(like: ArrayBase, a: ArrayBase, order: Any = "K") -> Any:
    return laid_out_as(a, order, a._native.copy())


@implements(np.reshape)
def reshape(like: ArrayBase, a: ArrayBase, shape: Any, order: Any = "C") -> Any:
    plain = _plain_order(a, order)
    if plain == "K":
        raise ValueError("order 'K' is not permitted for reshaping")
    if plain == "F":
        return _reversed(reshape(like, _reversed(a), lengths_of(shape)[::-1]))
    reshaped = a._view(a._native.reshape(lengths_of(shape)))
    if a._lacks_order and a._is_table() and reshaped.shape != a.shape:
        # Only NumPy's own layout would tell whether this is a view.
        copied = a._new(reshaped._handle.copy())._read_only()
        copied._lacks_order = True
        return copied
    is_copy = reshaped._is_contiguous() and not a._is_contiguous()
    return a._new(reshaped._handle) if is_copy else reshaped


@implements(np.ravel)
def ravel(like: ArrayBase, a: ArrayBase, order: Any = "C") -> Any:
    a = in_order(a, order)
    is_view = a._is_contiguous() or a._lacks_order
    return reshape(like, a if is_view else a._new(a._native.copy()), a.size)


def in_order(a: ArrayBase, order: Any) -> ArrayBase:
    """The view whose rows, one after another, go through `a` in that order."""
    plain = _plain_order(a, order)
    if plain == "K":
        _check_order_is_known(a, order)
    axes = memory_order(a.shape, a._handle.strides())
    view: ArrayBase = a if plain == "C" else _reversed(a) if plain == "F" else _permuted(a, axes)
    return view


def _reversed(a: ArrayBase) -> Any:
    return _permuted(a, list(range(a.ndim))[::-1])


def _permuted(a: ArrayBase, axes: list[int]) -> Any:
    shape, strides = a.shape, a._handle.strides()
    return a._strided([shape[axis] for axis in axes], [strides[axis] for axis in axes])


@implements(np.transpose)
def transpose(like: ArrayBase, a: ArrayBase, axes: Any = None) -> Any:
    order = list(range(a.ndim))[::-1] if axes is None else checked_axes(lengths_of(axes), a.ndim)
    if len(order) != a.ndim:
        raise ValueError(f"the axes {axes} do not match an array of {a.ndim} axes")
    return _permuted(a, order)


@implements(np.swapaxes)
def _swapaxes(like: ArrayBase, a: ArrayBase, axis1: Any, axis2: Any) -> Any:
    first, second = checked_axis(axis1, a.ndim), checked_axis(axis2, a.ndim)
    return _permuted(a, [{first: second, second: first}.get(axis, axis) for axis in range(a.ndim)])


@implements(np.moveaxis)
def _moveaxis(like: ArrayBase, a: ArrayBase, source: Any, destination: Any) -> Any:
    order = list(range(a.ndim))
    order.insert(checked_axis(destination, a.ndim), order.pop(checked_axis(source, a.ndim)))
    return _permuted(a, order)


@implements(np.squeeze)
def _squeeze(like: ArrayBase, a: ArrayBase, axis: Any = None) -> Any:
    ones = {place for place, length in enumerate(a.shape) if length == 1}
    dropped = ones if axis is None else set(checked_axes(axis, a.ndim))
    if dropped - ones:
        raise ValueError(f"axis {min(dropped - ones)} of the shape {a.shape} is not of length 1")
    return _permuted(a, [place for place in range(a.ndim) if place not in dropped])


@implements(np.expand_dims)
def _expand_dims(like: ArrayBase, a: Any, axis: Any) -> Any:
    return a[(slice(None),) * checked_axis(axis, a.ndim + 1) + (None,)]


@implements(np.flip)
def _flip(like: ArrayBase, m: Any, axis: Any = None) -> Any:
    axes = checked_axes(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if place in axes else 1) for place in range(m.ndim))]


@implements(np.broadcast_to)
def _broadcast_to(like: ArrayBase, array: ArrayBase, shape: Any) -> Any:
    return array._view(array._handle.broadcast_to(lengths_of(shape)))._read_only()


@implements(np.lib.stride_tricks.sliding_window_view)
def _sliding_windows(like: ArrayBase, x: ArrayBase, window_shape: Any, axis: Any = None) -> Any:
    if (axis is None and x.ndim != 1) or not isinstance(window_shape, int):
        raise Unsupported
    place = checked_axis(axis or 0, x.ndim)
    shape, strides = [*x.shape, window_shape], x._handle.strides()
    if not 0 < window_shape <= shape[place]:
        raise Unsupported
    shape[place] -= window_shape - 1
    return x._strided(shape, [*strides, strides[place]])._read_only()


@implements(np.concatenate)
def _concatenate(like: ArrayBase, arrays: Any, /, axis: Any = 0) -> Any:
    parts = [like._beside(part) for part in arrays]
    if not all(part.shape() for part in parts):
        raise Unsupported
    return like._result(_core.concatenate(parts, checked_axis(axis, len(parts[0].shape()))))


@implements(np.stack)
def _stack(like: ArrayBase, arrays: Any, axis: Any = 0) -> Any:
    parts = [like._new(like._beside(part)) for part in arrays]
    if len({part.shape for part in parts}) != 1:
        raise Unsupported
    return _concatenate(like, [_expand_dims(like, part, axis) for part in parts], axis)


@implements(np.roll)
def _roll(like: ArrayBase, a: Any, shift: Any, axis: Any = None) -> Any:
    if not isinstance(shift, int) or a.size == 0:
        raise Unsupported
    if axis is None:
        return _roll(like, a.reshape(-1), shift, 0).reshape(a.shape)
    place = checked_axis(axis, a.ndim)
    before, cut = (slice(None),) * place, -shift % a.shape[place]
    return _concatenate(like, [a[(*before, slice(cut, None))], a[(*before, slice(cut))]], place)


@implements(np.full)
def _full(like: ArrayBase, shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    if order == "F":
        flipped = fill_value if np.isscalar(fill_value) else np.broadcast_to(fill_value, shape).T
        return _reversed(_full(like, lengths_of(shape)[::-1], flipped, dtype))
    is_pair = dtype is not None and np.dtype(dtype) == float_float
    if is_pair and not np.isscalar(fill_value):
        pairs = like._beside(fill_value).astype(type_code(float_float))
        return like._new(pairs.broadcast_to(lengths_of(shape)).copy())
    if not np.isscalar(fill_value) or order != "C":
        raise Unsupported
    number = np.full((), fill_value, np.float64 if is_pair else dtype)
    code = type_code(float_float if is_pair else number.dtype)
    return like._new(_core.Array.full(like._context._native, lengths_of(shape), number.item(), code))


@implements(np.full_like)
def _full_like(
    like: ArrayBase,
    a: ArrayBase,
    fill_value: Any,
    dtype: Any = None,
    order: Any = "K",
    subok: bool = True,
    shape: Any = None,
) -> Any:
    filled = _full(like, a.shape if shape is None else shape, fill_value, a.dtype if dtype is None else dtype)
    return laid_out_as(a, order, filled._native)


def _filled(value: int, like: ArrayBase, shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return _full(like, shape, value, np.float64 if dtype is None else dtype, order)


def _filled_like(value: int, like: ArrayBase, a: ArrayBase, *args: Any, **kwargs: Any) -> Any:
    return _full_like(like, a, value, *args, **kwargs)


for _name, _value in (("empty", 0), ("zeros", 0), ("ones", 1)):
    implements(getattr(np, _name))(partial(_filled, _value))
    implements(getattr(np, f"{_name}_like"))(partial(_filled_like, _value))


@implements(np.arange)
def _arange(like: ArrayBase, stop: Any, /, *, dtype: Any = None) -> Any:
    if type(stop) is not int or (dtype is not None and np.dtype(dtype).kind not in "iuf"):
        raise Unsupported
    counted = _core.Array.arange(like._context._native, max(stop, 0))
    return like._new(counted if dtype is None else counted.astype(type_code(dtype)))
