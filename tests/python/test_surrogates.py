import json
import pickle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def test_fourier_surrogates_keep_what_numpy_measures(x, y):
    both = np.stack([x, y], axis=1)[:293]
    made = clrecur.surrogates(both, method="fourier", count=3, seed=1)
    assert isinstance(made, np.ndarray)
    assert made.shape == (3, 293, 2)
    own, spectra = np.fft.rfft(both, axis=0), np.fft.rfft(made, axis=1)
    for spectrum in spectra:
        assert np.abs(spectrum) == pytest.approx(np.abs(own))
        assert spectrum[:, 0] * spectrum[:, 1].conj() == pytest.approx(own[:, 0] * own[:, 1].conj())


def test_iaaft_is_schreiber_and_schmitz_from_the_shuffle_of_the_same_seed(y):
    expected = clrecur.surrogates(y, method="shuffle", seed=3, first=2)[0]
    for _ in range(7):
        phases = np.exp(1j * np.angle(np.fft.rfft(expected)))
        expected[np.argsort(np.fft.irfft(np.abs(np.fft.rfft(y)) * phases))] = np.sort(y)
    assert (clrecur.surrogates(y, method="iaaft", iterations=7, seed=3, count=3)[2] == expected).all()


def test_an_array_and_its_surrogates_stay_on_the_device(y, device):
    array = clrecur.asarray(y, device=device) * 2
    made = clrecur.surrogates(array, method="shuffle", count=2)
    assert isinstance(made, clrecur.Array)
    assert (np.asarray(made) == clrecur.surrogates(2 * y, method="shuffle", count=2)).all()


@pytest.mark.parametrize("method", ["auto", "shuffle", "block-shuffle", "twin"])
@pytest.mark.parametrize("labels", [["wake", "rem", "deep"], [30, 10, 20], [2**60 + 1, 2**60, 5]])
def test_surrogates_of_categories_hold_the_labels(method, labels):
    codes = [0, 1, 1, 2, 0, 2, 1] * 4
    options = {"method": method, "match": "category", "count": 2}
    expected = np.array(labels, object)[clrecur.surrogates(codes, **options).astype(int)]
    assert clrecur.surrogates([labels[code] for code in codes], **options).tolist() == expected.tolist()


def test_categories_with_gaps_in_an_array_and_with_other_methods():
    options = {"method": "shuffle", "match": "category"}
    assert set(clrecur.surrogates(["a", None, "b"], **options)[0]) == {"a", None, "b"}
    made = clrecur.surrogates(clrecur.asarray([7, 5, 9]), **options)
    assert isinstance(made, clrecur.Array)
    assert sorted(np.asarray(made)[0]) == [5, 7, 9]
    with pytest.raises(ValueError, match="suit categories"):
        clrecur.surrogates(list("abba"), method="fourier", match="category")
    with pytest.warns(RuntimeWarning, match="suit categories"):
        assert sorted(clrecur.surrogates(list("abbac"), method="iaaft", match="category")[0]) == list("aabbc")


def test_the_test_is_that_of_the_surrogates(y):
    plot = {"dim": 2, "threshold": 0.8}
    result = clrecur.significance(y, method="twin", count=9, seed=5, alternative="less", **plot)
    null = clrecur.rqa_batch(clrecur.surrogates(y, method="twin", count=9, seed=5, **plot), **plot).measures[
        "L"
    ]
    value = clrecur.rqa(y, **plot).measures["L"]
    assert (result.null_values["L"] == null).all()
    assert result.measures["L"]["value"] == result.observed.measures["L"] == value
    assert result.measures["L"]["p"] == (1 + (null <= value).sum()) / 10
    assert result.seed == 5
    assert "seed 5, less" in repr(result)
    assert result.to_frame().set_index("measure").loc["L", "z"] == pytest.approx(
        (value - null.mean()) / null.std(ddof=1)
    )


@pytest.mark.parametrize("window", [None, 150])
def test_the_command_writes_the_same(y, command, tmp_path, window):
    np.save(tmp_path / "y.npy", y)
    words = [
        "--method",
        "block-shuffle",
        "--count",
        5,
        "--null-values",
        *(["--window", window] if window else []),
    ]
    theirs = json.loads(command("significance", tmp_path / "y.npy", *words, "--json"))
    ours = clrecur.significance(y, method="block-shuffle", count=5, window=window).to_dict(null_values=True)
    for one, other in zip(ours.get("results", [ours]), theirs.get("results", [theirs]), strict=True):
        assert (one["measures"], one["parameters"]) == (other["measures"], other["parameters"])


def test_figures(y):
    result = clrecur.significance(y, threshold=0.5, method="shuffle", count=39)
    panel = result.plot("DET").axes[0]
    assert panel.lines[0].get_xdata()[0] == result.measures["DET"]["value"]
    assert panel.get_title().startswith("p = 0.05")

    windows = clrecur.significance(y, threshold=0.5, method="shuffle", count=39, window=100)
    heights = windows.plot(["RR", "DET"]).axes[-1].collections[0].get_paths()[0].vertices[:, 1]
    assert set(heights) == {
        *windows.measures["DET"]["low_corrected"],
        *windows.measures["DET"]["high_corrected"],
    }
    assert len(windows.to_frame()) == 30
    with pytest.raises(ValueError, match="cannot plot"):
        result.plot("W")
    plt.close("all")


def test_results_of_format_1_still_load():
    stored = pickle.loads((Path(__file__).parent / "significance_format_1.pickle").read_bytes())
    fresh = clrecur.significance(np.arange(12.0) % 5, threshold=1.5, method="shuffle", count=2, window=12)
    measures = fresh[0].to_dict(null_values=True)["measures"]
    assert pickle.loads(pickle.dumps(fresh))[0].to_dict(null_values=True)["measures"] == measures
    assert stored[0].to_dict(null_values=True)["measures"] == {
        name: {key: value for key, value in test.items() if not key.endswith("_corrected")}
        for name, test in measures.items()
    }
    plt.close(stored.plot())
    with pytest.raises(ValueError, match="upgrade"):
        stored[0].__setstate__({"format_version": 2})


@pytest.mark.parametrize(
    ("call", "options", "error", "message"),
    [
        (clrecur.surrogates, {"count": 0}, ValueError, "count must be at least 1"),
        (clrecur.surrogates, {"seed": -1}, ValueError, "seed is negative"),
        (clrecur.surrogates, {"dim": 2}, ValueError, 'dim needs method="twin"'),
        (clrecur.surrogates, {"method": "aaft", "iterations": 2}, ValueError, "iterations needs"),
        (clrecur.surrogates, {"metod": "aaft"}, TypeError, "Did you mean 'method'"),
        (clrecur.significance, {"rate": [0.1, 0.2]}, TypeError, "one rate"),
        (clrecur.significance, {"alternative": "both"}, ValueError, "choose one of two-sided"),
        (
            clrecur.significance,
            {"cross": [1, None, 2], "method": "iaaft"},
            ValueError,
            "cross series has a missing sample at index 1",
        ),
    ],
)
def test_bad_arguments(x, call, options, error, message):
    with pytest.raises(error, match=message):
        call(x, **options)
