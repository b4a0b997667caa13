import pytest
from program import DEVICE, run, run_json


@pytest.fixture
def no_platform(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {"OCL_ICD_VENDORS": str(tmp_path / "vendors"), "OCL_ICD_FILENAMES": "", "CLRECUR_DEVICE": "auto"}


@pytest.mark.skipif(DEVICE == "host", reason="needs an OpenCL device")
def test_one_listed_device_is_the_default():
    listing = run_json("devices")
    devices = [device for platform in listing["platforms"] for device in platform["devices"]]
    assert [device["index"] for device in devices] == list(range(len(devices)))
    (default,) = [device for device in devices if device["is_default"]]
    assert listing["auto"] == default["name"]
    assert default["compute_units"] > 0
    assert f"* {default['index']}: {default['name']}" in run("devices").stdout
    # A small analysis would stay on the host.
    report = run_json("selftest", "sort", "--device", "auto")
    assert report["device"]["name"] == default["name"]


def test_without_a_platform_the_list_gives_advice(no_platform):
    listing = run_json("devices", env=no_platform)
    assert (listing["platforms"], listing["auto"]) == ([], "host")
    assert listing["advice"] in run("devices", env=no_platform).stdout


def test_without_a_platform_the_host_analyses(probe, no_platform):
    done = run("rqa", probe, "--threshold", 0.5, env=no_platform)
    assert "0.4375" in done.stdout
    assert run_json("devices", env=no_platform)["advice"] in done.stderr
    assert "cpu" in run("rqa", probe, "--device", "cpu", env=no_platform, status=1).stderr


def test_the_number_of_threads_is_checked(probe):
    words = ("rqa", probe, "--threshold", 0.5, "--device", "host")
    assert "0.4375" in run(*words, "--threads", 3, env={"CLRECUR_THREADS": "many"}).stdout
    assert "CLRECUR_THREADS" in run(*words, env={"CLRECUR_THREADS": "many"}, status=2).stderr
    assert "--threads must be at most" in run(*words, "--threads", 5000, status=2).stderr
