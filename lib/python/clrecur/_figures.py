"""Matplotlib figures. This module is imported on first use, since Matplotlib is optional and slow to load."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _time
from ._stored import optional_module, show

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ._inputs import Inputs
    from ._samples import Samples

pyplot = optional_module("matplotlib.pyplot", "plot()")
ticker = optional_module("matplotlib.ticker", "plot()")
dates = optional_module("matplotlib.dates", "plot()")
patches = optional_module("matplotlib.patches", "plot()")

_LEGEND_LIMIT = 12
_MISSING = (0.957, 0.761, 0.761)
_MOST_BANDS = 4000
_CHOICE: dict[str, Any] = {"color": "0.3", "linestyle": "--", "linewidth": 1}


def _literal(text: object) -> str:
    """Users' text, with no dollar sign taken for mathematics."""
    return str(text).replace("$", r"\$")


def _axes(ax: Axes | None, size: tuple[float, float] = (6.4, 4.0)) -> tuple[Figure, Any]:
    if ax is not None:
        return ax.figure.figure, ax  # a subfigure's own figure is the whole one
    figure, axes = pyplot.subplots(figsize=size, layout="constrained")
    return figure, axes


def _times(samples: Samples) -> tuple[Any, str]:
    """The samples' dates, or else their times, or None; and a label."""
    times, label = samples.time_axis()
    line = None if times is None or times.dtype.kind == "M" else samples.timeline()
    if line is None or not line.has_clock():
        return times, label
    return _time.dates_of(line), "date" if line.has_dates() else "time of day"


def _mark_dates(axis: Any, samples: Samples) -> None:
    line = samples.timeline()
    zone = getattr(samples.time_axis()[0], "tz", None)
    locator = dates.AutoDateLocator(zone, minticks=3, maxticks=7)
    axis.set_major_locator(locator)
    if line is None or line.has_dates():
        axis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))
    else:
        axis.set_major_formatter(dates.DateFormatter("%H:%M:%S"))


def _even_axis(
    samples: Samples, start: int, first: int, count: int, axis: Any
) -> tuple[NDArray[np.float64], float, str]:
    """The places of an image's vectors, their spacing and a label: in time if that is evenly spaced."""
    times, label = _times(samples)
    if times is not None and len(times) > 1:
        is_dated = times.dtype.kind == "M"
        times = np.asarray(dates.date2num(_time.naive(times)) if is_dated else times, np.float64)
        step = (times[-1] - times[0]) / (len(times) - 1)
        # Weekends shift a long series by less than the eye can tell.
        slack = step * max(0.5, count / 200 if is_dated else 0)
        if step > 0 and np.abs(times - times[0] - step * np.arange(len(times))).max() < slack:
            if is_dated:
                _mark_dates(axis, samples)
            return times[first : first + count], step, _literal(label)
    return start + np.arange(first, first + count, dtype=np.float64), 1.0, "sample"


def _signal_label(samples: Samples) -> str:
    names = samples.names()
    return textwrap.fill(_literal(names[0]), 16) if len(names) == 1 else "signal"


def _draw_categories(
    axes: Any, x: Any, codes: NDArray[np.float64], labels: list[Hashable], turned: bool
) -> None:
    """A lane of coloured bands for each of the commonest labels."""
    present, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    shown = sorted(
        present[np.argsort(-counts, kind="stable")[:_LEGEND_LIMIT]], key=lambda c: str(labels[int(c)])
    )
    step = len(codes) // _MOST_BANDS + 1
    fill, axis = (axes.fill_betweenx, axes.xaxis) if turned else (axes.fill_between, axes.yaxis)
    for lane, code in enumerate(shown):
        half = 0.45 * (codes[::step] == code)
        fill(x[::step], lane - half, lane + half, step="mid", linewidth=0, color=f"C{lane}")
    axis.set_ticks(range(len(shown)), [_literal(labels[int(code)]) for code in shown], fontsize="x-small")


def draw_signal(
    axes: Any, x: Any, values: NDArray[np.float64], samples: Samples, turned: bool = False
) -> None:
    """Some samples by channels over `x`, which runs upward if `turned`."""
    if samples.codes is not None and values.shape[1] == 1:
        _draw_categories(axes, x, values[:, 0], list(samples.codes), turned)
        return
    lines = axes.plot(*((values, x) if turned else (x, values)), linewidth=0.7)
    (axes.set_xlabel if turned else axes.set_ylabel)(_signal_label(samples))
    if not turned and 1 < len(lines) <= _LEGEND_LIMIT:
        names = samples.names() or [f"channel {k + 1}" for k in range(len(lines))]
        placing = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0, "frameon": False}
        axes.legend(lines, map(_literal, names), ncols=4, fontsize="small", **placing)


def _draw_shares(
    axes: Any, picture: NDArray[np.float64], valid: NDArray[np.float64], is_averaged: bool, **placing: Any
) -> None:
    """The valid cells under a pixel give its grey, and the others tint it."""
    shares = np.divide(picture, valid, out=np.zeros_like(picture), where=valid > 0)
    # An averaged plot that would be pale is darkened, but on the whole to no more than a third of black.
    darkest = (
        max(np.quantile(shares[shares > 0], 0.99), 3 * picture.mean()) if is_averaged and shares.any() else 1
    )
    axes.imshow(shares.T, cmap="Greys", vmin=0, vmax=darkest if darkest < 0.7 else 1, **placing)
    keys = [patches.Patch(color="black", label=f"≥ {100 * darkest:.2g}% recur")] if darkest < 0.7 else []
    if valid.min() < 1:
        axes.imshow(np.dstack([np.broadcast_to(_MISSING, (*valid.T.shape, 3)), 1 - valid.T]), **placing)
        keys.append(patches.Patch(color=_MISSING, label="missing"))
    if keys:
        axes.legend(
            handles=keys,
            loc="upper right",
            bbox_to_anchor=(1, -0.1),
            ncols=2,
            frameon=False,
            fontsize="small",
        )


def recurrence(
    picture: NDArray[np.float64],
    valid: NDArray[np.float64],
    region: tuple[int, ...],
    inputs: Inputs,
    start: int,
    distances: bool,
    ax: Axes | None,
) -> Figure:
    first_row, rows, first_column, columns = region
    along, beside = inputs.first, inputs.cross or inputs.first
    shape = float(np.clip(columns / rows, 1 / 3, 3))
    figure, axes = _axes(ax, (6.4 / max(shape, 1) ** 0.5 + distances, 6.4 * min(shape, 1) ** 0.5))
    x, dx, x_label = _even_axis(along, start, first_row, rows, axes.xaxis)
    y, dy, y_label = _even_axis(beside, start, first_column, columns, axes.yaxis)
    extent = (x[0] - dx / 2, x[-1] + dx / 2, y[0] - dy / 2, y[-1] + dy / 2)
    placing = {"origin": "lower", "extent": extent, "aspect": "auto"}
    if distances:
        figure.colorbar(
            axes.imshow(picture.T, cmap="viridis", **placing), ax=axes, label="distance", shrink=0.7
        )
    else:
        _draw_shares(axes, picture, valid, picture.shape != (rows, columns), **placing)
    axes.set(xlabel=x_label, ylabel=y_label, box_aspect=shape)
    if ax is not None or (first_values := along.on_host()) is None:
        return figure

    top = axes.inset_axes((0, 1 + 0.03 / shape**0.5, 1, 0.17 / shape**0.5), sharex=axes)
    draw_signal(top, x, first_values[first_row : first_row + rows], along)
    top.tick_params(labelbottom=False)
    top.xaxis.get_offset_text().set_visible(False)
    # A joint plot is symmetric, so its side is free to show the second series.
    second = inputs.joint[0] if inputs.joint and inputs.cross is None else beside
    right = axes.inset_axes((1 + 0.03 * shape**0.5, 0, 0.17 * shape**0.5, 1), sharey=axes)
    if (second_values := second.on_host()) is not None:
        draw_signal(right, y, second_values[first_column : first_column + columns], second, turned=True)
    right.tick_params(labelleft=False)
    right.tick_params(axis="x", labelrotation=90)
    right.yaxis.get_offset_text().set_visible(False)
    axes.set(xlim=extent[:2], ylim=extent[2:])
    return figure


def histograms(counts: Mapping[str, Mapping[int, int]], ax: Axes | None) -> Figure:
    figure, axes = _axes(ax)
    for (kind, lines), marker in zip(counts.items(), "os^v", strict=False):
        axes.plot(list(lines), list(lines.values()), marker, markersize=3, label=kind.replace("_", " "))
    if any(counts.values()):
        axes.set(xscale="log", yscale="log")
    axes.set(xlabel="length", ylabel="lines")
    axes.legend()
    return figure


def profile(lags: NDArray[np.int64], rates: NDArray[np.float64], ax: Axes | None) -> Figure:
    figure, axes = _axes(ax)
    gaps = np.flatnonzero(np.diff(lags) > 1) + 1  # no line crosses the Theiler window
    axes.plot(np.insert(lags, gaps, 0), np.insert(rates, gaps, np.nan), linewidth=1)
    axes.axvline(0, **_CHOICE)
    axes.set(xlabel="lag", ylabel="RR", ylim=(0, None))
    return figure


def _common_time(signals: list[Samples]) -> Samples | None:
    """The longest series, if the others have the same times as far as they go."""
    longest = max(signals, key=lambda each: each.length(), default=None)
    if longest is None:
        return None
    axis = longest.time_axis()[0]
    for times, _ in (each.time_axis() for each in signals if each is not longest):
        if (times is None) != (axis is None) or (
            times is not None and not np.array_equal(times, axis[: len(times)])
        ):
            return None
    return longest


def _abscissa(labels: dict[str, list[Any]], width: int, samples: Samples | None) -> tuple[Any, str]:
    """Takes out of `labels` the column that runs along the axis."""
    first_times = labels.pop("time", None)
    if "start" in labels:
        starts = np.array(labels.pop("start"))
        times, label = (None, "") if samples is None else _times(samples)
        if times is not None:
            return times[starts + width // 2], f"{_literal(label)} at the window's centre"
        if first_times is not None:
            return np.array(first_times), "time at the window's start"
        return starts + (width - 1) / 2, "sample at the window's centre"
    options = [name for name in labels if name != "series" and len(set(labels[name])) > 1]
    if "series" in labels and (not options or len(set(labels["series"])) == len(labels["series"])):
        series = labels["series"]
        labels.clear()
        return np.array([each if isinstance(each, int) else _literal(each) for each in series]), "series"
    name = max(options or labels, key=lambda name: len(set(labels[name])))
    return np.array(labels.pop(name)), name


def measures(
    curves: Mapping[str, NDArray[Any]],
    labels: dict[str, list[Any]],
    width: int,
    signals: Mapping[Hashable, Samples],
    intervals: Mapping[str, NDArray[np.float64]] | None = None,
) -> Figure:
    """`signals` are the series that were analysed, by their labels. `intervals` have two columns."""
    windows = "start" in labels
    samples = _common_time(list(signals.values()))
    x, x_label = _abscissa(labels, width, samples)
    varying = {name: values for name, values in labels.items() if len(set(values)) > 1}
    groups = defaultdict(list)
    for place in range(len(x)):
        groups[
            ", ".join(
                f"{name} {show(values[place])}".removeprefix("series " * isinstance(values[place], str))
                for name, values in varying.items()
            )
        ].append(place)

    is_shown = windows and samples is not None and len(signals) <= _LEGEND_LIMIT
    shown = [(each, own) for each in signals.values() if is_shown and (own := each.on_host()) is not None]
    rows = len(curves) + len(shown[:1])
    figure: Figure = pyplot.figure(figsize=(8, 0.6 + 1.5 * rows), layout="constrained")
    panels = figure.subplots(rows, sharex=True, squeeze=False)[:, 0]
    for each, signal in shown:
        times = _times(each)[0]
        draw_signal(panels[0], np.arange(len(signal)) if times is None else times, signal, each)
        panels[0].margins(x=0)
    if len(shown) > 1:
        panels[0].set_ylabel("signals")
    style = "o" if x_label == "series" else ".-" if len(x) <= 60 * len(groups) else "-"
    for panel, (name, values) in zip(panels[-len(curves) :], curves.items(), strict=True):
        for label, places in groups.items():
            panel.plot(x[places], values[places], style, linewidth=1, label=_literal(label))
            if intervals and name in intervals and style != "o":
                colour = panel.lines[-1].get_color()
                panel.fill_between(
                    x[places], *intervals[name][places].T, color=colour, alpha=0.2, linewidth=0
                )
        panel.set_ylabel(name)
        panel.ticklabel_format(axis="y", useOffset=False)
    panels[-1].set_xlabel(x_label)
    if x.dtype.kind == "M" and samples is not None:
        _mark_dates(panels[-1].xaxis, samples)
    if x.dtype.kind == "i":
        panels[-1].xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    if 1 < len(groups) <= _LEGEND_LIMIT:
        handles, texts = panels[-1].get_legend_handles_labels()
        figure.legend(handles, texts, loc="outside upper center", ncols=3, frameon=False)
    figure.align_ylabels()
    return figure


def embedding(result: Mapping[str, Any]) -> Figure:
    figure: Figure = pyplot.figure(figsize=(11, 6.4), layout="constrained")
    (information, correlation, sums), (dimension, neighbours, cao) = figure.subplots(2, 3)
    dim = f"suggested dim {result.get('suggested_dim')}" if result["dim"] is None else f"dim {result['dim']}"
    figure.suptitle(f"delay {result['delay']}, {dim}")

    for panel, curve, label in (
        (information, result["mutual_information"], "mutual information (nats)"),
        (correlation, result["autocorrelation"], "autocorrelation"),
    ):
        panel.plot(curve)
        panel.axvline(result["delay"], **_CHOICE)
        panel.set(xlabel="lag", ylabel=label)

    dims = [curves["dim"] for curves in result["curves"]]
    for curves in result["curves"]:
        shares = np.array(curves["correlation_sum"])
        colour = pyplot.get_cmap("viridis")(0.9 * (curves["dim"] - 1) / len(dims))
        label = f"dim {curves['dim']}" if curves["dim"] in (dims[0], dims[-1]) else ""
        sums.loglog(
            result["radii"], np.where(shares > 0, shares, np.nan), color=colour, linewidth=1, label=label
        )
    sums.set(xlabel="radius", ylabel="correlation sum")
    sums.legend()

    for panel, keys, label in (
        (dimension, ["correlation_dimension"], "correlation dimension"),
        (neighbours, ["false_neighbours"], "share of false neighbours"),
        (cao, ["cao_e1", "cao_e2"], "Cao's E1 and E2"),
    ):
        for key in keys:
            panel.plot(
                dims, np.array([each[key] for each in result["curves"]], float), "o-", label=key[-2:].upper()
            )
        if result["dim"] is not None:
            panel.axvline(result["dim"], **_CHOICE)
        panel.set(xlabel="dim", ylabel=label, xlim=(0.5, len(dims) + 0.5))
        panel.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    cao.legend()
    return figure


def error_rates(points: list[dict[str, Any]], axis: str, counted: str, label: str, ax: Axes | None) -> Figure:
    figure, axes = _axes(ax)
    seen = sorted((point for point in points if point["frame_errors"]), key=lambda point: point[axis])
    x, colour = [point[axis] for point in seen], None
    for rate, style in ("fer", "o-"), ("ber", "s--"):
        y, low, high = (np.array([point[rate + end] for point in seen]) for end in ("", "_low", "_high"))
        name = f"{rate.upper()} {_literal(label)}".rstrip()
        bars = axes.errorbar(x, y, (y - low, high - y), fmt=style, markersize=4, color=colour, label=name)
        colour = bars[0].get_color()
    names = {"ebn0_db": "Eb/N0 (dB)", "esn0_db": "Es/N0 (dB)", "probability": "probability that a bit is hit"}
    axes.set(xlabel=names[axis], ylabel=f"error rate, among {counted} bits", yscale="log")
    axes.legend()
    return figure
