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
from ._stored import Stored, Tabular, as_json, first_and_last, optional_module, show

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SIZES = ("samples", "vectors", "column_vectors", "invalid_vectors", "recurrent_cells", "counted_cells")
_LABELS = ("series", "start", "time")
_DATES = ("date", "end_date")
_ADDED = ("intervals", "strangers")
_THRESHOLDS = ("threshold", "min_threshold", "joint_thresholds")
_STORED = (*_SIZES, *_LABELS, *_THRESHOLDS, "measures", "undefined", "device", "seconds")


class RqaResult(Stored, Tabular):
    """One analysis, as rqa() returns it.

    Attributes:
        measures: RR, DET, L, Lmax, DIV, ENTR, LAM, TT, Vmax, Ventr and those that options add. An
            estimate has no Lmax, DIV and Vmax.
        undefined: For each measure that is NaN, the reason.
        intervals: With `confidence` or `estimate`, the two ends of the interval of each measure that has one.
        strangers: With strangers=True in a batch, each measure's "value" beside the "mean" and "deviation"
            of this pair's "strangers", with a "p".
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
    intervals: dict[str, list[float]] | None = None
    strangers: dict[str, dict[str, float]] | None = None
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
    def estimate(self) -> float | None:
        """The tolerance, if the measures are estimates. The counts of cells are then of those drawn."""
        return self._spec.get("estimate")

    def _refuse_estimate(self, what: str) -> None:
        if self.estimate is not None:
            raise ValueError(f"an estimate has no {what}: analyse a part of the series without estimate")

    @property
    def parameters(self) -> dict[str, Any]:
        """Every option as it took effect: `threshold` is a distance, and `threshold_share` what was given."""
        return _core.rqa_parameters(vars(self))

    @cached_property
    def histograms(self) -> dict[str, dict[int, int]]:
        """The number of lines of each length: "diagonal", "vertical", "recurrence_times", "horizontal"."""
        self._refuse_estimate("histograms")
        kinds = (
            kind
            for kind in ("diagonal", "vertical", "recurrence_times", "horizontal")
            if kind in self._tables
        )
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

    @cached_property
    def k2_curve(self) -> NDArray[np.int64] | None:
        """With k2=True, the number of places at which k cells in a row recur on a diagonal, from k = 1."""
        return self._record(arrays=True).get("k2_curve")

    def to_dict(self, *, histograms: bool = False) -> dict[str, Any]:
        """What `clrecur rqa --json` writes, with None for an undefined value."""
        labels = {
            name: getattr(self, name)
            for name in (*_LABELS, *_DATES, *_ADDED)
            if getattr(self, name) is not None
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
        self._refuse_estimate("recurrence plot")
        series, options = self._source().again(self._call["joint"], self.start, self.samples)
        plot = RecurrencePlot(series, **(self._spec | options))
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

    def _title(self) -> str:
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
        return f"RqaResult of {sides} vectors{_estimate_note([self])}: {', '.join(shown)}"

    def _remark(self, name: str) -> str:
        if name in self.undefined:
            return f"({self.undefined[name]})"
        low, high = (self.intervals or {}).get(name, (np.nan, np.nan))
        digits = 4 if self.estimate is None else 6
        return "" if np.isnan(low) else f"[{low:.{digits}g}, {high:.{digits}g}]"

    def _table(self) -> tuple[str, list[list[Any]]]:
        rows = [[name, value, self._remark(name)] for name, value in self.measures.items()]
        return self._title(), [["measure", "value", "interval" if self.intervals else ""], *rows]

    def __repr__(self) -> str:
        lines = [self._title()]
        width = max(map(len, self.measures))
        for name, value in self.measures.items():
            lines.append(f"  {name:<{width}}  {show(value)}  {self._remark(name)}".rstrip())
        return "\n".join(lines)

    def _to_state(self) -> dict[str, Any]:
        tables = {name: np.frombuffer(rows, np.int64).tolist() for name, rows in self._tables.items()}
        fields = {name: getattr(self, name) for name in (*_STORED, *_DATES, *_ADDED)}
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
            {name: state[name] for name in _STORED} | {name: state.get(name) for name in (*_DATES, *_ADDED)}
        )
        self.placement, self.cautions = state.get("placement"), state.get("cautions", [])
        self._spec, self._call = {"ties": "include"} | state["spec"], state["call"]
        self._tables = {name: np.array(rows, np.int64).tobytes() for name, rows in state["tables"].items()}


def _estimate_note(results: Iterable[RqaResult]) -> str:
    tolerances = [result.estimate for result in results if result.estimate is not None]
    return f", estimated with a tolerance of {100 * max(tolerances):g}%" if tolerances else ""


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
    add_times(results, inputs)
    return results


def add_times(results: Sequence[Any], inputs: Inputs) -> None:
    """Gives results with a `start` and `samples` their time and dates."""
    if "window" in inputs.lists and (axis := inputs.first.time_axis()[0]) is not None:
        times = axis[[result.start for result in results]]
        plain = times.to_pydatetime() if hasattr(times, "to_pydatetime") else times
        for result, time in zip(results, plain.tolist(), strict=True):
            result.time = time
    if (line := inputs.first.timeline()) is not None and line.has_clock():
        for result in results:
            start = result.start or 0
            result.date, result.end_date = line.date(start), line.date(start + result.samples - 1)


class RqaResults(Stored, Tabular, Sequence[RqaResult]):
    """The analyses of windows, of lists of options or of a batch: a sequence of RqaResult.

    Attributes:
        baseline: With strangers=True, for each measure the real pairs' mean as "value", the "mean" and
            "deviation" of all "strangers", and the "p" of pairing them at random.
    """

    def __init__(
        self, results: Iterable[RqaResult], baseline: dict[str, dict[str, float]] | None = None
    ) -> None:
        self._results = list(results)
        self.baseline = baseline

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
        columns.update(self.measures)
        for place, result in enumerate(self):
            further = {f"{name}_strangers": own["mean"] for name, own in (result.strangers or {}).items()}
            for name, (low, high) in (result.intervals or {}).items():
                further |= {f"{name}_low": low, f"{name}_high": high}
            for name, value in further.items():
                if name not in columns:
                    columns[name] = np.full(len(self), np.nan)
                columns[name][place] = value
        if _estimate_note(self):
            columns |= {name: [result._spec.get(name) for result in self] for name in ("estimate", "seed")}
        return {**columns, **_time.date_columns(self)}

    def to_frame(self) -> pandas.DataFrame:
        """A tidy table: a row for each result, with its parameters and measures."""
        return optional_module("pandas", "to_frame()").DataFrame(self._columns())

    def to_dict(self, *, histograms: bool = False) -> dict[str, Any]:
        """What `clrecur rqa --json` writes: {"results": [...]}."""
        results = [result.to_dict(histograms=histograms) for result in self]
        baseline = {"baseline": as_json(self.baseline)} if self.baseline else {}
        return {"results": results, **baseline, **_core.versions}

    def plot(self, measures: str | Sequence[str] | None = None) -> Figure:
        """Draws measures with Matplotlib: over the windows under the signal, or else over a listed option.

        The default is RR, DET and LAM, with "threshold" in place of RR where a rate has fixed that. "profile"
        draws the profiles of windows as a heat map of time against lag.
        """
        if isinstance(measures, str) and measures == "profile":
            return self._draw_profiles()
        curves = self.measures | {"threshold": np.array([result.threshold for result in self], float)}
        if measures is None:
            is_fixed = all(r._spec["rate"] and r.threshold != 0 and not r.joint_thresholds for r in self)
            rest = ("DET", "LAM") if "DET" in curves else [n for n in ("RRpeak", "peak_lag") if n in curves]
            measures = ["threshold" if is_fixed and self else "RR", *rest]
        names = [measures] if isinstance(measures, str) else list(measures)
        if not names or not curves.keys() >= set(names):
            raise ValueError(
                f"cannot plot {names}: these results hold {', '.join(self.measures) or 'nothing'}"
            )
        return self._draw({name: curves[name] for name in names})

    def _draw_profiles(self) -> Figure:
        from . import _study_figures

        starts = [result.start for result in self if result.start is not None]
        profiles = [result.profile for result in self if result.profile is not None]
        if not self or len(set(starts)) < len(self) or len(profiles) < len(self):
            raise ValueError("a map of profiles takes the windows of one series, with profile=True")
        inputs = self[0]._inputs
        return _study_figures.profiles(profiles, starts, self[0].samples, inputs.first if inputs else None)

    def _draw(self, curves: dict[str, NDArray[Any]]) -> Figure:
        from . import _figures

        sources = {result.series: result._inputs for result in self if result._inputs is not None}
        for source in sources.values():
            source.check_unchanged()
        signals = {label: source.first for label, source in sources.items()}
        is_known = {result._inputs for result in self} == set(sources.values())
        ends = [result.intervals or {} for result in self]
        intervals = {name: np.array([each.get(name, (np.nan, np.nan)) for each in ends]) for name in ends[0]}
        figure = _figures.measures(
            curves, self._labels(), self[0].samples, signals if is_known else {}, intervals
        )
        if note := _estimate_note(self):
            figure.axes[-len(curves)].set_title(f"Measures{note}", fontsize="medium")
        return figure

    def _doubts(self) -> list[dict[str, str]]:
        return [caution for result in self for caution in result.cautions]

    def _table(self) -> tuple[str, list[list[Any]]]:
        if not self:
            return "RqaResults of 0 analyses", [[]]
        hidden = ("vectors", "DIV", "end_date", "estimate", "seed")
        columns = {name: values for name, values in self._columns().items() if name not in hidden}
        # An option that is the same throughout is told once, above the table.
        fixed = [name for name in (*SWEEPABLE, "samples") if len(set(columns.get(name, ()))) == 1]
        title = ", ".join(f"{name} {show(columns.pop(name)[0])}" for name in fixed)
        return f"RqaResults of {len(self)} analyses{_estimate_note(self)}: {title}", first_and_last(columns)

    def _to_state(self) -> dict[str, Any]:
        return {"results": self._results, "baseline": self.baseline}

    def _from_state(self, state: dict[str, Any]) -> None:
        self._results, self.baseline = state["results"], state.get("baseline")
