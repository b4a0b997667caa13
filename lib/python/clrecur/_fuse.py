"""Functions of arrays that run as fused kernels."""

from __future__ import annotations

import functools
import inspect
import traceback
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, overload

import numpy as np

from . import _core
from ._array import Array, asarray
from ._array_base import FuseError, can_hold, float_float, is_tracing, upload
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


def _traced(context: Context, value: Any) -> Any:
    if isinstance(value, Array):
        return value[...]._read_only()
    if not isinstance(value, np.ndarray):
        return value
    if not can_hold(value):
        raise FuseError(f"a fused function cannot take a {type(value).__name__} of {value.dtype}")
    return Array(upload(value, context, borrows=value.flags.aligned), context)._read_only()


def _computed(value: Any) -> Any:
    if not isinstance(value, Array):
        return value
    if value.dtype == float_float:
        return value.to_numpy()
    values = np.empty(value.shape, value.dtype)
    value._native.compute_into(values)
    return values


def _detached(value: Any, borrows: bool) -> Any:
    """An Array of its own, which later changes to borrowed values do not reach."""
    if not isinstance(value, Array):
        return value
    return asarray(value.to_numpy(), value.dtype, device=value.device) if borrows else value.copy()


def _refusal(function: Callable[..., Any], error: FuseError) -> FuseError:
    code = getattr(inspect.unwrap(function), "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if code is not None and frame.filename == code.co_filename]
    place = f", at line {own[-1].lineno} of {own[-1].filename} ({own[-1].line})" if own else ""
    return FuseError(f"{getattr(function, '__name__', function)} cannot be fused{place}: {error}")


def _call(function: Callable[..., Any], device: DeviceLike, given: tuple[Any, Any]) -> Any:
    leaves: list[Any] = []
    _mapped(leaves.append, given)
    args, kwargs = _mapped(functools.partial(_traced, context_for(device, *leaves)), given)
    token = is_tracing.set(True)
    try:
        result = function(*args, **kwargs)
    except FuseError as error:
        raise _refusal(function, error).with_traceback(error.__traceback__) from None
    finally:
        is_tracing.reset(token)
    if not any(isinstance(leaf, Array) for leaf in leaves):
        return _mapped(_computed, result)
    borrows = any(isinstance(leaf, np.ndarray) for leaf in leaves)
    return _mapped(lambda value: _detached(value, borrows), result)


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
        try:
            return _call(function, device, (args, kwargs))
        finally:
            _core.release_borrowed()

    return fused
