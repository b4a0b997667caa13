"""Recurrence analysis on the whole matrix in NumPy, written from the definitions and not from the library.

Options have the names of the command's JSON "parameters".
"""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

NAN = float("nan")


@dataclass(frozen=True)
class Spec:
    dim: int = 1
    delay: int = 1
    metric: str = "euclidean"
    threshold: float | None = None
    rate: float | None = None
    neighbours: int | None = None
    min_threshold: float | None = None
    threshold_unit: str = "absolute"
    inclusive: bool = False
    match: str = "distance"
    normalize: str = "none"
    theiler: int | None = None
    theiler_scope: str = "diagonals"
    lmin: int = 2
    vmin: int = 2
    border_lines: str = "keep"
    main_diagonal_in_lmax: bool = True
    recurrence_times: bool = False
    recurrence_time: str = "gap"
    wmin: int = 1
    border_gaps: bool = False
    trend: bool = False
    profile: bool = False
    max_lag: int | None = None
    network: bool = False
    rounding: str = "none"


def prepared(samples, spec):
    x = np.array(samples, dtype=float).reshape(len(samples), -1)
    if spec.normalize == "zscore":
        x = (x - np.nanmean(x, axis=0)) / np.nanstd(x, axis=0)
    if spec.normalize == "minmax":
        x = (x - np.nanmin(x, axis=0)) / (np.nanmax(x, axis=0) - np.nanmin(x, axis=0))
    return x.astype(np.float32).astype(float) if spec.rounding == "input" else x


def vectors(samples, spec):
    x = prepared(samples, spec)
    count = len(x) - (spec.dim - 1) * spec.delay
    return np.hstack([x[lag * spec.delay :][:count] for lag in range(spec.dim)])


def distances(v, w, metric):
    """NaN where either vector is invalid. Components are taken in order, as the definition asks."""
    total = np.zeros((len(v), len(w)))
    for k in range(v.shape[1]):
        gap = np.abs(v[:, k, None] - w[None, :, k])
        if metric == "maximum":
            total = np.maximum(total, gap)
        else:
            total = total + (gap * gap if metric == "euclidean" else gap)
    return np.sqrt(total) if metric == "euclidean" else total


def order_patterns(v, spec):
    """Each channel's ranks; of two equal values the earlier is the lower."""
    by_lag = v.reshape(len(v), spec.dim, -1)
    return np.argsort(by_lag, axis=1, kind="stable").reshape(len(v), -1).astype(float)


def runs(line):
    """The start and end of each run of true cells."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], line.astype(int), [0]])))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def ratio(top, bottom):
    return top / bottom if bottom else NAN


def line_measures(histogram, shortest):
    """The share of points on long lines, their mean length, the longest of all lines, and their entropy."""
    long = {length: count for length, count in histogram.items() if length >= shortest}
    lines = sum(long.values())
    points = sum(length * count for length, count in long.items())
    entropy = -sum(count / lines * math.log(count / lines) for count in long.values()) if lines else NAN
    all_points = sum(length * count for length, count in histogram.items())
    return ratio(points, all_points), ratio(points, lines), max(histogram, default=0), entropy


class Plot:
    """`joint` lists further series, each with its spec."""

    def __init__(self, samples, spec, cross=None, joint=()):
        if spec.theiler is None:
            spec = replace(spec, theiler=int(cross is None))
        self.spec = spec
        self.cross = cross
        self.is_cross = cross is not None
        series = [(samples, spec), *joint]
        embedded = [vectors(x, own) for x, own in series]
        rows = min(map(len, embedded))
        pairs = [(v[:rows], vectors(cross, spec) if self.is_cross else v[:rows]) for v in embedded]
        all_distances = [distances(v, w, own.metric) for (v, w), (_, own) in zip(pairs, series, strict=True)]

        self.distances = all_distances[0]
        self.valid = ~np.isnan(sum(all_distances))
        i, j = np.indices(self.valid.shape)
        self.lag = j - i
        self.outside = np.abs(self.lag) >= spec.theiler
        self.counted = self.valid & self.outside if spec.theiler_scope == "all" else self.valid
        self.may_recur = self.valid if spec.theiler_scope == "diagonals" else self.valid & self.outside

        self.matrix = self.may_recur.copy()
        self.thresholds = []
        for (x, own), (v, w), d in zip(series, pairs, all_distances, strict=True):
            recurs, threshold = self._decide(x, own, v, w, d)
            self.matrix &= recurs
            self.thresholds.append(threshold)

    def _decide(self, samples, spec, v, w, d):
        if spec.match == "order-pattern":
            return distances(order_patterns(v, spec), order_patterns(w, spec), "maximum") == 0, None
        if spec.match == "category":
            return d == 0, None
        if spec.neighbours:
            return self._nearest(d, spec.neighbours), None
        if spec.threshold is None:
            rank = math.ceil((spec.rate or 0.05) * self.counted.sum())
            threshold = np.sort(d[self.counted])[rank - 1]
            return d <= threshold, threshold
        unit = self._unit(samples, spec, d)
        threshold = spec.threshold * unit
        near = d <= threshold if spec.inclusive else d < threshold
        return near & (d >= (spec.min_threshold or 0) * unit), threshold

    def _nearest(self, d, count):
        recurs = np.zeros_like(self.valid)
        for i, row in enumerate(d):
            candidates = np.flatnonzero(self.valid[i] & self.outside[i])
            recurs[i, candidates[np.argsort(row[candidates], kind="stable")[:count]]] = True
        return recurs

    def _unit(self, samples, spec, d):
        if spec.threshold_unit == "absolute":
            return 1.0
        if spec.threshold_unit == "std":
            both = [samples, self.cross] if self.is_cross else [samples]
            return np.nanstd(np.vstack([prepared(x, spec) for x in both]))
        cells = d[self.counted if self.is_cross else self.counted & (self.lag != 0)]
        return cells.mean() if spec.threshold_unit == "mean" else cells.max()

    def lags(self, farthest=None):
        rows, columns = self.matrix.shape
        return [k for k in range(1 - rows, columns) if self.spec.theiler <= abs(k) <= (farthest or math.inf)]

    def diagonal_lines(self, lags):
        """The length of each line, after the correction for the border."""
        inner, border = [], []
        for k in lags:
            cells = np.diagonal(self.matrix, k)
            for start, end in runs(cells):
                (border if start == 0 or end == len(cells) else inner).append(end - start)
        longest = max(border, default=0)
        corrected = {
            "keep": border,
            "discard": [],
            "keep-longest": [longest] * border.count(longest),
            "extend": [longest] * len(border),
        }
        return inner + corrected[self.spec.border_lines]

    def recurrence_times(self):
        spec = self.spec
        times = Counter()
        for recurs, valid in zip(self.matrix, self.valid, strict=True):
            ending = {end: end - start for start, end in runs(recurs)}
            starting = {start: end - start for start, end in runs(recurs)}
            for start, end in runs(valid & ~recurs):
                if spec.border_gaps or (start in ending and end in starting):
                    halves = ending.get(start, 0) // 2 + starting.get(end, 0) // 2
                    extra = {"gap": 0, "gap-plus-one": 1, "centre": halves}[spec.recurrence_time]
                    times[end - start + extra] += 1
        return times

    def histograms(self):
        found = {
            "diagonal": Counter(self.diagonal_lines(self.lags())),
            "vertical": Counter(end - start for row in self.matrix for start, end in runs(row)),
        }
        if self.spec.recurrence_times:
            found["recurrence_times"] = self.recurrence_times()
        return found

    def profile(self):
        lags = self.lags(self.spec.max_lag)
        return {
            "lag": lags,
            "recurrent_cells": [int(np.trace(self.matrix, k, dtype=int)) for k in lags],
            "counted_cells": [int(np.trace(self.valid, k, dtype=int)) for k in lags],
        }

    def trend(self):
        recurrent, counted = Counter(), Counter()
        for k, recurrent_cells, counted_cells in zip(*self.profile().values(), strict=True):
            recurrent[abs(k)] += recurrent_cells
            counted[abs(k)] += counted_cells
        lags = [k for k in counted if k > 0 and counted[k] > 0]
        if len(lags) < 2:
            return NAN
        return 1000 * np.polyfit(lags, [recurrent[k] / counted[k] for k in lags], 1)[0]

    def network(self):
        """Each vector's degree and clustering, and the network's measures."""
        links = (self.matrix & (self.lag != 0)).astype(float)
        degree = links.sum(axis=1)
        closed = np.diagonal(links @ links @ links)
        triples = degree * (degree - 1)
        clustering = closed / np.maximum(triples, 1)
        nodes = np.diagonal(self.valid)
        measures = {
            "degree": degree[nodes].mean(),
            "clustering": clustering[nodes].mean(),
            "transitivity": ratio(closed.sum(), triples.sum()),
        }
        return degree, clustering, measures

    def measures(self):
        spec = self.spec
        histograms = self.histograms()
        found = {"RR": ratio(int(self.matrix.sum()), int(self.counted.sum()))}
        found.update(
            zip(["DET", "L", "Lmax", "ENTR"], line_measures(histograms["diagonal"], spec.lmin), strict=True)
        )
        if not (spec.main_diagonal_in_lmax or self.is_cross or spec.neighbours):
            found["Lmax"] = max(self.diagonal_lines(k for k in self.lags() if k != 0), default=0)
        found["DIV"] = ratio(1, found["Lmax"])
        found.update(
            zip(["LAM", "TT", "Vmax", "Ventr"], line_measures(histograms["vertical"], spec.vmin), strict=True)
        )
        if spec.recurrence_times:
            found.update(
                zip(
                    ["W", "Wmax", "Wentr"],
                    line_measures(histograms["recurrence_times"], spec.wmin)[1:],
                    strict=True,
                )
            )
        if spec.trend:
            found["TREND"] = self.trend()
        if spec.network:
            found.update(self.network()[2])
        return found
