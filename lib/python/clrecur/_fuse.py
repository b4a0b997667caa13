"""Functions of arrays that run as fused kernels."""

from __future__ import annotations

import functools
import inspect
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, ParamSpec, TypeVar, overload

import numpy as np

from . import _core
from ._array import Array
from ._array_base import FuseError, can_hold, float_float, following, is_tracing, type_code
from ._context import Context, DeviceLike, context_for

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _mapped(convert: Callable[[Any], Any], value: Any) -> Any:
    """Converts the leaves of tuples, lists and dicts."""
    if type(value) is dict:
        return {key: _mapped(convert, item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_mapped(convert, item) for item in value)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*(_mapped(convert, item) for item in value))
    return convert(value)


def _traced(context: Context, loans: ExitStack, value: Any) -> Any:
    if isinstance(value, Array):
        return value[...]._read_only()
    if not isinstance(value, np.ndarray):
        return value
    if not can_hold(value):
        kind = f"{type(value).__name__} of {value.dtype}"
        raise FuseError(f"a fused function cannot take a {kind}: pass numpy.asarray(a, float) or the like")
    plain = np.require(value, requirements=["C", "A"]).ravel()
    native, end = _core.Array.borrow(context._native, value.shape, type_code(value.dtype), plain)
    loans.callback(end)
    return following((value,), Array(native, context))._read_only()


def _check_result(value: Any) -> None:
    """An Array inside another object would not become a NumPy array."""
    if not (value is None or np.isscalar(value) or isinstance(value, (Array, np.ndarray))):
        kind = type(value).__name__
        raise FuseError(f"it returns a {kind}, and not arrays and numbers in tuples, lists and dicts")


def _computed(value: Any) -> Any:
    if not isinstance(value, Array):
        return value
    if value.dtype == float_float:
        return value.to_numpy()
    values = np.empty(value.shape, value.dtype)
    value._native.compute_into(values)
    return values


def _detached(borrows: bool, value: Any) -> Any:
    """An Array of its own. What is computed needs no copy of borrowed values."""
    if not isinstance(value, Array):
        return value
    return value.copy().evaluate() if borrows else value.copy()


def _refusal(function: Callable[..., Any], error: FuseError) -> FuseError:
    code = getattr(inspect.unwrap(function), "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if code is not None and frame.filename == code.co_filename]
    place = f", at line {own[-1].lineno} of {own[-1].filename} ({own[-1].line})" if own else ""
    return FuseError(f"{getattr(function, '__name__', function)} cannot be fused{place}: {error}")


def _call(function: Callable[..., Any], device: DeviceLike, given: Any, loans: ExitStack) -> Any:
    leaves: list[Any] = []
    _mapped(leaves.append, given)
    traced = _mapped(functools.partial(_traced, context_for(device, *leaves), loans), given)
    own = _mapped(lambda leaf: leaf, traced)
    token = is_tracing.set(True)
    try:
        result = function(*own[0], **own[1])
        if _mapped(id, own) != _mapped(id, traced):
            raise FuseError("it changes a list or a dict among its arguments")
        _mapped(_check_result, result)
    except FuseError as error:
        raise _refusal(function, error).with_traceback(error.__traceback__) from None
    finally:
        is_tracing.reset(token)
    if not any(isinstance(leaf, Array) for leaf in leaves):
        return _mapped(_computed, result)
    return _mapped(functools.partial(_detached, any(isinstance(leaf, np.ndarray) for leaf in leaves)), result)


@overload
def fuse(function: Callable[Arguments, Result], /) -> Callable[Arguments, Result]: ...
@overload
def fuse(*, device: DeviceLike) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]: ...
def fuse(function: Callable[..., Any] | None = None, /, *, device: DeviceLike = None) -> Any:
    """Runs a pure function of arrays with its elementwise work fused, so that it makes no temporary arrays.

    It returns new NumPy arrays, or Arrays if it is given any. Each call traces the function anew. What has no
    kernel, and a write to an argument, raise FuseError.
    """
    if function is None:
        return functools.partial(fuse, device=device)

    @functools.wraps(function)
    def fused(*args: Any, **kwargs: Any) -> Any:
        if is_tracing.get():
            return function(*args, **kwargs)
        with ExitStack() as loans:
            return _call(function, device, (args, kwargs), loans)

    return fused
