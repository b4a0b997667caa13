import dense
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import clrecur
from clrecur.sklearn import RecurrencePlot, RqaFeatures

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


@estimator_checks.parametrize_with_checks(
    [RqaFeatures(), RecurrencePlot(), RecurrencePlot(threshold="point", flatten=True)]
)
def test_the_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "name", ["check_set_output_transform_pandas", "check_transformer_get_feature_names_out_pandas"]
)
def test_the_checks_of_feature_names(name):
    getattr(estimator_checks, name)("RqaFeatures", RqaFeatures())


def test_features_are_the_measures_of_each_channel(x, y):
    features = RqaFeatures(dim=2, measures=["DET", "K2", "threshold"])
    found = features.set_output(transform="pandas").fit_transform(np.array([[x, y], [y, x]]))
    wanted = clrecur.rqa(y, dim=2, k2=True)
    assert list(found.loc[0, ["DET_1", "K2_1", "threshold_1"]]) == [
        wanted.measures["DET"],
        wanted.measures["K2"],
        wanted.threshold,
    ]
    assert found.loc[1, "DET_0"] == found.loc[0, "DET_1"]


def test_a_short_or_empty_series_does_not_end_the_batch(x, y):
    batch = [x[:40], [], y[:2], np.full(30, np.nan), y[:50]]
    with pytest.warns(clrecur.CautionWarning) as caught:
        features = RqaFeatures(dim=3, rate=0.3).fit_transform(batch)
    assert any("3 of 5 series" in str(each.message) for each in caught)
    assert np.isnan(features[1:4]).all()
    assert list(features[4]) == list(clrecur.rqa(y[:50], dim=3, rate=0.3).measures.values())
    with pytest.warns(clrecur.CautionWarning, match="too short"):
        images = RecurrencePlot(dimension=3).fit_transform(pd.Series(batch))
    assert images.shape == (5, 48, 48) and np.isnan(images[1:4]).all() and np.isnan(images[0, 38:]).all()
    np.testing.assert_equal(images[0, :38, :38], dense.distances(x[:40], dim=3))


def test_a_wrong_option_is_an_error_and_no_nan(x):
    for wrong in {"rate": 5}, {"measures": ["nothing"]}, {"options": {"window": 9}}, {"dim": [2, 3]}:
        with pytest.raises(ValueError):
            RqaFeatures(**wrong).fit([x])


def test_a_search_tells_chaos_from_its_shuffles():
    rng = np.random.default_rng(0)
    chaos = np.asarray(clrecur.generate("henon", 3000)).reshape(20, 150)
    model = make_pipeline(RqaFeatures(measures=["DET", "LAM"]), StandardScaler(), LogisticRegression())
    search = GridSearchCV(model, {"rqafeatures__dim": [1, 2]}, cv=3)
    assert search.fit(np.vstack([chaos, rng.permuted(chaos, axis=1)]), np.repeat([0, 1], 20)).best_score_ == 1


@pytest.mark.parametrize(
    "options", [{}, {"neighbours": 4}, {"metric": "cosine", "detrend": True}, {"match": "order-pattern"}]
)
def test_images_are_the_matrices(x, y, device, options):
    y[5] = np.nan
    batch = [x[:67], y[:64], np.round(x[:30])]
    for own in ["host", device][: 1 if options else 2]:
        for image, series in zip(
            clrecur.recurrence_images(batch, dim=2, **options, device=own), batch, strict=True
        ):
            side = len(series) - 1
            wanted = np.where(
                np.isnan(dense.distances(series, dim=2)),
                np.nan,
                clrecur.RecurrencePlot(series, dim=2, **options).matrix(),
            )
            np.testing.assert_equal(image[:side, :side], wanted)
            assert np.isnan(image[side:]).all() and np.isnan(image[:, side:]).all()


@pytest.mark.parametrize("options", [{"metric": "cosine"}, {"metric": "precomputed"}, {"measures": ["catH"]}])
def test_options_that_no_series_suits_are_an_error(options):
    with pytest.raises(ValueError, match="cosine|precomputed|rectangles"):
        RqaFeatures(**options).fit_transform(np.random.default_rng(0).normal(size=(3, 50)))


def test_words_may_be_asked_for_among_the_further_options():
    found = RqaFeatures(options={"match": "category"}).fit_transform(np.array([list("abab"), list("aaab")]))
    assert found[:, 0].tolist() == [8 / 16, 10 / 16]


def test_images_in_which_equal_values_recur_give_a_caution(x):
    with pytest.warns(clrecur.CautionWarning, match="equal values"):
        assert clrecur.recurrence_images([np.ones(300), x])[0].all()
