"""From the arguments of a call to what the library takes: a context, the series of one plot and a request."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _core, _log, _time
from ._context import context_for
from ._frames import cautions_of, laid_out
from ._options import Joint
from ._samples import Codes, Samples, SeriesLike


class Inputs:
    """The series of one plot and its options. `lists` names those that make it several analyses."""

    def __init__(self, series: SeriesLike, options: Mapping[str, Any], what: str = "the series") -> None:
        self.progress = options.get("progress")
        if self.progress is not None and not callable(self.progress):
            raise TypeError("progress must be a function of a stage and a fraction")
        cross, joints = options.get("cross"), _as_joints(options.get("joint"))
        # The options are read twice if they hold durations.
        given = {
            name: list(value) if hasattr(value, "__next__") else value for name, value in options.items()
        }
        self.has_durations = bool(_time.with_durations(given))
        self._read(_time.stand_ins(given) if self.has_durations else given, cross is not None)
        self.context = context_for(options.get("device"), series, cross, *(each.series for each in joints))

        self.codes = self._codes_for({})
        roles = [(series, what, self.codes)]
        roles += [] if cross is None else [(cross, "the cross series", self.codes)]
        roles += [(each.series, "the joint series", self._codes_for(each.options)) for each in joints]
        all_samples, is_cut = self._aligned(roles, given)
        self.first, *self.joint = all_samples
        self.cross = None if cross is None else self.joint.pop(0)
        if self.has_durations:
            self._read(_counted(given, self.first, what), cross is not None)

        self.native = _core.Input(self.first.native)
        if is_cut:
            self.native.mark_aligned()
        if self.cross is not None:
            self.native.cross(self.cross.native)
        for samples, each in zip(self.joint, joints, strict=True):
            self.native.join(samples.native, _counted(each.options, samples, "the joint series"))
        self._fingerprints = self._take_fingerprints()
        self.cautions = [caution for each in self._all() for caution in cautions_of(each.source)]

    def _all(self) -> list[Samples]:
        return [each for each in (self.first, self.cross, *self.joint) if each is not None]

    def _read(self, options: dict[str, Any], is_cross: bool) -> None:
        self.options = options
        self.request, self.lists = _core.Request.read(dict(options), is_cross)

    def _codes_for(self, own: dict[str, Any]) -> Codes | None:
        return {} if self.request.has_labels(own and _time.stand_ins(own)) else None

    def _aligned(
        self, roles: list[tuple[Any, str, Codes | None]], options: dict[str, Any]
    ) -> tuple[list[Samples], bool]:
        """The series over the dates that they share, and whether that leaves anything out."""
        whole = [
            Samples(laid_out(given, name), name, codes, self.context).timed(options)
            for given, name, codes in roles
        ]
        if len(whole) == 1:
            return whole, False
        lines, lengths = [each.timeline() for each in whole], [each.length() for each in whole]
        spans, note = _core.align(lines, lengths, [name for _, name, _ in roles], options)
        if not spans:
            return whole, False
        _log.receive(_log.INFO, note)
        parts = zip(whole, spans, roles, strict=True)
        return [
            Samples(samples.part(slice(*span)), name, codes, self.context).timed(options)
            for samples, span, (_, name, codes) in parts
        ], True

    def _take_fingerprints(self) -> list[bytes]:
        return [each.fingerprint() for each in self._all()]

    def refuse_lists(self, function: str) -> None:
        if listed := [name for name in self.lists if name != "window"]:
            raise TypeError(f"{function}() takes one {listed[0]}, not a list")

    def check_unchanged(self) -> None:
        if self._take_fingerprints() != self._fingerprints:
            raise ValueError("the samples were changed after this analysis, which does not copy them")

    def again(
        self, joint_options: list[dict[str, Any]], start: int | None, width: int
    ) -> tuple[SeriesLike, dict[str, Any]]:
        """The series of one of this call's analyses, which may be a window's, as arguments."""
        self.check_unchanged()

        def cut(samples: Samples) -> Any:
            return samples.source if start is None else samples.part(slice(start, start + width))

        joint = [Joint(cut(samples), **own) for samples, own in zip(self.joint, joint_options, strict=True)]
        cross = None if self.cross is None else cut(self.cross)
        others = {"cross": cross, "joint": joint or None, "align": "position"}
        return cut(self.first), {**others, "device": self.context}


def _counted(options: dict[str, Any], samples: Samples, what: str) -> dict[str, Any]:
    if not _time.with_durations(options):
        return options
    try:
        return _time.in_samples(options, samples.timeline())
    except ValueError as error:
        error.args = error.args if what == "the series" else (f"{what}: {error}",)
        raise


def _as_joints(joint: Any) -> list[Joint]:
    if isinstance(joint, (list, tuple)) and any(isinstance(each, Joint) for each in joint):
        return [each if isinstance(each, Joint) else Joint(each) for each in joint]
    return [] if joint is None else [joint if isinstance(joint, Joint) else Joint(joint)]
