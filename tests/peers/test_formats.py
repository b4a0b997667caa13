"""Files that other packages write give the values that MNE, wfdb and the writers read."""

import datetime
import gzip
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clrecur

START = datetime.datetime(2031, 7, 9, 22, 15, 3, tzinfo=datetime.timezone.utc)

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, shape)


def values(path, column="all", **options):
    found = clrecur.read(path, column=column, **options).values
    return found.reshape(len(found), -1)


def pack(name):
    Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes()))
    Path(name).unlink()
    return f"{name}.gz"


def write_edf(edfio, kind, rates=(64, 64), annotations=True):
    signal, file = (edfio.EdfSignal, edfio.Edf) if kind == "edf" else (edfio.BdfSignal, edfio.Bdf)
    signals = [
        signal(90 * noise(4 * rate, seed=k) + 7, rate, label=f"E{k}", physical_dimension="uV")
        for k, rate in enumerate(rates)
    ]
    file(
        signals,
        recording=edfio.Recording(startdate=START.date()),
        starttime=START.time(),
        data_record_duration=0.5,
        annotations=[edfio.EdfAnnotation(1.25, None, "blink")] if annotations else None,
    ).write(f"x.{kind}")
    return Path(f"x.{kind}")


def read_edf(mne, path, **options):
    return getattr(mne.io, f"read_raw_{path.suffix[1:]}")(path, preload=True, verbose="error", **options)


# Offsets in the header of two signals and annotations, and what is written there.
ODD_FIELDS = {
    "none": [],
    "version": [(1, b"\0" * 7)],
    "patient": [(8, b"J\xfcrgen\r\n\0"), (88, b"no date here".ljust(80))],
    "date": [(88, b" " * 80), (168, b"00:00:00        ")],
    "unknown records": [(236, b"-1      ")],
    "no records": [(236, b"0       ")],
    "too few records": [(236, b"3       ")],
    "too many records": [(236, b"99      ")],
    "zeros as padding": [(236, b"8\0\0\0\0\0\0\0"), (252, b"3\0\0\0")],
    "right-aligned": [(236, b"      +8"), (244, b"  5.0e-1")],
    "micro sign": [(544, b"\xb5V"), (552, b"\x83\xcaV")],
    "decimal comma": [(568, b"-99,5   "), (616, b"-2048.0 ")],
    "inverted range": [(568, b"100     "), (592, b"-100    ")],
    "empty physical range": [(568, b"5       "), (592, b"5       ")],
    "empty digital range": [(616, b"0       "), (640, b"0       ")],
    "filter of annotations": [(824, b"HP:0.1Hz")],
    "discontinuous": [(196, b"D")],
}


@pytest.mark.parametrize("kind", ["edf", "bdf"])
@pytest.mark.parametrize("odd", ODD_FIELDS)
def test_edf_with_odd_fields(mne, edfio, kind, odd):
    path = write_edf(edfio, kind)
    data = bytearray(path.read_bytes())
    for offset, text in ODD_FIELDS[odd]:
        data[offset : offset + len(text)] = text
    path.write_bytes(data + b"\1\2\3\4\5")
    raw = read_edf(mne, path)
    recording = clrecur.read(path.rename("no extension"), column="all")
    assert_allclose(recording.values, raw.get_data().T * 1e6, rtol=1e-12, atol=1e-9)
    assert (recording.names, recording.sampling_rate) == (raw.ch_names, raw.info["sfreq"])
    if odd != "date":
        start = raw.info["meas_date"].timestamp()
        assert (recording.epoch, recording.seconds_per_unit) == (start, 1)
    assert recording.units == ["µV" if odd == "micro sign" else "uV"] * 2


@pytest.mark.parametrize("kind", ["edf", "bdf"])
def test_edf_of_mixed_rates_cut_short_and_packed(mne, edfio, kind):
    path = write_edf(edfio, kind, rates=(64, 2, 5000), annotations=False)
    path.write_bytes(path.read_bytes()[:-11])
    expected = [read_edf(mne, path, include=[f"E{k}"]).get_data().T * 1e6 for k in range(3)]
    packed = pack(path)
    for k in range(3):
        assert_allclose(values(packed, k + 1), expected[k], atol=1e-9)


def test_the_event_codes_of_bdf(mne, edfio):
    codes = np.array([0, 255, 3, 0x10001] * 2) - 0x700000
    whole = (-(2**23), 2**23 - 1)
    edfio.Bdf([edfio.BdfSignal(codes * 1.0, 8, label="Status", physical_range=whole)]).write("x.bdf")
    assert_array_equal(values("x.bdf", "Status"), read_edf(mne, Path("x.bdf")).get_data().T)


def write_record(wfdb, name, formats, length=2501, names=None, seed=0):
    signal = noise(length, len(formats), seed=seed) * 3 + 1
    signal[[0, 7, 8], 0] = signal[-1, -1] = np.nan
    wfdb.wrsamp(
        name,
        fs=360,
        units=["mV"] * len(formats),
        sig_name=names or [f"lead {k}" for k in range(len(formats))],
        p_signal=signal,
        fmt=formats,
        base_datetime=START.replace(tzinfo=None),
    )


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("coding", ["16", "24", "32", "80", "212", "508", "516", "524"])
def test_wfdb(wfdb, coding, channels):
    write_record(wfdb, "r", [coding] * channels)
    record = wfdb.rdrecord("r")
    assert np.isnan(record.p_signal).sum() == 4
    recording = clrecur.read("r.hea", column="all")
    assert (recording.names, recording.units, recording.sampling_rate) == (record.sig_name, record.units, 360)
    assert recording.epoch == START.timestamp()
    assert_array_equal(values("r.dat"), record.p_signal)
    assert_array_equal(values("r.hea", channels, samples="1500::7"), record.p_signal[1499::7, -1:])
    assert_array_equal(values(pack("r.dat")), record.p_signal)
    assert_array_equal(values(pack("r.hea")), record.p_signal)


def test_wfdb_in_several_files(wfdb):
    write_record(wfdb, "r", ["212", "212", "516", "80"])
    record = wfdb.rdrecord("r")
    assert len(set(record.file_name)) == 3
    for name in ["r.hea", *record.file_name]:
        assert_array_equal(values(name), record.p_signal)


def test_wfdb_as_mat(wfdb):
    from wfdb.io.convert.matlab import wfdb_to_mat

    write_record(wfdb, "r", ["16", "16"], 2500)
    wfdb_to_mat("r")
    assert_array_equal(values("rm.mat"), wfdb.rdrecord("rm").p_signal)
    assert_array_equal(values("rm.mat", format="mat"), wfdb.rdrecord("rm", physical=False).d_signal)


@pytest.mark.parametrize("coding", ["16", "212", "516"])
def test_wfdb_of_mixed_rates(wfdb, coding):
    wfdb.wrsamp(
        "r",
        fs=10,
        units=["mV", "K"],
        sig_name=["fast", "slow"],
        e_p_signal=[noise(33), noise(11)],
        samps_per_frame=[3, 1],
        fmt=[coding] * 2,
        adc_gain=[1000, 500],
        baseline=[5, -5],
    )
    for name, signal in zip(
        ["fast", "slow"], wfdb.rdrecord("r", smooth_frames=False).e_p_signal, strict=True
    ):
        recording = clrecur.read("r.hea", column=name)
        assert_array_equal(recording.values, signal)
        assert recording.sampling_rate == len(signal) / 11 * 10


def test_wfdb_in_segments(wfdb):
    write_record(wfdb, "a", ["16", "16"], 30, ["II", "V"])
    write_record(wfdb, "b", ["516"], 20, ["V"], seed=1)
    write_record(wfdb, "c", ["212", "212"], 10, ["V", "II"], seed=2)
    write_record(wfdb, "d", ["80", "80"], 10, ["II", "V"], seed=3)
    Path("layout.hea").write_text("layout 2 360 0\n~ 0 1/mV 16 0 0 0 0 II\n~ 0 1/mV 16 0 0 0 0 V\n")
    Path("varied.hea").write_text("varied/7 2 360 72\nlayout 0\n~ 3\na 30\n~ 5\nb 20\nc 10\n~ 4\n")
    Path("fixed.hea").write_text("fixed/3 2 360 70\na 30\nd 10\na 30\n")
    for name in ["varied", "fixed"]:
        assert_array_equal(values(f"{name}.hea"), wfdb.rdrecord(name).p_signal)


@pytest.mark.parametrize("coding", ["binary_int16", "binary_float32"])
@pytest.mark.parametrize("layout", ["MULTIPLEXED", "VECTORIZED"])
def test_brainvision(mne, pybv, coding, layout):
    pybv.write_brainvision(
        data=noise(3, 9000) * 1e-4,
        sfreq=512,
        ch_names=["Fp1", "a,b", "Öz"],
        fname_base="x",
        folder_out=".",
        events=np.array([[5, 1]]),
        resolution=np.array([0.1, 0.5, 1e-4]),
        unit=["µV", "µV", "mV"],
        fmt=coding,
        meas_date=START,
    )
    Path("x.vhdr").write_bytes(Path("x.vhdr").read_bytes().replace(b"=MULTIPLEXED", f"={layout}".encode()))
    raw = mne.io.read_raw_brainvision("x.vhdr", verbose="error")
    for name in ["x.vhdr", "x.eeg"]:
        recording = clrecur.read(name, column="all")
        assert_allclose(recording.values * [1e-6, 1e-6, 1e-3], raw.get_data().T, rtol=1e-7)
        assert (recording.names, recording.units) == (raw.ch_names, ["µV", "µV", "mV"])
        assert (recording.sampling_rate, recording.epoch) == (raw.info["sfreq"], START.timestamp())


def test_fif_is_named(mne):
    mne.io.RawArray(noise(1, 9), mne.create_info(1, 10), verbose="error").save(
        "x_raw.fif.gz", verbose="error"
    )
    with pytest.raises(ValueError, match="FIF"):
        clrecur.read("x_raw.fif.gz")


@pytest.mark.parametrize("tagged", [False, True])
@pytest.mark.parametrize("known_length", [False, True])
def test_flac(soundfile, tagged, known_length):
    soundfile.write("x.flac", noise(9001, 2), 8000)
    expected, _ = soundfile.read("x.flac")
    data = bytearray(Path("x.flac").read_bytes())
    if not known_length:
        data[22:26] = bytes(4)
    before, after = (b"ID3\4\0\0\0\0\x40\1" + bytes(8193), b"TAG" + bytes(125)) if tagged else (b"", b"")
    Path("x.flac").write_bytes(before + data + after)
    assert_array_equal(values("x.flac"), expected)
    assert_array_equal(values(pack("x.flac")), expected)
    data[len(data) // 2] ^= 1
    Path("x.flac").write_bytes(before + data + after)
    with pytest.raises(ValueError, match="damaged"):
        values("x.flac")


@pytest.mark.parametrize("dtype", ["float64", "float32", "int16", "uint8", "bool"])
def test_mat_of_hdf5storage(hdf5storage, dtype):
    data = (noise(3, 4000) * 50 + 50).round().astype(dtype)
    others = {"name": "abc", "cell": [1.0, 2.0], "nothing": np.zeros((0, 3)), "complex": np.ones(4) * 1j}
    hdf5storage.savemat("x.mat", {"eeg": {"data": data, "srate": 100}, **others})
    recording = clrecur.read(pack("x.mat"), column="all")
    assert_array_equal(recording.values, data.T)
    assert recording.sampling_rate == 100


def test_mat_of_hdf5_stays_in_its_file_and_within_limits(hdf5storage):
    import h5py

    hdf5storage.savemat("other.mat", {"x": noise(8)})
    hdf5storage.savemat("x.mat", {"fs": 1.0})
    noise(8).tofile("other.bin")
    with h5py.File("x.mat", "a") as file:
        file["linked"] = h5py.ExternalLink("other.mat", "x")
        file.create_dataset("stored", (1, 8), "f8", external="other.bin")
        file.create_dataset("huge", (1, 2**40), "f8", chunks=(1, 8))
        file.create_group("loop")["again"] = file["/"]
        for name, kind in [("stored", "double"), ("huge", "double"), ("loop", "struct")]:
            file[name].attrs["MATLAB_class"] = np.bytes_(kind)
    for name, cause in [("linked", "no real array"), ("stored", "no real array"), ("huge", "the limit")]:
        with pytest.raises(ValueError, match=cause):
            clrecur.read("x.mat", variable=name)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save):
    data = np.asfortranarray(noise(70000, 2))
    save("x.npz", data, fs=250, names=["a", "b"], more=np.array([{}, {}]))
    recording = clrecur.read("x.npz", column="all")
    assert_array_equal(recording.values, data)
    assert recording.sampling_rate == 250

    damaged = bytearray(Path("x.npz").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    for content in [damaged, damaged[:-30]]:
        Path("x.npz").write_bytes(content)
        with pytest.raises(ValueError, match="damaged NPZ"):
            values("x.npz")

    save("x.npz", **{"a.b": [4, 2, 3], "y": [True, False]})
    assert_array_equal(values("x.npz", variable="a.b"), [[4], [2], [3]])
    with pytest.raises(ValueError, match=r"a\.b \(3\), y \(2\)"):
        clrecur.read(pack("x.npz"))


def test_bombs_are_refused():
    Path("x.gz").write_bytes(gzip.compress(b"0\n" * 2**19) * 2**8 + gzip.compress(b"1\n"))
    np.save("x.npy", np.zeros(9))
    with zipfile.ZipFile("x.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("x.npy")
        archive.infolist()[0].file_size = 2**31 - 1
    for name in ["x.gz", "x.npz"]:
        with pytest.raises(ValueError, match="more than 256 MiB"):
            clrecur.read(name)
