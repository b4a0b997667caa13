"""MNE's Raw and xarray's objects are series, with their times."""

import datetime
import subprocess
import sys

import numpy as np
import pytest

import clrecur

DATA = np.random.default_rng(0).normal(size=(3, 200))
DAYS = np.datetime64("1975-01-01", "ns") + np.arange(200) * np.timedelta64(1, "D")
OPTIONS = {"threshold": 0.8, "device": "host"}

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def rate(series, **options):
    return clrecur.rqa(series, **OPTIONS, **options).measures["RR"]


def test_neither_package_is_imported():
    code = "import clrecur, sys; clrecur.rqa([1, 3, 2], threshold=1, device='host'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "clrecur" in modules
    assert {"mne", "xarray"}.isdisjoint(modules)


def test_raw(mne):
    info = mne.create_info(["Fz", "Cz", "STI"], 50, ["eeg", "eeg", "stim"])
    raw = mne.io.RawArray(DATA, info, verbose="error")
    raw.set_meas_date(datetime.datetime(2024, 2, 1, 12, tzinfo=datetime.timezone.utc))
    assert rate(raw) == rate(DATA[:2].T)
    assert rate(raw, delay="0.1s", dim=2) == rate(DATA[:2].T, delay=5, dim=2)

    raw.info["bads"] = ["Fz"]
    raw.set_annotations(mne.Annotations([2], [0.5], ["BAD_motion"]))
    expected = DATA[1].copy()
    expected[100:125] = np.nan
    result = clrecur.rqa(raw.crop(1), **OPTIONS)
    assert (result.measures["RR"], result.date) == (rate(expected[50:]), "2024-02-01T12:00:01.000")


def test_xarray(xarray):
    array = xarray.DataArray(DATA, {"station": list("abc"), "day": DAYS}, ["station", "day"])
    for series in [array, array.T, array.to_dataset("station"), array.expand_dims("height")]:
        result = clrecur.rqa(series, **OPTIONS)
        assert (result.measures["RR"], result.date) == (rate(DATA.T), "1975-01-01")
    assert rate(array[0], cross=array[1, 30:]) == rate(DATA[0, 30:], cross=DATA[1, 30:])
    with pytest.raises(ValueError, match="at most one more"):
        rate(array.expand_dims(height=2))


def test_xarray_without_dates(xarray):
    timed = xarray.DataArray(
        DATA, {"time": ("step", np.arange(200) * 4, {"units": "ms"})}, ["channel", "step"]
    )
    assert rate(timed, dim=2, delay="20ms") == rate(DATA.T, dim=2, delay=5)
    assert rate(xarray.DataArray(DATA, dims=["channel", "time"])) == rate(DATA.T)
    assert rate(xarray.DataArray(DATA.T)) == rate(DATA.T)
