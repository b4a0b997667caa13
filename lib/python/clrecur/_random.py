"""Random streams on the device."""

from __future__ import annotations

import operator
import secrets
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._array import Array
from ._array_base import type_code
from ._context import context_for
from ._keywords import RUNNING, keywords
from ._options import RandomOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


class Random:
    """A position in streams of random 32-bit words. Each draw returns an Array, and moves on.

    The values depend neither on the device nor on how they are divided among draws. Threads may share one
    object, and copy.copy() gives another that goes on independently.
    """

    @keywords(_core.random_options + RUNNING[:1])
    def __init__(self, seed: int | None = None, **options: Unpack[RandomOptions]) -> None:
        """`seed` is from 0 to 2**64 - 1. By default the system chooses one, which the attribute then tells.

        With `streams`, each result has a first axis of that length, along which the stream counts up.
        """
        self._seed = secrets.randbits(64) if seed is None else seed
        self._context = context_for(options.pop("device", None))
        self._options = {"seed": self._seed, **{k: v for k, v in options.items() if v is not None}}
        self._native = _core.Random.open(self._context._native, self._options)
        self._lock = threading.Lock()

    @property
    def seed(self) -> int:
        return int(self._seed)

    @property
    def position(self) -> int:
        """The index of the next word. A value of 64 bits takes two."""
        with self._lock:
            return self._native.position()

    def seek(self, position: int) -> None:
        with self._lock:
            self._native.seek(position)

    def bits(self, size: Size) -> Array:
        """The words themselves, as uint32."""
        return self._draw("bits", size)

    def uniform(self, size: Size, *, dtype: DTypeLike = np.float32) -> Array:
        """Numbers in [0, 1), as float32 or float64."""
        return self._draw("uniform", size, dtype)

    def normal(self, size: Size, *, dtype: DTypeLike = np.float32) -> Array:
        """Numbers of mean 0 and variance 1, as float32 or float64."""
        return self._draw("normal", size, dtype)

    def integers(self, low: int, high: int, size: Size, *, dtype: DTypeLike = np.int64) -> Array:
        """Numbers from `low` to `high` - 1, without bias."""
        bounds = operator.index(low), operator.index(high)
        if not all(-(2**63) <= bound < 2**63 for bound in bounds):
            raise ValueError(f"low and high must fit int64, not {low} and {high}")
        return self._draw("integers", size, dtype, bounds)

    def permutation(self, size: Size | ArrayLike) -> Any:
        """The items of a list or an array in a random order.

        For a number, or a tuple that is a shape, they are the numbers from 0 along the last axis.
        """
        given: Any = size
        if isinstance(given, tuple) or np.ndim(given) == 0:
            return self._draw("permutation", given if isinstance(given, tuple) else operator.index(given))
        order = self._draw("permutation", len(given))
        return order._adopt(np.asarray(given)[order.to_numpy()])

    def _draw(
        self, kind: str, size: Size, dtype: DTypeLike = np.uint32, bounds: tuple[int, int] = (0, 0)
    ) -> Array:
        shape = list(size) if isinstance(size, Iterable) else [size]
        with self._lock:
            return Array(self._native.draw(kind, shape, type_code(dtype), *bounds), self._context)

    def __copy__(self) -> Random:
        twin = object.__new__(Random)
        with self._lock:
            vars(twin).update(vars(self), _native=self._native.copy(), _lock=threading.Lock())
        return twin

    def __deepcopy__(self, memo: object) -> Random:
        return self.__copy__()

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        return f"<Random {options} at word {self.position}>"
