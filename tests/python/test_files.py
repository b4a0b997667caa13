import pickle

import numpy as np
import pytest

import clrecur


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "größe.csv"
    path.write_text("time;left;right\n0,0;1,5;7\n0,5;-99;8\n1,0;2,5;9\n1,5;3,5;10\n")
    return path


def test_columns_by_name_and_number(table):
    recording = clrecur.read(table, column=["right", 2], missing=-99)
    assert recording.names == ["right", "left"]
    assert np.array_equal(recording, [[7, 1.5], [8, np.nan], [9, 2.5], [10, 3.5]], equal_nan=True)
    assert recording.to_frame().index.tolist() == [0, 0.5, 1, 1.5]
    assert pickle.loads(pickle.dumps(recording)).to_frame().equals(recording.to_frame())
    assert "4 samples: right, left" in repr(recording)


def test_windows_take_their_time_from_the_file(table):
    recording = clrecur.read(str(table), column="right", samples="2:4")
    assert recording.values.tolist() == [8, 9, 10]
    assert [window.time for window in clrecur.rqa(recording, threshold=1, window=2, step=1)] == [0.5, 1]


def test_raw_values(tmp_path):
    np.array([1, -2, 3, -4], ">i2").tofile(tmp_path / "x.bin")
    recording = clrecur.read(tmp_path / "x.bin", raw_type="int16", big_endian=True, sampling_rate=4)
    assert recording.values.tolist() == [1, -2, 3, -4]
    assert recording.times.tolist() == [0, 0.25, 0.5, 0.75]


def test_words_of_two_files_match_by_spelling(tmp_path):
    (tmp_path / "a.txt").write_text("up\ndown\nleft\n")
    (tmp_path / "b.txt").write_text("left\nup\nup\n")
    first, second = (
        clrecur.read(tmp_path / name, categorical=True, header=False) for name in ("a.txt", "b.txt")
    )
    assert first.labels().tolist() == ["up", "down", "left"]
    matrix = clrecur.RecurrencePlot(first, cross=second, match="category").matrix()
    assert np.argwhere(matrix).tolist() == [[0, 1], [0, 2], [2, 0]]


def test_errors(table, tmp_path):
    with pytest.raises(FileNotFoundError):
        clrecur.read(tmp_path / "absent.txt")
    with pytest.raises(OSError):
        clrecur.read(tmp_path)
    with pytest.raises(ValueError, match="left"):
        clrecur.read(table)
    with pytest.raises(ValueError, match="choose one of"):
        clrecur.read(table, format="xlsx")


def test_roessler_is_the_commands(command):
    assert clrecur.roessler(50, seed=2).tolist() == [
        float(line) for line in command("generate", "roessler", "--length", 50, "--seed", 2).split()
    ]


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_long_table_is_read_alike_on_any_number_of_threads(threads, tmp_path, monkeypatch):
    monkeypatch.setenv("CLRECUR_THREADS", threads)
    values = np.random.default_rng(1).normal(size=500_000)
    values[[170_000, 170_001, 420_000]] = np.nan
    lines = ["time,x", *(f"{k},{value!r}" for k, value in enumerate(values.tolist()))]
    file = tmp_path / "long.csv"
    file.write_text("\n".join(lines))
    recording = clrecur.read(file)
    assert np.array_equal(recording.values, values, equal_nan=True)
    assert np.array_equal(recording.times, np.arange(500_000))
    lines[400_000] += "x"
    file.write_text("\n".join(lines))
    with pytest.raises(ValueError, match="line 400001"):
        clrecur.read(file)


@pytest.mark.parametrize("dtype", ["<f8", "<f4", "<f2", "<i2", ">u4"])
@pytest.mark.parametrize(("channels", "order"), [(1, "C"), (3, "C"), (3, "F"), (700, "C"), (700, "F")])
def test_large_arrays_are_read_in_pieces(tmp_path, monkeypatch, dtype, channels, order):
    monkeypatch.setenv("CLRECUR_THREADS", "3")
    random = np.random.default_rng(channels)
    stored = random.integers(10, 90, (1_700_000 // channels, channels), np.uint8).astype(dtype, order=order)
    np.save(path := tmp_path / "x.npy", stored)
    expected = np.where(stored == 50, np.nan, stored.astype(float))
    whole = clrecur.read(path, column="all", missing=50)
    np.testing.assert_array_equal(whole.values.reshape(stored.shape), expected)
    step = int(random.choice([2, 77, 1500]))
    part = clrecur.read(path, samples=f"4:{len(stored) - 1}:{step}", column=str(channels))
    np.testing.assert_array_equal(part.values, stored[3:-1:step, -1])


def test_what_is_unusual_is_found_in_any_piece_of_a_large_file(tmp_path, monkeypatch):
    monkeypatch.setenv("CLRECUR_THREADS", "3")
    stored, path = np.random.default_rng(1).normal(size=(1_200_000, 2)), tmp_path / "x.bin"

    def read():
        path.write_bytes(b"abc" + stored.tobytes())
        return clrecur.read(path, column="all", raw_type="float64", raw_channels=2, raw_offset=3)

    stored[[5, 700_000], 0], stored[-2:, 1] = np.nan, -9999
    with pytest.warns(clrecur.CautionWarning, match="-9999 stands apart"):
        recording = read()
    assert "4 of 2400000 values are missing" in recording.notes
    np.testing.assert_array_equal(recording.values, np.where(stored == -9999, np.nan, stored))
    stored[600_000, 1] = stored[1_100_000, 0] = np.inf
    with pytest.raises(ValueError, match="sample 600001, column 2: an infinity"):
        read()
