"""The differences between the measures of two segments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._inputs import Inputs
from ._keywords import OWN_PLOT, keywords
from ._options import OwnPlotOptions
from ._results import RqaResult, make_results
from ._samples import SeriesLike
from ._stored import Stored, Tabular, as_json, optional_module

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Comparison(Stored, Tabular):
    """What compare() returns.

    Attributes:
        differences: For each measure, its value in the "first" and "second" segment, their "difference"
            (second less first), and the ends "low" and "high" of its interval. What is undefined is NaN.
        first, second: The RqaResult of each segment.
    """

    def __init__(self, first: RqaResult, second: RqaResult, differences: dict[str, dict[str, float]]) -> None:
        self.first, self.second, self.differences = first, second, differences

    @property
    def cautions(self) -> list[dict[str, str]]:
        return self.first.cautions + self.second.cautions

    def _rows(self) -> list[dict[str, Any]]:
        return [{"measure": name, **numbers} for name, numbers in self.differences.items()]

    def to_frame(self) -> pandas.DataFrame:
        """A row for each measure."""
        return optional_module("pandas", "to_frame()").DataFrame(self._rows())

    def to_dict(self) -> dict[str, Any]:
        """What `clrecur compare --json` writes, with None for an undefined value."""
        segments = {"first": self.first.to_dict(), "second": self.second.to_dict()}
        return {"differences": as_json(self.differences), **segments, **_core.versions}

    def _table(self) -> tuple[str, list[list[Any]]]:
        rows = self._rows()
        title = (
            f"Comparison: second less first, with {100 * self.first.parameters['confidence']:g}% intervals"
        )
        return title, [list(rows[0]), *(list(row.values()) for row in rows)]


@keywords(OWN_PLOT)
def compare(first: SeriesLike, second: SeriesLike, **options: Unpack[OwnPlotOptions]) -> Comparison:
    """The differences between the measures of two segments that do not overlap, each with an interval.

        compare(x[:3000], x[3000:], dim=3, delay=6).differences["DET"]

    It takes the options of rqa(). What is "auto" is chosen on the first, and `confidence` is 0.95 by default.
    """
    one = Inputs(first, options, "the first segment")
    two = Inputs(second, {**options, "device": one.context}, "the second segment")
    one.refuse_lists("compare")
    if one.counts() != two.counts():
        raise ValueError("the segments differ in their sampling rates, so their measures cannot be compared")
    records, differences = _core.compare(
        one.context._native, one.native, two.native, one.request, one.progress
    )
    (before,), (after,) = make_results(records[:1], one, None), make_results(records[1:], two, None)
    return Comparison(before, after, differences)
