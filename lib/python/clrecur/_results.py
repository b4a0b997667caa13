"""The results of recurrence quantification."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _time
from ._inputs import Inputs
from ._keywords import SWEEPABLE
from ._matrix import RecurrencePlot
from ._stored import Stored, as_json, optional_module, show, table

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SIZES = ("samples", "vectors", "column_vectors", "invalid_vectors", "recurrent_cells", "counted_cells")
_LABELS = ("series", "start", "time")
_DATES = ("date", "end_date")
_THRESHOLDS = ("threshold", "min_threshold", "joint_thresholds")
_STORED = (*_SIZES, *_LABELS, *_THRESHOLDS, "measures", "undefined", "device", "seconds")


class RqaResult(Stored):
    """One analysis, as rqa() returns it.

    Attributes:
        measures: RR, DET, L, Lmax, DIV, ENTR, LAM, TT, Vmax, Ventr and those that options add.
        undefined: For each measure that is NaN, the reason.
        threshold: The distance that decided, after `rate` or `threshold_unit`; None if none did.
        vectors, column_vectors: The sides of the plot, which differ only in a cross plot.
        start: A window's first sample, from 0. `time` is its time if the series has a time axis.
        date, end_date: Those of the first and last sample in ISO 8601, if the series has dates or a clock.
        series: In a batch, the place or key of the series.
        cautions: Doubts about the result, each with its "kind" and "message". They are warned of too.
        device, placement: Where the call ran; and the "reason", with the seconds that "auto" estimated.
        seconds: Where the time of the whole call went.
    """

    measures: dict[str, float]
    undefined: dict[str, str]
    threshold: float | None
    min_threshold: float | None
    joint_thresholds: list[float | None]
    samples: int
    vectors: int
    column_vectors: int
    invalid_vectors: int
    recurrent_cells: int
    counted_cells: int
    start: int | None
    time: Any = None
    date: str | None = None
    end_date: str | None = None
    series: Hashable = None
    cautions: list[dict[str, str]]
    device: dict[str, Any]
    placement: dict[str, Any] | None = None
    seconds: dict[str, float]
    _spec: dict[str, Any]
    _call: dict[str, Any]
    _tables: dict[str, bytes]  # rows of int64
    _inputs: Inputs | None = None

    def _record(self, *, histograms: bool = False, arrays: bool = False) -> dict[str, Any]:
        return _core.rqa_record(vars(self), histograms, arrays)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every option as it took effect: `threshold` is a distance, and `threshold_share` what was given."""
        return _core.rqa_parameters(vars(self))

    @cached_property
    def histograms(self) -> dict[str, dict[int, int]]:
        """The number of lines of each length: "diagonal", "vertical" and maybe "recurrence_times"."""
        kinds = (kind for kind in ("diagonal", "vertical", "recurrence_times") if kind in self._tables)
        tables = {kind: np.frombuffer(self._tables[kind], np.int64).tolist() for kind in kinds}
        return {kind: dict(zip(table[::2], table[1::2], strict=True)) for kind, table in tables.items()}

    @cached_property
    def profile(self) -> dict[str, NDArray[Any]] | None:
        """With profile=True, the arrays "lag" and "RR". At a positive lag the first series leads."""
        return self._record(arrays=True).get("profile")

    @cached_property
    def per_vector(self) -> dict[str, NDArray[Any]] | None:
        """With network=True, the arrays "degree" and "clustering", by vector."""
        return self._record(arrays=True).get("per_vector")

    def to_dict(self, *, histograms: bool = False) -> dict[str, Any]:
        """What `clrecur rqa --json` writes, with None for an undefined value."""
        labels = {
            name: getattr(self, name) for name in (*_LABELS, *_DATES) if getattr(self, name) is not None
        }
        held = {
            name: getattr(self, name) for name in ("measures", "cautions", "device", "placement", "seconds")
        }
        return dict(as_json(labels | self._record(histograms=bool(histograms), arrays=True) | held))

    def to_frame(self) -> pandas.DataFrame:
        """One row of parameters and measures."""
        return RqaResults([self]).to_frame()

    def recurrence_plot(self) -> RecurrencePlot:
        """The plot that was analysed, for its matrix or picture. A pickled result has no samples for it."""
        series, options = self._source().again(self._call["joint"], self.start, self.samples)
        plot = RecurrencePlot(series, **self._spec, **options)
        plot._start = self.start or 0
        return plot

    def _source(self) -> Inputs:
        if self._inputs is None:
            raise ValueError("a stored result holds no samples: make a clrecur.RecurrencePlot of them")
        return self._inputs

    def plot(
        self, kind: Literal["recurrence", "histograms", "profile"] | None = None, *, ax: Axes | None = None
    ) -> Figure:
        """Draws with Matplotlib, in a new figure or on `ax`.

        By default that is the recurrence plot, or the histograms of a result that was pickled.
        """
        from . import _figures

        if kind == "recurrence" or (kind is None and self._inputs is not None):
            return self.recurrence_plot().plot(ax=ax)
        if kind in ("histograms", None):
            return _figures.histograms(self.histograms, ax)
        if kind != "profile":
            raise ValueError(f"unknown kind {kind!r}: choose one of recurrence, histograms, profile")
        if self.profile is None:
            raise ValueError("this result has no profile: pass profile=True to rqa()")
        return _figures.profile(self.profile["lag"], self.profile["RR"], ax)

    def __repr__(self) -> str:
        sides = (
            self.vectors if self.vectors == self.column_vectors else f"{self.vectors} x {self.column_vectors}"
        )
        given = {"series": self.series, "start": self.start, **self.parameters}
        names = ("series", "start", "dim", "delay", "metric" if given["match"] == "distance" else "match")
        shown = [
            f"{n} {show(given[n])}"
            for n in (*names, "threshold", "rate", "neighbours")
            if given[n] is not None
        ]
        lines = [f"RqaResult of {sides} vectors: {', '.join(shown)}"]
        width = max(map(len, self.measures))
        for name, value in self.measures.items():
            reason = f"  ({self.undefined[name]})" if name in self.undefined else ""
            lines.append(f"  {name:<{width}}  {show(value)}{reason}")
        return "\n".join(lines)

    def _to_state(self) -> dict[str, Any]:
        tables = {name: np.frombuffer(rows, np.int64).tolist() for name, rows in self._tables.items()}
        fields = {name: getattr(self, name) for name in (*_STORED, *_DATES)}
        return {
            **fields,
            "placement": self.placement,
            "cautions": self.cautions,
            "spec": self._spec,
            "call": self._call,
            "tables": tables,
        }

    def _from_state(self, state: dict[str, Any]) -> None:
        vars(self).update(
            {name: state[name] for name in _STORED} | {name: state.get(name) for name in _DATES}
        )
        self.placement, self.cautions = state.get("placement"), state.get("cautions", [])
        self._spec, self._call = {"ties": "include"} | state["spec"], state["call"]
        self._tables = {name: np.array(rows, np.int64).tobytes() for name, rows in state["tables"].items()}


def warn_of(results: Iterable[RqaResult]) -> None:
    _log.caution(caution for result in results for caution in result.cautions)


def make_results(
    records: list[dict[str, Any]], inputs: Inputs, label: Hashable, *, warn: bool = True
) -> list[RqaResult]:
    results = []
    for record in records:
        result = RqaResult()
        record.update(_inputs=inputs, series=label)
        if inputs.cautions:
            record["cautions"] = inputs.cautions + record["cautions"]
        result.__dict__ = record
        results.append(result)
    if warn:
        warn_of(results)
    if "window" in inputs.lists and (axis := inputs.first.time_axis()[0]) is not None:
        times = axis[[result.start for result in results]]
        plain = times.to_pydatetime() if hasattr(times, "to_pydatetime") else times
        for result, time in zip(results, plain.tolist(), strict=True):
            result.time = time
    if (line := inputs.first.timeline()) is not None and line.has_clock():
        for result in results:
            start = result.start or 0
            result.date, result.end_date = line.date(start), line.date(start + result.samples - 1)
    return results


class RqaResults(Stored, Sequence[RqaResult]):
    """The analyses of windows, of lists of options or of a batch: a sequence of RqaResult."""

    def __init__(self, results: Iterable[RqaResult]) -> None:
        self._results = list(results)

    def __len__(self) -> int:
        return len(self._results)

    def __iter__(self) -> Iterator[RqaResult]:
        return iter(self._results)

    @overload
    def __getitem__(self, index: int) -> RqaResult: ...
    @overload
    def __getitem__(self, index: slice) -> RqaResults: ...
    def __getitem__(self, index: int | slice) -> RqaResult | RqaResults:
        return RqaResults(self._results[index]) if isinstance(index, slice) else self._results[index]

    @cached_property
    def measures(self) -> dict[str, NDArray[Any]]:
        """Each measure as an array with a value for each result."""
        names = dict.fromkeys(name for result in self for name in result.measures)
        return {name: np.array([result.measures.get(name, np.nan) for result in self]) for name in names}

    def _labels(self) -> dict[str, list[Any]]:
        """The columns that tell the results apart, as they were asked for."""
        columns = {name: [getattr(result, name) for result in self] for name in _LABELS}
        columns.update({name: [result._spec[name] for result in self] for name in SWEEPABLE})
        return {name: values for name, values in columns.items() if any(v is not None for v in values)}

    def _columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = self._labels()
        if any(result.threshold is not None for result in self):
            if self[0]._spec["threshold_unit"] != "absolute":
                columns["threshold_share"] = columns["threshold"]
            columns["threshold"] = [result.threshold for result in self]
        columns.update({name: [getattr(result, name) for result in self] for name in ("samples", "vectors")})
        return {**columns, **self.measures, **_time.date_columns(self)}

    def to_frame(self) -> pandas.DataFrame:
        """A tidy table: a row for each result, with its parameters and measures."""
        return optional_module("pandas", "to_frame()").DataFrame(self._columns())

    def to_dict(self, *, histograms: bool = False) -> dict[str, Any]:
        """What `clrecur rqa --json` writes: {"results": [...]}."""
        results = [result.to_dict(histograms=histograms) for result in self]
        return {"results": results, **_core.versions}

    def plot(self, measures: str | Sequence[str] = ("RR", "DET", "LAM")) -> Figure:
        """Draws measures with Matplotlib: over the windows under the signal, or else over a listed option."""
        names = [measures] if isinstance(measures, str) else list(measures)
        if not names or not self.measures.keys() >= set(names):
            raise ValueError(
                f"cannot plot {names}: these results hold {', '.join(self.measures) or 'nothing'}"
            )
        return self._draw({name: self.measures[name] for name in names})

    def _draw(self, curves: dict[str, NDArray[Any]]) -> Figure:
        from . import _figures

        sources = {result._inputs for result in self}
        source = sources.pop() if len(sources) == 1 else None
        if source is not None:
            source.check_unchanged()
        return _figures.measures(curves, self._labels(), self[0].samples, source.first if source else None)

    def __repr__(self) -> str:
        if not self:
            return "RqaResults of 0 analyses"
        columns = self._columns()
        del columns["vectors"], columns["DIV"]
        columns.pop("end_date", None)
        # An option that is the same throughout is told once, above the table.
        fixed = [name for name in (*SWEEPABLE, "samples") if len(set(columns.get(name, ()))) == 1]
        title = ", ".join(f"{name} {show(columns.pop(name)[0])}" for name in fixed)
        places = range(len(self)) if len(self) <= 12 else [*range(5), None, *range(-5, 0)]
        rows = [["..." if i is None else column[i] for column in columns.values()] for i in places]
        return f"RqaResults of {len(self)} analyses: {title}\n{table([list(columns), *rows])}"

    def _to_state(self) -> dict[str, Any]:
        return {"results": self._results}

    def _from_state(self, state: dict[str, Any]) -> None:
        self._results = state["results"]
