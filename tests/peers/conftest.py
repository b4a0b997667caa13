"""Runs other tools and compares them with clrecur under their conventions. Nothing is installed from here."""

import importlib
import os

import pytest

os.environ["POCL_SIGFPE_HANDLER"] = "0"
os.environ["OMP_NUM_THREADS"] = "1"  # on these small inputs, more threads only wait for each other


def _peer(name, *modules):
    try:
        for module in modules:
            importlib.import_module(f"{name}.{module}")
        return importlib.import_module(name)
    except ImportError as error:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{error}: pip install {name}")


@pytest.fixture(scope="session")
def accrqa():
    return _peer("accrqa")


@pytest.fixture(scope="session")
def edfio():
    return _peer("edfio")


@pytest.fixture(scope="session")
def hdf5storage():
    return _peer("hdf5storage")


@pytest.fixture(scope="session")
def mne():
    return _peer("mne")


@pytest.fixture(scope="session")
def pybv():
    return _peer("pybv")


@pytest.fixture(scope="session")
def soundfile():
    return _peer("soundfile")


@pytest.fixture(scope="session")
def wfdb():
    return _peer("wfdb")


@pytest.fixture(scope="session")
def xarray():
    return _peer("xarray")


@pytest.fixture(scope="session")
def hmmlearn():
    return _peer("hmmlearn", "hmm", "base")


@pytest.fixture(scope="session")
def pyunicorn():
    return _peer("pyunicorn", "timeseries").timeseries


@pytest.fixture(scope="session")
def pyrqa():
    return _peer(
        "pyrqa",
        "analysis_type",
        "computation",
        "metric",
        "neighbourhood",
        "opencl",
        "settings",
        "time_series",
    )
