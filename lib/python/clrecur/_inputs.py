"""From the arguments of a call to what the library takes: a context, the series of one plot and a request."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _core
from ._context import context_for
from ._options import Joint
from ._samples import Codes, Samples, SeriesLike


class Inputs:
    """The series of one plot and its options. `lists` names those that make it several analyses."""

    def __init__(self, series: SeriesLike, options: Mapping[str, Any], what: str = "the series") -> None:
        self.progress = options.get("progress")
        if self.progress is not None and not callable(self.progress):
            raise TypeError("progress must be a function of a stage and a fraction")
        cross, joints = options.get("cross"), _as_joints(options.get("joint"))
        self.request, self.lists = _core.Request.read(dict(options), cross is not None)
        self.context = context_for(options.get("device"), series, cross, *(each.series for each in joints))

        self.codes = codes = self._codes_for({})
        self.first = Samples(series, what, codes, self.context)
        self.cross = None if cross is None else Samples(cross, "the cross series", codes, self.context)
        self.native = _core.Input(self.first.native)
        if self.cross is not None:
            self.native.cross(self.cross.native)
        self.joint = [self._join(each) for each in joints]
        self._fingerprints = self._take_fingerprints()

    def _codes_for(self, own: dict[str, Any]) -> Codes | None:
        return {} if self.request.has_labels(own) else None

    def _join(self, joint: Joint) -> Samples:
        samples = Samples(joint.series, "the joint series", self._codes_for(joint.options), self.context)
        self.native.join(samples.native, joint.options)
        return samples

    def _take_fingerprints(self) -> list[bytes]:
        return [each.fingerprint() for each in (self.first, self.cross, *self.joint) if each is not None]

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
        return cut(self.first), {"cross": cross, "joint": joint or None, "device": self.context}


def _as_joints(joint: Any) -> list[Joint]:
    if isinstance(joint, (list, tuple)) and any(isinstance(each, Joint) for each in joint):
        return [each if isinstance(each, Joint) else Joint(each) for each in joint]
    return [] if joint is None else [joint if isinstance(joint, Joint) else Joint(joint)]
