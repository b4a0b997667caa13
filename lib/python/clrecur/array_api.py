"""The Python array API standard for Arrays. It needs NumPy 2, whose functions do the work."""

from __future__ import annotations

import functools
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from . import Array, _array, _core, from_dlpack
from ._array_base import TYPE_CODES, can_hold
from ._context import DeviceLike, context_for

__array_api_version__: str = np.__array_api_version__

_CONSTANTS = "e inf nan newaxis pi bool int32 int64 uint32 uint64 float32 float64 complex64 complex128"
_MAKERS = "arange empty eye full linspace ones zeros empty_like full_like ones_like zeros_like astype"
_OF_TYPES = "can_cast finfo iinfo isdtype result_type broadcast_shapes"
_FUNCTIONS = """
    abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_invert bitwise_left_shift bitwise_or
    bitwise_right_shift bitwise_xor ceil clip conj copysign cos cosh divide equal exp expm1 floor floor_divide
    greater greater_equal hypot imag isfinite isinf isnan less less_equal log log10 log1p log2 logaddexp
    logical_and logical_not logical_or logical_xor maximum minimum multiply negative nextafter not_equal
    positive pow real reciprocal remainder round sign signbit sin sinh sqrt square subtract tan tanh trunc
    all any argmax argmin count_nonzero cumulative_prod cumulative_sum diff max mean min prod sum
    broadcast_arrays broadcast_to concat expand_dims flip meshgrid moveaxis permute_dims repeat reshape roll
    squeeze stack tile tril triu unstack isin nonzero searchsorted take take_along_axis where
    unique_all unique_counts unique_inverse unique_values matmul matrix_transpose tensordot vecdot
"""
_FFT = "fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft fftshift ifftshift"
_LINALG = """
    cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul matrix_norm matrix_power matrix_rank
    matrix_transpose outer pinv qr slogdet solve svd svdvals tensordot trace vecdot vector_norm
"""


def _as_arrays(result: Any, device: DeviceLike) -> Any:
    """The standard has arrays without axes where NumPy has scalars."""
    if isinstance(result, (list, tuple)):
        items = [_as_arrays(item, device) for item in result]
        return type(result)(*items) if hasattr(result, "_fields") else type(result)(items)
    is_plain = isinstance(result, (np.ndarray, np.generic, int)) and can_hold(np.asarray(result))
    return _array.asarray(result, device=device) if is_plain else result


def _giving_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def standard(*args: Any, **kwargs: Any) -> Any:
        return _as_arrays(function(*args, **kwargs), context_for(None, *args))

    return standard


def _on_a_device(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def standard(*args: Any, device: DeviceLike = None, **kwargs: Any) -> Array:
        return _array.asarray(function(*args, **kwargs), device=context_for(device, *args))

    return standard


def _taking_types(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def standard(*args: Any, **kwargs: Any) -> Any:
        return function(*(each.dtype if isinstance(each, Array) else each for each in args), **kwargs)

    return standard


def _members(module: Any, names: str, adapt: Callable[[Any], Any]) -> dict[str, Any]:
    """An older NumPy lacks those of later versions of the standard."""
    return {name: adapt(getattr(module, name)) for name in names.split() if hasattr(module, name)}


def asarray(obj: Any, /, *, dtype: Any = None, device: DeviceLike = None, copy: bool | None = None) -> Array:
    array = _array.asarray(obj, dtype, device=device)
    if copy is False and array is not obj:
        raise ValueError("a device array cannot take these values without a copy")
    return array.copy() if copy and array is obj else array


def sort(x: Array, /, *, axis: int = -1, descending: Any = False, stable: Any = True) -> Any:
    return np.flip(np.sort(x, axis), axis) if descending else np.sort(x, axis)


def argsort(x: Array, /, *, axis: int = -1, descending: Any = False, stable: Any = True) -> Any:
    if not descending:
        return np.argsort(x, axis, "stable")
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, "stable"), axis)


def var(x: Array, /, *, axis: Any = None, correction: float = 0, keepdims: Any = False) -> Any:
    return _as_arrays(np.var(x, axis, ddof=correction, keepdims=keepdims), x.device)


def std(x: Array, /, *, axis: Any = None, correction: float = 0, keepdims: Any = False) -> Any:
    return _as_arrays(np.std(x, axis, ddof=correction, keepdims=keepdims), x.device)


class __array_namespace_info__:
    def capabilities(self) -> dict[str, Any]:
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _core.max_array_axes,
        }

    def default_device(self) -> Any:
        return context_for(None)

    def devices(self) -> list[Any]:
        return list(dict.fromkeys([context_for(None), context_for("host")]))

    def default_dtypes(self, *, device: DeviceLike = None) -> Any:
        return np.__array_namespace_info__().default_dtypes()

    def dtypes(self, *, device: DeviceLike = None, kind: Any = None) -> dict[str, Any]:
        known: dict[str, Any] = dict(np.__array_namespace_info__().dtypes(kind=kind))
        return {name: dtype for name, dtype in known.items() if dtype in TYPE_CODES}


fft = types.SimpleNamespace(
    **_members(np.fft, _FFT, _giving_arrays), **_members(np.fft, "fftfreq rfftfreq", _on_a_device)
)
linalg = types.SimpleNamespace(**_members(np.linalg, _LINALG, _giving_arrays))
_MADE = {
    **_members(np, _CONSTANTS, lambda constant: constant),
    **_members(np, _MAKERS, _on_a_device),
    **_members(np, _OF_TYPES, _taking_types),
    **_members(np, _FUNCTIONS, _giving_arrays),
}
__all__ = ["argsort", "asarray", "fft", "from_dlpack", "linalg", "sort", "std", "var"]
__all__ += _MADE


# As globals, names such as `bool` and `all` would hide Python's own from this module.
def __getattr__(name: str) -> Any:
    if name not in _MADE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _MADE[name]


def __dir__() -> list[str]:
    return __all__
