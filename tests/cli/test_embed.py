from pathlib import Path

import numpy as np
import pytest
from program import run, run_csv, run_json, save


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
    assert "saturates" in run("rqa", noise, "--dim", "auto", status=1).stderr


def test_csv_holds_the_curves_of_json(henon):
    words = ["embed", henon, "--samples", "1:500", "--delay", 1, "--max-dim", 3]
    rows, found = run_csv(*words), run_json(*words)

    def values(curve, dim=""):
        return [float(row["value"]) for row in rows if (row["curve"], row["dim"]) == (curve, dim)]

    assert values("mutual_information") == found["mutual_information"]
    assert values("correlation_sum", "2") == found["curves"][1]["correlation_sum"]
