"""Matplotlib's heat maps of profiles and couplings. Like _figures, this module is imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._figures import _abscissa, _literal, _mark_dates, pyplot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ._samples import Samples

_MOST_NAMES = 64
_COLOURS = pyplot.get_cmap("viridis").with_extremes(bad="0.85")


def _name_places(axis: Any, names: list[str], **style: Any) -> None:
    step = -(-len(names) // _MOST_NAMES)
    size = "small" if len(names) <= 24 else 5
    axis.set_ticks(range(0, len(names), step), map(_literal, names[::step]), fontsize=size, **style)


def _over_windows(
    cells: NDArray[np.float64],
    y: NDArray[Any],
    label: str,
    starts: list[int],
    width: int,
    samples: Samples | None,
) -> tuple[Figure, Any]:
    figure, axes = pyplot.subplots(figsize=(8, 4.8), layout="constrained")
    x, x_label = _abscissa({"start": starts}, width, samples)
    # A lone window or row has no neighbour that would give it a size.
    if len(x) == 1:
        x, x_label = np.array([starts[0], starts[0] + width]), "sample"
        cells = np.vstack([cells, cells])
    if len(y) == 1:
        y, cells = y + np.array([-0.25, 0.25]), np.hstack([cells, cells])
    mesh = axes.pcolormesh(x, y, cells.T, shading="nearest", cmap=_COLOURS, rasterized=True)
    figure.colorbar(mesh, ax=axes, label=label)
    axes.set_xlabel(x_label)
    if x.dtype.kind == "M" and samples is not None:
        _mark_dates(axes.xaxis, samples)
    return figure, axes


def profiles(
    windows: list[dict[str, NDArray[Any]]], starts: list[int], width: int, samples: Samples | None
) -> Figure:
    every = np.concatenate([[0], *(own["lag"][[0, -1]] for own in windows if len(own["lag"]))])
    lags = np.arange(every.min(), every.max() + 1)
    rates = np.full((len(windows), len(lags)), np.nan)
    for row, own in zip(rates, windows, strict=True):
        row[own["lag"] - lags[0]] = own["RR"]
    figure, axes = _over_windows(rates, lags, "RR", starts, width, samples)
    axes.set_ylabel("lag")
    return figure


def coupling_matrix(matrix: NDArray[np.float64], names: list[str], label: str) -> Figure:
    figure: Figure = pyplot.figure(figsize=(7, 6), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(matrix, cmap=_COLOURS), ax=axes, label=label, shrink=0.8)
    _name_places(axes.xaxis, names, rotation=90)
    _name_places(axes.yaxis, names)
    return figure


def coupling_over_time(
    matrices: NDArray[np.float64],
    names: list[str],
    label: str,
    starts: list[int],
    width: int,
    samples: Samples | None,
) -> Figure:
    shown = ~np.eye(len(names), dtype=bool)
    if np.array_equal(matrices, matrices.transpose(0, 2, 1), equal_nan=True):
        shown = np.triu(shown)
    pairs = [f"{names[a]}, {names[b]}" for a, b in np.argwhere(shown)]
    figure, axes = _over_windows(matrices[:, shown], np.arange(len(pairs)), label, starts, width, samples)
    _name_places(axes.yaxis, pairs)
    axes.invert_yaxis()
    return figure
