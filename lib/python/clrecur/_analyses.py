"""Recurrence quantification of one plot, of windows, of lists of options and of many series."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log
from ._context import context_for
from ._frames import laid_out
from ._inputs import Inputs
from ._keywords import PLOT, RUNNING, TIMING, keywords
from ._options import BatchOptions, PlotOptions, SweepOptions
from ._results import RqaResult, RqaResults, make_results, warn_of
from ._samples import SeriesLike

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def rqa(series: SeriesLike, **options: Unpack[PlotOptions]) -> RqaResult: ...
@overload
def rqa(series: SeriesLike, **options: Unpack[SweepOptions]) -> RqaResults: ...
@keywords(PLOT + _core.window_options)
def rqa(series: SeriesLike, **options: Any) -> RqaResult | RqaResults:
    """Quantifies the recurrence plot of a series, in memory that is linear in its length.

        rqa(x, dim=3, delay=6, threshold=1.2).measures["DET"]
        rqa(x, threshold=[0.5, 1.0], window=1000, step=100).to_frame()

    An option that is left out or None has its default, which `convention` may change. "auto" chooses as
    embed() does. Give at most one of threshold, rate and neighbours.

    Args:
        series: Samples, or samples by channels: an array, a list, a pandas object or what read() returns.
            NaN, None and masked values are missing samples.

    Returns:
        An RqaResult. With `window`, or a list for dim, delay, threshold, rate, lmin or vmin: RqaResults,
        which holds one for each combination.

    Raises:
        TypeError, ValueError: The series or an option is unfit.
        RuntimeError: The device is absent or has failed.
    """
    inputs = Inputs(series, options)
    results = _analyse(inputs)
    warn_of(results)
    return RqaResults(results) if inputs.lists else results[0]


def _analyse(inputs: Inputs, label: Hashable = None) -> list[RqaResult]:
    records = _core.analyse(inputs.context._native, inputs.native, inputs.request, inputs.progress)
    return make_results(records, inputs, label, warn=False)


@keywords(_core.rqa_options + _core.window_options + TIMING + RUNNING)
def rqa_batch(
    batch: Iterable[SeriesLike] | Mapping[Any, SeriesLike], **options: Unpack[BatchOptions]
) -> RqaResults:
    """Analyses each of many series, of any lengths, with the options of rqa().

    `batch` is a list of series, an array with one series in each row, a dict or a DataFrame with one in each
    column. The `series` of each result is its place, key or column.
    """
    # An iterator among the lists must serve every series.
    shared = {name: list(value) if hasattr(value, "__next__") else value for name, value in options.items()}  # type: ignore[call-overload]
    batch = laid_out(batch) if hasattr(batch, "columns") else batch
    items = list(batch.items() if hasattr(batch, "items") else enumerate(batch))
    shared["device"] = context_for(options.get("device"), *(series for _, series in items))
    names = [f"series {label!r}" for label, _ in items]
    members = [
        (label, Inputs(series, shared, name)) for (label, series), name in zip(items, names, strict=True)
    ]
    if not members or members[0][1].lists or members[0][1].has_durations:
        results = [result for label, inputs in members for result in _analyse_member(inputs, label)]
    else:
        first = members[0][1]
        together = [inputs.first.native for _, inputs in members]
        records = _core.analyse_batch(first.context._native, together, names, first.request, first.progress)
        pairs = zip(records, members, strict=True)
        results = [make_results([record], inputs, label, warn=False)[0] for record, (label, inputs) in pairs]
    warn_of(results)
    return RqaResults(results)


def _analyse_member(inputs: Inputs, label: Hashable) -> list[RqaResult]:
    try:
        return _analyse(inputs, label)
    except ValueError as error:
        error.args = (f"series {label!r}: {error}",)
        raise


@keywords(PLOT)
def recurrence_rates(
    series: SeriesLike, thresholds: Iterable[float], **options: Unpack[PlotOptions]
) -> NDArray[np.float64]:
    """RR for each threshold, in one pass over the plot. Takes rqa()'s options, but for the neighbourhood."""
    inputs = Inputs(series, options)
    inputs.refuse_lists("recurrence_rates")
    _log.caution(inputs.cautions)
    context = inputs.context._native
    return _core.recurrence_rates(context, inputs.native, inputs.request, list(thresholds), inputs.progress)
