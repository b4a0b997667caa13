"""Matplotlib figures of significance tests. Like _figures, this module is imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._figures import _CHOICE, pyplot, ticker

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def null_distributions(
    title: str, tests: dict[str, Any], null_values: dict[str, Any], names: list[str]
) -> Figure:
    columns = min(len(names), 2)
    rows = -(-len(names) // columns)
    figure: Figure = pyplot.figure(figsize=(1.5 + 3.3 * columns, 0.6 + 2.4 * rows), layout="constrained")
    figure.suptitle(title)
    for place, name in enumerate(names, 1):
        panel = figure.add_subplot(rows, columns, place)
        test, values = tests[name], null_values[name]
        values = values[np.isfinite(values)]
        if len(values) > 0 and values.min() == values.max():
            panel.vlines(values[0], 0, len(values), linewidth=3, label="surrogates")
        else:
            panel.hist(values, bins="sqrt", histtype="stepfilled", edgecolor="C0", label="surrogates")
        if not np.isnan(test["value"]):
            panel.axvline(test["value"], label="signal", **_CHOICE)
        corrected = f" ({test['p_corrected']:.3g} corrected)" if "p_corrected" in test else ""
        heading = f"p = {test['p']:.3g}{corrected}, z = {test['z']:.2f}"
        panel.set(xlabel=name, ylabel="surrogates", title=heading)
        panel.xaxis.set_major_locator(ticker.MaxNLocator(4))
        panel.ticklabel_format(axis="x", useOffset=False)
    figure.axes[0].legend()
    return figure


def lag_profile(profile: dict[str, Any], peak: dict[str, Any], alpha: float) -> Figure:
    figure: Figure = pyplot.figure(layout="constrained")
    panel, lags = figure.add_subplot(), profile["lag"]
    panel.plot(lags, profile["RR"], label="signal")
    low, high = profile["low"].clip(0, 1), profile["high"].clip(0, 1)
    panel.fill_between(
        lags, low, high, alpha=0.25, linewidth=0, label=f"{100 * (1 - alpha):.6g}% band of shifts"
    )
    panel.plot(lags, profile["high_corrected"], label="limit for all lags together", **_CHOICE)
    title = f"peak at lag {peak['lag']}, p = {peak['p']:.3g}"
    panel.set(xlabel="lag j - i (samples)", ylabel="recurrence rate", title=title)
    panel.legend()
    return figure


def add_bands(figure: Figure, title: str, alpha: float, tests: dict[str, Any], names: list[str]) -> Figure:
    """The figure's last panels hold a curve of each measure."""
    # The first stored results have only the band of each window.
    kind, ending = ("simultaneous band", "_corrected") if "low_corrected" in tests[names[0]] else ("band", "")
    label = f"{100 * (1 - alpha):.6g}% {kind}"
    for panel, name in zip(figure.axes[-len(names) :], names, strict=True):
        x, test = panel.lines[0].get_xdata(), tests[name]
        edges = np.array([test["low" + ending], test["high" + ending]])
        finite = np.concatenate([edges[np.isfinite(edges)], panel.get_ylim()])
        margin = 0.05 * np.ptp(finite)
        bottom, top = finite.min() - margin, finite.max() + margin
        low, high = edges.clip(bottom, top)
        band = panel.fill_between(x, low, high, alpha=0.25, linewidth=0)
        panel.set_ylim(bottom, top)
    figure.legend([band], [label], title=title, loc="outside upper center", frameon=False)
    return figure
