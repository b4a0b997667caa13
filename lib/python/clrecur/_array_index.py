"""a[key] and a[key] = value."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array_base import ArrayBase, download, op, plain_type, upload
from ._array_fallback import fall_back


def _is_whole(item: Any) -> bool:
    return isinstance(item, (int, np.integer)) and not isinstance(item, bool)


def _is_basic(item: Any) -> bool:
    return item is None or item is Ellipsis or isinstance(item, slice) or _is_whole(item)


def _view(array: ArrayBase, key: tuple[Any, ...]) -> ArrayBase:
    lengths, steps = array.shape, array._handle.strides()
    used = sum(item is not None and item is not Ellipsis for item in key)
    if used > len(lengths):
        raise IndexError(f"too many indices: the array has {len(lengths)} axes, but {used} are indexed")
    if sum(item is Ellipsis for item in key) > 1:
        raise IndexError("an index can have only one ellipsis")
    shape: list[int] = []
    strides: list[int] = []
    axis = offset = 0
    for item in key:
        if item is None:
            shape.append(1)
            strides.append(0)
        elif item is Ellipsis:
            end = axis + len(lengths) - used
            shape += lengths[axis:end]
            strides += steps[axis:end]
            axis = end
        elif isinstance(item, slice):
            taken = range(lengths[axis])[item]
            shape.append(len(taken))
            strides.append(steps[axis] * (taken.step if len(taken) > 1 else 1))
            offset += taken.start * steps[axis]
            axis += 1
        else:
            if not -lengths[axis] <= item < lengths[axis]:
                raise IndexError(f"index {item} is out of bounds for axis {axis} with size {lengths[axis]}")
            offset += int(item) % lengths[axis] * steps[axis]
            axis += 1
    return array._strided([*shape, *lengths[axis:]], [*strides, *steps[axis:]], offset)


def _mirror(array: ArrayBase) -> NDArray[Any] | None:
    """A NumPy copy for single values, once a loop has touched so many in a row that the copy pays."""
    family = array._relatives()
    if family.user is not array._handle:
        family.settle(array._context)
        family.user = array._handle
    family.touches += 1
    if family.mirror is None and family.touches > 8 + array.size // 100_000 and _has_distinct_values(array):
        family.mirror = download(array._handle)
    return family.mirror


def _has_distinct_values(array: ArrayBase) -> bool:
    reach = 0
    for stride, length in sorted(zip(map(abs, array._handle.strides()), array.shape, strict=True)):
        if length > 1 and stride <= reach:
            return False
        reach += stride * (length - 1)
    return True


def _names_one_value(array: ArrayBase, key: tuple[Any, ...]) -> bool:
    return all(map(_is_whole, key)) and len(key) == array.ndim


def get_item(array: ArrayBase, key: Any) -> Any:
    items = key if isinstance(key, tuple) else (key,)
    if _names_one_value(array, items):
        with array._relatives().lock:
            mirror = _mirror(array)
            return download(_view(array, items)._handle)[()] if mirror is None else mirror[key]
    if all(map(_is_basic, items)):
        return _view(array, items)
    return fall_back(array, operator.getitem, (array, key), {})


def _converted(array: ArrayBase, value: Any) -> _core.Array:
    """`value` in the array's type, by NumPy's rules for assignment."""
    if isinstance(value, ArrayBase):
        return value._native.to(array._context._native)
    values = np.empty(np.shape(value), plain_type(array.dtype))
    values[...] = value
    return array._beside(values[()]) if values.ndim == 0 else upload(values, array._context)


def _is_mask(array: ArrayBase, key: Any) -> bool:
    return isinstance(key, ArrayBase) and key.dtype == np.bool_ and key.shape == array.shape


def set_item(array: ArrayBase, key: Any, value: Any) -> None:
    items = key if isinstance(key, tuple) else (key,)
    array._check_writeable()
    family = array._relatives()
    if np.isscalar(value) and _names_one_value(array, items):
        with family.lock:
            mirror = _mirror(array)
            if mirror is None:
                _view(array, items)._handle.assign(_converted(array, value))
            else:
                mirror[key] = value
                family.is_changed = True
    elif all(map(_is_basic, items)):
        _view(array, items)._assign(_converted(array, value))
    elif _is_mask(array, key) and np.isscalar(value):
        mask, number = key._native, _converted(array, value).astype(array._handle.dtype())
        with family.lock:
            array._assign(op("where", mask, number, array._native))
    else:
        fall_back(array, operator.setitem, (array, key, value), {}, writes=True)
