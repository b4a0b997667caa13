"""Python's durations, dates and indexes, as the library's rules of time take them."""

from __future__ import annotations

import datetime
import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

Duration: TypeAlias = str | datetime.timedelta | np.timedelta64

_TABLES = _core.rqa_options + _core.window_options + _core.embed_options + _core.surrogate_options
_IN_SAMPLES = {option["name"] for option in _TABLES if option["in_samples"]}
_PERIODS = {option["name"] for option in _TABLES if option["in_samples"] and option["type"] == "float"}
_SECOND = np.timedelta64(1, "s")


def _as_text(value: object) -> str | None:
    """A duration as the command takes it; None if the value is no duration."""
    if isinstance(value, str):
        return value if _core.is_in_time(value) else None
    if isinstance(value, datetime.timedelta):
        return f"{value / datetime.timedelta(seconds=1)!r}s"
    if not isinstance(value, np.timedelta64):
        return None
    if np.datetime_data(value.dtype)[0] in ("Y", "M"):
        return f"{float(value / np.timedelta64(1, 'M'))!r}mo"
    return f"{float(value / _SECOND)!r}s"


def _holds_duration(value: Any) -> bool:
    if isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) == 1:
        return any(map(_as_text, value))
    return _as_text(value) is not None


def with_durations(options: Mapping[str, Any]) -> list[str]:
    """The names of the options that count samples, and are given in time."""
    return [name for name in options if name in _IN_SAMPLES and _holds_duration(options[name])]


def stand_ins(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options with 1 for each duration, until the series is known."""
    return {**options, **dict.fromkeys(with_durations(options), 1)}


def in_samples(options: Mapping[str, Any], line: _core.Timeline | None) -> dict[str, Any]:
    """The options with their durations as counts of these samples."""

    def count(name: str, value: Any) -> Any:
        if text := _as_text(value):
            return (_core.period_in_samples if name in _PERIODS else _core.count_samples)(line, name, text)
        return [count(name, each) for each in value] if _holds_duration(value) else value

    return {**options, **{name: count(name, options[name]) for name in with_durations(options)}}


def time_range(chosen: slice) -> str | None:
    """A slice of durations, dates or times of day as the command takes it; None for one of counts."""

    def as_text(end: object) -> str | None:
        if isinstance(end, (datetime.date, np.datetime64)):
            return str(end)
        return f"T{end}" if isinstance(end, datetime.time) else _as_text(end)

    ends = chosen.start, chosen.stop
    if not any(map(as_text, ends)):
        return None
    return ":".join("" if end is None else as_text(end) or str(end) for end in ends)


def plain_index(index: Any) -> Any:
    """A pandas index of periods or of date objects as one of datetimes, and one of timedeltas in seconds."""
    pandas = sys.modules["pandas"]
    if isinstance(index, pandas.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pandas.TimedeltaIndex):
        return (index / _SECOND).rename("time (s)")
    return pandas.DatetimeIndex(index) if index.dtype == object and index.inferred_type == "date" else index


def timeline_of(times: Any, name: str, time_unit: str | None) -> _core.Timeline | None:
    """Of an array or a pandas index. None unless time runs forward, or dates run one way."""
    fields: dict[str, Any] = {"time_name": name, "time_unit": time_unit}
    if times.dtype.kind == "M":
        times, clock = _from_dates(times)
        fields |= clock
    numbers = np.ascontiguousarray(times, np.float64)
    steps = np.diff(numbers)
    if not (np.isfinite(numbers).all() and ((steps >= 0).all() or ("epoch" in fields and (steps < 0).all()))):
        return None
    if name != "index" or time_unit:
        return _core.Timeline.of(numbers, fields)
    # Whole numbers without a name only label the rows, unless they are dates.
    line = _core.Timeline.of(numbers, fields | {"time_name": "time"})
    return line if line.has_clock() else None


def _from_dates(times: Any) -> tuple[NDArray[np.float64], dict[str, Any]]:
    offset = None
    if getattr(times, "tz", None) is not None and not times.hasnans:
        local = times.tz_localize(None)
        # Days keep to the local clock when summer time begins, and hours do not.
        if len(local) > 1 and abs(local[1] - local[0]) >= datetime.timedelta(hours=23):
            times = local
        else:
            offset = times[0].utcoffset().total_seconds()
    dates = naive(times)
    epoch = float((dates[0].astype("M8[us]") - np.datetime64(0, "us")) / _SECOND) + (offset or 0)
    # Nanoseconds overflow over three centuries, so whole seconds are taken apart from their fractions.
    whole = dates.astype("M8[s]")
    fractions = (dates - whole) / _SECOND
    seconds = (whole - whole[0]) / _SECOND + (fractions - fractions[0])
    return seconds, {"seconds_per_unit": 1, "epoch": epoch, "utc_offset": offset}


def naive(times: Any) -> NDArray[np.datetime64]:
    """Dates with a zone go to UTC."""
    return np.asarray(times if getattr(times, "tz", None) is None else times.tz_convert(None))


def dates_of(line: _core.Timeline) -> NDArray[np.datetime64]:
    """On the series' own clock. Times of day lie on 1970-01-01."""
    return np.round(line.seconds() * 1e6).astype("M8[us]")


def date_columns(results: Sequence[Any]) -> dict[str, list[Any]]:
    """The results' "date" and "end_date" for a table, if any has them. Times of day stay text."""
    if not any(result.date for result in results):
        return {}

    def parsed(text: str | None) -> Any:
        return datetime.datetime.fromisoformat(text) if text and text[4] == "-" else text

    return {name: [parsed(getattr(result, name)) for result in results] for name in ("date", "end_date")}
