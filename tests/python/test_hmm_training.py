import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clrecur
from clrecur import hmm

pytestmark = pytest.mark.filterwarnings("ignore:training has not converged")

STATES = np.repeat([0, 1, 0, 1, 1, 0], 60)
NOISE = np.random.default_rng(0).normal(size=(len(STATES), 1))
SIGNAL = NOISE + 4 * STATES[:, None]
COUNTS = np.random.default_rng(1).multinomial(9, np.array([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]])[STATES])
CLASSES = [
    (hmm.GaussianHMM, {}, SIGNAL),
    *[(hmm.GMMHMM, {"n_mix": 2, "covariance_type": kind}, SIGNAL) for kind in ("diag", "spherical", "tied")],
    (hmm.AutoregressiveHMM, {"order": 1}, SIGNAL + 1e6),
    (hmm.PoissonHMM, {}, COUNTS),
    (hmm.MultinomialHMM, {}, COUNTS),
    (hmm.CategoricalHMM, {}, COUNTS.argmax(axis=1)[:, None]),
]


@pytest.fixture(autouse=True)
def on_host(monkeypatch):
    monkeypatch.setenv("CLRECUR_DEVICE", "host")


def agreement(found):
    return max(np.mean(found == STATES), np.mean(found != STATES))


@pytest.mark.parametrize(("kind", "options", "X"), CLASSES)
def test_each_class_finds_regimes_and_is_stored_whole(kind, options, X):
    model = kind(n_components=2, random_state=0, **options).fit(X)
    assert agreement(model.predict(X)) > 0.97
    for twin in (pickle.loads(pickle.dumps(model)), hmm.from_json(model.to_json())):
        assert type(twin) is kind
        assert twin.bic(X) == model.bic(X)
        assert_array_equal(twin.sample(9, 1)[0], model.sample(9, 1)[0])
    assert hmm.from_json(model.to_json()).fit(X).score(X) > model.score(X) - 1e-6


@pytest.mark.parametrize(("kind", "options", "X"), CLASSES)
@pytest.mark.parametrize(
    "hook", ["_init", "_do_mstep", "_accumulate_sufficient_statistics", "_compute_likelihood"]
)
def test_a_hook_that_changes_nothing_is_called_and_changes_nothing(kind, options, X, hook):
    calls = []

    def passing_on(self, *arguments):
        calls.append(hook)
        return getattr(kind, hook)(self, *arguments)

    options = {"n_components": 2, "random_state": 0, "n_iter": 3, "n_init": 1, **options}
    plain, hooked = (
        each(**options).fit(X, [200, 1, 159]) for each in (kind, type("Own", (kind,), {hook: passing_on}))
    )
    assert calls
    assert_allclose(list(hooked.monitor_.history), list(plain.monitor_.history), 1e-9)
    assert hooked.score(X) == pytest.approx(plain.score(X), rel=1e-9)


def test_a_hook_of_the_update_takes_missing_values_and_a_device(device):
    class Pinned(hmm.GaussianHMM):
        def _do_mstep(self, stats):
            assert stats["post"].sum() == pytest.approx(len(X))
            super()._do_mstep(stats)
            self.means_[0] = 0

    X = np.hstack([SIGNAL, NOISE[::-1]])
    X[::7, 0] = X[1::7, 1] = np.nan
    found, expected = (
        Pinned(2, random_state=1, n_iter=30, device=where).fit(X) for where in (device, "host")
    )
    assert found.method_["device"]["kind"] != "host"
    assert_allclose(found.covars_, expected.covars_, 1e-4)
    assert_allclose(found.means_, [[0, 0], [4, 0]], 0, 0.2)


def test_a_hook_that_cannot_be_honoured_is_refused_with_its_class():
    for name in ("_fit_log", "_check_sum_1"):
        with pytest.raises(TypeError, match=f"Own defines {name}, which clrecur never calls"):
            type("Own", (hmm.GaussianHMM,), {name: print})


def test_a_hook_draws_the_samples():
    class Shifted(hmm.PoissonHMM):
        def _generate_sample_from_state(self, state, random_state):
            return super()._generate_sample_from_state(state, random_state) + 100 * state

    X, states = Shifted(2, random_state=0).fit(COUNTS).sample(200)
    assert_array_equal(X[:, 0] // 100, states)
    assert len(np.unique(X % 100)) > 5


def test_data_in_volts_gives_the_states_of_data_in_microvolts():
    for kind in ("diag", "full"):
        model = hmm.GaussianHMM(2, kind, random_state=0).fit(SIGNAL * 1e-5)
        assert agreement(model.predict(SIGNAL * 1e-5)) > 0.97
        assert_allclose(model.covars_.ravel(), 1e-10, 0.25)


def test_one_state_of_an_autoregression_is_the_least_squares():
    X = np.random.default_rng(2).normal(size=(500, 2)).cumsum(axis=0) + 1e5
    model = hmm.AutoregressiveHMM(1, 2, "full").fit(X)
    past = np.hstack([X[1:-1] - 1e5, X[:-2] - 1e5, np.ones((498, 1))])
    solution = np.linalg.lstsq(past, X[2:] - 1e5, rcond=None)[0]
    assert_allclose(np.hstack(model.coefficients_[0]), solution[:4].T, 0, 1e-8)
    residuals = (
        X[2:]
        - model.intercepts_[0]
        - X[1:-1] @ model.coefficients_[0, 0].T
        - X[:-2] @ model.coefficients_[0, 1].T
    )
    assert_allclose(residuals, X[2:] - 1e5 - past @ solution, 0, 1e-7)
    assert_allclose(model.covars_[0], np.cov(residuals.T, bias=True), 1e-7)


def rhythm():
    X = NOISE.copy()
    for t in range(2, len(X)):
        X[t] += 1.2 * X[t - 1] - 0.7 * X[t - 2]
    return X


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_bic_finds_the_order_in_any_unit(unit):
    X = rhythm() * unit
    X[100] = np.nan
    bics = [hmm.AutoregressiveHMM(1, order).fit(X).bic(X) for order in range(1, 8)]
    assert np.argmin([hmm.GaussianHMM().fit(X).bic(X), *bics]) == 2


def test_an_autoregression_tells_of_skipped_and_of_flat_steps():
    X = rhythm()
    X[100:160] = X[100]
    with pytest.warns(clrecur.CautionWarning, match="shrunk onto one value"):
        assert hmm.AutoregressiveHMM(2, random_state=0).fit(X).method_["collapse_gain"] > 0
    X[::4] = np.nan
    with pytest.warns(clrecur.CautionWarning, match="only 33% of the complete steps"):
        hmm.AutoregressiveHMM(1).fit(X)


@pytest.mark.parametrize("kind", [hmm.AutoregressiveHMM, hmm.GMMHMM])
def test_long_stretches_of_nothing_do_not_hide_the_signal(kind):
    padded = np.full((40_000, 1), np.nan)
    padded[70 : 70 + len(SIGNAL)] = SIGNAL
    options = {"n_mix": 2} if kind is hmm.GMMHMM else {"n_components": 2}
    found = kind(n_init=1, n_iter=15, random_state=0, **options).fit(padded)
    first, second = found.means_[0] if kind is hmm.GMMHMM else found.intercepts_
    assert abs(first - second) > 0.1
    with pytest.raises(ValueError, match=r"missing|no sequence"):
        kind(**options).fit(padded[:70])


def test_an_autoregression_tells_rhythms_of_equal_size_apart():
    X = np.sin(np.cumsum(np.where(STATES, 0.4, 1.3)))[:, None] + 0.05 * NOISE
    for seed in range(5):
        assert agreement(hmm.AutoregressiveHMM(2, random_state=seed).fit(X).predict(X)) > 0.95


@pytest.mark.parametrize(
    "kind", [hmm.GaussianHMM, type("Own", (hmm.GaussianHMM,), {"_estep_begin": lambda self: None})]
)
def test_a_fit_says_when_it_has_not_converged_or_overwrites(kind, caplog):
    with pytest.warns(clrecur.CautionWarning, match="not converged by iteration 2: raise n_iter"):
        kind(2, n_iter=2, random_state=0).fit(SIGNAL)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        kind(2, n_iter=2, tol=-np.inf).fit(SIGNAL)
        model = kind(2, n_iter=50, random_state=0)
        assert not caplog.records
        model.means_ = [[0], [4]]
        model.fit(SIGNAL)
    assert caplog.messages == ["means_ will be overwritten: to start from it, take 'm' out of init_params"]


def test_counts_must_add_up_to_n_trials():
    with pytest.raises(ValueError, match="sum to 9, but n_trials is 8"):
        hmm.MultinomialHMM(2, n_trials=8).fit(COUNTS)
    with pytest.raises(ValueError, match="step 1 sum to 9, which is not n_trials"):
        hmm.MultinomialHMM(2, n_trials=[9, 8]).fit(COUNTS[:2])
    with pytest.raises(ValueError, match="one column of symbols is categorical"):
        hmm.MultinomialHMM(2).fit(STATES[:, None])
    uneven = hmm.MultinomialHMM(2).fit(COUNTS * (1 + STATES[:, None]))
    with pytest.raises(ValueError, match="sampling needs one n_trials"):
        uneven.sample(3)


def test_the_tools_of_scikit_learn():
    pytest.importorskip("sklearn")
    from sklearn import exceptions, model_selection, pipeline, preprocessing
    from sklearn.utils.validation import check_is_fitted

    model = hmm.GaussianHMM(2, random_state=0)
    for call in (lambda: check_is_fitted(model), lambda: model.predict(SIGNAL)):
        with pytest.raises(exceptions.NotFittedError):
            call()
    search = model_selection.GridSearchCV(model, {"n_components": [1, 2]}, cv=3, error_score="raise").fit(
        SIGNAL
    )
    assert search.best_params_ == {"n_components": 2}
    check_is_fitted(search.best_estimator_)
    scores = model_selection.cross_val_score(model, SIGNAL, cv=3)
    assert scores[0] == hmm.GaussianHMM(2, random_state=0).fit(SIGNAL[120:]).score(SIGNAL[:120])
    chain = pipeline.make_pipeline(preprocessing.StandardScaler(), model).fit(SIGNAL)
    assert agreement(chain.predict(SIGNAL)) > 0.97


def test_scikit_learn_is_not_imported():
    script = (
        "import sys, clrecur; clrecur.hmm.GaussianHMM().fit([[1], [2]]); assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
