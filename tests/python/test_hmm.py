import copy
import json
import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clrecur
from clrecur import hmm
from clrecur._hmm_values import as_series

DATA = Path(__file__).parents[1] / "hmm" / "data"
CASES = ["cat_leftright", "gauss_leftright", "cat_long", "gauss_multi"]


def read_case(name):
    path = DATA / f"{name}.json"
    if not path.exists():
        if not os.environ.get("CLRECUR_TEST_DATA"):
            pytest.skip("CLRECUR_TEST_DATA is not set")
        path = Path(os.environ["CLRECUR_TEST_DATA"], "data", "hmm", path.name)
    return json.loads(path.read_text())


@pytest.fixture(scope="module")
def context(device):
    """No disk cache, for which PoCL would compile each kernel a second time."""
    return clrecur.Context(device, cache_dir="")


@pytest.fixture
def model():
    return hmm.from_json((DATA / "model_format_1.json").read_text())


@pytest.mark.parametrize("strategy", ["host", "states", "sequences", "time"])
@pytest.mark.parametrize("name", CASES)
def test_the_stored_answers_of_hmmlearn(name, strategy, context):
    case = read_case(name)
    where = {"device": "host"} if strategy == "host" else {"device": context, "strategy": strategy}
    model = hmm.from_json(json.dumps(case["model"]), n_iter=5, tol=-np.inf, arithmetic="float64", **where)
    X, lengths = case["observations"], case["lengths"]

    assert model.score(X, lengths) == pytest.approx(case["log_likelihood"], rel=1e-10)
    assert model.method_["strategy"] == where.get("strategy", "sequences")
    assert_allclose(model.predict_proba(X, lengths)[case["posterior_positions"]], case["posteriors"], 0, 1e-8)
    log_prob, path = model.decode(X, lengths)
    assert log_prob == pytest.approx(case["viterbi_log_prob"], rel=1e-10)
    assert_array_equal(path, case["viterbi_path"])

    model.covars_prior = 0
    trained, expected = json.loads(model.fit(X, lengths).to_json()), case["baum_welch"]
    assert_allclose(list(model.monitor_.history), expected["log_likelihood_before_each_iteration"], 1e-10)
    for field in trained.keys() - {"format_version", "covariance_type"}:
        assert_allclose(trained[field], expected["model"][field], 0, 1e-8, err_msg=field)


def test_observations_in_any_container(model):
    X = model.sample(40, random_state=1)[0]
    X[3, 1] = np.nan
    expected = model.score(X)
    for same in (X.tolist(), np.asfortranarray(X), pd.DataFrame(X), np.ma.masked_invalid(X)):
        assert model.score(same) == expected
    assert model.score(X, np.array([1, 39])) == pytest.approx(model.score(X[:1]) + model.score(X[1:]))


def test_a_device_array_and_many_symbols(context):
    model = hmm.from_json('{"startprob": [1], "transmat": [[1]], "emissionprob": [[0.25, 0.75]]}')
    X = (np.arange(2_100_001) % 3 == 0)[:, None].astype(int)
    expected = X.sum() * np.log(0.75) + (1 - X).sum() * np.log(0.25)
    assert model.score(X) == pytest.approx(expected, rel=1e-12)
    assert model.score(clrecur.asarray(X, dtype=float, device=context)) == pytest.approx(expected, rel=1e-12)
    assert model.method_["device"]["kind"] != "host"


def test_seeds(model):
    X, states = model.sample(50, random_state=1, currstate=2)
    assert states[0] == 2
    assert_array_equal(X, model.sample(50, random_state=1, currstate=2)[0])
    generator = np.random.RandomState(0)
    assert not np.array_equal(model.sample(5, generator)[0], model.sample(5, generator)[0])

    def trained(seed):
        return hmm.CategoricalHMM(2, random_state=seed).fit(states[:, None]).to_json()

    assert trained(3) == trained(3) != trained(4)
    assert trained(np.random.default_rng(1)) == trained(np.random.default_rng(1))


def test_restarts_keep_the_best_and_its_history(model):
    X = model.sample(300, random_state=2)[1][:, None]
    one, many = (hmm.CategoricalHMM(3, random_state=0, n_init=count).fit(X) for count in (1, 8))
    assert many.score(X) > one.score(X)
    assert many.monitor_.history[-1] <= many.score(X)
    assert many.monitor_.iter == len(many.monitor_.history) <= 10


def test_a_monitor_of_ones_own_ends_the_training(model, capsys):
    class Impatient(hmm.ConvergenceMonitor):
        @property
        def converged(self):
            return self.iter == 2

    model.monitor_ = Impatient(0, 100, verbose=True)
    model.fit(model.sample(100, random_state=3)[0])
    assert len(capsys.readouterr().err.splitlines()) == model.monitor_.iter == 2


def test_given_log_likelihoods_equal_the_emissions_they_come_from():
    case = read_case("cat_leftright")
    chain = hmm.from_json(json.dumps({name: case["model"][name] for name in ("startprob", "transmat")}))
    with np.errstate(divide="ignore"):
        logs = np.log(case["model"]["emissionprob"]).T[case["observations"]]
    assert chain.score(logs) == pytest.approx(case["log_likelihood"], rel=1e-10)
    assert chain.fit(logs).score(logs) > case["log_likelihood"]


def test_copies_and_pickles(model):
    X = model.sample(20, random_state=4)[0]
    model.device = clrecur.Context("host")
    expected = model.score(X)
    stored = pickle.loads((DATA / "model_format_1.pickle").read_bytes())
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model), stored):
        assert twin.score(X) == expected
    blank = type(model)(**model.set_params(device=None).get_params())
    assert repr(blank) == "GaussianHMM(n_components=3, covariance_type='full', init_params='')"
    with pytest.raises(ValueError, match="call fit"):
        blank.predict(X)


@pytest.mark.parametrize(
    ("attribute", "value", "message"),
    [
        ("transmat_", np.eye(3) / 2, r"transmat\[0\] must sum to 1"),
        ("transmat_", np.eye(2), r"transmat_ must have the shape \(3, 3\)"),
        ("covars_", np.ones((3, 2, 2)), r"covars\[0\] is not positive definite"),
        ("covars_", np.ones((3, 2)), r"covars_ must have the shape \(3, 2, 2\)"),
        ("arithmetic", "half", "unknown arithmetic 'half'"),
        ("algorithm", "best", "algorithm must be"),
    ],
)
def test_errors_name_the_place(model, attribute, value, message):
    setattr(model, attribute, value)
    with pytest.raises(ValueError, match=message):
        model.predict(np.zeros((4, 2)))


@pytest.mark.parametrize("dtype", [np.int64, np.uint32, np.float32])
def test_observations_that_the_device_converts(dtype, context, monkeypatch):
    monkeypatch.setattr("clrecur._hmm_values._converts_faster", lambda *_: True)
    X = np.random.default_rng(1).integers(0, 4, (600, 1)).astype(dtype)[::2]
    own, twin = (hmm.CategoricalHMM(2, random_state=1, n_init=1, device=each) for each in (context, "host"))
    assert_allclose(own.fit(X).score(X), twin.fit(X).score(X), rtol=1e-5)
    X[5] = 9
    with pytest.raises(ValueError, match="observation 5, counted from 0, is 9"):
        own.score(X)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        as_series(np.ones((3, 8), dtype), context)
