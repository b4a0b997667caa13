"""A plugin of pytest that puts clrecur's classes into hmmlearn, and writes the outcome of each test."""

import json
import os

import hmmlearn.base
import hmmlearn.hmm
import numpy as np
import pytest

from clrecur import hmm

for module in (hmmlearn.base, hmmlearn.hmm):
    for name in set(hmm.__all__) & set(vars(module)):
        setattr(module, name, getattr(hmm, name))

outcomes = {}


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    np.random.seed(int(os.environ.get("HMMLEARN_SEED", 0)))


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not item.get_closest_marker("xfail")]


def pytest_runtest_logreport(report):
    name = report.nodeid.rpartition("/")[2]
    outcomes[name] = outcomes.get(name, True) and report.passed


def pytest_sessionfinish():
    with open("outcomes.json", "w") as file:
        json.dump(outcomes, file)
