"""What an Array holds, and how values get into one and out of it."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._context import Context

if TYPE_CHECKING:
    from typing_extensions import Self

float_float = np.dtype([("high", np.float32), ("low", np.float32)])

DTYPES: list[np.dtype[Any]] = [
    float_float if name == "float-float" else np.dtype(name) for name in _core.array_types
]
TYPE_CODES = {dtype: code for code, dtype in enumerate(DTYPES)}
OPS = {name.replace("-", "_"): code for code, name in enumerate(_core.array_ops)}
AxisError: type[Exception] = getattr(np, "exceptions", np).AxisError

_FLOAT_FLOAT, _FLOAT64 = TYPE_CODES[float_float], TYPE_CODES[np.dtype(np.float64)]
_WEAK = (bool, int, float, complex)
_FOUNDING = threading.Lock()  # so that two threads give an array one Family

Operand: TypeAlias = _core.Array | complex
T = TypeVar("T")


class Unsupported(TypeError):
    """The device lacks this case. As after any TypeError of ours, NumPy then gets the call."""


class FuseError(TypeError):
    """A fused function does something that cannot be traced."""


is_tracing = ContextVar("is_tracing", default=False)


def refuse_in_trace(what: str) -> None:
    if is_tracing.get():
        raise FuseError(what)


def type_code(dtype: DTypeLike) -> int:
    code = TYPE_CODES.get(np.dtype(dtype))
    if code is None:
        raise Unsupported(
            f"a device array cannot hold {np.dtype(dtype)}: give a dtype among bool, 32- and 64-bit "
            "integers, float32, float64, complex64, complex128 and clrecur.float_float"
        )
    return code


def plain_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The type in which NumPy sees such values."""
    return np.dtype(np.float64) if dtype == float_float else dtype


def can_hold(values: Any) -> bool:
    """NumPy takes float_float for a record and casts a number into both fields, whose sum is twice it."""
    is_plain = type(values) is np.ndarray and values.dtype in TYPE_CODES and values.dtype != float_float
    return is_plain and values.ndim <= _core.max_array_axes


def upload(values: NDArray[Any], context: Context) -> _core.Array:
    code = type_code(values.dtype)
    if values.ndim > _core.max_array_axes:
        raise Unsupported(f"a device array has at most {_core.max_array_axes} axes, not {values.ndim}")
    return _core.Array.from_memory(context._native, values.shape, code, values.ravel())


def memory_order(shape: tuple[int, ...], strides: tuple[int, ...]) -> list[int]:
    """The axes from the longest stride to the shortest. One that takes no step stays in its place."""
    moving = [axis for axis, length in enumerate(shape) if length > 1 and strides[axis]]
    ordered = iter(sorted(moving, key=lambda axis: -abs(strides[axis])))
    return [next(ordered) if axis in moving else axis for axis in range(len(shape))]


def is_reordered(values: Iterable[Any]) -> bool:
    """Whether NumPy may lay out what it computes from these in another order than row by row."""
    for value in values:
        if isinstance(value, ArrayBase):
            if value._lacks_order:
                return True
            shape, strides = value.shape, value._handle.strides() if value.ndim > 1 else ()
        elif isinstance(value, np.ndarray):
            shape, strides = value.shape, value.strides
        elif type(value) in (list, tuple) and value and isinstance(value[0], (ArrayBase, np.ndarray)):
            shape, strides = (), ()
            if is_reordered(value):
                return True
        else:
            continue
        if len(shape) > 1 and memory_order(shape, strides) != list(range(len(shape))):
            return True
    return False


def following(sources: tuple[Any, ...], result: T) -> T:
    """Marks new values that NumPy would lay out as their sources are."""
    if isinstance(result, ArrayBase) and result._family is None and result._is_table():
        result._lacks_order |= all(result is not each for each in sources) and is_reordered(sources)
    return result


class Family:
    """What an array and its views share. While one of them is used value by value, it works on `mirror`.

    `lock` guards the members and every write. Whoever holds it must not touch an array of another family.
    """

    __slots__ = ("is_changed", "lock", "mirror", "touches", "user")

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.user: _core.Array | None = None
        self.touches = 0
        self.mirror: NDArray[Any] | None = None
        self.is_changed = False

    def settle(self, context: Context) -> None:
        with self.lock:
            if self.is_changed and self.user is not None and self.mirror is not None:
                self.user.assign(upload(self.mirror, context))
            self.user, self.touches, self.mirror, self.is_changed = None, 0, None, False


class ArrayBase:
    __slots__ = ("__weakref__", "_context", "_family", "_handle", "_is_writeable", "_lacks_order")

    def __init__(self, native: _core.Array, context: Context) -> None:
        if not isinstance(native, _core.Array):
            raise TypeError("clrecur.asarray() makes an Array")
        self._handle = native
        self._context = context
        self._family: Family | None = None
        self._is_writeable = True
        # The values lie row by row where NumPy's would not, so what depends on their order must not pretend.
        self._lacks_order = False

    @property
    def _native(self) -> _core.Array:
        """The library's array with all values up to date. `_handle` serves for shapes and types alone."""
        if self._family is not None and self._family.user is not None:
            self._family.settle(self._context)
        return self._handle

    @property
    def shape(self) -> tuple[int, ...]:
        return self._handle.shape()

    @shape.setter
    def shape(self, shape: Any) -> None:
        reshaped = self._native.reshape(lengths_of(shape))
        if not self._is_contiguous() or self._lacks_order:
            raise AttributeError("the shape of a strided view cannot be set: use reshape()")
        self._handle = reshaped

    @property
    def dtype(self) -> np.dtype[Any]:
        return DTYPES[self._handle.dtype()]

    @property
    def ndim(self) -> int:
        return len(self._handle.shape())

    @property
    def size(self) -> int:
        return self._handle.size()

    def _is_contiguous(self) -> bool:
        expected = 1
        for length, stride in zip(self.shape[::-1], self._handle.strides()[::-1], strict=True):
            if length > 1 and stride != expected:
                return self.size == 0
            expected *= length
        return True

    def _is_table(self) -> bool:
        shape = self.shape
        return len(shape) - shape.count(1) > 1

    def _new(self, native: _core.Array) -> Self:
        return type(self)(native, self._context)

    def _relatives(self) -> Family:
        if self._family is None:
            with _FOUNDING:
                self._family = self._family or Family()
        return self._family

    def _check_writeable(self) -> None:
        if not self._is_writeable:
            refuse_in_trace("it writes to an argument, or to another read-only array")
            raise ValueError(f"the array of shape {self.shape} is read-only: write to a copy of it")

    def _assign(self, native: _core.Array) -> None:
        self._check_writeable()
        with self._relatives().lock:
            self._native.assign(native)

    def _view(self, native: _core.Array) -> Self:
        view = self._new(native)
        view._family, view._is_writeable = self._relatives(), self._is_writeable
        view._lacks_order = self._lacks_order
        return view

    def _read_only(self) -> Self:
        self._is_writeable = False
        return self

    def _strided(self, shape: Any, strides: Any, offset: int = 0) -> Self:
        return self._view(self._handle.as_strided(shape, strides, 0 if 0 in shape else offset))

    def _result(self, native: _core.Array) -> Any:
        """New values as NumPy would return them: a single one is a NumPy scalar."""
        if native.size() == 1 and not native.shape() and native.dtype() != _FLOAT_FLOAT:
            return download(native)[()]
        return self._new(native)

    def _adopt(self, values: T) -> T | Self:
        """New values that NumPy has computed, as an Array if one can hold them."""
        if isinstance(values, np.ndarray) and can_hold(values) and values.ndim > 0:
            return following((values,), self._new(upload(values, self._context)))
        return values

    def _operand(self, value: Any) -> Operand:
        """Python's own numbers stay weak, as in NumPy 2."""
        if type(value) in _WEAK:
            weak: Operand = value
            return weak
        return self._beside(value)

    def _beside(self, value: Any) -> _core.Array:
        """Anything as an array of this one's context."""
        if isinstance(value, ArrayBase):
            return value._native
        if isinstance(value, np.generic):
            code = type_code(value.dtype)
            return _core.Array.full(self._context._native, (), value.item(), code)
        if type(value) not in (np.ndarray, list, tuple, range, *_WEAK):
            raise Unsupported(f"a {type(value).__name__} has rules of its own")
        values = np.asarray(value)
        if values.dtype == float_float:
            raise Unsupported("NumPy's records are no float_float numbers: make those with clrecur.asarray()")
        return upload(values, self._context)

    def _host(self) -> NDArray[Any]:
        """The values, read-only. They are copied only if they have to be."""
        native = _readable(self._native)
        if native.size() == 0:
            return download(native)
        return native.host_bytes().view(DTYPES[native.dtype()]).reshape(native.shape())


def _readable(native: _core.Array) -> _core.Array:
    return native.astype(_FLOAT64) if native.dtype() == _FLOAT_FLOAT else native


def download(native: _core.Array) -> NDArray[Any]:
    native = _readable(native)
    values = np.empty(native.shape(), DTYPES[native.dtype()])
    native.read(values)
    return values


def op(name: str, *operands: _core.Array | float) -> _core.Array:
    return _core.elementwise(OPS[name], list(operands))


def lengths_of(shape: Any) -> tuple[Any, ...]:
    return tuple(shape) if np.iterable(shape) else (shape,)


def checked_axis(axis: Any, ndim: int) -> int:
    """From 0."""
    if isinstance(axis, bool) or not hasattr(axis, "__index__"):
        raise TypeError(f"an axis must be an integer, not {type(axis).__name__}")
    place: int = axis.__index__()
    if not -ndim <= place < ndim:
        raise AxisError(place, ndim)
    return place % ndim


def checked_axes(axis: Any, ndim: int) -> list[int]:
    """None stands for all."""
    if axis is None:
        return list(range(ndim))
    axes = [checked_axis(each, ndim) for each in (axis if isinstance(axis, (tuple, list)) else [axis])]
    if len(set(axes)) < len(axes):
        raise ValueError(f"the axes {axis} name one axis twice")
    return axes
