"""Surrogates of a series, and significance tests against them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log
from ._array import Array, asarray
from ._context import DeviceLike
from ._inputs import Inputs
from ._options import JointOptions, PlotOptions, Progress, check_names, keywords
from ._results import make_results
from ._samples import SeriesLike, to_labels
from ._significance import SignificanceResult, SignificanceResults

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _MethodOptions(TypedDict, total=False):
    method: Literal["shuffle", "block-shuffle", "fourier", "aaft", "iaaft", "twin"] | None
    count: int | None
    seed: int | None
    block: int | None
    iterations: int | None


class SurrogateOptions(_MethodOptions, JointOptions, total=False):
    first: int | None
    device: DeviceLike
    progress: Progress | None


class _TestOptions(_MethodOptions, total=False):
    alternative: Literal["two-sided", "greater", "less"] | None
    alpha: float | None


class SignificanceOptions(_TestOptions, PlotOptions):
    pass


class WindowedSignificanceOptions(SignificanceOptions, total=False):
    window: int | None
    step: int | None


_METHOD_DEFAULTS = {"method": "iaaft", "seed": 0, "iterations": 100}


def _split(options: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """Takes out of `options` those that are not of the plot."""
    own = {name: options.pop(name, None) for name in names}
    if own["iterations"] is not None and str(own["method"] or "iaaft").lower() != "iaaft":
        raise ValueError(f"iterations needs the method iaaft, not {own['method']}")
    return own


@overload
def surrogates(series: Array, **options: Unpack[SurrogateOptions]) -> Array: ...
@overload
def surrogates(series: SeriesLike, **options: Unpack[SurrogateOptions]) -> NDArray[Any]: ...
@keywords(SurrogateOptions, {**_METHOD_DEFAULTS, "count": 1, "first": 0})
def surrogates(series: SeriesLike, **options: Any) -> Array | NDArray[Any]:
    """Makes random series that keep some properties of this one.

        surrogates(x, method="iaaft", count=19, seed=1)[k]

    Args:
        series: As for rqa(). Only the two shuffles take missing samples.
        method: What is kept: the values ("shuffle"), blocks of them ("block-shuffle"), spectra and
            cross-spectra ("fourier"), the values and roughly ("aaft") or closely ("iaaft") the spectra, or
            the recurrences ("twin").
        count, first, seed: Surrogate number k depends on the seed and k alone. These begin at number `first`.
        block: Samples in a block; by default the square root of the length.
        iterations: The most rounds of "iaaft".
        match: "category" takes the samples for labels, which may be words. "fourier" refuses them.
        dim, delay, threshold and so on: For "twin", the plot that has the twins, as for rqa().
        device, progress: As for rqa().

    Returns:
        float64 of the shape (count, samples), or (count, samples, channels) for several channels: an Array,
        which stays on the device, if the series is one, and else a NumPy array. Labels come back as they
        were given; words as objects, with None for a missing one.
    """
    check_names("surrogates", options, SurrogateOptions)
    own = _split(options, [*_MethodOptions.__annotations__, "first"])
    of_plot = [name for name in JointOptions.__annotations__ if options.get(name) is not None]
    is_twin = str(own["method"]).lower() == "twin"
    if str(options.get("match")).lower() == "category":
        if warning := _core.check_for_categories(own):
            _log.warn(warning)
        if not is_twin:
            of_plot.remove("match")
    if of_plot and not is_twin:
        raise ValueError(f"{of_plot[0]} needs the method twin")
    inputs = Inputs(series, options)
    inputs.refuse_lists("surrogates")
    twins = inputs.spec if of_plot else None
    native = _core.surrogates(inputs.context._native, inputs.first.native, own, twins, inputs.progress)
    made = Array(native, inputs.context)
    if inputs.codes is None:
        return made if isinstance(series, Array) else np.asarray(made)
    labels = to_labels(np.asarray(made), inputs.codes)
    return asarray(labels.astype(np.float64), device=inputs.context) if isinstance(series, Array) else labels


@overload
def significance(series: SeriesLike, **options: Unpack[SignificanceOptions]) -> SignificanceResult: ...
@overload
def significance(
    series: SeriesLike, **options: Unpack[WindowedSignificanceOptions]
) -> SignificanceResults: ...
@keywords(
    WindowedSignificanceOptions,
    {
        **_core.Spec.read({}, False).describe(),
        **_METHOD_DEFAULTS,
        "count": 199,
        "alternative": "two-sided",
        "alpha": 0.05,
    },
)
def significance(series: SeriesLike, **options: Any) -> SignificanceResult | SignificanceResults:
    """Compares each measure of rqa() with those of surrogates, which never leave the device.

        significance(x, dim=3, delay=6, rate=0.05, count=999).measures["DET"]["p"]

    It takes the options of rqa(), with one value for each. In a cross or joint plot the first series stays,
    and surrogates replace the others.

    Args:
        method, count, seed, block, iterations: As for surrogates(). Twins are sought in the analysed plot.
        alternative: Where a significant measure lies beside the others: "two-sided", "greater" or "less".
        alpha: The level of the band.
        window, step: Compares each window with the same window of surrogates of the whole series.

    Returns:
        A SignificanceResult; with `window`, SignificanceResults.
    """
    check_names("significance", options, WindowedSignificanceOptions)
    own = _split(options, list(_TestOptions.__annotations__))
    inputs = Inputs(series, options)
    if listed := inputs.lists.keys() - {"window", "step"}:
        raise TypeError(f"significance() takes one {min(listed)}, not a list")
    in_effect, records, tests = _core.significance(
        inputs.context._native, inputs.native, inputs.spec, own | inputs.lists, inputs.progress
    )
    if in_effect["method"] != "iaaft":
        in_effect["iterations"] = None
    pairs = zip(make_results(records, inputs, None), tests, strict=True)
    results = [SignificanceResult(observed, in_effect, **test) for observed, test in pairs]
    return SignificanceResults(results) if inputs.lists else results[0]
