"""The types of the analyses' keywords, for type checkers. A test holds them against the library's tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from ._context import DeviceLike
from ._keywords import PER_SERIES, Progress, keywords
from ._samples import SeriesLike
from ._time import Duration

if TYPE_CHECKING:
    from typing_extensions import Unpack

Normalize: TypeAlias = Literal["none", "zscore", "minmax"]
Convention: TypeAlias = Literal[
    "clrecur", "pyrqa", "pyunicorn", "accrqa", "recurrenceanalysis.jl", "crp-toolbox", "crqa", "kubios"
]


class _PerSeries(TypedDict, total=False):
    metric: Literal["euclidean", "maximum", "manhattan", "cosine", "precomputed"] | None
    neighbours: int | None
    min_threshold: float | None
    threshold_unit: Literal["absolute", "std", "mean", "max"] | None
    inclusive: bool | None
    match: Literal["distance", "category", "order-pattern", "precomputed"] | None
    lags: str | Sequence[int] | Sequence[Sequence[int]] | None
    normalize: Normalize | None


class JointOptions(_PerSeries, total=False):
    dim: int | Literal["auto"] | None
    delay: int | Duration | Literal["auto"] | None
    threshold: float | None
    rate: float | None


class Joint:
    """A further series of a joint plot, with the options in which it differs from the first.

    rqa(x, threshold=1.2, joint=Joint(y, dim=2, rate=0.05))

    With its own threshold, rate, neighbours or match, it takes none of these from the first series, nor
    min_threshold. Its own threshold is in the first's threshold_unit unless it names that too.
    """

    @keywords(PER_SERIES, defaults=False)
    def __init__(self, series: SeriesLike, **options: Unpack[JointOptions]) -> None:
        self.series = series
        self.options: dict[str, Any] = {name: value for name, value in options.items() if value is not None}


class _Running(TypedDict, total=False):
    device: DeviceLike
    progress: Progress | None


class _Timing(TypedDict, total=False):
    sampling_rate: float | None
    time_unit: str | None


class _Search(_Running, _Timing, total=False):
    delay_method: Literal["mutual-information", "autocorrelation", "zero-crossing", "first-minimum"] | None
    max_delay: int | Duration | None
    dim_method: Literal["correlation", "false-neighbours", "cao"] | None
    max_dim: int | None


class EmbedOptions(_Search, total=False):
    delay: int | Duration | Literal["auto"] | None
    theiler: int | Duration | None
    normalize: Normalize | None


class _Adjusting(TypedDict, total=False):
    detrend: bool | None
    deseason: float | Duration | None


class _PerCall(_Search, _Adjusting, total=False):
    convention: Convention | None
    theiler: int | Duration | Literal["auto"] | None
    theiler_scope: Literal["diagonals", "all", "lines"] | None
    border_lines: Literal["keep", "discard", "keep-longest", "extend"] | None
    main_diagonal_in_lmax: bool | None
    recurrence_times: bool | None
    recurrence_time: Literal["gap", "gap-plus-one", "centre"] | None
    wmin: int | Duration | None
    border_gaps: bool | None
    trend: bool | None
    profile: bool | None
    max_lag: int | Duration | None
    network: bool | None
    precision: Literal["exact", "single"] | None
    rounding: Literal["none", "input", "all"] | None
    ties: Literal["spread", "include"] | None
    threshold_cells: Literal["counted", "all"] | None
    default_neighbourhood: Literal["rate", "root-dim"] | None
    strict_rate: bool | None
    euclidean_neighbours: bool | None
    sample_deviation: bool | None
    common_range: bool | None
    line_counts: bool | None
    k2: bool | None
    horizontal: bool | None
    triangles: bool | None
    rectangles: bool | None
    microstates: int | None
    peak: bool | None
    profile_only: bool | None
    confidence: float | None


class _Aligning(TypedDict, total=False):
    align: Literal["time", "position"] | None


class _Partners(_Aligning, total=False):
    cross: SeriesLike | None
    joint: SeriesLike | Joint | Sequence[Joint] | None


class _Lists(TypedDict, total=False):
    dim: int | Literal["auto"] | Iterable[int] | None
    delay: int | Duration | Literal["auto"] | Iterable[int | Duration] | None
    threshold: float | Iterable[float] | None
    rate: float | Iterable[float] | None
    lmin: int | Duration | Iterable[int | Duration] | None
    vmin: int | Duration | Iterable[int | Duration] | None


class _Windows(TypedDict, total=False):
    window: int | Duration | None
    step: int | Duration | None


class _Estimating(TypedDict, total=False):
    estimate: float | None
    seed: int | None


class OwnPlotOptions(JointOptions, _PerCall, total=False):
    lmin: int | Duration | None
    vmin: int | Duration | None


class PlotOptions(OwnPlotOptions, _Partners):
    pass


class AnalysisOptions(PlotOptions, _Estimating):
    pass


class ViewOptions(PlotOptions, _Windows):
    pass


class _Many(_Lists, _Windows, _PerSeries, _PerCall, _Estimating):
    pass


class BatchOptions(_Many, _Aligning, total=False):
    pairing: Literal["cross", "joint"] | None
    strangers: bool | None


class SweepOptions(_Many, _Partners):
    pass


class CoupleOptions(OwnPlotOptions, _Windows, total=False):
    measure: str | None
    pairing: Literal["cross", "joint"] | None


class EntropyOptions(_Running, _Timing, _Windows, _Adjusting, _Aligning, total=False):
    dim: int | None
    delay: int | Duration | None
    threshold: float | None
    threshold_unit: Literal["absolute", "std"] | None
    scales: int | None
    normalize: Normalize | None
    cross: SeriesLike | None


class _MethodOptions(TypedDict, total=False):
    method: (
        Literal[
            "auto", "ar", "markov", "shift", "shuffle", "block-shuffle", "fourier", "aaft", "iaaft", "twin"
        ]
        | None
    )
    count: int | None
    seed: int | None
    block: int | Duration | None
    iterations: int | None


class SurrogateOptions(_MethodOptions, JointOptions, _Running, _Timing, total=False):
    first: int | None


class _TestOptions(_MethodOptions, total=False):
    alternative: Literal["two-sided", "greater", "less"] | None
    alpha: float | None


class SignificanceOptions(_TestOptions, PlotOptions):
    pass


class WindowedSignificanceOptions(SignificanceOptions, _Windows):
    pass


class DecodeOptions(_Running, total=False):
    decoder: Literal["sum-product", "min-sum", "normalized-min-sum", "offset-min-sum"] | None
    schedule: Literal["flooding", "layered", "first-fit"] | None
    iterations: int | None
    early_stop: bool | None
    factor: float | None
    offset: float | None
    message_bits: int | None
    message_step: float | None


class LinkOptions(DecodeOptions, total=False):
    frame_errors: int | None
    max_frames: int | None
    seed: int | None
    all_zero: bool | None
    counted: Literal["information", "code"] | None
    noise: Literal["philox", "mwc-div", "host"] | None
    div: int | None
    batch: int | None
    channel: Literal["awgn", "rayleigh", "bsc", "bec"] | None
    modulation: Literal["bpsk", "qpsk", "16-qam", "64-qam", "256-qam"] | None
    demapper: Literal["exact", "max-log"] | None
    fading_block: int | None
    interleave: bool | None


class SignalOptions(_Running, total=False):
    seed: int | None
    count: int | None
    first: int | None
    snr: float | None
    beta: float | None
    coefficients: float | Iterable[float] | None
    periods: float | Iterable[float] | None
    amplitudes: float | Iterable[float] | None
    parameters: float | Iterable[float] | None
    component: Literal["x", "y", "z"] | None
    transient: int | None
    interval: float | None


class RandomOptions(TypedDict, total=False):
    generator: Literal["philox", "threefry", "mwc", "bashkirov"] | None
    stream: int | None
    streams: int | None
    partition: Literal["block-splitting", "leapfrog", "seeding", "parameterisation"] | None
    block_length: int | None
    stride: int | None
    div: int | None
    batch: int | None
    device: DeviceLike
