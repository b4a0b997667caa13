"""The results of significance tests."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _time
from ._results import RqaResult, RqaResults
from ._stored import Stored, Tabular, as_json, first_and_last, optional_module

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

_USUAL_MEASURES = ("DET", "L", "LAM", "TT")


def _names_to_draw(measures: str | Sequence[str] | None, held: dict[str, dict[str, Any]]) -> list[str]:
    if measures is None:
        tested = [name for name, test in held.items() if not np.isnan(test["p"]).all()]
        usual = [name for name in ("RRpeak", *_USUAL_MEASURES) if name in tested]
        measures = usual or tested[:1] or _USUAL_MEASURES
    names = [measures] if isinstance(measures, str) else list(measures)
    if not names or not set(held) >= set(names):
        raise ValueError(f"cannot plot {names}: this test holds {', '.join(held) or 'nothing'}")
    return names


class SignificanceResult(Stored, Tabular):
    """One test, as significance() returns it. What is undefined is NaN.

    Attributes:
        measures: For each measure, a dict: the signal's "value", the rank "p" and the "z"; the "mean" and
            "deviation" of the "defined" surrogates; and the band from "low" to "high", outside which p is at
            most alpha. An open side is infinite. "p_corrected", "low_corrected" and "high_corrected" allow
            for all measures and windows together. A cross plot adds "RRpeak", with its "lag".
        profile: For a whole cross plot under shifts, the arrays "lag" and "RR", the band of each lag from
            "low" to "high", and "high_corrected" for all lags together. Otherwise None.
        null_values: For each measure, an array of the surrogates' values, of at most the first 10,000.
        observed: The signal's own RqaResult. Its `seconds` and `device` are those of the whole call.
    """

    def __init__(
        self,
        observed: RqaResult,
        options: dict[str, Any],
        measures: dict[str, dict[str, float]],
        null_values: dict[str, NDArray[np.float64]],
        profile: dict[str, NDArray[Any]],
    ) -> None:
        self.profile = profile or None
        self.observed = observed
        self.measures = measures
        self.null_values = null_values
        self._options = options

    @property
    def seed(self) -> int:
        return int(self._options["seed"])

    @property
    def cautions(self) -> list[dict[str, str]]:
        """Doubts about the test or the analysis, each with its "kind" and "message"."""
        return self.observed.cautions

    @property
    def parameters(self) -> dict[str, Any]:
        """Every option of the plot and of the test, as it took effect."""
        return self.observed.parameters | self._options

    def to_dict(self, *, null_values: bool = False) -> dict[str, Any]:
        """What `clrecur significance --json` writes, with None for an undefined value."""
        measures: dict[str, dict[str, Any]] = {name: dict(test) for name, test in self.measures.items()}
        for name in measures if null_values else ():
            measures[name]["null_values"] = self.null_values[name]
        own: dict[str, Any] = {"parameters": self.parameters, "measures": measures, "seed": self.seed}
        own |= {"profile": self.profile} if self.profile else {}
        return dict(self.observed.to_dict(), **as_json(own))

    def _rows(self, *, dates: bool = True) -> list[dict[str, Any]]:
        place = {name: getattr(self.observed, name) for name in ("start", "time")}
        place = {name: value for name, value in place.items() if value is not None}
        last = {name: column[0] for name, column in _time.date_columns([self.observed]).items() if dates}
        return [{**place, "measure": name, **test, **last} for name, test in self.measures.items()]

    def to_frame(self) -> pandas.DataFrame:
        """A row for each measure."""
        return optional_module("pandas", "to_frame()").DataFrame(self._rows())

    def plot(self, measures: str | Sequence[str] | None = None) -> Figure:
        """Draws the null distribution of each measure with Matplotlib, and marks the signal's value.

        A test of lags shows the lag profile in its bands instead.
        """
        from . import _significance_figures

        if self.profile:
            return _significance_figures.lag_profile(
                self.profile, self.measures["RRpeak"], self._options["alpha"]
            )
        return _significance_figures.null_distributions(
            self._title(), self.measures, self.null_values, _names_to_draw(measures, self.measures)
        )

    def _title(self) -> str:
        return "{count} {method} surrogates, seed {seed}, {alternative}".format(**self._options)

    def _table(self) -> tuple[str, list[list[Any]]]:
        rows = self._rows(dates=False)
        return f"SignificanceResult of {self._title()}", [
            list(rows[0]),
            *[list(row.values()) for row in rows],
        ]

    def _to_state(self) -> dict[str, Any]:
        return {
            "observed": self.observed.__getstate__(),
            "options": self._options,
            "measures": self.measures,
            "null_values": {name: values.tolist() for name, values in self.null_values.items()},
            "profile": {name: values.tolist() for name, values in (self.profile or {}).items()},
        }

    def _from_state(self, state: dict[str, Any]) -> None:
        self.observed = RqaResult()
        self.observed.__setstate__(state["observed"])
        self._options, self.measures = state["options"], state["measures"]
        self.null_values = {name: np.array(values) for name, values in state["null_values"].items()}
        self.profile = {name: np.array(values) for name, values in state.get("profile", {}).items()} or None


class SignificanceResults(Stored, Tabular, Sequence[SignificanceResult]):
    """The tests of windows: a sequence of SignificanceResult."""

    def __init__(self, results: Iterable[SignificanceResult]) -> None:
        self._results = list(results)

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: int) -> SignificanceResult: ...
    @overload
    def __getitem__(self, index: slice) -> SignificanceResults: ...
    def __getitem__(self, index: int | slice) -> SignificanceResult | SignificanceResults:
        return SignificanceResults(self._results[index]) if isinstance(index, slice) else self._results[index]

    @property
    def seed(self) -> int:
        return self[0].seed

    @cached_property
    def measures(self) -> dict[str, dict[str, NDArray[Any]]]:
        """As in SignificanceResult, but with an array over the windows for each number."""
        return {
            name: {key: np.array([result.measures[name][key] for result in self]) for key in test}
            for name, test in (self[0].measures.items() if self else ())
        }

    def to_frame(self) -> pandas.DataFrame:
        """A row for each window and measure."""
        return optional_module("pandas", "to_frame()").DataFrame(
            [row for each in self for row in each._rows()]
        )

    def to_dict(self, *, null_values: bool = False) -> dict[str, Any]:
        """What `clrecur significance --json` writes: {"results": [...]}."""
        results = [result.to_dict(null_values=null_values) for result in self]
        call = {name: results[0][name] for name in ("seed", "seconds") if results}
        return {"results": results, **call, **_core.versions}

    def plot(self, measures: str | Sequence[str] | None = None) -> Figure:
        """Draws measures over the windows with Matplotlib, each in its simultaneous band."""
        from . import _significance_figures

        names = _names_to_draw(measures, self.measures)
        curves = {name: self.measures[name]["value"] for name in names}
        figure = RqaResults(result.observed for result in self)._draw(curves)
        return _significance_figures.add_bands(
            figure, self[0]._title(), self[0]._options["alpha"], self.measures, names
        )

    def __repr__(self) -> str:
        return f"SignificanceResults of {len(self)} windows" + (f": {self[0]._title()}" if self else "")

    def _table(self) -> tuple[str, list[list[Any]]]:
        columns: dict[str, Any] = {"start": [result.observed.start for result in self]}
        columns |= {name: test["p_corrected"] for name, test in self.measures.items()}
        return f"{self!r}; p_corrected of each measure", first_and_last(columns)

    def _to_state(self) -> dict[str, Any]:
        return {"results": self._results}

    def _from_state(self, state: dict[str, Any]) -> None:
        self._results = state["results"]
