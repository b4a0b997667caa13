"""MNE's Raw and xarray's objects, as containers that keep their times. Neither package is imported."""

from __future__ import annotations

import sys
from typing import Any, Protocol

import numpy as np

from . import _log
from ._files import Recording


class Raw(Protocol):
    def get_data(self, *arguments: Any, **options: Any) -> Any: ...


class Dataset(Protocol):
    def to_array(self, *arguments: Any, **options: Any) -> Any: ...


def adapted(source: Any, what: str) -> Any:
    """A Recording for a Raw, a pandas object for xarray's, and otherwise the source itself."""
    mne = sys.modules.get("mne.io.base")
    if mne is not None and isinstance(source, mne.BaseRaw):
        return _from_raw(source, what)
    return from_xarray(source, what)


def from_xarray(source: Any, what: str) -> Any:
    xarray = sys.modules.get("xarray")
    if xarray is not None and isinstance(source, xarray.Dataset):
        source = source.to_array("variable")
    if xarray is not None and isinstance(source, xarray.DataArray):
        return _from_data_array(source, what)
    return source


def _from_raw(raw: Any, what: str) -> Recording:
    """As in MNE's own analyses, event channels and bad channels are left out, and bad spans are missing."""
    names, kinds = raw.ch_names, raw.get_channel_types()
    places = range(len(names))
    picks = [k for k in places if kinds[k] != "stim" and names[k] not in raw.info["bads"]] or list(places)
    others = ", ".join(names[k] for k in places if k not in picks)
    notes = [f"left out the event channels and bad channels of {what}: {others}"] if others else []
    for note in notes:
        _log.receive(_log.INFO, note)
    values = raw.get_data(picks, reject_by_annotation="NaN", verbose="error").T
    date = raw.info["meas_date"]
    return Recording(
        values=values[:, 0] if len(picks) == 1 else values,
        names=[names[k] for k in picks],
        units=[""] * len(picks),
        times=raw.times,
        time_name="time (s)",
        sampling_rate=float(raw.info["sfreq"]),
        first_sample=0,
        categories=[],
        notes=notes,
        seconds_per_unit=1.0,
        epoch=None if date is None else date.timestamp() + raw.first_time,
    )


def _from_data_array(array: Any, what: str) -> Any:
    along = [
        coordinate for coordinate in array.coords.values() if coordinate.ndim == 1 and coordinate.size > 1
    ]
    time = next(filter(_holds_dates, along), None)
    if time is None:
        time = next((coordinate for coordinate in along if _is_named_time(coordinate.name)), None)
    array = array.squeeze()
    if array.ndim not in (1, 2):
        raise ValueError(f"{what} must have a dimension of time and at most one more, but has {array.dims}")
    dimension = next(filter(_is_named_time, array.dims), array.dims[0]) if time is None else time.dims[0]
    table = array.transpose(dimension, ...).to_pandas()
    if time is None:
        time = array.coords.get(dimension) if dimension in array.coords else None
    return table if time is None else table.set_axis(_time_index(time))


def _is_named_time(name: object) -> bool:
    return str(name).lower() in ("time", "times", "t")


def _holds_dates(coordinate: Any) -> bool:
    return coordinate.dtype.kind in "Mm" or hasattr(coordinate.values[0], "calendar")


def _time_index(time: Any) -> Any:
    index, unit = time.to_index(), time.attrs.get("units")
    if hasattr(index, "calendar"):
        # The calendars of climate models have dates that no other has, so only the days are counted.
        days = [(date - index[0]).total_seconds() / 86400 for date in index]
        return sys.modules["pandas"].Index(np.array(days), name="time (days)")
    return index.rename(f"{time.name} ({unit})") if unit and index.dtype.kind in "iuf" else index
