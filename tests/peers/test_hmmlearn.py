"""Each script runs twice, and only its import differs."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clrecur
import clrecur.base

LENGTHS = [120, 1, 79]
# The device meets hmmlearn's stored answers in tests/python, which spares building its kernels here.
DEVICES = [
    "host",
    *([os.environ.get("CLRECUR_DEVICE", "cpu")] if "CLRECUR_TEST_THOROUGH" in os.environ else []),
]
COVARS = {
    "diag": [[1.0, 2.0], [0.5, 1.0], [2.0, 0.7]],
    "full": [[[1, 0.3], [0.3, 2]], [[0.5, -0.2], [-0.2, 1]], [[2, 0], [0, 0.7]]],
    "spherical": [1.0, 0.5, 2.0],
    "tied": [[1, 0.3], [0.3, 2]],
}


@pytest.fixture(params=DEVICES, autouse=True)
def each_device(request, monkeypatch):
    monkeypatch.setenv("CLRECUR_DEVICE", request.param)


def with_chain(model):
    model.startprob_ = np.array([0.6, 0.4, 0.0])
    model.transmat_ = np.array([[0.7, 0.2, 0.1], [0.0, 0.8, 0.2], [0.3, 0.1, 0.6]])
    return model


def gaussian(hmm, kind, **options):
    model = with_chain(hmm.GaussianHMM(3, kind, init_params="", **{"covars_prior": 0.01, **options}))
    model.means_ = np.array([[0.0, 0.0], [2.0, -1.0], [3.0, 2.0]])
    model.covars_ = COVARS[kind]
    return model


def categorical(hmm, **options):
    model = with_chain(hmm.CategoricalHMM(3, init_params="", **options))
    model.emissionprob_ = np.array([[0.5, 0.3, 0.1, 0.1], [0.13, 0.17, 0.6, 0.1], [0.11, 0.09, 0.15, 0.65]])
    return model


def assert_same_answers(ours, theirs, X):
    for name in ("score", "aic", "bic", "predict_proba"):
        assert_allclose(getattr(ours, name)(X, LENGTHS), getattr(theirs, name)(X, LENGTHS), 1e-10, 1e-9)
    for algorithm in ("viterbi", "map"):
        found, expected = (model.decode(X, LENGTHS, algorithm) for model in (ours, theirs))
        assert found[0] == pytest.approx(expected[0], rel=1e-10)
        assert_array_equal(found[1], expected[1], strict=True)


def assert_same_training(ours, theirs, X, *names):
    assert ours.fit(X, LENGTHS) is ours
    theirs.fit(X, LENGTHS)
    assert_allclose(list(ours.monitor_.history), list(theirs.monitor_.history), 1e-10)
    assert (ours.monitor_.iter, ours.monitor_.converged) == (theirs.monitor_.iter, theirs.monitor_.converged)
    for name in ("startprob_", "transmat_", "n_features", *names):
        assert_allclose(getattr(ours, name), getattr(theirs, name), 0, 1e-8, err_msg=name)
    assert_same_answers(ours, theirs, X)


@pytest.mark.parametrize("kind", COVARS)
@pytest.mark.parametrize(
    "options",
    [
        {"n_iter": 30, "tol": 0.1},
        {"params": "tm"},
        {"means_prior": np.array([1, 2]), "means_weight": 3, "covars_prior": 0.5, "covars_weight": 5},
    ],
)
def test_gaussian(hmmlearn, kind, options):
    ours, theirs = (gaussian(hmm, kind, **options) for hmm in (clrecur.hmm, hmmlearn.hmm))
    X = theirs.sample(sum(LENGTHS), random_state=1)[0]
    assert_allclose(ours.covars_, theirs.covars_)
    assert_same_answers(ours, theirs, X)
    assert_same_training(ours, theirs, X, "means_", *(["covars_"] if kind != "spherical" else []))


@pytest.mark.parametrize(
    "options", [{}, {"transmat_prior": 1 + 4 * np.eye(3), "startprob_prior": 2, "emissionprob_prior": 1.5}]
)
def test_categorical(hmmlearn, options):
    ours, theirs = (categorical(hmm, **options) for hmm in (clrecur.hmm, hmmlearn.hmm))
    X, states = theirs.sample(sum(LENGTHS), random_state=2)
    for found, expected in zip(ours.sample(sum(LENGTHS)), (X, states), strict=True):
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert_same_training(ours, theirs, X, "emissionprob_")
    assert_allclose(ours.get_stationary_distribution(), theirs.get_stationary_distribution())


def mixture(hmm, kind, **options):
    model = with_chain(hmm.GMMHMM(3, 3, covariance_type=kind, init_params="", **options))
    model.weights_ = np.array([[0.3, 0.3, 0.4], [0.5, 0.25, 0.25], [0.4, 0.4, 0.2]])
    model.means_ = np.random.default_rng(0).normal(0, 2, (3, 3, 2))
    own = np.array(COVARS["full" if kind == "tied" else kind])
    model.covars_ = own if kind == "tied" else np.stack([own, own[::-1], 2 * own], axis=1)
    return model


def poisson(hmm, **options):
    model = with_chain(hmm.PoissonHMM(3, init_params="", **options))
    model.lambdas_ = np.array([[0.5, 30], [3, 20], [8, 45]])
    return model


def multinomial(hmm, **options):
    model = with_chain(hmm.MultinomialHMM(3, 6, init_params="", **options))
    model.emissionprob_ = categorical(hmm).emissionprob_
    return model


MIXTURE_PRIORS = {
    "weights_prior": [2, 3, 1],
    "means_prior": [1.0, 2.0],
    "means_weight": [3, 1, 2],
    "covars_prior": 0.5,
    "covars_weight": 5,
}


@pytest.mark.parametrize("kind", COVARS)
@pytest.mark.parametrize("options", [{}, {"params": "wc"}, MIXTURE_PRIORS])
def test_mixture(hmmlearn, kind, options):
    ours, theirs = (mixture(hmm, kind, n_iter=4, **options) for hmm in (clrecur.hmm, hmmlearn.hmm))
    X = ours.sample(sum(LENGTHS), random_state=1)[0]
    assert_same_training(ours, theirs, X, "weights_", "means_", "covars_")


@pytest.mark.parametrize(
    ("make", "name", "options"),
    [
        (poisson, "lambdas_", {}),
        (poisson, "lambdas_", {"lambdas_prior": 9, "lambdas_weight": 4}),
        (multinomial, "emissionprob_", {}),
    ],
)
def test_counts(hmmlearn, make, name, options):
    ours, theirs = (make(hmm, **options) for hmm in (clrecur.hmm, hmmlearn.hmm))
    X, states = theirs.sample(sum(LENGTHS), random_state=2)
    for found, expected in zip(ours.sample(sum(LENGTHS)), (X.reshape(len(X), -1), states), strict=True):
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert_same_training(ours, theirs, X.reshape(len(X), -1), name)


def test_ties_go_the_same_way(hmmlearn):
    def script(hmm):
        model = hmm.CategoricalHMM(3)
        model.startprob_, model.transmat_, model.emissionprob_ = (
            np.ones(3) / 3,
            np.ones((3, 3)) / 3,
            np.ones((3, 1)),
        )
        return model.predict(np.zeros((5, 1), int))

    assert_array_equal(script(clrecur.hmm), script(hmmlearn.hmm))


def test_training_from_nothing_is_no_worse(hmmlearn):
    X = gaussian(hmmlearn.hmm, "full").sample(600, random_state=3)[0]
    ours, theirs = (
        hmm.GaussianHMM(n_components=3, covariance_type="full", n_iter=100, random_state=0).fit(X)
        for hmm in (clrecur.hmm, hmmlearn.hmm)
    )
    assert ours.score(X) > theirs.score(X) - 0.1


def test_a_subclass_trains_emissions_of_its_own(hmmlearn):
    def script(base):
        class Exponential(base):
            def _get_n_fit_scalars_per_param(self):
                return dict.fromkeys("str", 3)

            def _compute_log_likelihood(self, X):
                return np.log(self.rates_) - X * self.rates_

            def _initialize_sufficient_statistics(self):
                return {**super()._initialize_sufficient_statistics(), "weights": 0, "sums": 0}

            def _accumulate_sufficient_statistics(self, stats, X, lattice, posteriors, *lattices):
                super()._accumulate_sufficient_statistics(stats, X, lattice, posteriors, *lattices)
                stats["weights"] += posteriors.sum(axis=0)
                stats["sums"] += X[:, 0] @ posteriors

            def _do_mstep(self, stats):
                super()._do_mstep(stats)
                self.rates_ = stats["weights"] / stats["sums"]

        model = with_chain(Exponential(3, params="str", init_params="", n_iter=4))
        model.rates_ = np.array([0.3, 1, 4])
        return model

    X = np.random.default_rng(4).exponential(size=(sum(LENGTHS), 1)) ** 2
    assert_same_training(script(clrecur.hmm.BaseHMM), script(hmmlearn.base.BaseHMM), X, "rates_")


MODELS = {
    "diag": (lambda hmm, **options: gaussian(hmm, "diag", **options), "means_", "covars_"),
    "tied": (lambda hmm, **options: gaussian(hmm, "tied", **options), "means_", "covars_"),
    **{
        f"mixture {kind}": (
            lambda hmm, kind=kind, **options: mixture(hmm, kind, **MIXTURE_PRIORS, **options),
            "weights_",
            "means_",
            "covars_",
        )
        for kind in COVARS
    },
    "categorical": (categorical, "emissionprob_"),
    "poisson": (poisson, "lambdas_"),
    "multinomial": (multinomial, "emissionprob_"),
}


class KeepsStats:
    def _do_mstep(self, stats):
        self.seen = {
            name: np.copy(value)
            for name, value in stats.items()
            if name != "obs**2" or "obs*obs.T" not in stats
        }
        stats["trans"] += np.eye(3)
        super()._do_mstep(stats)


class WeighsLaterSteps(KeepsStats):
    def _accumulate_sufficient_statistics(self, stats, X, lattice, posteriors, fwdlattice, bwdlattice):
        for name, array in {"lattice": lattice, "forward": fwdlattice, "backward": bwdlattice}.items():
            stats[name] = (
                stats.get(name, 0)
                + np.arctan(array[::2] * 2 - array[0]).sum(axis=0) / len(array)
                + array.shape[0]
            )
        if len(X) > 1:
            super()._accumulate_sufficient_statistics(
                stats, X, lattice, posteriors * np.linspace(1, 2, len(X))[:, None], fwdlattice, bwdlattice
            )


class TempersFirstSteps(KeepsStats):
    def _compute_log_likelihood(self, X):
        return super()._compute_log_likelihood(X) * np.where(np.arange(len(X)) < 5, 0.5, 1)[:, None]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("hooks", "implementation"),
    [
        (KeepsStats, "log"),
        (WeighsLaterSteps, "log"),
        (WeighsLaterSteps, "scaling"),
        (TempersFirstSteps, "log"),
    ],
)
def test_hooks_see_and_change_what_they_do_in_hmmlearn(hmmlearn, name, hooks, implementation):
    make, *attributes = MODELS[name]
    ours, theirs = (make(hmm, n_iter=2, implementation=implementation) for hmm in (clrecur.hmm, hmmlearn.hmm))
    X = ours.sample(sum(LENGTHS), random_state=5)[0]
    for model in (ours, theirs):
        model.__class__ = type("Hooked", (hooks, type(model)), {})
    assert_same_training(ours, theirs, X, *attributes)
    assert ours.seen.keys() == theirs.seen.keys()
    for key, expected in theirs.seen.items():
        assert_allclose(ours.seen[key], expected, 1e-9, 1e-9, err_msg=key)


def test_a_mean_that_is_pinned_stays(hmmlearn):
    def script(hmm):
        model = gaussian(hmm, "full")
        update = model._do_mstep

        def pinning(stats):
            update(stats)
            model.means_[0] = -1

        model._do_mstep = pinning
        return model

    ours = script(clrecur.hmm)
    assert_same_training(
        ours, script(hmmlearn.hmm), ours.sample(sum(LENGTHS), random_state=6)[0], "means_", "covars_"
    )
    assert_array_equal(ours.means_[0], [-1, -1])


@pytest.mark.parametrize("implementation", ["log", "scaling"])
def test_likelihoods_may_be_given_without_logarithms(hmmlearn, implementation):
    def script(base):
        class Cauchy(base):
            def _get_n_fit_scalars_per_param(self):
                return dict.fromkeys("st", 3)

            def _compute_likelihood(self, X):
                return 1 / np.pi / (1 + (X - [-2, 0, 2]) ** 2)

        return with_chain(Cauchy(3, params="st", init_params="", implementation=implementation))

    X = np.random.default_rng(7).normal(0, 2, (sum(LENGTHS), 1))
    assert_same_training(script(clrecur.base.BaseHMM), script(hmmlearn.base.BaseHMM), X)
