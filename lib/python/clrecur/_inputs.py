"""From the arguments of a call to what the library takes: a context, the series of one plot and a request."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core, _log, _time
from ._context import context_for
from ._frames import cautions_of, laid_out
from ._options import Joint
from ._samples import MATRIX, Codes, Samples, SeriesLike


class Inputs:
    """The series of one plot and its options. `lists` names those that make it several analyses."""

    def __init__(
        self,
        series: SeriesLike,
        options: Mapping[str, Any],
        what: str = "the series",
        codes: Codes | None = None,
    ) -> None:
        """`codes` are those that labels already have in other plots."""
        self.progress = options.get("progress")
        if self.progress is not None and not callable(self.progress):
            raise TypeError("progress must be a function of a stage and a fraction")
        cross, joints = options.get("cross"), _as_joints(options.get("joint"))
        # The options are read twice if they hold durations.
        given = plain_options(options)
        self.has_durations = bool(_time.with_durations(given))
        self._read(_time.stand_ins(given) if self.has_durations else given, cross is not None)
        self.context = context_for(options.get("device"), series, cross, *(each.series for each in joints))

        self.codes = self._codes_for({}, codes)
        if self.request.is_precomputed():
            series, what = (
                np.asanyarray(
                    series.toarray() if hasattr(series, "toarray") else getattr(series, "values", series)
                ),
                MATRIX,
            )
        roles = [(series, what, self.codes)]
        roles += [] if cross is None else [(cross, "the cross series", self.codes)]
        roles += [(each.series, "the joint series", self._codes_for(each.options)) for each in joints]
        all_samples, is_cut = self._aligned(roles, given)
        if self.has_durations:
            self._read(_counted(given, all_samples[0], what), cross is not None)
        # It is done here, so that figures and the plots of windows have the samples that were analysed.
        is_adjusted = bool(given.get("detrend")) or given.get("deseason") is not None
        self.first, *self.joint = map(self._adjusted, all_samples) if is_adjusted else all_samples
        self.cross = None if cross is None else self.joint.pop(0)

        self.native = _core.Input(self.first.native)
        if is_adjusted:
            self.native.mark_adjusted()
        if is_cut:
            self.native.mark_aligned()
        if self.cross is not None:
            self.native.cross(self.cross.native)
        self.joint_options = [
            _counted(plain_options(each.options), samples, "the joint series")
            for samples, each in zip(self.joint, joints, strict=True)
        ]
        for samples, own in zip(self.joint, self.joint_options, strict=True):
            self.native.join(samples.native, dict(own))
        self._fingerprints = self._take_fingerprints()
        self.cautions = [caution for each in self._all() for caution in cautions_of(each.source)]

    def _all(self) -> list[Samples]:
        return [each for each in (self.first, self.cross, *self.joint) if each is not None]

    def _read(self, options: dict[str, Any], is_cross: bool) -> None:
        self.options = options
        self.request, self.lists = _core.Request.read(dict(options), is_cross)

    def _codes_for(self, own: dict[str, Any], known: Codes | None = None) -> Codes | None:
        has_labels = self.request.has_labels(own and _time.stand_ins(plain_options(own)))
        return None if not has_labels else {} if known is None else known

    def _adjusted(self, samples: Samples) -> Samples:
        if samples.codes is not None:
            return samples
        return samples.with_values(_core.adjusted(self.context._native, samples.native, self.request))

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

    def counts(self) -> list[Any]:
        """The options that count samples, which durations make depend on the series."""
        return [self.options.get(option["name"]) for option in _core.rqa_options if option["in_samples"]]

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
        others: dict[str, Any] = {"cross": cross, "joint": joint or None, "align": "position"}
        others |= {"detrend": None, "deseason": None}
        return cut(self.first), {**others, "device": self.context}


def plain_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """With lists for iterators, the library's text for lags, and a year for deseason=True."""
    plain = {name: list(value) if hasattr(value, "__next__") else value for name, value in options.items()}
    if isinstance(plain.get("deseason"), (bool, np.bool_)):
        plain["deseason"] = "1y" if plain["deseason"] else None
    if not isinstance(lags := plain.get("lags"), (str, type(None))):
        if not isinstance(lags, Iterable):
            raise TypeError("lags must be a list of lags, or one such list for each channel")
        lists = lags if all(isinstance(each, Iterable) for each in lags) else [lags]
        plain["lags"] = "/".join(",".join(map(str, each)) for each in lists)
    return plain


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
