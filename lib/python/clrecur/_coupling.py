"""The coupling between the channels of a series."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _time
from ._inputs import Inputs
from ._keywords import OWN_PLOT, keywords
from ._options import CoupleOptions
from ._results import add_times
from ._samples import Samples, SeriesLike
from ._stored import Computed, Tabular, as_json, first_and_last, optional_module

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure
    from typing_extensions import Unpack


class CoupleResult(Computed, Tabular):
    """One measure for each pair of channels, as couple() returns it.

    Attributes:
        matrix: Channels by channels, or windows by those. A row's channel is the first series of its pairs.
            The main diagonal and what is undefined are NaN.
        measure, channels: The names of the measure and of the channels.
        windows: For each window a dict of its "start", and where the series has them its "time" and dates.
        parameters: Every option, with what "auto" chose.
    """

    matrix: NDArray[np.float64]
    measure: str
    channels: list[str]
    windows: list[dict[str, Any]]
    parameters: dict[str, Any]
    samples: int
    _samples: Samples | None = None

    def _columns(self) -> dict[str, Any]:
        first, second = np.nonzero(~np.eye(len(self.channels), dtype=bool))
        values = self.matrix[..., first, second].ravel()
        places = [SimpleNamespace(**{"date": None, "end_date": None} | each) for each in self.windows]
        by_window = {
            name: [each[name] for each in self.windows] for name in (self.windows[0] if places else ())
        }
        by_window |= _time.date_columns(places)
        columns = {name: np.repeat(np.array(column), len(first)) for name, column in by_window.items()}
        names = np.array(self.channels, object)
        return columns | {
            "first": np.resize(names[first], len(values)),
            "second": np.resize(names[second], len(values)),
            self.measure: values,
        }

    def to_frame(self) -> pandas.DataFrame:
        """A tidy table: a row for each window and ordered pair."""
        return optional_module("pandas", "to_frame()").DataFrame(self._columns())

    def to_dict(self) -> dict[str, Any]:
        """What `clrecur couple --json` writes, with None for an undefined value."""
        record = {name: value for name, value in vars(self).items() if name not in ("windows", "_samples")}
        if self.windows:
            matrices = zip(self.windows, record.pop("matrix"), strict=True)
            record["results"] = [place | {"matrix": matrix} for place, matrix in matrices]
        return dict(as_json(record), **_core.versions)

    def plot(self) -> Figure:
        """Draws a heat map with Matplotlib: of the matrix, or for windows of each pair over time."""
        from . import _study_figures

        label = (
            self.measure
            if self.measure in ("CPR", "MCR")
            else f"{self.measure} of the {self.parameters['pairing']} plot"
        )
        if not self.windows:
            return _study_figures.coupling_matrix(self.matrix, self.channels, label)
        starts = [each["start"] for each in self.windows]
        return _study_figures.coupling_over_time(
            self.matrix, self.channels, label, starts, self.parameters["window"], self._samples
        )

    def _table(self) -> tuple[str, list[list[Any]]]:
        title = f"CoupleResult of {len(self.channels)} channels: {self.measure}"
        if self.windows or len(self.channels) > 12:
            return title, first_and_last(self._columns())
        return title, [
            ["", *self.channels],
            *([name, *row] for name, row in zip(self.channels, self.matrix, strict=True)),
        ]

    def _to_state(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_samples"} | {
            "matrix": self.matrix.tolist()
        }

    def _from_state(self, state: dict[str, Any]) -> None:
        vars(self).update(state, matrix=np.array(state["matrix"]))


@keywords(_core.couple_options + OWN_PLOT + _core.window_options)
def couple(series: SeriesLike, **options: Unpack[CoupleOptions]) -> CoupleResult:
    """Gives one measure for each pair of a series' channels, also in windows.

        couple(frame, dim=3, delay=5).matrix
        couple(frame, measure="CPR", window=1000).plot()

    The default is RR of the pair's joint plot: the share of the cells that recur in both channels.

    Args:
        series: Samples by channels, such as a DataFrame or what read(path, column="all") returns.
    """
    inputs = Inputs(series, options)
    inputs.refuse_lists("couple")
    request = _core.Request.read(dict(inputs.options), options.get("pairing") == "cross")[0]
    record = _core.couple(inputs.context._native, inputs.native, request, inputs.options, inputs.progress)
    count, parameters = record["channels"], record["parameters"]
    matrices = record.pop("values").reshape(-1, count, count)
    starts = range(0, len(matrices) * parameters["step"], parameters["step"]) if inputs.lists else ()
    places = [SimpleNamespace(start=start, samples=parameters["window"]) for start in starts]
    add_times(places, inputs)
    record |= {
        "measure": parameters["measure"],
        "channels": inputs.first.names() or [f"column {k + 1}" for k in range(count)],
        "matrix": matrices if inputs.lists else matrices[0],
        "windows": [
            {name: value for name, value in vars(each).items() if name != "samples"} for each in places
        ],
        "cautions": inputs.cautions + record["cautions"],
        "_samples": inputs.first,
    }
    _log.caution(record["cautions"])
    return CoupleResult(record)
