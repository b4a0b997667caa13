"""The signals on which tools are compared, and how their answers are."""

import math

import numpy as np
import pytest

import clrecur

_random = np.random.default_rng(7)
LENGTH = 160

# Each with a threshold. The last three put many distances on the threshold, or within rounding of it.
# All are contiguous, since AccRQA misreads a strided view.
SIGNALS = {
    "smooth": (clrecur.roessler(3 * LENGTH)[::3].copy(), 2.2),
    "noise": (_random.normal(size=LENGTH), 1.1),
    "integers": (_random.integers(0, 6, LENGTH).astype(float), 2.0),
    "decimals": (_random.integers(0, 9, LENGTH) / 10, 0.3),
    "offset decimals": (36 + _random.integers(0, 12, LENGTH) / 10, 0.5),
}
each_signal = pytest.mark.parametrize("name", SIGNALS)
each_embedding = pytest.mark.parametrize(("dim", "delay"), [(1, 1), (2, 5), (3, 2)])


def partner(name, length=LENGTH):
    """A second series of the same kind."""
    return SIGNALS[name][0][::-1][:length].copy()


def histogram(counts):
    """From the peers' form, in which place 0 counts the lines of length 1."""
    return {int(place) + 1: int(counts[place]) for place in np.flatnonzero(counts)}


def assert_measures(result, theirs, rel):
    """Where a measure is undefined, the peers give 0, NaN or an infinity."""
    for name, value in theirs.items():
        if math.isnan(result.measures[name]):
            assert value == 0 or not math.isfinite(value), name
        else:
            assert result.measures[name] == pytest.approx(float(value), rel=rel, abs=rel), name
