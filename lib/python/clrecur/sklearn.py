"""Transformers for scikit-learn 1.6 or later: the measures of recurrence plots, and the plots as images.

    make_pipeline(RqaFeatures(dim=3, delay=2), RandomForestClassifier()).fit(trials, labels)

X has a series in each row, or is a list of series of any lengths. A series that is too short or empty gives
NaN and a CautionWarning.
"""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core, _log, _time, recurrence_images, rqa_batch
from ._context import DeviceLike
from ._inputs import plain_options
from ._keywords import OWN_PLOT

__all__ = ["RecurrencePlot", "RqaFeatures"]

_PROBE_SAMPLES = 5000


class _SeriesTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Each series is transformed by itself, so fitting only notes the shape."""

    def _series(self, X: Any, *, reset: bool, words: bool = False) -> Any:
        """An array of series by samples, or by channels by samples; or a list of series."""
        is_list = isinstance(X, (list, tuple)) or (
            getattr(X, "dtype", None) == np.dtype(object) and np.ndim(X) == 1
        )
        if is_list and len(X) and all(hasattr(each, "__len__") and not isinstance(each, str) for each in X):
            # A list may hold other lengths the next time, so it fixes no number of features.
            if reset and hasattr(self, "n_features_in_"):
                del self.n_features_in_
            return list(X)
        dtype = None if words else np.float64
        return validate_data(self, X, reset=reset, dtype=dtype, ensure_all_finite="allow-nan", allow_nd=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class RqaFeatures(_SeriesTransformer):
    """The measures of each series' recurrence plot, as a row of features. An undefined one is NaN.

    An array of series by channels by samples gives the features of one channel after another.

    Args:
        dim, delay, metric, threshold, rate, threshold_unit, normalize, theiler, lmin, vmin, match, device:
            As for clrecur.rqa().
        measures: The names of the features, such as ["DET", "LAM", "K2"]. "threshold" is the distance that a
            rate has found. By default they are the measures that rqa() gives.
        options: Any further options of rqa().
    """

    def __init__(
        self,
        dim: int | Literal["auto"] | None = None,
        delay: int | Literal["auto"] | None = None,
        *,
        metric: str | None = None,
        threshold: float | None = None,
        rate: float | None = None,
        threshold_unit: str | None = None,
        normalize: str | None = None,
        theiler: int | Literal["auto"] | None = None,
        lmin: int | None = None,
        vmin: int | None = None,
        match: str | None = None,
        measures: Sequence[str] | None = None,
        options: Mapping[str, Any] | None = None,
        device: DeviceLike = None,
    ) -> None:
        self.dim = dim
        self.delay = delay
        self.metric = metric
        self.threshold = threshold
        self.rate = rate
        self.threshold_unit = threshold_unit
        self.normalize = normalize
        self.theiler = theiler
        self.lmin = lmin
        self.vmin = vmin
        self.match = match
        self.measures = measures
        self.options = options
        self.device = device

    def _takes_words(self) -> bool:
        return bool((self.match or (self.options or {}).get("match")) == "category")

    def _plan(self) -> tuple[dict[str, Any], list[str]]:
        """The options of rqa_batch(), which are valid, and the names of the measures."""
        given = {name: value for name, value in self.get_params(deep=False).items() if value is not None}
        names = given.pop("measures", None)
        names = [names] if isinstance(names, str) else names
        options = plain_options({**given.pop("options", {}), **given})
        if unknown := options.keys() - {option["name"] for option in OWN_PLOT}:
            raise ValueError(f"RqaFeatures has no option {min(unknown)!r}")
        request, lists = _core.Request.read(_time.stand_ins(options), False)
        if request.is_precomputed():
            raise ValueError("RqaFeatures takes series, and no precomputed matrices")
        if lists:
            raise ValueError(
                f"RqaFeatures takes one {lists[0]}, not a list: search over it with GridSearchCV"
            )
        usual = request.measure_names()
        for name in () if names is None else names:
            options |= {} if name == "threshold" else request.options_for(name)
        _core.Request.read(_time.stand_ins(options), False)[0].measure_names()
        return options, usual if names is None else list(names)

    def fit(self, X: Any, y: Any = None) -> RqaFeatures:
        series = self._series(X, reset=True, words=self._takes_words())
        self.measures_ = self._plan()[1]
        self.n_channels_ = series.shape[1] if getattr(series, "ndim", 2) == 3 else 1
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        series = self._series(X, reset=False, words=self._takes_words())
        options, names = self._plan()
        channels = series.shape[1] if getattr(series, "ndim", 2) == 3 else 1
        if channels != self.n_channels_:
            raise ValueError(f"X has {channels} channels, but RqaFeatures was fitted with {self.n_channels_}")
        flat = list(series.reshape(-1, series.shape[2]) if getattr(series, "ndim", 2) == 3 else series)
        features = np.full((len(flat), len(names)), np.nan)
        failures: list[str] = []

        # Halving finds the series that have no plot, while the others still share their launches.
        def analyse(first: int, end: int) -> None:
            try:
                results = rqa_batch({place: flat[place] for place in range(first, end)}, **options)
            except ValueError as error:
                if end - first == 1:
                    failures.append(str(error))
                    return
                analyse(first, (first + end) // 2)
                analyse((first + end) // 2, end)
                return
            for row, result in zip(features[first:end], results, strict=True):
                values = result.measures | {
                    "threshold": np.nan if result.threshold is None else result.threshold
                }
                row[:] = [values[name] for name in names]

        analyse(0, len(flat))
        if failures and len(failures) == len(flat):
            # Options that fail on a sound series too are at fault themselves.
            rqa_batch([np.random.default_rng(0).normal(size=_PROBE_SAMPLES)], **options)
        if failures:
            message = f"{len(failures)} of {len(flat)} series give only NaN. The first: {failures[0]}"
            _log.caution([{"kind": "no-plot", "message": message}])
        return features.reshape(len(series), -1)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The measures' names; for several channels, with the channel's number from 0, as in "DET_1"."""
        check_is_fitted(self)
        if input_features is not None:
            if len(input_features) != getattr(self, "n_features_in_", len(input_features)):
                raise ValueError(f"input_features should have length equal to {self.n_features_in_}")
            if list(input_features) != list(getattr(self, "feature_names_in_", input_features)):
                raise ValueError("input_features is not equal to feature_names_in_")
        endings = [f"_{k}" for k in range(self.n_channels_)] if self.n_channels_ > 1 else [""]
        return np.array([name + ending for ending in endings for name in self.measures_], object)


class RecurrencePlot(_SeriesTransformer):
    """The recurrence plot of each series as an image: series by height by width. The arguments are pyts'.

    Series of unequal lengths get images of the size of the longest that was fitted, filled up with NaN.

    Args:
        dimension, time_delay: Of the embedding. A float is a share of the series' length.
        threshold: None gives the distances, and a number the cells that are closer than it. "point" makes
            `percentage` of the cells recur, and "distance" takes that percentage of the largest distance.
        flatten: Gives each image as one row.
    """

    def __init__(
        self,
        dimension: float = 1,
        time_delay: float = 1,
        threshold: float | Literal["point", "distance"] | None = None,
        percentage: float = 10,
        flatten: bool = False,
    ) -> None:
        self.dimension = dimension
        self.time_delay = time_delay
        self.threshold = threshold
        self.percentage = percentage
        self.flatten = flatten

    def _count(self, name: str, length: int) -> int:
        value = getattr(self, name)
        if isinstance(value, numbers.Integral) and int(value) >= 1:
            return int(value)
        if isinstance(value, numbers.Real) and 0 < float(value) <= 1:
            return max(math.ceil(float(value) * length), 1)
        raise ValueError(f"{name} must be a count from 1 on, or a share above 0 and up to 1, not {value!r}")

    def _neighbourhood(self, vectors: int) -> dict[str, Any]:
        if not (isinstance(self.percentage, numbers.Real) and 0 <= self.percentage <= 100):
            raise ValueError(f"percentage must be from 0 to 100, not {self.percentage!r}")
        if self.threshold == "distance":
            return {"threshold": self.percentage / 100, "threshold_unit": "max"}
        if self.threshold == "point":
            # A cell is below an interpolated percentile if it is below the next distance that occurs.
            rank = math.ceil((vectors**2 - 1) * (self.percentage / 100)) + 1
            return {"rate": (rank - 0.5) / vectors**2, "ties": "include", "strict_rate": True}
        if self.threshold is None or (isinstance(self.threshold, numbers.Real) and self.threshold >= 0):
            return {"threshold": self.threshold}
        raise ValueError(f'threshold must be None, "point", "distance" or at least 0, not {self.threshold!r}')

    def _images(self, series: Any, length: int) -> NDArray[np.float64]:
        dim, delay = self._count("dimension", length), self._count("time_delay", length)
        neighbourhood = self._neighbourhood(max(length - (dim - 1) * delay, 1))
        return recurrence_images(series, self.threshold is None, dim=dim, delay=delay, **neighbourhood)

    def _rows(self, X: Any, *, reset: bool) -> Any:
        series = self._series(X, reset=reset)
        if getattr(series, "ndim", 2) > 2:
            raise ValueError(f"X must have one series in each row, but its shape is {series.shape}")
        return series

    def fit(self, X: Any, y: Any = None) -> RecurrencePlot:
        self.n_timestamps_ = max(map(len, self._rows(X, reset=True)))
        self._images([], self.n_timestamps_)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        series = self._rows(X, reset=False)
        lengths = np.array([len(each) for each in series])
        longest = getattr(self, "n_timestamps_", lengths.max())
        if lengths.max() > longest:
            raise ValueError(
                f"a series has {lengths.max()} samples, but the longest that was fitted had {longest}"
            )
        if (lengths == longest).all():
            images = self._images(series, longest)
        else:
            side = max(
                longest - (self._count("dimension", longest) - 1) * self._count("time_delay", longest), 0
            )
            images = np.full((len(series), side, side), np.nan)
            for length in np.unique(lengths):
                places = np.flatnonzero(lengths == length)
                own = self._images({int(place): series[place] for place in places}, int(length))[
                    :, :side, :side
                ]
                images[places, : own.shape[1], : own.shape[2]] = own
        return images.reshape(len(images), images[0].size) if self.flatten else images

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
