"""Recurrence quantification of one plot, of windows, of lists of options and of many series."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._context import context_for
from ._inputs import Inputs
from ._options import BatchOptions, PlotOptions, SweepOptions, check_names, keywords
from ._results import RqaResult, RqaResults, make_results
from ._samples import SeriesLike

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def rqa(series: SeriesLike, **options: Unpack[PlotOptions]) -> RqaResult: ...
@overload
def rqa(series: SeriesLike, **options: Unpack[SweepOptions]) -> RqaResults: ...
@keywords(SweepOptions)
def rqa(series: SeriesLike, **options: Any) -> RqaResult | RqaResults:
    """Quantifies the recurrence plot of a series, in memory that is linear in its length.

        rqa(x, dim=3, delay=6, threshold=1.2).measures["DET"]
        rqa(x, threshold=[0.5, 1.0], window=1000, step=100).to_frame()

    An option that is left out or None has its default, which `convention` may change.

    Args:
        series: Samples, or samples by channels: an array, a list, a pandas object or what read() returns.
            NaN, None and masked values are missing samples.
        dim, delay: The embedding. "auto" chooses as embed() does, by delay_method, max_delay, dim_method
            and max_dim.
        metric: "euclidean", "maximum" or "manhattan".
        threshold, rate, neighbours: What recurs: a distance below the threshold, that share of all cells, or
            the nearest neighbours of each vector. With none of them, rate is 0.05.
        min_threshold: Makes a corridor: smaller distances do not recur.
        threshold_unit: "absolute", or multiples of the "std" of the series or the "mean" or "max" distance.
        inclusive: A distance equal to the threshold recurs too.
        match: "distance", "category" for equal words or labels, or "order-pattern".
        normalize: "none", "zscore" or "minmax", for each channel.
        cross: The second series of a cross plot, of any length.
        joint: The second series of a joint plot; or a Joint, with options of its own; or a list of those.
        theiler: Cells with |i - j| below this are left out: 1, or 0 in a cross plot.
        theiler_scope: Of what they are left out: "diagonals", "all" or "lines".
        lmin, vmin, wmin: The shortest diagonal line, vertical line and recurrence time that count.
        border_lines: Diagonals cut by the border: "keep", "discard", "keep-longest" or "extend".
        recurrence_times: Adds W, Wmax and Wentr, as recurrence_time and border_gaps define them.
        trend, profile: Add TREND and the recurrence rate of each diagonal, as far as max_lag.
        network: Adds the degree, clustering and transitivity of the recurrence network.
        convention: The defaults of "pyrqa", "pyunicorn", "accrqa", "recurrenceanalysis.jl", "crp-toolbox" or
            "crqa". main_diagonal_in_lmax and rounding serve to imitate those.
        precision: "exact" gives the float64 matrix on every device; "single" decides in float32.
        window, step: Sliding windows, in samples. The step is the width by default.
        device: "auto", "gpu", "cpu", "host", an index, a part of a name, a Device or a Context.
        progress: Called as progress(stage, fraction) about ten times a second. It may raise to stop the call.

    Returns:
        An RqaResult. With `window`, or a list for dim, delay, threshold, rate, lmin or vmin: RqaResults,
        which holds one for each combination.

    Raises:
        TypeError, ValueError: The series or an option is unfit.
        RuntimeError: The device is absent or has failed.
    """
    check_names("rqa", options, SweepOptions)
    inputs = Inputs(series, options)
    results = _analyse(inputs)
    return RqaResults(results) if inputs.lists else results[0]


def _analyse(inputs: Inputs, label: Hashable = None) -> list[RqaResult]:
    records = _core.analyse(inputs.context._native, inputs.native, inputs.spec, inputs.lists, inputs.progress)
    return make_results(records, inputs, label)


@keywords(BatchOptions)
def rqa_batch(
    batch: Iterable[SeriesLike] | Mapping[Any, SeriesLike], **options: Unpack[BatchOptions]
) -> RqaResults:
    """Analyses each of many series, of any lengths, with the options of rqa().

    `batch` is a list of series, an array with one series in each row, a dict or a DataFrame with one in each
    column. The `series` of each result is its place, key or column.
    """
    check_names("rqa_batch", options, BatchOptions)
    # An iterator among the lists must serve every series.
    shared = {name: list(value) if hasattr(value, "__next__") else value for name, value in options.items()}  # type: ignore[call-overload]
    items = list(batch.items() if hasattr(batch, "items") else enumerate(batch))
    shared["device"] = context_for(options.get("device"), *(series for _, series in items))
    jobs = [(label, Inputs(series, shared, f"series {label!r}")) for label, series in items]
    if not jobs:
        return RqaResults([])

    first = jobs[0][1]
    if first.lists or any(isinstance(shared.get(name), str) for name in ("dim", "delay")):
        return RqaResults(result for label, inputs in jobs for result in _analyse_member(inputs, label))
    together = [inputs.first.native for _, inputs in jobs]
    try:
        records = _core.analyse_batch(first.context._native, together, first.spec, first.progress)
    except ValueError as error:
        # The library knows a series only by its place.
        names = {f"series {place}": f"series {label!r}" for place, (label, _) in enumerate(jobs)}
        message = re.sub(r"\bseries \d+", lambda found: names.get(found[0], found[0]), str(error))
        if message != str(error):
            error.args = (message,)
        raise
    pairs = zip(records, jobs, strict=True)
    return RqaResults(make_results([record], inputs, label)[0] for record, (label, inputs) in pairs)


def _analyse_member(inputs: Inputs, label: Hashable) -> list[RqaResult]:
    try:
        return _analyse(inputs, label)
    except ValueError as error:
        raise ValueError(f"series {label!r}: {error}") from error


@keywords(PlotOptions)
def recurrence_rates(
    series: SeriesLike, thresholds: Iterable[float], **options: Unpack[PlotOptions]
) -> NDArray[np.float64]:
    """RR for each threshold, in one pass over the plot. Takes rqa()'s options, but for the neighbourhood."""
    check_names("recurrence_rates", options, PlotOptions)
    inputs = Inputs(series, options)
    inputs.refuse_lists("recurrence_rates")
    context = inputs.context._native
    return _core.recurrence_rates(context, inputs.native, inputs.spec, list(thresholds), inputs.progress)
