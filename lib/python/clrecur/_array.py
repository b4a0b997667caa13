"""Arrays whose values may live on the device."""

from __future__ import annotations

import importlib
import math
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _array_algorithms, _array_shapes  # noqa: F401  (they register their functions)
from ._array_attributes import Flags, Flat
from ._array_base import (
    TYPE_CODES,
    ArrayBase,
    download,
    float_float,
    following,
    memory_order,
    plain_type,
    refuse_in_trace,
    type_code,
    upload,
)
from ._array_fallback import fall_back
from ._array_functions import apply_function, imaginary_part, real_part
from ._array_index import get_item, set_item
from ._array_ufuncs import apply_ufunc
from ._context import Context, DeviceLike, context_for

_Binary = Callable[["Array", Any], Any]


def _defers_to(other: Any) -> bool:
    """Whether `other` wants operators to come to it, as pandas' objects and masked arrays do."""
    if isinstance(other, (ArrayBase, int, float)):
        return False
    return getattr(other, "__array_ufunc__", True) is None or getattr(other, "__array_priority__", 0) > 0


def _binary(ufunc: np.ufunc, symbol: Callable[..., Any]) -> _Binary:
    def forward(self: Array, other: Any) -> Any:
        if _defers_to(other):
            return fall_back(self, symbol, (self, other), {})
        return apply_ufunc(self, ufunc, "__call__", (self, other), {})

    return forward


def _arithmetic(ufunc: np.ufunc, symbol: Callable[..., Any]) -> tuple[_Binary, _Binary, _Binary]:
    def reflected(self: Array, other: Any) -> Any:
        return apply_ufunc(self, ufunc, "__call__", (other, self), {})

    def in_place(self: Array, other: Any) -> Any:
        return apply_ufunc(self, ufunc, "__call__", (self, other), {"out": (self,)})

    return _binary(ufunc, symbol), reflected, in_place


def _equality(ufunc: np.ufunc, symbol: Callable[..., Any]) -> Any:
    """Unlike the ufunc, the operator has an answer for a word or the like."""
    compare = _binary(ufunc, symbol)

    def forward(self: Array, other: Any) -> Any:
        try:
            return compare(self, other)
        except TypeError:
            return fall_back(self, symbol, (self, other), {})

    return forward


def _unary(ufunc: np.ufunc) -> Callable[[Array], Any]:
    return lambda self: apply_ufunc(self, ufunc, "__call__", (self,), {})


def _method(function: Any) -> Callable[..., Any]:
    def method(self: Array, *args: Any, **kwargs: Any) -> Any:
        return apply_function(self, function, (self, *args), kwargs)

    method.__name__, method.__doc__ = function.__name__, f"As numpy.{function.__name__}."
    return method


class Array(ArrayBase):
    """An N-dimensional array that asarray() makes, and that NumPy's operators and functions work on.

    Elementwise work is put off until a value is needed, and then runs as one kernel. Slices are views, as in
    NumPy. What the device lacks is done by NumPy on the host. to_numpy() copies the values out.
    """

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    def evaluate(self) -> Array:
        """Computes the values now, and returns this array when they are there."""
        self._native.evaluate()
        return self

    def to_device(self, device: DeviceLike = None, /, *, stream: None = None) -> Array:
        """Computes the values, leaves them on the device even under "auto", and returns this array.

        With another `device`, this returns a copy there.
        """
        if context_for(device, self) is not self._context:
            return asarray(self, device=device).to_device()
        self._native.to_device()
        return self

    @property
    def is_on_device(self) -> bool:
        """Whether the values are computed, and in the device's memory."""
        return self._native.is_on_device()

    def explain(self) -> str:
        """Where the values were computed, and why there. It computes them."""
        return self._native.explain()

    @property
    def device(self) -> Context:
        return self._context

    def to_numpy(self) -> NDArray[Any]:
        """A copy of the values, with the axes in the same order in memory."""
        refuse_in_trace("it needs the values of a traced array, as numpy.asarray() does")
        if not self._is_table():
            return download(self._native)
        axes = memory_order(self.shape, self._handle.strides())
        return download(self.transpose(axes)._native).transpose(np.argsort(axes))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Unless a copy is asked for, it is read-only: a write to it would not reach this array."""
        if copy is False:
            raise ValueError("the values of a device array cannot be had without a copy")
        if dtype is not None and np.dtype(dtype) == float_float:
            values = np.empty(self.shape, float_float)
            self._native.astype(type_code(float_float)).read(values.view(np.uint64))
        elif dtype is not None and self.dtype.kind == "b" and np.dtype(dtype) == np.intp:
            # So pandas asks for positions, and it would take rows 0 and 1.
            raise TypeError("a boolean Array holds no positions: pass its to_numpy() or its astype(int)")
        else:
            values = self.to_numpy()
            if dtype is not None and values.dtype != dtype:
                return values.astype(dtype)
        values.flags.writeable = bool(copy)
        return values

    def __dlpack__(self, **options: Any) -> Any:
        """A copy on the host, which is read-only as for __array__ where the consumer can be told."""
        if options.get("copy") is False:
            raise BufferError("the values of a device array cannot be had without a copy")
        values = self.to_numpy()
        can_tell = (options.get("max_version") or (0, 0)) >= (1, 0)
        values.flags.writeable = bool(options.pop("copy", None)) or not can_tell
        return values.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return np.empty(0).__dlpack_device__()

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        np.empty(0).__array_namespace__(api_version=api_version)  # type: ignore[arg-type]
        return importlib.import_module("clrecur.array_api")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        return apply_ufunc(self, ufunc, method, inputs, kwargs)

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: Collection[type],
        args: tuple[Any, ...],
        kwargs: Mapping[str, Any],
    ) -> Any:
        if all(kind in (Array, np.ndarray) for kind in types):
            return apply_function(self, function, args, kwargs)
        return fall_back(self, function, args, kwargs)

    __add__, __radd__, __iadd__ = _arithmetic(np.add, operator.add)
    __sub__, __rsub__, __isub__ = _arithmetic(np.subtract, operator.sub)
    __mul__, __rmul__, __imul__ = _arithmetic(np.multiply, operator.mul)
    __truediv__, __rtruediv__, __itruediv__ = _arithmetic(np.divide, operator.truediv)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _arithmetic(np.floor_divide, operator.floordiv)
    __mod__, __rmod__, __imod__ = _arithmetic(np.remainder, operator.mod)
    __pow__, __rpow__, __ipow__ = _arithmetic(np.power, operator.pow)
    __matmul__, __rmatmul__, __imatmul__ = _arithmetic(np.matmul, operator.matmul)
    __and__, __rand__, __iand__ = _arithmetic(np.bitwise_and, operator.and_)
    __or__, __ror__, __ior__ = _arithmetic(np.bitwise_or, operator.or_)
    __xor__, __rxor__, __ixor__ = _arithmetic(np.bitwise_xor, operator.xor)
    __lshift__, __rlshift__, __ilshift__ = _arithmetic(np.left_shift, operator.lshift)
    __rshift__, __rrshift__, __irshift__ = _arithmetic(np.right_shift, operator.rshift)
    __eq__, __ne__ = _equality(np.equal, operator.eq), _equality(np.not_equal, operator.ne)
    __lt__, __le__ = _binary(np.less, operator.lt), _binary(np.less_equal, operator.le)
    __gt__, __ge__ = _binary(np.greater, operator.gt), _binary(np.greater_equal, operator.ge)
    __neg__, __pos__ = _unary(np.negative), _unary(np.positive)
    __abs__, __invert__ = _unary(np.absolute), _unary(np.invert)
    __getitem__, __setitem__ = get_item, set_item

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    sum, prod, mean, var, std = map(_method, (np.sum, np.prod, np.mean, np.var, np.std))
    min, max, argmin, argmax = map(_method, (np.min, np.max, np.argmin, np.argmax))
    any, all, dot, round = map(_method, (np.any, np.all, np.dot, np.round))
    cumsum, cumprod, argsort = map(_method, (np.cumsum, np.cumprod, np.argsort))
    ravel, squeeze, swapaxes = map(_method, (np.ravel, np.squeeze, np.swapaxes))

    def reshape(self, *shape: Any, **options: Any) -> Any:
        return apply_function(self, np.reshape, (self, shape[0] if len(shape) == 1 else shape), options)

    def transpose(self, *axes: Any) -> Any:
        return _array_shapes.transpose(self, self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self, order: str = "C") -> Any:
        return self._new(_array_shapes.in_order(self, order)._native.copy().reshape([self.size]))

    def copy(self, order: str = "C") -> Array:
        copied: Array = _array_shapes.laid_out_as(self, order, self._native.copy())
        return copied

    def astype(
        self,
        dtype: DTypeLike,
        order: Any = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Any:
        """A NumPy array if an Array cannot hold `dtype`."""
        target = np.dtype(dtype)
        if target not in TYPE_CODES:
            return self.to_numpy().astype(dtype, order, casting, copy=False)
        if order != "K" or casting != "unsafe":  # NumPy checks these
            tried = self._host() if casting == "same_value" else np.empty(0, plain_type(self.dtype))
            tried.astype(plain_type(target), order, casting)
        if not copy and target == self.dtype and (order not in ("C", "F") or self.flags[order]):
            return self
        return _array_shapes.laid_out_as(self, order, self._native.astype(type_code(target)))

    def clip(self, min: Any = None, max: Any = None, out: Any = None, **options: Any) -> Any:
        return apply_function(self, np.clip, (self, min, max), {"out": out, **options})

    def conjugate(self) -> Any:
        return np.conjugate(self) if self.dtype.kind == "c" else self

    conj = conjugate

    def fill(self, value: Any) -> None:
        self[...] = value

    def sort(self, axis: int = -1, *args: Any, **kwargs: Any) -> None:
        self[...] = np.sort(self, operator.index(axis), *args, **kwargs)

    @property
    def T(self) -> Any:
        return self.transpose()

    @property
    def mT(self) -> Any:
        return self.swapaxes(-1, -2)

    @property
    def real(self) -> Any:
        """Of complex values this is a read-only copy, not a view. So is `imag`."""
        return real_part(self, self)

    @real.setter
    def real(self, value: Any) -> None:
        fall_back(self, setattr, (self, "real", value), {}, writes=True)

    @property
    def imag(self) -> Any:
        return imaginary_part(self, self)

    @imag.setter
    def imag(self, value: Any) -> None:
        fall_back(self, setattr, (self, "imag", value), {}, writes=True)

    @property
    def flat(self) -> Flat:
        return Flat(self)

    @flat.setter
    def flat(self, value: Any) -> None:
        fall_back(self, setattr, (self, "flat", value), {}, writes=True)

    @property
    def flags(self) -> Flags:
        return Flags(self)

    def setflags(self, write: bool | None = None, align: bool | None = None, uic: bool | None = None) -> None:
        """Only `write` has a meaning for an Array."""
        if write is not None:
            self._is_writeable = bool(write)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """Those of numpy.asarray(self), which has no gaps. as_strided() applies them to that copy."""
        shape = self.shape
        axes = memory_order(shape, self._handle.strides())
        inner = [axes[axes.index(axis) + 1 :] for axis in range(len(shape))]
        return tuple(math.prod(shape[axis] for axis in own) * self.itemsize for own in inner)

    def __getattr__(self, name: str) -> Any:
        """NumPy's other methods and attributes."""
        # An address would be that of a copy, which is gone before it is used.
        if name.startswith("_") or name in ("ctypes", "resize") or not hasattr(np.ndarray, name):
            raise AttributeError(f"'Array' object has no attribute '{name}'")
        member = getattr(np.ndarray, name)
        if not callable(member):
            return None if name == "base" else fall_back(self, getattr, (self, name), {})
        return lambda *args, **kwargs: fall_back(self, member, (self, *args), kwargs)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array without axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[place] for place in range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool(np.any(self == value))

    def _single(self) -> Any:
        """The values for a conversion to a number. NumPy refuses several without looking at them."""
        return self._host() if self.size == 1 else np.broadcast_to(np.zeros((), self.dtype), self.shape)

    def __bool__(self) -> bool:
        return bool(self._single())

    def __int__(self) -> int:
        return int(self._single())

    def __index__(self) -> int:
        return operator.index(self._single())

    def __float__(self) -> float:
        return float(self._single())

    def __complex__(self) -> complex:
        return complex(self._single())

    def __bytes__(self) -> bytes:
        return bytes(self._host())

    def __format__(self, spec: str) -> str:
        return format(self._host(), spec)

    def __str__(self) -> str:
        return str(self._host())

    def __repr__(self) -> str:
        return "Array" + repr(self._host()).removeprefix("array")

    def __copy__(self) -> Array:
        return self.copy("K")

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy("K")

    def __reduce__(self) -> Any:
        """An Array is pickled as a NumPy array, since the device may be absent where it is read."""
        return download(self._native).__reduce__()


def asarray(values: Any, dtype: DTypeLike | None = None, *, device: DeviceLike = None) -> Array:
    """A copy of `values` as an Array. An Array that already has this type and device is returned itself.

    Args:
        dtype: bool, a 32- or 64-bit integer, float32, float64, complex64, complex128 or clrecur.float_float.
            By default, that of numpy.asarray(values).
        device: As for rqa(). Arrays that are combined must have the same one.
    """
    context = context_for(device, values)
    if not isinstance(values, Array):
        if isinstance(values, np.ma.MaskedArray):
            raise TypeError("a device array has no mask: pass values.filled(numpy.nan)")
        is_pair = dtype is not None and np.dtype(dtype) == float_float
        host = np.asarray(values, np.float64 if is_pair else dtype)
        native = upload(host.astype(host.dtype.newbyteorder("="), copy=False), context)
        array = following((host,), Array(native, context))
    elif values._context is context:
        array = values
    else:
        array = Array(values._native.to(context._native), context)
    if dtype is None or np.dtype(dtype).newbyteorder("=") == array.dtype:
        return array
    return following((array,), array._new(array._native.astype(type_code(dtype))))


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """A copy of any array that speaks DLPack. One in a GPU's memory comes through the host."""
    if copy is False:
        raise BufferError("a device array cannot take values without a copy")
    is_on_host = x.__dlpack_device__() == np.empty(0).__dlpack_device__()
    values = np.from_dlpack(x) if is_on_host else np.from_dlpack(x, device="cpu")
    return asarray(values, device=context_for(device, x))
