"""The times of pandas' objects, in an index or a column, which the library finds as it does in a file."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._containers import from_xarray
from ._files import Recording

# The key of a laid-out frame's attrs, which its windows inherit.
_CAUTIONS = "clrecur.cautions"


def laid_out(source: Any, what: str = "the series") -> Any:
    """For pandas' and xarray's objects: their signals, indexed by their times, with NaN for absent rows."""
    source = from_xarray(source, what)
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame | pandas.Series):
        return source
    if source.empty or _CAUTIONS in source.attrs:
        return source
    source = _on_grid_of_index(source)
    if source.ndim == 1 or (source.columns.dtype.kind in "iu" and all(t.kind != "M" for t in source.dtypes)):
        return source
    layout = _layout([column for _, column in source.items()])
    if len(layout["signals"]) == source.shape[1]:
        return source
    frame = _with_holes(source.iloc[:, layout["signals"]], layout)
    if len(layout["times"]) and (layout["dated"] or frame.index.dtype.kind not in "Mm"):
        frame = frame.set_axis(_index(layout, source.iloc[:, layout["time_column"]]))
    frame.attrs = {_CAUTIONS: cautions_of(source) + layout["cautions"]}
    return frame


def _on_grid_of_index(source: Any) -> Any:
    index = source.index
    if index.nlevels > 1 or (index.dtype.kind in "iu" and index.name is None):
        return source
    if index.dtype.kind in "Mm" and index.freq is not None:
        return source
    times = index.to_series(name="time" if index.dtype.kind == "m" else None)
    layout = _layout([times, sys.modules["pandas"].Series(np.zeros(len(index)), name="signal")])
    is_no_time = any(caution["kind"] == "column-left-out" for caution in layout["cautions"])
    if not len(layout["places"]) or (is_no_time and index.dtype.kind in "iu"):
        return source
    source = _with_holes(source, layout)
    if len(layout["times"]):
        source = source.set_axis(_index(layout, times))
    source.attrs = {_CAUTIONS: layout["cautions"]}
    return source


def _layout(columns: list[Any]) -> dict[str, Any]:
    described = [
        ("" if each.name is None else str(each.name), each.dtype.kind == "M", _cells(each))
        for each in columns
    ]
    return _core.lay_out_frame(described, len(columns[0]))


def _with_holes(source: Any, layout: dict[str, Any]) -> Any:
    if not len(places := layout["places"].astype(np.intp)):
        return source
    # As floats, long whole numbers would no longer be distinct labels.
    table = source.to_frame() if source.ndim == 1 else source
    if (table.select_dtypes("integer").abs() > 2**53).any(axis=None):
        source = source.astype(object)
    return source.set_axis(places).reindex(range(places[-1] + 1))


def cautions_of(source: Any) -> list[dict[str, str]]:
    """Those from reading a file, or from laying out a DataFrame."""
    if isinstance(source, Recording):
        return source.cautions
    return list(getattr(source, "attrs", {}).get(_CAUTIONS, ()))


def _cells(column: Any) -> NDArray[np.float64] | list[str]:
    if column.dtype.kind == "M":
        column = column - sys.modules["pandas"].Timestamp(0, tz=column.dt.tz)
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "fiub":
        numbers: NDArray[np.float64] = column.to_numpy(np.float64, na_value=np.nan)
        return np.require(numbers, requirements=["C", "A"])
    return [ascii(str(cell))[1:-1] for cell in column]


def _index(layout: dict[str, Any], column: Any) -> Any:
    pandas = sys.modules["pandas"]
    if column.dtype.kind == "m":
        return pandas.to_timedelta(layout["times"], unit="s")
    if not layout["dated"]:
        # The name tells what the numbers count.
        name = f"{column.name} (s since 00:00)"
        return pandas.Index(layout["times"], name=column.name if column.dtype.kind in "fiub" else name)
    dates = pandas.DatetimeIndex(np.round(layout["times"] * 1e6).astype("M8[us]"), name=column.name)
    zone = getattr(column.dtype, "tz", None)
    if column.dtype.kind == "O":
        with contextlib.suppress(ValueError, TypeError):
            zone = pandas.Timestamp(column.iloc[0]).tz
    return dates if zone is None else dates.tz_localize("UTC").tz_convert(zone)
