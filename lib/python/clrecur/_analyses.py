"""Recurrence quantification of one plot, of windows, of lists of options and of many series."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log
from ._context import context_for
from ._frames import laid_out
from ._inputs import Inputs, plain_options
from ._keywords import OWN_PLOT, PLOT, keywords
from ._options import AnalysisOptions, BatchOptions, PlotOptions, SweepOptions
from ._results import RqaResult, RqaResults, make_results, warn_of
from ._samples import Codes, SeriesLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

Member: TypeAlias = SeriesLike | tuple[SeriesLike, SeriesLike]


@overload
def rqa(series: SeriesLike, **options: Unpack[AnalysisOptions]) -> RqaResult: ...
@overload
def rqa(series: SeriesLike, **options: Unpack[SweepOptions]) -> RqaResults: ...
@keywords(PLOT + _core.estimate_options + _core.window_options)
def rqa(series: SeriesLike, **options: Any) -> RqaResult | RqaResults:
    """Quantifies the recurrence plot of a series, in memory that is linear in its length.

        rqa(x, dim=3, delay=6, threshold=1.2).measures["DET"]
        rqa(x, threshold=[0.5, 1.0], window=1000, step=100).to_frame()
        rqa(very_long, dim=3, delay=6, estimate=0.01).intervals["DET"]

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


@keywords(
    [*OWN_PLOT, *_core.estimate_options, *_core.window_options, *_core.pair_options, _core.align_option]
)
def rqa_batch(batch: Iterable[Member] | Mapping[Any, Member], **options: Unpack[BatchOptions]) -> RqaResults:
    """Analyses each of many series or pairs of series, of any lengths, with the options of rqa().

        rqa_batch([x, y], dim=3).measures["DET"]
        rqa_batch([(a1, b1), (a2, b2), (a3, b3)], match="category", peak=True, strangers=True).baseline

    `batch` is a list of series, an array with one series in each row, a dict or a DataFrame with one in each
    column. A tuple of two series is a pair. The `series` of each result is its place, key or column.
    """
    shared = plain_options(options)
    pairing, strangers = shared.pop("pairing", None), bool(shared.pop("strangers", None))
    if pairing not in (None, "cross", "joint"):
        raise ValueError(f"unknown pairing {pairing!r}: choose one of cross, joint")
    if strangers and shared.get("estimate") is not None:
        raise ValueError("strangers and estimate exclude each other")
    batch = laid_out(batch) if hasattr(batch, "columns") else batch
    items: list[tuple[Hashable, Any]] = list(batch.items() if hasattr(batch, "items") else enumerate(batch))
    has_pairs = bool(pairing or strangers or any(_is_pair(member) for _, member in items))
    if has_pairs and not all(_is_pair(member) for _, member in items):
        raise TypeError("a batch of pairs must hold only tuples of two series")
    all_series = [series for _, member in items for series in (member if has_pairs else [member])]
    shared["device"] = context_for(options.get("device"), *all_series)
    names = [f"{'pair' if has_pairs else 'series'} {label!r}" for label, _ in items]
    codes: Codes = {}
    members = [
        Inputs(member[0], shared | {pairing or "cross": member[1]}, name, codes)
        if has_pairs
        else Inputs(member, shared, name)
        for (_, member), name in zip(items, names, strict=True)
    ]
    labelled = list(zip(members, (label for label, _ in items), strict=True))
    baseline = None
    if (
        members
        and strangers
        and (members[0].lists or any(each.counts() != members[0].counts() for each in members))
    ):
        raise ValueError(
            "strangers needs one analysis for all pairs: no windows, no lists and one sampling rate"
        )
    if not members or (not strangers and (members[0].lists or members[0].has_durations)):
        results = [result for inputs, label in labelled for result in _analyse_member(inputs, label)]
    else:
        first, together = members[0], [inputs.native for inputs in members]
        context = first.context._native
        records, baseline = _core.analyse_batch(
            context, together, names, first.request, strangers, first.progress
        )
        pairs = zip(records, labelled, strict=True)
        results = [make_results([record], inputs, label, warn=False)[0] for record, (inputs, label) in pairs]
    warn_of(results)
    return RqaResults(results, baseline)


def _is_pair(member: Any) -> bool:
    return (
        isinstance(member, tuple)
        and len(member) == 2
        and not any(each is None or np.isscalar(each) for each in member)
    )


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
