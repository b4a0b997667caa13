"""The keywords of the analyses, listed once for type checkers, for help() and for the check at run time."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, TypeVar

from . import _core
from ._context import DeviceLike

if TYPE_CHECKING:
    from ._inputs import Joint
    from ._samples import SeriesLike

Progress: TypeAlias = Callable[[str, float], object]
Normalize: TypeAlias = Literal["none", "zscore", "minmax"]
DelayMethod: TypeAlias = Literal["mutual-information", "autocorrelation", "zero-crossing"]
DimMethod: TypeAlias = Literal["correlation", "false-neighbours", "cao"]
Convention: TypeAlias = Literal[
    "clrecur", "pyrqa", "pyunicorn", "accrqa", "recurrenceanalysis.jl", "crp-toolbox", "crqa"
]


class _PerSeries(TypedDict, total=False):
    metric: Literal["euclidean", "maximum", "manhattan"] | None
    neighbours: int | None
    min_threshold: float | None
    threshold_unit: Literal["absolute", "std", "mean", "max"] | None
    inclusive: bool | None
    match: Literal["distance", "category", "order-pattern"] | None
    normalize: Normalize | None


class JointOptions(_PerSeries, total=False):
    dim: int | Literal["auto"] | None
    delay: int | Literal["auto"] | None
    threshold: float | None
    rate: float | None


class _PerCall(TypedDict, total=False):
    convention: Convention | None
    theiler: int | None
    theiler_scope: Literal["diagonals", "all", "lines"] | None
    border_lines: Literal["keep", "discard", "keep-longest", "extend"] | None
    main_diagonal_in_lmax: bool | None
    recurrence_times: bool | None
    recurrence_time: Literal["gap", "gap-plus-one", "centre"] | None
    wmin: int | None
    border_gaps: bool | None
    trend: bool | None
    profile: bool | None
    max_lag: int | None
    network: bool | None
    precision: Literal["exact", "single"] | None
    rounding: Literal["none", "input", "all"] | None
    delay_method: DelayMethod | None
    max_delay: int | None
    dim_method: DimMethod | None
    max_dim: int | None
    device: DeviceLike
    progress: Progress | None


class _Partners(TypedDict, total=False):
    cross: SeriesLike | None
    joint: SeriesLike | Joint | Sequence[Joint] | None


class _Lists(TypedDict, total=False):
    dim: int | Literal["auto"] | Iterable[int] | None
    delay: int | Literal["auto"] | Iterable[int] | None
    threshold: float | Iterable[float] | None
    rate: float | Iterable[float] | None
    lmin: int | Iterable[int] | None
    vmin: int | Iterable[int] | None
    window: int | None
    step: int | None


class PlotOptions(JointOptions, _Partners, _PerCall, total=False):
    lmin: int | None
    vmin: int | None


class BatchOptions(_Lists, _PerSeries, _PerCall):
    pass


class SweepOptions(BatchOptions, _Partners):
    pass


_Function = TypeVar("_Function", bound=Callable[..., Any])
_DEFAULTS = _core.Spec.read({}, False).describe()


def keywords(options: type, defaults: Mapping[str, object] = _DEFAULTS) -> Callable[[_Function], _Function]:
    """Shows a function's `**options` as the keywords that a TypedDict lists."""

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        plain = [p.replace(annotation=p.empty) for p in signature.parameters.values()][:-1]
        named = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults.get(name))
            for name in options.__annotations__
        ]
        function.__signature__ = signature.replace(parameters=plain + named)  # type: ignore[attr-defined]
        return function

    return decorate


def check_names(function: str, given: Mapping[str, object], options: type) -> None:
    known = options.__annotations__
    for name in given:
        if name not in known:
            import difflib

            close = difflib.get_close_matches(name, known, n=1)
            hint = f". Did you mean '{close[0]}'?" if close else ""
            raise TypeError(f"{function}() got an unexpected keyword argument '{name}'{hint}")
