"""Signals from files and from the generator."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _time
from ._context import FilePath
from ._keywords import keywords, own
from ._stored import Stored, optional_module

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


@dataclass(eq=False, repr=False)
class Recording(Stored):
    """The samples of a file, as read() returns them. The analyses take it as a series, with its time axis.

    Attributes:
        values: Samples, or samples by channels if there are several. NaN is a missing sample.
        names, units: One for each channel.
        times: The time of each sample, labelled `time_name`; with no such label, its place in the file.
        seconds_per_unit, epoch, utc_offset, calendar: What `times` count, and from when, if the file tells.
        first_sample: The place of sample 0 in the file.
        categories: The word for each code of a categorical series.
        notes: What was skipped, chosen or missing.
        cautions: The notes that bear on a result, each with "kind" and "message". Results have them too.
    """

    values: NDArray[np.float64]
    names: list[str]
    units: list[str]
    times: NDArray[np.float64]
    time_name: str
    sampling_rate: float | None
    first_sample: int
    categories: list[str]
    notes: list[str]
    seconds_per_unit: float | None = None
    epoch: float | None = None
    utc_offset: float | None = None
    calendar: str = "epoch"
    cautions: list[dict[str, str]] = field(default_factory=list)

    def _from_state(self, state: dict[str, Any]) -> None:
        vars(self).update({"cautions": []} | state)

    @property
    def dates(self) -> NDArray[np.datetime64] | None:
        """The date and time of each sample on the recording's own clock, or None."""
        line = self._timeline()
        return _time.dates_of(line) if line is not None and line.has_dates() else None

    def _timeline(self, time_unit: str | None = None) -> _core.Timeline | None:
        if not self.time_name or len(self.times) != len(self):
            return None
        return _core.Timeline.of(
            np.ascontiguousarray(self.times, np.float64), vars(self) | {"time_unit": time_unit}
        )

    def labels(self) -> NDArray[np.object_]:
        """The words of a categorical series, with None for a missing one."""
        if not self.categories:
            raise ValueError("this recording holds numbers: pass categorical=True to read() for words")
        words = np.array([*self.categories, None], dtype=object)
        return words[np.where(np.isnan(self.values), -1, self.values).astype(np.intp)]

    def to_frame(self) -> pandas.DataFrame:
        """A column for each channel, indexed by time."""
        pandas = optional_module("pandas", "to_frame()")
        index = pandas.Index(self.times, name=self.time_name) if self.time_name else None
        return pandas.DataFrame(self.labels() if self.categories else self.values, index, self.names)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        rate = "" if self.sampling_rate is None else f", sampling rate {self.sampling_rate:g}"
        return "\n  ".join([f"Recording of {len(self)} samples: {', '.join(self.names)}{rate}", *self.notes])


class ReadOptions(TypedDict, total=False):
    column: str | int | Sequence[str | int] | None
    samples: str | None
    flatten: bool | None
    missing: str | float | Sequence[str | float] | None
    gaps: Literal["keep", "close"] | None
    categorical: bool | None
    sampling_rate: float | None
    time_unit: str | None
    format: Literal["auto", "text", "npy", "wav", "edf", "mat", "raw", "npz", "wfdb", "brainvision"] | None
    encoding: str | None
    delimiter: str | None
    decimal: str | None
    header: bool | Literal["auto", "yes", "no"] | None
    skip_lines: int | None
    skip_footer: int | None
    variable: str | None
    layout: Literal["auto", "columns", "rows"] | None
    raw_type: str | None
    raw_channels: int | None
    raw_offset: int | None
    big_endian: bool | None


@keywords(_core.read_options + own(categorical='read words, for match="category"'))
def read(path: FilePath, **given: Unpack[ReadOptions]) -> Recording:
    """Reads a text, NPY, NPZ, WAV, EDF, BDF, WFDB, BrainVision, MAT or raw file as the command does.

    By default it takes the only column of numbers that is not a time or an index. `column` and `missing` may
    be lists, and `header` True or False.

    Raises:
        OSError: The file cannot be read.
        ValueError: It is damaged, or does not hold what was asked for.
    """
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    options["column"] = ",".join(_words(options.get("column", ())))
    options["missing"] = _words(options.get("missing", ()))
    if isinstance(options.get("header"), bool):
        options["header"] = "yes" if options["header"] else "no"
    file = os.fsencode(path)
    if b"\0" in file:
        raise ValueError("the path holds a null character")
    try:
        found = _core.read(file, options)
    except OSError as error:
        raise _specific(error, path) from None

    start, rate, channels = found.pop("start_time"), found["sampling_rate"], len(found["names"])
    if channels > 1:
        found["values"] = found["values"].reshape(-1, channels)
    if len(found["times"]) == 0:
        first = found["first_sample"] if rate is None else 0
        found["times"] = times = np.arange(first, first + len(found["values"]), dtype=np.float64)
        if rate is not None:
            times /= rate
            times += start
    _log.caution(found["cautions"])
    return Recording(**found)


def _words(value: object) -> list[str]:
    return [str(each) for each in np.atleast_1d(np.array(value, dtype=object))]


def _specific(error: OSError, path: FilePath) -> OSError:
    """FileNotFoundError or its like, which Python's own open() tells apart."""
    try:
        open(path, "rb").close()
    except OSError as specific:
        return specific
    return error


def roessler(length: int, seed: int = 0) -> NDArray[np.float64]:
    """The benchmark's signal: x of the Rössler system with a = b = 0.25 and c = 4, sampled every 0.05.

    A seed other than 0 moves the starting point. Equal arguments give equal bits on every machine.
    """
    return _core.roessler(length, seed)
