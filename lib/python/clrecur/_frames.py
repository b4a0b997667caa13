"""A DataFrame's time and index columns, which the library tells from signals as it does in a file."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._files import Recording

# The key of a laid-out frame's attrs, which its windows inherit.
_CAUTIONS = "clrecur.cautions"


def laid_out(source: Any) -> Any:
    """For a DataFrame with named columns: its signals, indexed by its times, with NaN for absent rows."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame) or _CAUTIONS in source.attrs:
        return source
    if source.empty or (source.columns.dtype.kind in "iu" and all(t.kind != "M" for t in source.dtypes)):
        return source
    columns = [(str(name), column.dtype.kind == "M", _cells(column)) for name, column in source.items()]
    layout = _core.lay_out_frame(columns, len(source))
    if len(layout["signals"]) == len(columns):
        return source
    frame = source.iloc[:, layout["signals"]]
    if len(places := layout["places"].astype(np.intp)):
        # As floats, long whole numbers would no longer be distinct labels.
        if (frame.select_dtypes("integer").abs() > 2**53).any(axis=None):
            frame = frame.astype(object)
        frame = frame.set_axis(places).reindex(range(places[-1] + 1))
    if len(layout["times"]):
        frame = frame.set_axis(_index(layout, source.iloc[:, layout["time_column"]]))
    frame.attrs = {_CAUTIONS: layout["cautions"]}
    return frame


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
        return np.require(column.to_numpy(np.float64, na_value=np.nan), requirements=["C", "A"])
    return [ascii(str(cell))[1:-1] for cell in column]


def _index(layout: dict[str, Any], column: Any) -> Any:
    pandas = sys.modules["pandas"]
    if column.dtype.kind == "m":
        return pandas.to_timedelta(layout["times"], unit="s")
    if not layout["dated"]:
        # The name tells what the numbers count.
        name = f"{column.name} (s)" if column.dtype.kind == "m" else f"{column.name} (s since 00:00)"
        return pandas.Index(layout["times"], name=column.name if column.dtype.kind in "fiub" else name)
    dates = pandas.DatetimeIndex(np.round(layout["times"] * 1e6).astype("M8[us]"), name=column.name)
    zone = getattr(column.dtype, "tz", None)
    if column.dtype.kind == "O":
        with contextlib.suppress(ValueError, TypeError):
            zone = pandas.Timestamp(column.iloc[0]).tz
    return dates if zone is None else dates.tz_localize("UTC").tz_convert(zone)
