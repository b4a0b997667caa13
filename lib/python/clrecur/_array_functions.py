"""The registry of NumPy's functions that run on Arrays, and those that compute or reduce.

Each takes the Array that NumPy dispatched on, and then those of NumPy's arguments that it supports. A call
that does not fit raises TypeError, and so goes to NumPy.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._array_base import (
    DTYPES,
    ArrayBase,
    FuseError,
    Unsupported,
    checked_axes,
    checked_axis,
    float_float,
    following,
    op,
    type_code,
)
from ._array_fallback import fall_back
from ._array_products import check_product
from ._array_ufuncs import dot, elementwise

Function = TypeVar("Function", bound=Callable[..., Any])

_IDLE = ("out", "device")  # options that ask for nothing when they are None
_NO_VALUE = vars(np)["_NoValue"]  # NumPy's default, which wrappers pass on
FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {}
SET_THEIR_ORDER = {np.reshape, np.ravel, np.copy, np.empty_like, np.zeros_like, np.ones_like, np.full_like}


def implements(*functions: Callable[..., Any]) -> Callable[[Function], Function]:
    def register(ours: Function) -> Function:
        FUNCTIONS.update(dict.fromkeys(functions, ours))
        return ours

    return register


def _is_given(name: str, value: Any) -> bool:
    return value is not _NO_VALUE and (value is not None or name not in _IDLE)


def apply_function(
    like: ArrayBase, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> Any:
    if function in FUNCTIONS:
        try:
            given = {name: value for name, value in kwargs.items() if _is_given(name, value)}
            result = FUNCTIONS[function](like, *args, **given)
            return result if function in SET_THEIR_ORDER else following(args, result)
        except FuseError:
            raise
        except TypeError:
            pass
    return following(args, fall_back(like, function, args, kwargs))


def kind_of(native: _core.Array) -> str:
    dtype = DTYPES[native.dtype()]
    return "f" if dtype == float_float else dtype.kind


def reduced(name: str, native: _core.Array, axis: Any, keepdims: Any = False, ddof: float = 0) -> _core.Array:
    ndim = len(native.shape())
    if isinstance(axis, list):
        raise Unsupported(f"the axis of {name} must be an integer or a tuple, not the list {axis}")
    if ndim == 0 and axis is not None:
        raise Unsupported(f"{name} of an array without axes takes no axis, not {axis}")
    return native.reduce(name, checked_axes(axis, ndim), bool(keepdims), float(ddof))


def _extreme(name: str, like: ArrayBase, a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    if name.startswith("arg") and isinstance(axis, tuple):
        raise Unsupported
    return like._result(reduced(name, like._beside(a), axis, keepdims))


def _total(
    name: str, like: ArrayBase, a: Any, axis: Any = None, dtype: Any = None, *, keepdims: Any = False
) -> Any:
    if name == "mean" and dtype is not None and np.dtype(dtype).kind in "biu":
        raise Unsupported
    native = like._beside(a) if dtype is None else like._beside(a).astype(type_code(dtype))
    total = reduced(name, native, axis, keepdims)
    if name == "product":
        check_product(native, total)
    return like._result(total if dtype is None else total.astype(native.dtype()))


def _spread(
    root: bool, like: ArrayBase, a: Any, axis: Any = None, *, ddof: float = 0, keepdims: Any = False
) -> Any:
    variance = reduced("variance", like._beside(a), axis, keepdims, ddof)
    return like._result(op("sqrt", variance) if root else variance)


def _without_nan(name: str, like: ArrayBase, a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    native = like._beside(a)
    if kind_of(native) != "f":
        raise Unsupported
    present = op("equal", native, native)
    total = reduced("sum", op("where", present, native, 0), axis, keepdims)
    if name == "mean":
        total = op("divide", total, reduced("sum", present, axis, keepdims).astype(total.dtype()))
    return like._result(total)


for _name in ("min", "max", "any", "all", "argmin", "argmax"):
    implements(getattr(np, _name))(partial(_extreme, _name))
FUNCTIONS.update(
    {
        np.amin: FUNCTIONS[np.min],
        np.amax: FUNCTIONS[np.max],
        np.sum: partial(_total, "sum"),
        np.prod: partial(_total, "product"),
        np.mean: partial(_total, "mean"),
        np.var: partial(_spread, False),
        np.std: partial(_spread, True),
        np.nansum: partial(_without_nan, "sum"),
        np.nanmean: partial(_without_nan, "mean"),
        np.dot: lambda like, a, b: dot(like, a, b),
    }
)


@implements(np.ptp)
def _ptp(like: ArrayBase, a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    native = like._beside(a)
    return like._result(op("subtract", *(reduced(end, native, axis, keepdims) for end in ("max", "min"))))


@implements(np.count_nonzero)
def _count_nonzero(like: ArrayBase, a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return like._result(reduced("sum", like._beside(a).astype(type_code(bool)), axis, keepdims))


@implements(np.linalg.norm)
def _norm(like: ArrayBase, x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    native = like._beside(x)
    if ord is not None or isinstance(axis, tuple) or kind_of(native) != "f":
        raise Unsupported
    return like._result(op("sqrt", reduced("sum", op("square", native), axis, keepdims)))


@implements(np.vdot)
def _vdot(like: ArrayBase, a: Any, b: Any) -> Any:
    first, second = (like._beside(each).reshape([-1]) for each in (a, b))
    return like._result((op("conjugate", first) if kind_of(first) == "c" else first).dot(second))


@implements(np.outer)
def _outer_product(like: ArrayBase, a: Any, b: Any) -> Any:
    first, second = like._beside(a), like._beside(b)
    return like._result(op("multiply", first.reshape([first.size(), 1]), second.reshape([second.size()])))


@implements(np.where)
def _where(like: ArrayBase, condition: Any, x: Any, y: Any, /) -> Any:
    native = elementwise(like, "where", like._new(like._beside(condition)), x, y)
    return like._result(native) if native.shape() else like._new(native)


@implements(np.clip)
def _clip(like: ArrayBase, a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    array = like._new(like._beside(a))
    if a_min is None and a_max is None:
        raise Unsupported
    if a_min is None or a_max is None:
        name, limit = ("minimum", a_max) if a_min is None else ("maximum", a_min)
        return like._result(elementwise(like, name, array, limit))
    return like._result(elementwise(like, "clip", array, a_min, a_max))


def _part(name: str, array: ArrayBase) -> Any:
    """NumPy's is a view. A write to this copy would be lost."""
    part = following((array,), array._result(op(name, array._native)))
    return part._read_only() if isinstance(part, ArrayBase) else part


@implements(np.real)
def real_part(like: ArrayBase, val: ArrayBase) -> Any:
    return _part("real", val) if val.dtype.kind == "c" else val


@implements(np.imag)
def imaginary_part(like: ArrayBase, val: ArrayBase) -> Any:
    return _part("imag", val)


@implements(np.angle)
def _angle(like: ArrayBase, z: ArrayBase, deg: bool = False) -> Any:
    if z.dtype.kind not in "fc":
        raise Unsupported
    angle = op("angle", z._native)
    return like._result(op("rad2deg", angle) if deg else angle)


@implements(np.round, np.around)
def _round(like: ArrayBase, a: ArrayBase, decimals: int = 0) -> Any:
    if a.dtype.kind != "f" or decimals != 0:
        raise Unsupported
    return like._result(op("rint", a._native))


@implements(np.diff)
def _diff(like: ArrayBase, a: Any, n: int = 1, axis: Any = -1) -> Any:
    if not isinstance(a, ArrayBase) or a.ndim == 0 or n < 1:
        raise Unsupported
    values: Any = a
    before = (slice(None),) * checked_axis(axis, a.ndim)
    subtract = np.not_equal if a.dtype == np.bool_ else np.subtract
    for _ in range(n):
        values = subtract(values[(*before, slice(1, None))], values[(*before, slice(None, -1))])
    return values


def _close(like: ArrayBase, a: Any, b: Any, rtol: float, atol: float, equal_nan: bool) -> _core.Array:
    x, y = like._beside(a), like._beside(b)
    if x.dtype() != y.dtype() or kind_of(x) != "f" or {type(rtol), type(atol)} - {int, float}:
        raise Unsupported
    allowed = op("add", op("multiply", op("absolute", y), rtol), atol)
    near = op(
        "logical_and", op("less_equal", op("absolute", op("subtract", x, y)), allowed), op("isfinite", y)
    )
    close = op("logical_or", near, op("equal", x, y))
    return op("logical_or", close, op("logical_and", op("isnan", x), op("isnan", y))) if equal_nan else close


@implements(np.isclose)
def _isclose(
    like: ArrayBase, a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Any:
    return like._result(_close(like, a, b, rtol, atol, equal_nan))


@implements(np.allclose)
def _allclose(
    like: ArrayBase, a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    return bool(like._result(reduced("all", _close(like, a, b, rtol, atol, equal_nan), None)))
