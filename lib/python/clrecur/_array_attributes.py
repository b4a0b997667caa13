"""`flags` and `flat` of an Array. Those of a copy on the host would not change the Array."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array_base import ArrayBase, plain_type
from ._array_fallback import fall_back


def miniature(array: ArrayBase) -> NDArray[Any]:
    """A small NumPy array with the axes, type and flags of `array`, on which NumPy shows what it would do."""
    shape, dtype = [min(length, 2) for length in array.shape], plain_type(array.dtype)
    if array._is_contiguous():
        small = np.zeros(shape, dtype)
    elif array._strided(array.shape[::-1], array._handle.strides()[::-1])._is_contiguous():
        small = np.zeros(shape, dtype, "F")
    else:
        small = np.zeros([*shape, 2], dtype)[..., 0]
    small.flags.writeable = array._is_writeable
    return small


class Flags:
    """As numpy.ndarray.flags. Only `writeable` can be set."""

    __slots__ = ("_array",)

    def __init__(self, array: ArrayBase) -> None:
        self._array = array

    @property
    def writeable(self) -> bool:
        return self._array._is_writeable

    @writeable.setter
    def writeable(self, value: bool) -> None:
        self._array._is_writeable = bool(value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(miniature(self._array).flags, name)

    def __getitem__(self, key: Any) -> bool:
        return miniature(self._array).flags[key]

    def __setitem__(self, key: str, value: bool) -> None:
        if key not in ("W", "WRITEABLE"):
            raise KeyError(f"of an Array's flags only WRITEABLE can be set, not {key}")
        self.writeable = value

    def __repr__(self) -> str:
        return repr(miniature(self._array).flags)


def _get_flat(values: NDArray[Any], key: Any) -> Any:
    return values.flat[key]


def _set_flat(values: NDArray[Any], key: Any, value: Any) -> None:
    values.flat[key] = value


def _comparison(compare: Callable[[Any, Any], Any]) -> Any:
    return lambda flat, other: compare(flat.copy(), other)


class Flat:
    """As numpy.flatiter."""

    def __init__(self, array: Any) -> None:
        self.base = array
        self.index = 0
        self._shape: tuple[int, ...] = array.shape
        self._size: int = array.size

    def _place(self, key: Any) -> tuple[Any, ...] | None:
        """The index of a single value, which takes no copy of the array."""
        is_single = isinstance(key, (int, np.integer)) and not isinstance(key, bool)
        return self._coords(int(key) % self._size) if is_single and -self._size <= key < self._size else None

    def _coords(self, index: int) -> tuple[int, ...]:
        places: tuple[int, ...] = ()
        for length in self._shape[:0:-1]:
            index, place = divmod(index, length or 1)
            places = (place, *places)
        return (index, *places) if self._shape else ()

    def __getitem__(self, key: Any) -> Any:
        place = self._place(key)
        return fall_back(self.base, _get_flat, (self.base, key), {}) if place is None else self.base[place]

    def __setitem__(self, key: Any, value: Any) -> None:
        place = self._place(key)
        if place is not None and np.isscalar(value):
            self.base[place] = value
        else:
            fall_back(self.base, _set_flat, (self.base, key, value), {}, writes=True)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Flat:
        return self

    def __next__(self) -> Any:
        if self.index >= self._size:
            raise StopIteration
        self.index += 1
        return self.base[self._coords(self.index - 1)]

    @property
    def coords(self) -> tuple[int, ...]:
        return self._coords(self.index)

    def copy(self) -> Any:
        return self.base.flatten()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.base.flatten().__array__(dtype, copy))

    __eq__, __ne__, __lt__ = map(_comparison, (operator.eq, operator.ne, operator.lt))
    __le__, __gt__, __ge__ = map(_comparison, (operator.le, operator.gt, operator.ge))
