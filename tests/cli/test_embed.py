import shutil
from pathlib import Path

import numpy as np
import pytest
from program import DEVICE, flags, run, run_csv, run_json, save, shared_file


@pytest.fixture
def henon():
    x = [0.1, 0.1]
    for _ in range(2100):
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    return save("henon.txt", x[100:])


@pytest.fixture
def sine():
    noise = np.random.default_rng(0).normal(size=2000)
    return save("sine.txt", np.sin(2 * np.pi * np.arange(2000) / 40.3) + 0.2 * noise)


@pytest.fixture
def noise():
    return save("noise.txt", np.random.default_rng(0).normal(size=1500))


def test_delay_of_a_noisy_sine_is_near_a_quarter_period(sine):
    found = run_json("embed", sine, "--delay-only")
    assert 8 <= found["delay"] <= 12
    assert found["autocorrelation"][0] == pytest.approx(1)
    assert run_json("rqa", sine, "--delay", "auto", "--threshold", 1)["parameters"]["delay"] == found["delay"]


def test_dimension_of_the_henon_map(henon):
    found = run_json("embed", henon, "--delay", 1, "--max-dim", 6, "--plot", "curves.svg")
    assert found["dim"] in (2, 3)
    assert found["correlation_dimension"] == pytest.approx(1.22, abs=0.1)
    assert [curves["dim"] for curves in found["curves"]] == [1, 2, 3, 4, 5, 6]
    assert "<svg" in Path("curves.svg").read_text()

    done = run("rqa", henon, "--dim", "auto", "--max-dim", 6, "--threshold", 0.1)
    assert f"using --dim {found['dim']}" in done.stderr
    assert f"dim {found['dim']}, delay 1" in done.stdout


def test_noise_gets_no_dimension(noise):
    found = run_json("embed", noise)
    assert found["dim"] is None
    assert found["dim_reason"] in run("embed", noise).stdout
    assert found["suggested_dim"] == 1
    assert found["suggested_dim_reason"] in run("embed", noise).stdout
    done = run("rqa", noise, "--dim", "auto")
    assert "caution: nothing saturates" in done.stderr and "dim 1, delay 1" in done.stdout


def test_csv_holds_the_curves_of_json(henon):
    words = ["embed", henon, "--samples", "1:500", "--delay", 1, "--max-dim", 3]
    rows, found = run_csv(*words), run_json(*words)

    def values(curve, dim=""):
        return [float(row["value"]) for row in rows if (row["curve"], row["dim"]) == (curve, dim)]

    assert values("mutual_information") == found["mutual_information"]
    assert values("correlation_sum", "2") == found["curves"][1]["correlation_sum"]


@pytest.mark.parametrize(
    ("name", "reading", "delays"),
    [
        ("nina34.data", "--flatten --missing=-99.99", range(4, 13)),
        ("sunspots_monthly.dat", "--flatten", range(25, 45)),
        ("regional_averages_tm_year.txt", "--column 18", range(1, 8)),
        ("br1.dat", "", range(2, 8)),
        ("SampleNNISeriesLong.npy", "", range(4, 7)),
        ("a103l.mat", "--column 1 --samples 1:3000", range(5, 30)),
        ("SC4001E0-PSG.wav", "--column 1 --samples 1:3000", range(1, 10)),
        ("test.edf", "--column B3", range(3, 10)),
    ],
)
def test_auto_answers_on_real_files(name, reading, delays):
    words = [shared_file(f"data/signals/{name}"), *reading.split(), "--device", DEVICE]
    found = run_json("rqa", *words, "--dim", "auto", "--delay", "auto")
    chosen = found["parameters"]
    assert 2 <= chosen["dim"] <= 8 and chosen["delay"] in delays
    # 137 years of a warming climate seldom return to an earlier state.
    sparse = ["rate-used-up", "few-lines"] if found["samples"] < 200 else []
    assert [caution["kind"] for caution in found["cautions"]] == ["no-saturation", *sparse]
    embedding = flags(dim=chosen["dim"], delay=chosen["delay"], theiler=chosen["theiler"] + 2)
    beyond = run_json("rqa", *words, *embedding)
    assert beyond["measures"]["Lmax"] == found["measures"]["Lmax"]
    assert [caution["kind"] for caution in beyond["cautions"]] == sparse


def test_each_command_states_a_kind_of_caution_once():
    noise = np.random.default_rng(0).normal(size=200)
    files = [save("white.txt", noise), save("red.txt", np.convolve(noise, np.ones(5)))]
    auto = ["--dim", "auto", "--max-dim", 4]
    said = run("rqa", *files, *auto, "--window", 50).stderr
    assert said.count("nothing saturates") == said.count("fewer than 100 vectors") == 1
    assert "(8 of 8 results)" in said
    assert "nothing saturates" in run("plot", files[1], *auto, "-o", "plot.pbm").stderr
    tested = run_json("significance", files[1], *auto, "--count", 2)
    assert [caution["kind"] for caution in tested["cautions"]].count("no-saturation") == 1


def test_what_was_stored_under_the_former_auto_resumes_and_merges():
    """Version 0.1.0 stored them for `rqa x.txt --dim 2 --delay auto --threshold 20`, and took delay 29."""
    shutil.copy(Path(__file__).with_name("auto_format_1.checkpoint"), "saved")
    x = [0]
    for step in np.random.RandomState(2).randint(-50, 51, 1000):
        x.append(4 * x[-1] // 5 + step)
    job = ["rqa", save("x.txt", x), "--dim", 2, "--threshold", 20, "--checkpoint", "saved", "-v"]
    assert "--delay-method first-minimum, --theiler 1" in run(*job, "--delay", "auto", status=1).stderr
    assert "other data" in run(*job, "--delay", 29, "--theiler", 2, status=1).stderr
    for former in (["auto", "--delay-method", "first-minimum", "--theiler", 1], [29]):
        assert "100.0% is stored already" in run(*job, "--delay", *former).stderr
    merged = run_json("merge", *Path(__file__).parent.glob("auto_format_1_*.shard"))
    assert merged["measures"] == run_json(*job[:6], "--delay", 29)["measures"]
