"""Several devices, MPI, job arrays and checkpoints, against the plain command."""

import json
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from program import DEVICE, PROGRAM, command, environment, run, run_json, save

SIGNALS = {
    "noise": np.random.default_rng(1).normal(size=400),
    "periodic": np.arange(400) // 3 % 7,
    "constant": np.full(400, 2.5),
}
LDPC = ["ldpc", "--regular", "96,48", "--ebn0", "1,3", "--frame-errors", 25]
TIMES = {"seconds", "device", "placement", "bits_per_second"}


def counts(report):
    """All of a report that does not depend on where it was made."""
    if isinstance(report, dict):
        return {key: counts(value) for key, value in report.items() if key not in TIMES}
    return [counts(value) for value in report] if isinstance(report, list) else report


def rqa_job(name="noise", *options):
    return ["rqa", save(f"{name}.txt", SIGNALS[name]), "--dim", 2, "--histograms", *options]


def mpirun(*groups, status=0, **variables):
    """Each group is a number of ranks and their words. All ranks are on this machine."""
    if not (shutil.which("mpirun") and (PROGRAM.parent / "clrecur_mpi.so").exists()):
        assert os.environ.get("CI") != "true", "CI must have MPI"
        pytest.skip("no MPI")
    words = ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none"]
    for ranks, *own in groups:
        words += ["-n", str(ranks), *command(*own), ":"]
    settings = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    }
    env = environment(**settings, **variables)
    done = subprocess.run(
        words[:-1], env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == status, done.stderr
    return done


def mpi_json(ranks, *words):
    return json.loads(mpirun((ranks, *words, "--json")).stdout)


def write_shards(words, count, *options):
    for number in range(1, count + 1):
        assert run(*words, "--shard", f"{number}/{count}", "-o", f"{number}.shard", *options).stdout == ""
    return [f"{number}.shard" for number in range(count, 0, -1)]


@pytest.mark.parametrize("name", SIGNALS)
def test_a_list_of_devices(name):
    report = run_json(*rqa_job(name), "--device", "host,host,host")
    assert counts(report) == counts(run_json(*rqa_job(name)))
    assert report["placement"]["reason"].count("host") == 3


def test_all_devices():
    job = [
        "rqa",
        save("x.txt", SIGNALS["periodic"]),
        "--dim",
        3,
        "--delay",
        6,
        "--threshold",
        1,
        "--histograms",
    ]
    for devices in ["all", f"{DEVICE},host"]:
        assert counts(run_json(*job, "--device", devices)) == counts(run_json(*job))


@pytest.mark.parametrize(("ranks", "name"), [(1, "noise"), (2, "constant"), (3, "periodic"), (3, "noise")])
def test_ranks_give_one_report(ranks, name):
    assert counts(mpi_json(ranks, *rqa_job(name))) == counts(run_json(*rqa_job(name)))


def test_ranks_share_the_work_and_rank_0_writes():
    save("x.txt", np.sin(np.arange(5000) * 0.1))
    done = mpirun((2, "rqa", "x.txt", "--threshold", 0.1, "-v", "-o", "out.txt", "--checkpoint", "saved"))
    assert "on rank 0" in done.stderr
    assert "on rank 1" in done.stderr
    assert "with 2 ranks" in Path("out.txt").read_text()
    assert "shard of" not in run("rqa", "x.txt", "--threshold", 0.1, "-v", "--checkpoint", "saved").stderr


def test_ranks_simulate_ldpc():
    assert counts(mpi_json(3, *LDPC)) == counts(run_json(*LDPC))


@pytest.mark.parametrize(
    ("others", "status", "message"),
    [
        (["rqa", "absent.txt"], 1, "absent.txt"),
        (["rqa", "noise.txt", "--device", "no such device"], 1, "no OpenCL device matches"),
        (["rqa", "periodic.txt"], 1, "has other data or parameters than rank 0"),
    ],
)
def test_an_error_on_another_rank_is_one_message(others, status, message):
    rqa_job("noise"), rqa_job("periodic")
    done = mpirun((1, "rqa", "noise.txt", "-q"), (2, *others), status=status)
    (line,) = done.stderr.splitlines()
    assert line.startswith("clrecur: error: rank ")
    assert message in line
    assert done.stdout == ""


def test_an_error_on_all_ranks_is_one_message():
    assert mpirun((3, "rqa", "-"), status=2).stderr.count("standard input reaches only one") == 1


def test_other_commands_run_once():
    assert len(mpirun((2, "generate", "roessler", "--length", 3)).stdout.splitlines()) == 3
    done = mpirun((1, "--version"), (1, "devices"), status=1)
    assert "CLRECUR_MPI=0" in done.stderr
    assert mpirun((2, "--version"), CLRECUR_MPI="0").stdout.count("clrecur") == 2


def test_ranks_need_no_buffered_sends_but_do_need_threads(tmp_path):
    mpirun((2, "--version"))
    strict = str(tmp_path / "strict.so")
    subprocess.run(
        ["mpicc", "-shared", "-fPIC", Path(__file__).with_name("strict_mpi.c"), "-o", strict], check=True
    )
    for job in [rqa_job(), LDPC]:
        done = mpirun((3, *job, "--json"), LD_PRELOAD=strict)
        assert counts(json.loads(done.stdout)) == counts(run_json(*job))
    assert "rank 1" in mpirun((1, *rqa_job()), (1, "rqa", "absent.txt"), status=1, LD_PRELOAD=strict).stderr
    done = mpirun((2, *rqa_job()), status=1, LD_PRELOAD=strict, NO_THREADS="1")
    assert done.stderr.count("MPI_THREAD_FUNNELED") == 1


def test_tasks_of_srun_without_mpi_are_refused():
    job = [*rqa_job(), "-o", "out.txt"]
    step = {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
    assert "--mpi=pmix" in run(*job, env=step, status=1).stderr
    assert run(*job, env={**step, "SLURM_PROCID": "3"}).stderr == ""
    assert not Path("out.txt").exists()
    batch_script = {"SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
    for alone in [
        batch_script,
        {**step, "SLURM_PTY_PORT": "4000"},
        {**step, "SLURM_STEP_NUM_TASKS": "1"},
        {**step, "CLRECUR_MPI": "0"},
    ]:
        run(*job, env=alone)
        Path("out.txt").unlink()


def test_the_command_works_without_mpi(tmp_path):
    alone = shutil.copy(PROGRAM, tmp_path)
    assert b"libmpi" not in subprocess.run(["ldd", alone], capture_output=True).stdout
    launched = environment(OMPI_COMM_WORLD_RANK="0", OMPI_COMM_WORLD_SIZE="2")
    done = subprocess.run([alone, *map(str, rqa_job())], env=launched, capture_output=True, text=True)
    assert done.returncode == 1
    assert "cannot use MPI" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--neighbours", 4, "--no-inclusive"],
        ["--window", 100, "--step", 30],
        ["--threshold", "1,2", "--rr-only"],
    ],
)
def test_merge_gives_the_whole_report(options):
    job = ["rqa", save("x.txt", SIGNALS["noise"]), *options]
    shards = write_shards(job, 3, "--exchange", "parts")
    assert counts(run_json("merge", *shards)) == counts(run_json(*job))


def test_merge_of_ldpc():
    assert counts(run_json("merge", *write_shards(LDPC, 3))) == counts(run_json(*LDPC))


def test_merge_reports_the_bad_series_among_many():
    files = [save(f"{name}.txt", signal) for name, signal in SIGNALS.items()]
    job = ["rqa", *files, "absent.txt", "--normalize", "zscore", "--dim", 2, save("gaps.txt", [1, np.nan, 2])]
    expected = run_json(*job, status=1)
    assert len(expected["errors"]) >= 2
    assert counts(run_json("merge", *write_shards(job, 3), status=1)) == counts(expected)


def test_merge_takes_options_for_results_in_another_folder(monkeypatch):
    job = ["rqa", save("x.txt", SIGNALS["periodic"]), "--csv"]
    Path("1.shard").write_bytes(run(*job, "--shard", "1/2").bytes)
    run(*job, "--shard", "2/2", "-o", "2.shard")
    expected = run_json(*job[:-1], "--histograms")["histograms"]
    assert run("merge", "1.shard", "2.shard").stdout.startswith("file,")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    run("merge", "--histograms", "../1.shard", "-o", "out.json", "../2.shard")
    assert json.loads(Path("out.json").read_text())["histograms"] == expected


def test_a_switch_of_merge_leaves_the_shard_after_it():
    job = [
        "significance",
        save("x.txt", SIGNALS["noise"][:60]),
        "--count",
        4,
        "--threshold",
        1,
        "--inclusive",
    ]
    shards = write_shards(job, 2)
    expected = counts(run_json(*job, "--null-values"))
    assert counts(run_json("merge", "--null-values", *shards)) == expected
    assert counts(run_json("merge", "--null-values", "--inclusive", *shards)) == expected
    saved = Path("2.shard").read_bytes()
    for words in (["-o", "2.shard", "--null-values"], ["-qo2.shard"], ["--output=./2.shard"]):
        assert "would be overwritten" in run("merge", *words, *shards, status=2).stderr
    assert "is missing" in run("merge", "-o", *shards, status=1).stderr
    assert Path("2.shard").read_bytes() == saved


def test_merge_refuses():
    shards = write_shards(rqa_job(), 3)
    run(*rqa_job("noise", "--theiler", 5), "--shard", "1/3", "-o", "other.shard")
    for files, message in [
        (shards[:2], "shard 1 of 3 is missing"),
        ([*shards, "2.shard"], "shard 2 of 3 is repeated"),
        ([*shards[:2], "other.shard"], "other.shard is of other data or parameters"),
        ([*shards[:2], "noise.txt"], "neither a checkpoint nor a shard"),
    ]:
        assert message in run("merge", *files, status=1).stderr
    assert "would be overwritten" in run("merge", *shards, "-o", "1.shard", status=2).stderr
    save("noise.txt", SIGNALS["noise"][::-1])
    assert "computed from other data" in run("merge", *shards, status=1).stderr
    os.remove("noise.txt")
    assert "cannot find noise.txt" in run("merge", *shards, status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--shard 0/3", "I from 1 to K"),
        ("--shard 4/3", "I from 1 to K"),
        ("--shard 3", "I/K"),
        ("--shard 1/999999", "from 1 to 100000 shards"),
        ("--shard 1/2 --plot x.png", "give --plot to 'clrecur merge'"),
        ("--exchange parts", "--exchange needs --shard"),
        ("--checkpoint noise.txt", "is an input"),
        ("--checkpoint a -o a", "two outputs"),
    ],
)
def test_bad_usage(options, message):
    assert message in run(*rqa_job(), *options.split(), status=2).stderr


def test_a_foreign_checkpoint_ends_a_run_of_many_files():
    run(*rqa_job("periodic"), "--checkpoint", "saved")
    saved = Path("saved").read_bytes()
    done = run(*rqa_job("noise", "periodic.txt"), "--checkpoint", "saved", status=1)
    assert done.stderr.count("is of other data or parameters") == 1
    assert done.stdout == ""
    assert Path("saved").read_bytes() == saved


@pytest.mark.parametrize("name", SIGNALS)
def test_a_run_that_is_killed_at_random_moments_resumes(name):
    job = ["rqa", save("x.txt", np.resize(SIGNALS[name], 9000)), "--threshold", 0.5, "--histograms"]
    dice = random.Random(name)
    saved = Path("saved")
    for devices in ["host", "host,host", "host,host,host"]:
        before = saved.read_bytes() if saved.exists() else b""
        words = command(*job, "--checkpoint", saved, "--device", devices)
        with subprocess.Popen(words, env=environment(), stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and (not saved.exists() or saved.read_bytes() == before):
                time.sleep(0.005)
            time.sleep(dice.uniform(0, 0.05))
            process.kill()
        assert process.returncode in (0, -9)
    done = run(*job, "--checkpoint", saved, "--json", "-v")
    assert "is stored already" in done.stderr
    assert counts(json.loads(done.stdout)) == counts(run_json(*job))


def test_ranks_test_significance():
    job = ["significance", save("x.txt", SIGNALS["noise"][:100]), "--count", 19, "--dim", 2]
    assert counts(mpi_json(2, *job)) == counts(run_json(*job))
