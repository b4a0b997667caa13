"""Whatever users hold a series in, as the float64 samples by channels that the library reads."""

from __future__ import annotations

import os
import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _log, _time
from ._array import Array, asarray
from ._containers import Dataset, Raw, adapted
from ._context import Context, Handle, address
from ._files import Recording

# The code of each word of a categorical series. The two series of a cross plot share one.
Codes: TypeAlias = dict[Hashable, int]
# The name of a series that is a precomputed matrix.
MATRIX = "the matrix"


@dataclass(frozen=True)
class DeviceSamples:
    """Samples in an application's OpenCL buffer, which is read in place. Pass `device=Context.adopt(queue)`.

    Args:
        buffer: A pyopencl.Buffer, or a valid cl_mem's address. Channels are interleaved.
        length: Samples in each channel.
        dtype: float32 or float64.
        offset: Values, not bytes, before the first sample.
        wait_for: Events after which the buffer may be read.
    """

    buffer: Handle
    length: int
    dtype: DTypeLike
    channels: int = 1
    offset: int = 0
    wait_for: Sequence[Handle] = ()


SeriesLike: TypeAlias = ArrayLike | Sequence[Any] | Recording | DeviceSamples | Raw | Dataset


class Samples:
    """One series as the library takes it. `values` is None for an Array or a series in device memory.

    An Array stays where it is, unless it belongs to another context than the one that is given.
    """

    __slots__ = ("codes", "is_matrix", "native", "sampling_rate", "source", "time_unit", "values")

    def __init__(
        self,
        source: Any,
        what: str = "the series",
        codes: Codes | None = None,
        context: Context | None = None,
    ) -> None:
        source = adapted(source, what)
        self.source = source
        self.codes = codes
        self.is_matrix = what == MATRIX
        self.values: NDArray[np.float64] | None = None
        self.sampling_rate: float | None = None
        self.time_unit: str | None = None
        if isinstance(source, DeviceSamples):
            self.native = _on_device(source)
        elif isinstance(source, Array) and codes is None:
            _check_shape(source.shape, what)
            if source.dtype.kind == "c":
                raise TypeError(f"{what} must hold real numbers, not {source.dtype}")
            self.source = asarray(source, device=context).copy()
            self.native = self.source._native.series()
        else:
            self.values = _by_channels(_to_floats(source, what, codes), what)
            self.native = _core.Series.on_host(self.values)

    def on_host(self) -> NDArray[np.float64] | None:
        """The samples by channels, for a figure. None for a matrix, or in an application's buffer."""
        if self.is_matrix:
            return None
        if self.values is None and isinstance(self.source, Array):
            return np.asarray(self.source, np.float64).reshape(len(self.source), -1)
        return self.values

    def fingerprint(self) -> bytes:
        """A few of the values: enough to notice that an array was refilled, at no cost in its length."""
        return b"" if self.values is None else self.values[:: len(self.values) // 32 + 1].tobytes()

    def part(self, samples: slice) -> Any:
        """A window of the source, which keeps its labels and its time axis."""
        source = self.source
        if self.is_matrix:
            return source[samples, samples]
        if isinstance(source, DeviceSamples):
            offset = source.offset + samples.start * source.channels
            return replace(source, offset=offset, length=samples.stop - samples.start)
        if isinstance(source, Recording):
            first = source.first_sample + samples.start
            return replace(
                source, values=source.values[samples], times=source.times[samples], first_sample=first
            )
        if _is_pandas(source):
            return getattr(source, "iloc", source)[samples]
        return (source if isinstance(source, (np.ndarray, Array)) else np.array(source, dtype=object))[
            samples
        ]

    def with_values(self, values: NDArray[np.float64]) -> Samples:
        """Other samples with the same names and times."""
        source = self.source
        values = values.reshape(self.length(), -1)
        if isinstance(source, Recording):
            source = replace(source, values=values.reshape(source.values.shape))
        elif _is_pandas(source) and hasattr(source, "index"):
            named = {"columns": source.columns} if source.ndim == 2 else {"name": source.name}
            source = type(source)(values.reshape(source.shape), source.index, **named)
            source.attrs = self.source.attrs
        else:
            source = values
        return Samples(source).timed({"sampling_rate": self.sampling_rate, "time_unit": self.time_unit})

    def length(self) -> int:
        if self.values is not None:
            return len(self.values)
        return self.source.length if isinstance(self.source, DeviceSamples) else len(self.source)

    def timed(self, options: Mapping[str, Any]) -> Samples:
        """Takes `sampling_rate` and `time_unit` from a call's options."""
        self.sampling_rate, self.time_unit = options.get("sampling_rate"), options.get("time_unit")
        if self.sampling_rate is not None and not 0 < self.sampling_rate < np.inf:
            raise ValueError(f"sampling_rate must be a positive number, not {self.sampling_rate}")
        return self

    def timeline(self) -> _core.Timeline | None:
        if isinstance(self.source, Recording) and self.sampling_rate is None:
            return self.source._timeline(self.time_unit)
        times, name = self.time_axis()
        return None if times is None else _time.timeline_of(times, name, self.time_unit)

    def time_axis(self) -> tuple[Any, str]:
        """The time of each sample as an array or a pandas index, or None; and a label for it."""
        source = self.source
        if self.sampling_rate is not None:
            return np.arange(self.length()) / self.sampling_rate, "time (s)"
        if isinstance(source, Recording) and source.time_name:
            return source.times, source.time_name
        if _is_pandas(source) and hasattr(source, "index"):
            index = _time.plain_index(source.index)
            counts = index.equals(sys.modules["pandas"].RangeIndex(len(index)))
            if index.dtype.kind in "iufM" and not counts:
                return index, str(index.name or ("index" if index.dtype.kind in "iu" else "time"))
        return None, "sample"

    def names(self) -> list[str]:
        source = self.source
        if isinstance(source, Recording):
            return source.names
        if _is_pandas(source):
            names = source.columns if source.ndim == 2 else [getattr(source, "name", None)]
            return [str(name) for name in names if name is not None]
        return []


def _on_device(samples: DeviceSamples) -> _core.Series:
    dtype = np.dtype(samples.dtype)
    if dtype not in (np.float32, np.float64):
        raise TypeError(f"samples on a device must be float32 or float64, not {dtype}")
    handles = {"buffer": address(samples.buffer), "wait_for": [address(event) for event in samples.wait_for]}
    return _core.Series.on_device({**vars(samples), **handles, "float64": dtype == np.float64})


def _is_pandas(source: object) -> bool:
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return False
    return isinstance(
        source, (pandas.Series, pandas.DataFrame, pandas.Index, pandas.api.extensions.ExtensionArray)
    )


def _check_shape(shape: tuple[int, ...], what: str) -> None:
    if len(shape) not in (1, 2):
        raise ValueError(f"{what} must be samples or samples by channels, but its shape is {shape}")
    if 0 in shape:
        raise ValueError(f"{what} is empty")
    if shape[-1] > shape[0] and what != MATRIX:
        _log.warn(
            f"{what} has {shape[0]} samples of {shape[1]} channels: transpose it if its rows are the channels"
        )


def _by_channels(values: NDArray[np.float64], what: str) -> NDArray[np.float64]:
    _check_shape(values.shape, what)
    if not (values.flags.c_contiguous and values.flags.aligned):
        values = values.copy(order="C")
    return values[:, None] if values.ndim == 1 else values


def _to_floats(source: Any, what: str, codes: Codes | None) -> NDArray[np.float64]:
    if codes is None and type(source) is np.ndarray and source.dtype.kind in "fiub":
        return source.astype(np.float64, copy=False)
    array, missing = _unwrap(source, what, codes is not None)
    kind = array.dtype.kind
    if codes is None and kind in "fiub":
        values = array.astype(np.float64, copy=missing is not None)
    elif kind in "OSUT" or (codes is not None and kind in "fiub"):
        values = _from_objects(array, missing, what, codes)
    else:
        raise TypeError(f"{what} must hold real numbers, not {array.dtype}")
    if missing is not None:
        values[missing] = np.nan
    return values


def _unwrap(source: Any, what: str, labels: bool) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """A plain array, and a mask if the container marks missing samples in a way of its own."""
    if isinstance(source, (str, bytes, os.PathLike)):
        raise TypeError(f"{what} must be samples, not a string or path: clrecur.read() opens a file")
    if isinstance(source, Recording):
        return source.labels() if labels and source.categories else source.values, None
    if isinstance(source, np.ma.MaskedArray):
        return np.asarray(source.data), np.ma.getmaskarray(source)
    if _is_pandas(source):
        array = np.asarray(source)
        return array, np.asarray(source.isna()) if array.dtype == object else None
    if not isinstance(source, Sequence) and not hasattr(source, "__array__"):
        raise TypeError(f"{what} must be an array, a list or a pandas object, not {type(source).__name__}")
    try:
        array = np.asarray(source)
    except ValueError as error:
        raise ValueError(f"{what} has rows of unequal length; rqa_batch() takes several series") from error
    # Among words, NumPy would spell a NaN out as one more word.
    return np.array(source, dtype=object) if array.dtype.kind in "SU" else array, None


def _from_objects(
    array: NDArray[Any], missing: NDArray[np.bool_] | None, what: str, codes: Codes | None
) -> NDArray[np.float64]:
    items = (array if missing is None else np.where(missing, np.array(None), array)).ravel().tolist()
    absent = getattr(sys.modules.get("pandas"), "NA", None)
    values = np.empty(len(items))
    for place, item in enumerate(items):
        try:
            if item is None or item is absent or item != item:
                values[place] = np.nan
            else:
                values[place] = _to_number(item) if codes is None else codes.setdefault(item, len(codes))
        except (TypeError, ValueError, OverflowError):
            sample = np.unravel_index(place, array.shape or 1)[0]
            hint = '; words need match="category"' if isinstance(item, (str, bytes)) else ""
            raise TypeError(f"sample {sample} of {what} is {item!r:.40}, not a real number{hint}") from None
    return values.reshape(array.shape)


def to_labels(values: NDArray[np.float64], codes: Codes) -> NDArray[Any]:
    """The labels of coded samples: float64 if that holds them all, else objects with None for a gap."""
    places = np.where(np.isnan(values), -1, values).astype(np.intp)
    if all(_fits_float(label) for label in codes):
        return np.array([*codes, np.nan], np.float64)[places]
    return np.fromiter([*codes, None], object, len(codes) + 1)[places]


def _fits_float(label: Hashable) -> bool:
    if isinstance(label, (int, np.integer)):
        return abs(int(label)) <= 2**53
    return isinstance(label, (float, np.floating, np.bool_))


def _to_number(item: Any) -> float:
    if isinstance(item, (str, bytes, np.complexfloating)):  # which float() would take
        raise TypeError
    return float(item)
