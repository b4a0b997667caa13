"""Seeds, parameters and observations of hidden Markov models, as the extension takes them."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._array import Array
from ._array_base import can_hold, upload
from ._context import Context
from ._samples import Samples

Seed: TypeAlias = "int | np.random.RandomState | np.random.Generator | None"
Floats: TypeAlias = NDArray[np.float64]
States: TypeAlias = NDArray[np.int64]
Fields: TypeAlias = dict[str, Any]
Algorithm: TypeAlias = Literal["viterbi", "map"]
Arithmetic: TypeAlias = Literal["auto", "scaled32", "log32", "float64"]
Strategy: TypeAlias = Literal["auto", "states", "sequences", "time"]
CovarianceType: TypeAlias = Literal["diag", "full", "spherical", "tied"]
Starts: TypeAlias = int | Literal["auto"]


def draw_seed(random_state: Seed) -> int:
    """None draws from NumPy's global generator, so that numpy.random.seed() has its usual effect."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int.from_bytes((random_state or np.random).bytes(8), "little")
    return random_state


def shaped(value: ArrayLike, name: str, *shape: int | None) -> Floats:
    """The value as contiguous float64. None in the shape stands for any size but 0."""
    array = np.array(value, dtype=np.float64, order="C")
    if array.ndim != len(shape) or any(
        w not in (None, n) or n == 0 for w, n in zip(shape, array.shape, strict=True)
    ):
        wanted = ", ".join("n_features" if size is None else str(size) for size in shape)
        raise ValueError(f"{name} must have the shape ({wanted}), not {array.shape}")
    return array


def spread(prior: ArrayLike, name: str, *shape: int) -> Floats:
    """One number, or else one for each of the parameter's."""
    array = np.asarray(prior, dtype=np.float64)
    try:
        return array.reshape(1) if array.size == 1 else np.broadcast_to(array, shape).copy()
    except ValueError:
        raise ValueError(f"{name} has the shape {array.shape}, which does not fit {shape}") from None


def sequences_of(array: NDArray[Any], lengths: ArrayLike | None) -> list[NDArray[Any]]:
    if lengths is None:
        return [array]
    if np.sum(lengths) != len(array):
        raise ValueError(f"the lengths add up to {np.sum(lengths)}, but there are {len(array)} observations")
    return np.split(array, np.cumsum(lengths)[:-1])


def _as_float64(array: NDArray[Any]) -> Floats:
    """On one core, converting a long sequence of symbols takes as long as a GPU takes to train on it."""
    threads = min(array.size >> 19, _core.default_threads(), 8)
    if threads < 2 or array.dtype == np.float64:
        return np.require(array, np.float64, ["C", "A"])
    from concurrent.futures import ThreadPoolExecutor

    values = np.empty(array.shape)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(np.copyto, np.array_split(values, threads), np.array_split(array, threads)))
    return values


def _converts_faster(context: Context, array: NDArray[Any]) -> bool:
    """Whether these observations are bound for a GPU, which can then make them float64 itself."""
    if array.size < 2**20 or array.dtype == np.float64 or not can_hold(array):
        return False
    return (
        not context._native.is_automatic() and context.device.fp64 and not context.device.shares_host_memory
    )


def as_series(source: Any, context: Context | None = None) -> _core.Series:
    """It keeps the values alive. A short sequence of many features is usual here, and gets no warning."""
    if type(source) is np.ndarray and source.ndim == 2 and source.dtype.kind in "fiub" and source.size > 0:
        if context is not None and len(source) >= source.shape[1] and _converts_faster(context, source):
            source = Array(upload(source, context), context).astype(np.float64)
            return Samples(source, "X", context=context).native
        return _core.Series.on_host(_as_float64(source))
    return Samples(source, "X", context=context).native
