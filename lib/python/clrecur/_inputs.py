"""From the arguments of a call to what the library takes: a context, the series of one plot and a spec."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _core
from ._context import context_for
from ._options import JointOptions, check_names, keywords
from ._samples import Codes, Samples, SeriesLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

_LISTS = ("dim", "delay", "threshold", "rate", "lmin", "vmin")
_SEARCH = ("delay_method", "max_delay", "dim_method", "max_dim")
_NEIGHBOURHOOD = ("threshold", "rate", "neighbours", "min_threshold", "threshold_unit")


class Joint:
    """A further series of a joint plot, with the options in which it differs from the first.

    rqa(x, threshold=1.2, joint=Joint(y, dim=2, rate=0.05))
    """

    @keywords(JointOptions, {})
    def __init__(self, series: SeriesLike, **options: Unpack[JointOptions]) -> None:
        check_names("Joint", options, JointOptions)
        self.series = series
        self.options: dict[str, Any] = {name: value for name, value in options.items() if value is not None}


class Inputs:
    """The series of one plot and its options, with "auto" resolved and the lists split off."""

    def __init__(self, series: SeriesLike, options: Mapping[str, Any], what: str = "the series") -> None:
        self.options = options = dict(options)
        self.progress = options.pop("progress", None)
        if self.progress is not None and not callable(self.progress):
            raise TypeError("progress must be a function of a stage and a fraction")
        cross, joint = options.pop("cross", None), options.pop("joint", None)
        self.lists = _split_lists(options)

        joints = [] if joint is None else _as_joints(joint)
        self.context = context_for(
            options.pop("device", None), series, cross, *(each.series for each in joints)
        )
        self.codes = codes = _codes_for(options)
        self.first = Samples(series, what, codes, self.context)
        self.cross = None if cross is None else Samples(cross, "the cross series", codes, self.context)
        self.native = _core.Input(self.first.native)
        if self.cross is not None:
            self.native.cross(self.cross.native)
        self.spec = self._read_spec(self.first, options)
        self.joint = [self._join(each) for each in joints]
        self._fingerprints = self._take_fingerprints()

    def _read_spec(self, samples: Samples, options: dict[str, Any]) -> _core.Spec:
        if _is_auto(options.get("dim")) or _is_auto(options.get("delay")):
            options.update(self._choose_embedding(samples, options))
        return _core.Spec.read(options, self.cross is not None)

    def _choose_embedding(self, samples: Samples, options: Mapping[str, Any]) -> dict[str, int]:
        with_dim = _is_auto(options.get("dim"))
        delay = options.get("delay")
        if delay is None and "delay" in self.lists:
            raise ValueError('dim="auto" needs one delay, not a list')
        search = {name: options.get(name) for name in (*_SEARCH, "normalize")}
        search.update(all_methods=False, delay=None if _is_auto(delay) else 1 if delay is None else delay)
        found = _core.embed(self.context._native, samples.native, search, with_dim, self.progress)
        if with_dim and found["dim"] is None:
            raise ValueError(f'dim="auto" finds no dimension: {found["dim_reason"]}')
        return {name: found[name] for name in ("dim", "delay") if name in found}

    def _join(self, joint: Joint) -> tuple[Samples, dict[str, Any]]:
        """Adds a series, and returns it with all its options if any are its own."""
        own, options = joint.options, dict(self.options)
        inherited = {name for name in self.lists if name in JointOptions.__annotations__} - own.keys()
        if own.keys() & {"threshold", "rate", "neighbours"} or own.get("match", "distance") != "distance":
            options = {name: value for name, value in options.items() if name not in _NEIGHBOURHOOD}
            inherited -= set(_NEIGHBOURHOOD)
        if own and inherited:
            raise ValueError(f"{min(inherited)} is a list, so a Joint with options must give its own")
        options.update(own)
        samples = Samples(joint.series, "the joint series", _codes_for(options), self.context)
        spec = self._read_spec(samples, options) if own else None
        self.native.join(samples.native, spec)
        fields = {} if spec is None else spec.describe()
        return samples, {name: fields[name] for name in JointOptions.__annotations__ if name in fields}

    def _take_fingerprints(self) -> list[bytes]:
        return [samples.fingerprint() for samples in self.series()]

    def series(self) -> list[Samples]:
        crossed = [] if self.cross is None else [self.cross]
        return [self.first, *crossed, *[samples for samples, _ in self.joint]]

    def describe(self) -> dict[str, Any]:
        """What a result tells of the call, besides its spec."""
        window = self.lists.get("window")
        return {
            "convention": self.options.get("convention"),
            "window": window and int(window),
            "step": window and int(self.lists["step"] or window),
            "cross": self.cross is not None,
            "joint": [own for _, own in self.joint],
        }

    def refuse_lists(self, function: str) -> None:
        if self.lists:
            raise TypeError(f"{function}() takes one {min(self.lists)}, not a list")

    def check_unchanged(self) -> None:
        if self._take_fingerprints() != self._fingerprints:
            raise ValueError("the samples were changed after this analysis, which does not copy them")

    def again(
        self, spec: Mapping[str, Any], start: int | None, width: int
    ) -> tuple[SeriesLike, dict[str, Any]]:
        """The arguments that repeat one of this call's analyses, which may be a window's."""
        self.check_unchanged()

        def cut(samples: Samples) -> Any:
            return samples.source if start is None else samples.part(slice(start, start + width))

        joint = [Joint(cut(samples), **own) for samples, own in self.joint]
        cross = None if self.cross is None else cut(self.cross)
        return cut(self.first), {**spec, "cross": cross, "joint": joint or None, "device": self.context}


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def _codes_for(options: Mapping[str, Any]) -> Codes | None:
    match = options.get("match")
    return {} if isinstance(match, str) and match.lower() == "category" else None


def _as_joints(joint: Any) -> list[Joint]:
    if isinstance(joint, (list, tuple)) and joint and any(isinstance(each, Joint) for each in joint):
        return [each if isinstance(each, Joint) else Joint(each) for each in joint]
    return [joint if isinstance(joint, Joint) else Joint(joint)]


def _split_lists(options: dict[str, Any]) -> dict[str, Any]:
    """Takes out of `options` all that makes one call several analyses."""
    lists: dict[str, Any] = {}
    for name in _LISTS:
        value = options.get(name)
        if value is None or isinstance(value, (int, float, str)):
            continue
        if isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0:
            lists[name] = list(options.pop(name))
            if not lists[name]:
                raise ValueError(f"{name} is an empty list")
    window, step = options.pop("window", None), options.pop("step", None)
    if window is not None:
        lists.update(window=window, step=step)
    elif step is not None:
        raise ValueError("step needs window")
    return lists
