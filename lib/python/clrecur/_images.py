"""The recurrence plots of many series as one array."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _time
from ._context import context_for
from ._frames import laid_out
from ._inputs import plain_options
from ._keywords import OWN_PLOT, keywords
from ._options import OwnPlotOptions
from ._samples import Samples, SeriesLike

if TYPE_CHECKING:
    from typing_extensions import Unpack


@keywords(OWN_PLOT)
def recurrence_images(
    batch: Iterable[SeriesLike], distances: bool = False, **options: Unpack[OwnPlotOptions]
) -> NDArray[np.float64]:
    """The recurrence plot of each series, as an array of series by height by width.

        recurrence_images(trials, dim=3, rate=0.1)

    A cell is 1 if it recurs, and else 0; or with `distances`, its distance. The longest series gives the
    size. Cells with a missing sample or past a series' end are NaN. So is the whole image of a series that
    is too short, of which a CautionWarning tells.

    Args:
        batch: A list of series, an array with one in each row, or a dict or DataFrame as for rqa_batch().
    """
    given = plain_options(options)
    context = context_for(options.get("device"))
    has_labels = _core.Request.read(_time.stand_ins(given), False)[0].has_labels({})
    batch = laid_out(batch) if hasattr(batch, "columns") else batch
    items: list[tuple[Any, Any]] = list(batch.items() if hasattr(batch, "items") else enumerate(batch))
    names = [f"series {label!r}" for label, _ in items]
    all_samples = [
        Samples(laid_out(series), name, {} if has_labels else None, context).timed(given)
        if len(series)
        else None
        for (_, series), name in zip(items, names, strict=True)
    ]
    counted = _time.stand_ins(given)
    if _time.with_durations(given):
        counted, *others = [_time.in_samples(given, each.timeline()) for each in all_samples if each] or [
            counted
        ]
        if any(other != counted for other in others):
            raise ValueError("the series differ in their sampling rates, so give counts of samples")
    request, lists = _core.Request.read(counted, False)
    if lists:
        raise TypeError(f"recurrence_images() takes one {lists[0]}, not a list")
    empty = _core.Series.on_host(np.empty((0, 1)))
    natives = [each.native if each else empty for each in all_samples]
    side = _core.image_side(natives, request)
    _core.check_memory(8.0 * len(natives) * side**2, "the images", "take fewer or shorter series")
    images = np.empty((len(natives), side, side))
    _log.caution(
        _core.draw_images(
            context._native, natives, names, request, bool(distances), images, options.get("progress")
        )
    )
    return images
