"""Sample, approximate, cross and multiscale entropy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _time
from ._inputs import Inputs
from ._keywords import RUNNING, TIMING, keywords, own
from ._options import EntropyOptions
from ._results import add_times
from ._samples import Samples, SeriesLike
from ._stored import Computed, Stored, Tabular, first_and_last, optional_module, show

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure
    from typing_extensions import Unpack


class EntropyResult(Computed, Tabular):
    """The entropies of one series or window. What is undefined is NaN.

    Attributes:
        measures: SampEn and ApEn, and with several scales CI, the sum of SampEn over them.
        by_scale: The lists "scale", "SampEn" and "ApEn", and the pairs behind SampEn: "matches" for `dim`
            samples, and "longer_matches" for one more.
        parameters: Every option as it took effect. "threshold" is a distance.
        start, time, date, end_date: As in RqaResult.
    """

    measures: dict[str, float]
    by_scale: dict[str, list[Any]]
    parameters: dict[str, Any]
    samples: int
    start: int | None = None
    time: Any = None
    date: str | None = None
    end_date: str | None = None

    def to_frame(self) -> pandas.DataFrame:
        """A row for each scale."""
        return optional_module("pandas", "to_frame()").DataFrame(self.by_scale)

    def plot(self) -> Figure:
        """Draws the entropies against the scale with Matplotlib."""
        from . import _figures

        curves = {name: np.array(self.by_scale[name]) for name in ("SampEn", "ApEn")}
        return _figures.measures(curves, {"scale": self.by_scale["scale"]}, self.samples, {})

    def _table(self) -> tuple[str, list[list[Any]]]:
        title = ", ".join(f"{name} {show(self.parameters[name])}" for name in ("dim", "delay", "threshold"))
        title += f"; CI {show(self.measures['CI'])}" if "CI" in self.measures else ""
        return f"EntropyResult of {self.samples} samples: {title}", first_and_last(self.by_scale)


class EntropyResults(Stored, Tabular, Sequence[EntropyResult]):
    """The entropies of windows: a sequence of EntropyResult."""

    _samples: Samples | None = None

    def __init__(self, results: Iterable[EntropyResult], samples: Samples | None = None) -> None:
        self._results, self._samples = list(results), samples

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: int) -> EntropyResult: ...
    @overload
    def __getitem__(self, index: slice) -> EntropyResults: ...
    def __getitem__(self, index: int | slice) -> EntropyResult | EntropyResults:
        return (
            EntropyResults(self._results[index], self._samples)
            if isinstance(index, slice)
            else self._results[index]
        )

    @cached_property
    def measures(self) -> dict[str, NDArray[np.float64]]:
        """Each measure as an array with a value for each window."""
        return {
            name: np.array([each.measures[name] for each in self])
            for name in (self[0].measures if self else ())
        }

    def _places(self) -> dict[str, list[Any]]:
        names = ("start", "time") if self and self[0].time is not None else ("start",)
        return {name: [getattr(each, name) for each in self] for name in names}

    def _columns(self) -> dict[str, Any]:
        thresholds = [each.parameters["threshold"] for each in self]
        return {**self._places(), "threshold": thresholds, **self.measures, **_time.date_columns(self)}

    def to_frame(self) -> pandas.DataFrame:
        """A row for each window."""
        return optional_module("pandas", "to_frame()").DataFrame(self._columns())

    def to_dict(self) -> dict[str, Any]:
        """What `clrecur entropy --json` writes: {"results": [...]}."""
        return {"results": [each.to_dict() for each in self], **_core.versions}

    def plot(self) -> Figure:
        """Draws the entropies under the signal with Matplotlib."""
        from . import _figures

        return _figures.measures(
            self.measures, self._places(), self[0].samples, {None: self._samples} if self._samples else {}
        )

    def _doubts(self) -> list[dict[str, str]]:
        return [caution for each in self for caution in each.cautions]

    def _table(self) -> tuple[str, list[list[Any]]]:
        return f"EntropyResults of {len(self)} windows", first_and_last(self._columns())

    def _to_state(self) -> dict[str, Any]:
        return {"_results": self._results}


_CROSS = own(cross="a second series, among whose vectors those of the first are sought")


@keywords([*_core.entropy_options, *_core.window_options, *_CROSS, _core.align_option, *TIMING, *RUNNING])
def entropy(series: SeriesLike, **options: Unpack[EntropyOptions]) -> Any:
    """Sample entropy (SampEn) and approximate entropy (ApEn), which are high for an irregular signal.

        entropy(x).measures["SampEn"]
        entropy(x, scales=10).plot()
        entropy(x, window=1000, step=500).to_frame()

    Returns:
        An EntropyResult; with `window`, EntropyResults.
    """
    inputs = Inputs(series, options)
    inputs.refuse_lists("entropy")
    records = _core.entropy(
        inputs.context._native, inputs.native, inputs.request, inputs.options, inputs.progress
    )
    results = [
        EntropyResult(record | {"cautions": inputs.cautions + record["cautions"]}) for record in records
    ]
    add_times(results, inputs)
    _log.caution(caution for result in results for caution in result.cautions)
    return EntropyResults(results, inputs.first) if inputs.lists else results[0]
