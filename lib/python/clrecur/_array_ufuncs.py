"""NumPy's universal functions on Arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._array_base import (
    DTYPES,
    OPS,
    ArrayBase,
    FuseError,
    Operand,
    Unsupported,
    checked_axes,
    checked_axis,
    download,
    float_float,
    following,
    plain_type,
    refuse_in_trace,
    type_code,
)
from ._array_fallback import fall_back
from ._array_products import check_product, check_running_product

_ALIASES = {"radians": "deg2rad", "degrees": "rad2deg"}
_UFUNC_OPS = {
    ufunc: _ALIASES.get(name, name)
    for name in (*OPS, *_ALIASES)
    if isinstance(ufunc := getattr(np, name, None), np.ufunc)
}
_REDUCTIONS: dict[np.ufunc, str] = {
    np.add: "sum",
    np.multiply: "product",
    np.minimum: "min",
    np.maximum: "max",
    np.logical_or: "any",
    np.logical_and: "all",
    np.logaddexp: "logsumexp",
}
_SCANS: dict[np.ufunc, str] = {
    ufunc: _REDUCTIONS[ufunc] for ufunc in (np.add, np.multiply, np.minimum, np.maximum)
}
_SCANS[np.logaddexp] = "log-add"


# What the library makes of truth values where NumPy makes int8 or float16.
_FOR_NARROW = (type_code(np.int32), type_code(np.float32))


def _is_truth(operand: Operand) -> bool:
    return DTYPES[operand.dtype()] == np.bool_ if isinstance(operand, _core.Array) else type(operand) is bool


def elementwise(like: ArrayBase, name: str, *values: Any) -> _core.Array:
    operands = [like._operand(value) for value in values]
    try:
        result = _core.elementwise(OPS[name], operands)
    except ValueError as error:
        # NumPy has answers and errors of its own for an integer that the array's type cannot hold.
        if any(type(operand) is int for operand in operands):
            raise Unsupported(str(error)) from None
        raise
    if result.dtype() in _FOR_NARROW and all(map(_is_truth, operands)):
        raise Unsupported
    return result


def _store(ufunc: np.ufunc, native: _core.Array, out: Any) -> Any:
    if not isinstance(out, ArrayBase):
        refuse_in_trace("it writes to a NumPy array")
        if np.broadcast_shapes(native.shape(), out.shape) != out.shape:
            raise Unsupported("the result does not fit")
        np.copyto(out, download(native))
        return out
    source, target = plain_type(DTYPES[native.dtype()]), plain_type(out.dtype)
    if source != target and not np.can_cast(source, target, "same_kind"):
        raise Unsupported(f"the {source} result of {ufunc.__name__} cannot be stored as {target}")
    if len(native.shape()) > out.ndim:  # which an assignment would allow, for axes of length 1
        raise ValueError(
            f"the result of {ufunc.__name__} has the shape {native.shape()}, its output {out.shape}"
        )
    out._assign(native)
    return out


def _call(like: ArrayBase, ufunc: np.ufunc, *inputs: Any, out: tuple[Any, ...] | None = None) -> Any:
    if ufunc not in _UFUNC_OPS or not (
        out is None or isinstance(out[0], ArrayBase) or type(out[0]) is np.ndarray
    ):
        raise Unsupported
    native = elementwise(like, _UFUNC_OPS[ufunc], *inputs)
    return like._result(native) if out is None else _store(ufunc, native, out[0])


def _outer(like: ArrayBase, ufunc: np.ufunc, first: Any, second: Any) -> Any:
    left, right = like._beside(first), like._beside(second)
    columns = left.reshape(left.shape() + (1,) * len(right.shape()))
    return _call(like, ufunc, like._new(columns), like._new(right))


def _folded(ufunc: np.ufunc, array: ArrayBase, known: Mapping[np.ufunc, str], dtype: Any) -> str:
    is_float = array.dtype.kind == "f"
    if ufunc not in known or dtype is not None or array.ndim == 0 or (ufunc is np.logaddexp and not is_float):
        raise Unsupported
    return known[ufunc]


def _reduce(
    like: ArrayBase,
    ufunc: np.ufunc,
    array: ArrayBase,
    axis: Any = 0,
    dtype: Any = None,
    keepdims: bool = False,
) -> Any:
    name = _folded(ufunc, array, _REDUCTIONS, dtype)
    total = array._native.reduce(name, checked_axes(axis, array.ndim), bool(keepdims), 0)
    if name == "product":
        check_product(array._native, total)
    return like._result(total)


def scanned(name: str, native: _core.Array, axis: int) -> _core.Array:
    running = _core.scan(native, name, axis, False)
    if name == "product":
        check_running_product(native, running, axis)
    return running


def _accumulate(like: ArrayBase, ufunc: np.ufunc, array: ArrayBase, axis: Any = 0, dtype: Any = None) -> Any:
    name = _folded(ufunc, array, _SCANS, dtype)
    return like._result(scanned(name, array._native, checked_axis(axis, array.ndim)))


_METHODS: dict[str, Callable[..., Any]] = {
    "__call__": _call,
    "outer": _outer,
    "reduce": _reduce,
    "accumulate": _accumulate,
}


def apply_ufunc(
    like: ArrayBase, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> Any:
    try:
        if ufunc is np.matmul and method == "__call__" and not kwargs:
            return dot(like, *inputs, least_axes=1)
        if method in _METHODS:
            return following(inputs, _METHODS[method](like, ufunc, *inputs, **kwargs))
    except FuseError:
        raise
    except TypeError:
        pass
    function = ufunc if method == "__call__" else getattr(ufunc, method)
    return following(inputs, fall_back(like, function, inputs, kwargs, writes=method == "at"))


def dot(like: ArrayBase, a: Any, b: Any, *, least_axes: int = 0) -> Any:
    first, second = like._beside(a), like._beside(b)
    fewest, most = sorted(len(each.shape()) for each in (first, second))
    if fewest == 0 and least_axes == 0:
        return like._result(_core.elementwise(OPS["multiply"], [first, second]))
    # A product of two matrices is BLAS's work.
    if fewest == 0 or most > 2 or (fewest == 2 and float_float not in (DTYPES[first.dtype()], like.dtype)):
        raise Unsupported
    return like._result(first.dot(second))
