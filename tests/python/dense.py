"""Recurrence analysis by the definitions, on a stored matrix."""

from collections import Counter

import numpy as np


def vectors(series, dim=1, delay=1):
    samples = np.asarray(series, float).reshape(len(series), -1)
    count = len(samples) - (dim - 1) * delay
    return np.hstack([samples[k * delay : k * delay + count] for k in range(dim)])


def distances(first, second=None, dim=1, delay=1):
    v, w = vectors(first, dim, delay), vectors(first if second is None else second, dim, delay)
    return np.sqrt(sum((v[:, None, k] - w[None, :, k]) ** 2 for k in range(v.shape[1])))


def _runs(lines):
    counts = Counter()
    for line in lines:
        edges = np.diff(line.astype(int), prepend=0, append=0)
        counts.update((np.flatnonzero(edges < 0) - np.flatnonzero(edges > 0)).tolist())
    return dict(counts)


def histograms(matrix, theiler=1):
    lags = [lag for lag in range(1 - matrix.shape[0], matrix.shape[1]) if abs(lag) >= theiler]
    return {"diagonal": _runs(np.diagonal(matrix, lag) for lag in lags), "vertical": _runs(matrix)}


def entropy_of(counts):
    shares = np.array([count for count in counts if count], float)
    return -np.sum(shares / shares.sum() * np.log(shares / shares.sum())) if len(shares) else np.nan


def line_measures(lengths, least=2):
    """The share of cells on long lines, their mean length and entropy, and the longest line."""
    long = {length: count for length, count in lengths.items() if length >= least}
    cells, lines = sum(length * count for length, count in long.items()), sum(long.values())
    every = sum(length * count for length, count in lengths.items())
    share = cells / every if every else np.nan
    return share, cells / lines if lines else np.nan, entropy_of(long.values()), max(lengths, default=0)


def profile(matrix, lags):
    return np.array([np.diagonal(matrix, lag).mean() for lag in lags])
