import dense
import numpy as np
import pytest
import scipy.io

import clrecur


def test_matrix_sparse_and_distances(x, y):
    x[40] = np.nan
    plot = clrecur.RecurrencePlot(x, cross=y[:211], dim=2, threshold=1.5)
    distances = dense.distances(x, y[:211], dim=2)
    assert plot.shape == (299, 210) and plot.threshold == 1.5
    assert np.array_equal(np.asarray(plot), distances < 1.5)
    for region in ((slice(None), slice(None)), (slice(33, 90), slice(-45, None)), (slice(5, 6), slice(3, 4))):
        assert plot.matrix(*region).dtype == bool
        assert np.array_equal(plot.matrix(*region), distances[region] < 1.5)
        assert np.array_equal(plot.sparse(*region).toarray(), distances[region] < 1.5)
        assert np.array_equal(plot.distances(*region), distances[region], equal_nan=True)


def test_a_picture_averages():
    picture = clrecur.RecurrencePlot([0, 1, 2, 3] * 100, threshold=0.5).picture(pixels=100)
    assert picture == pytest.approx(np.full((100, 100), 0.25))


def test_a_result_gives_its_own_plot(x, y):
    joint = clrecur.Joint(y.tolist(), rate=0.4)
    for window in clrecur.rqa(x, joint=joint, rate=[0.1, 0.3], dim=2, window=120):
        assert dense.histograms(window.recurrence_plot().matrix()) == window.histograms


def test_a_refilled_array_is_noticed(x, y):
    result = clrecur.rqa(x)
    x[:] = y
    with pytest.raises(ValueError, match="changed"):
        result.recurrence_plot()


def test_a_huge_matrix_is_refused_without_being_computed():
    plot = clrecur.RecurrencePlot(np.arange(600_000.0) % 30, threshold=0.5)
    for method in (plot.matrix, plot.distances, plot.sparse):
        with pytest.raises(MemoryError, match="max_bytes"):
            method()
    assert plot.matrix(slice(0, 30), slice(-30, None)).sum() == 30


def test_the_limit_is_exact():
    plot = clrecur.RecurrencePlot(range(10), threshold=0.5)
    for method, size in ((plot.matrix, 100), (plot.distances, 800), (plot.sparse, 50)):
        assert method(max_bytes=size).shape == (10, 10)
        with pytest.raises(MemoryError):
            method(max_bytes=size - 1)


@pytest.mark.parametrize("rows", [slice(0, 10, 2), slice(5, 5), slice(900, 950), (0, 10)])
def test_bad_regions(x, rows):
    with pytest.raises((ValueError, TypeError), match="rows"):
        clrecur.RecurrencePlot(x).matrix(rows)


def test_save(x, tmp_path):
    plot = clrecur.RecurrencePlot(x, threshold=1)
    plot.save(tmp_path / "plot.mtx")
    assert np.array_equal(scipy.io.mmread(tmp_path / "plot.mtx").toarray(), dense.distances(x) < 1)
    plot.save(tmp_path / "part.npy", slice(0, 7), format="distances")
    assert np.array_equal(np.load(tmp_path / "part.npy"), dense.distances(x)[:7])
    with pytest.raises(OSError, match="absent"):
        plot.save(tmp_path / "absent" / "plot.npy")
