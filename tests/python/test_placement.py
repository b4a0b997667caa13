import json
import pickle
import subprocess
import sys

import pytest

import clrecur


def test_a_result_says_where_it_ran_and_why(x, tmp_path):
    context = clrecur.Context("auto", cache_dir=tmp_path)
    result = clrecur.rqa(x, threshold=1.2, device=context)
    placement = clrecur.last_placement(context)
    assert result.device["name"] == placement.device.name == "host" and placement.job == "rqa"
    assert result.to_dict()["placement"]["reason"] == placement.reason and placement.reason in str(placement)
    assert pickle.loads(pickle.dumps(result)).placement == result.placement
    assert clrecur.embed(x, max_dim=3, device=context).device["kind"] == "host"
    assert clrecur.rqa(x, device="host").placement["reason"] == "the host was asked for"


def test_the_command_says_why(command, tmp_path, x):
    (tmp_path / "x.txt").write_text("\n".join(map(str, x)))
    words = ("rqa", tmp_path / "x.txt", "--device", "auto", "--threshold", 1.2)
    report = json.loads(command(*words, "--json"))
    assert report["device"]["name"] == "host" and report["placement"]["setup_seconds"] > 0
    for flags in ([], ["-v"]):
        done = subprocess.run(
            [sys.executable, "-m", "clrecur", *map(str, words), *flags], capture_output=True, text=True
        )
        assert "on host" in done.stdout and "because" not in done.stdout
        assert ("on host because " in done.stderr) == bool(flags)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_small_jobs_leave_the_driver_closed(script, device, tmp_path):
    """A child can use OpenCL only if its parent has not."""
    script(
        f"""
        import os
        x = clrecur.roessler(300)
        clrecur.rqa(x), clrecur.embed(x, max_dim=3), clrecur.RecurrencePlot(x).matrix()
        clrecur.rqa(clrecur.asarray(x) * 2).to_dict(), clrecur.correlate(x, x).sum()
        if os.fork() == 0:
            clrecur.Context({device!r})
            os._exit(0)
        assert os.wait()[1] == 0
        """,
        CLRECUR_DEVICE="auto",
        CLRECUR_CACHE_DIR=str(tmp_path),
    )
