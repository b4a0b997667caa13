"""Choosing the delay and the dimension."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core, _log, _time
from ._context import context_for
from ._frames import cautions_of, laid_out
from ._keywords import RUNNING, TIMING, keywords
from ._options import EmbedOptions
from ._samples import Samples, SeriesLike
from ._stored import Computed, html_table, optional_module, show, table

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure
    from typing_extensions import Unpack

_BY_DIM = ("dim", "correlation_dimension", "false_neighbours", "cao_e1", "cao_e2")


class EmbedResult(Computed):
    """What embed() chose, and the curves behind it.

    Attributes:
        delay, dim: The choices, with `delay_reason` and `dim_reason`. dim is None if nothing saturates.
        suggested_dim, suggested_theiler: What "auto" gives rqa(). The first is dim, or else the
            best-supported dimension, with `suggested_dim_reason`.
        correlation_dimension: The value at which that saturates, if it does.
        delay_by, dim_by: The "value" and "reason" of each method.
        mutual_information, autocorrelation: By lag, from 0.
        curves: A dict for each dimension. Its lists, such as "correlation_sum", go with `radii`.
    """

    delay: int
    delay_reason: str
    dim: int | None
    dim_reason: str
    # A result that an earlier release stored has none.
    suggested_dim: int | None = None
    suggested_dim_reason: str | None = None
    suggested_theiler: int | None = None
    correlation_dimension: float | None
    delay_by: dict[str, dict[str, Any]]
    dim_by: dict[str, dict[str, Any]]
    mutual_information: list[float]
    autocorrelation: list[float]
    radii: list[float]
    curves: list[dict[str, Any]]
    parameters: dict[str, Any]
    samples: int
    vectors: int
    pairs: int

    def to_frame(self) -> pandas.DataFrame:
        """A row for each dimension: its correlation dimension, false neighbours and Cao's E1 and E2."""
        frame = optional_module("pandas", "to_frame()").DataFrame(self.curves, columns=_BY_DIM)
        return frame.astype({"correlation_dimension": float})

    def plot(self) -> Figure:
        """Draws the curves with Matplotlib, and marks the choices."""
        from . import _figures

        return _figures.embedding(vars(self))

    def __repr__(self) -> str:
        rows = [[curves[name] for name in _BY_DIM] for curves in self.curves]
        return (
            f"EmbedResult of {self.samples} samples\n"
            f"  delay  {self.delay}  ({self.delay_reason})\n"
            f"  dim    {show(self.dim)}  ({self.dim_reason})\n"
            f"  suggested dim {show(self.suggested_dim)}, theiler {show(self.suggested_theiler)}\n"
            f"{table([_BY_DIM, *rows])}"
        )

    def _repr_html_(self) -> str:
        title = f"delay {self.delay} ({self.delay_reason}), dim {show(self.dim)} ({self.dim_reason})"
        return html_table(
            title, [_BY_DIM, *([each[name] for name in _BY_DIM] for each in self.curves)], self.cautions
        )


@keywords(_core.embed_options + TIMING + RUNNING)
def embed(series: SeriesLike, **options: Unpack[EmbedOptions]) -> EmbedResult:
    """Chooses the delay and then the dimension of an embedding. Time is quadratic in the samples.

    The delay is the first minimum or the knee of "mutual-information", its "first-minimum" wherever that is,
    or the lag at which the autocorrelation has fallen to 1/e ("autocorrelation") or to 0 ("zero-crossing").
    The dimension is where the "correlation" dimension stops changing, where "false-neighbours" vanish, or
    where the E1 of "cao" levels off. All three are computed, and dim_method decides.
    """
    context = context_for(options.get("device"), series)
    samples = Samples(laid_out(series), context=context).timed(options)
    counted = _time.in_samples(options, samples.timeline())
    result = EmbedResult(_core.embed(context._native, samples.native, counted, options.get("progress")))
    result.cautions[:0] = cautions_of(samples.source)
    _log.caution(result.cautions)
    return result
