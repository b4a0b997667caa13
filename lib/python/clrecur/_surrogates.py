"""Surrogates of a series, and significance tests against them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _log
from ._array import Array, asarray
from ._inputs import Inputs
from ._keywords import PER_SERIES, PLOT, RUNNING, TIMING, keywords
from ._options import SignificanceOptions, SurrogateOptions, WindowedSignificanceOptions
from ._results import make_results
from ._samples import SeriesLike, to_labels
from ._significance import SignificanceResult, SignificanceResults

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def surrogates(series: Array, **options: Unpack[SurrogateOptions]) -> Array: ...
@overload
def surrogates(series: SeriesLike, **options: Unpack[SurrogateOptions]) -> NDArray[Any]: ...
@keywords(_core.surrogate_options + _core.range_options + PER_SERIES + TIMING + RUNNING)
def surrogates(series: SeriesLike, **options: Any) -> Array | NDArray[Any]:
    """Makes random series that keep some properties of this one.

        surrogates(x, count=19, seed=1)[k]

    The default is "ar", which draws from an autoregression that is fitted to the series, or for categories
    "markov", which keeps the counts of all transitions. The other methods keep the whole series ("shift"),
    its values ("shuffle"), blocks of them ("block-shuffle"), spectra and cross-spectra ("fourier"), the
    values and roughly ("aaft") or closely ("iaaft") the spectra, or the recurrences ("twin"). The last four
    take no missing samples. Surrogate number k depends on the seed and k alone.

    match="category" takes the samples for labels, which may be words. The other options of a plot are for
    "twin", and describe the plot that has the twins.

    Returns:
        float64 of the shape (count, samples), or (count, samples, channels) for several channels: an Array,
        which stays on the device, if the series is one, and else a NumPy array. Labels come back as they
        were given; words as objects, with None for a missing one.
    """
    inputs = Inputs(series, options)
    inputs.refuse_lists("surrogates")
    context = inputs.context._native
    native, cautions = _core.surrogates(
        context, inputs.first.native, inputs.request, inputs.options, inputs.progress
    )
    _log.caution(inputs.cautions + cautions)
    made = Array(native, inputs.context)
    if inputs.codes is None:
        return made if isinstance(series, Array) else made.to_numpy()
    labels = to_labels(np.asarray(made), inputs.codes)
    return asarray(labels.astype(np.float64), device=inputs.context) if isinstance(series, Array) else labels


@overload
def significance(series: SeriesLike, **options: Unpack[SignificanceOptions]) -> SignificanceResult: ...
@overload
def significance(
    series: SeriesLike, **options: Unpack[WindowedSignificanceOptions]
) -> SignificanceResults: ...
@keywords(_core.surrogate_options + _core.test_options + PLOT + _core.window_options)
def significance(series: SeriesLike, **options: Any) -> SignificanceResult | SignificanceResults:
    """Compares each measure of rqa() with those of surrogates, which never leave the device.

        significance(x, dim=3, delay=6, rate=0.05, count=999).measures["DET"]["p"]

    It takes the options of rqa(), with one value for each. In a cross or joint plot the first series stays,
    and by default the others are shifted, which tests coupling. Twins are sought in the analysed plot.
    Each window is compared with the same window of surrogates of the whole series.

    Returns:
        A SignificanceResult; with `window`, SignificanceResults.
    """
    inputs = Inputs(series, options)
    inputs.refuse_lists("significance")
    in_effect, records, tests = _core.significance(
        inputs.context._native, inputs.native, inputs.request, inputs.options, inputs.progress
    )
    pairs = zip(make_results(records, inputs, None), tests, strict=True)
    results = [SignificanceResult(observed, in_effect, *test) for observed, test in pairs]
    return SignificanceResults(results) if inputs.lists else results[0]
