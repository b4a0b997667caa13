"""The recurrence matrix itself: as an array, as a picture and as a file."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core, _log, _time
from ._context import FilePath
from ._inputs import Inputs
from ._keywords import PLOT, keywords
from ._options import PlotOptions
from ._samples import Samples, SeriesLike
from ._stored import optional_module

if TYPE_CHECKING:
    import scipy.sparse
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from typing_extensions import Unpack

_MAX_BYTES = 2**31
_SPARSE_CELL_BYTES = 5
_ALL = slice(None)


class RecurrencePlot:
    """The recurrence plot of a series, with the options of rqa(). Nothing is computed until it is asked for.

        RecurrencePlot(x, dim=3, delay=6, threshold=1.2).matrix()

    Rows are vectors of the series, and columns those of `cross` if there is one. Each method takes `rows` and
    `columns`, slices that choose a region: of vectors, or of times with both ends, as slice("580s", "680s").
    An array above `max_bytes`, by default 2 GiB, raises MemoryError.

    Attributes:
        shape: Rows and columns of the whole plot.
        cautions: Those of rqa() that need no counts. They are warned of too.
    """

    _start = 0  # of a window, for the axes of its figure

    @keywords(PLOT)
    def __init__(self, series: SeriesLike, **options: Unpack[PlotOptions]) -> None:
        self._inputs = inputs = Inputs(series, options)
        inputs.refuse_lists("RecurrencePlot")
        self._native = _core.Plot.open(inputs.context._native, inputs.native, inputs.request, inputs.progress)
        self._lock = threading.Lock()  # the library's plot serves one thread at a time
        self.shape: tuple[int, int] = self._native.shape()
        self.cautions: list[dict[str, str]] = inputs.cautions + self._native.cautions()
        _log.caution(self.cautions)

    @property
    def threshold(self) -> float | None:
        """The distance that decides, after `rate` or `threshold_unit`; None if none does."""
        with self._lock:
            return self._native.threshold(self._inputs.progress)

    def matrix(
        self, rows: slice = _ALL, columns: slice = _ALL, *, max_bytes: int = _MAX_BYTES
    ) -> NDArray[np.bool_]:
        """The matrix as an array of bool."""
        region = _, height, _, width = self._region(rows, columns)
        _check_size(height * width, max_bytes, "use sparse(), picture() or save(), ")
        bits = np.empty((height, (width + 7) // 8), np.uint8)
        with self._lock:
            self._native.fill_bits(region, self._inputs.progress, bits)
        return np.unpackbits(bits, axis=1, count=width).view(np.bool_)

    def sparse(
        self, rows: slice = _ALL, columns: slice = _ALL, *, max_bytes: int = _MAX_BYTES
    ) -> scipy.sparse.csr_array:
        """The matrix as a SciPy sparse array of bool, which takes 5 bytes for each recurrent cell."""
        sparse = optional_module("scipy.sparse", "sparse()")
        region = _, height, _, width = self._region(rows, columns)
        # The list of cells is copied as it grows.
        room = min(max_bytes, _core.free_memory() / 2)
        with self._lock:
            found = self._native.sparse_rows(region, self._inputs.progress, room / _SPARSE_CELL_BYTES)
        if found is None and room < max_bytes:
            raise MemoryError(
                f"the sparse matrix outgrows the {room / 1e6:,.0f} MB of memory that are free for it: "
                "use picture() or save(), or choose rows and columns"
            )
        if found is None:
            raise MemoryError(
                f"the sparse matrix outgrows max_bytes={max_bytes:,}: "
                "use picture() or save(), choose rows and columns, or raise max_bytes"
            )
        cells, starts = found
        # With starts of 64 bits, SciPy would widen the columns to match.
        offsets = starts.astype(np.int32) if len(cells) < 2**31 else starts
        return sparse.csr_array((np.ones(len(cells), np.bool_), cells, offsets), shape=(height, width))

    def distances(
        self, rows: slice = _ALL, columns: slice = _ALL, *, max_bytes: int = _MAX_BYTES
    ) -> NDArray[np.float64]:
        """The distances with no threshold; NaN where a vector holds a missing sample."""
        region = _, height, _, width = self._region(rows, columns)
        _check_size(height * width * 8, max_bytes, "use picture(distances=True), ")
        distances = np.empty((height, width))
        with self._lock:
            self._native.fill_distances(region, self._inputs.progress, distances)
        return distances

    def picture(
        self, rows: slice = _ALL, columns: slice = _ALL, *, pixels: int = 1000, distances: bool = False
    ) -> NDArray[np.float64]:
        """The share of recurrent cells, or the mean distance, under each of at most `pixels` a side."""
        return self._picture(rows, columns, pixels, distances)[0]

    def _picture(
        self, rows: slice, columns: slice, pixels: int, distances: bool
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """With the share of valid cells under each pixel."""
        region = self._region(rows, columns)
        with self._lock:
            values, height, width, down, across = self._native.picture(
                region, self._inputs.progress, pixels, bool(distances)
            )
        valid = (down[:, None] if len(down) else np.ones((1, 1))) * (across if len(across) else 1)
        return values.reshape(height, width), np.broadcast_to(valid, (height, width))

    def plot(
        self,
        rows: slice = _ALL,
        columns: slice = _ALL,
        *,
        pixels: int = 1000,
        distances: bool = False,
        ax: Axes | None = None,
    ) -> Figure:
        """Draws the picture with Matplotlib: in a new figure with the signals beside it, or alone on `ax`."""
        from . import _figures

        picture, valid = self._picture(rows, columns, pixels, distances)
        return _figures.recurrence(
            picture, valid, self._region(rows, columns), self._inputs, self._start, distances, ax
        )

    def save(
        self,
        path: FilePath,
        rows: slice = _ALL,
        columns: slice = _ALL,
        *,
        format: Literal["npy", "pbm", "csv", "mtx", "png", "distances"] | None = None,
        max_bytes: int = 2 * _MAX_BYTES,
    ) -> None:
        """Streams the matrix to a file, in the format that the extension names unless `format` is given.

        npy and pbm are packed bits, csv and mtx list the recurrent cells, and png has a pixel for each cell.
        """
        region, options = self._region(rows, columns), {"format": format, "max_bytes": max_bytes}
        with self._lock:
            self._native.save(region, self._inputs.progress, os.fsencode(path), options)

    def _region(self, rows: slice, columns: slice) -> tuple[int, int, int, int]:
        self._inputs.check_unchanged()
        along, beside = self._inputs.first, self._inputs.cross or self._inputs.first
        return *_side(rows, self.shape[0], "rows", along), *_side(columns, self.shape[1], "columns", beside)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.matrix(), dtype)

    def __repr__(self) -> str:
        return f"<RecurrencePlot of {self.shape[0]} x {self.shape[1]} cells>"


def _side(chosen: slice, length: int, name: str, samples: Samples) -> tuple[int, int]:
    if not isinstance(chosen, slice):
        raise TypeError(f"{name} must be a slice, such as slice(100, 200)")
    if times := _time.time_range(chosen):
        chosen = slice(*_core.find_span(samples.timeline(), name, times), chosen.step)
    first, end, step = chosen.indices(length)
    if step != 1 or end <= first:
        raise ValueError(f"{name} must choose one or more adjacent vectors of the {length}")
    return first, end - first


def _check_size(size: int, max_bytes: int, advice: str) -> None:
    if size > max_bytes:
        raise MemoryError(
            f"the array would take {size:,} bytes, above max_bytes={max_bytes:,}: "
            f"{advice}choose rows and columns, or raise max_bytes"
        )
    _core.check_memory(size, "the array", f"{advice}or choose rows and columns")
