"""Outputs harm nothing: files, pipes and the terminal."""

import fcntl
import json
import os
import pty
import re
import shutil
import stat
import subprocess
import tempfile
import time
import tty
from pathlib import Path

import numpy as np
import pytest
from program import PROGRAM, command, environment, run, run_csv, save

NOBODY = 65534
# Each ends in the option that names the file.
WRITERS = {
    "out.csv": "rqa probe.txt -o",
    "out.svg": "rqa probe.txt -o /dev/null --plot",
    "out.pbm": "plot probe.txt -o",
    "out.txt": "generate white --length 5 -o",
    "out.npy": "surrogate probe.txt --method shuffle -o",
    "out.json": "hmm fit probe.txt --states 1 -o",
}
each_writer = pytest.mark.parametrize("name", WRITERS)


def writing(name):
    return [*WRITERS[name].split(), name]


def temporaries():
    return sorted(path.name for path in Path().glob(".clrecur-*"))


@pytest.fixture(scope="module")
def public_folder():
    """Holds the command where any user can run it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(shutil.copy(PROGRAM, folder)).parent


@pytest.fixture
def as_user(probe, public_folder, monkeypatch):
    """Runs the command as a user whom permissions bind, in a folder that is open to all."""
    folder = tempfile.mkdtemp(dir=public_folder)
    os.chmod(folder, 0o777)
    os.chmod(shutil.copy(probe, folder), 0o644)
    monkeypatch.chdir(folder)
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    env = environment(CLRECUR_CACHE_DIR=str(public_folder / "cache"), TMPDIR="/tmp")
    return lambda *words: subprocess.run(
        [public_folder / PROGRAM.name, *words], capture_output=True, text=True, env=env, **user
    )


@each_writer
def test_write_protected_file_is_refused(as_user, name):
    Path(name).write_text("earlier")
    os.chmod(name, 0o444)
    done = as_user(*writing(name))
    assert (done.returncode, Path(name).read_text(), temporaries()) == (1, "earlier", [])
    assert f"cannot write {name}: Permission denied" in done.stderr


@pytest.mark.parametrize("folder_mode", [0o777, 0o1777, 0o555])
def test_writable_file_keeps_its_owner_in_any_folder(as_user, folder_mode):
    out = Path("out.txt")
    out.write_text("earlier\n" * 1000)
    out.chmod(0o666)
    os.chmod(".", folder_mode)
    assert as_user("rqa", "absent.txt", "-o", out).returncode == 1
    assert out.read_text() == "earlier\n" * 1000
    assert as_user(*writing("out.txt")).returncode == 0
    assert out.read_text() == run("generate", "white", "--length", 5).stdout
    assert (out.stat().st_uid, stat.S_IMODE(out.stat().st_mode), temporaries()) == (os.geteuid(), 0o666, [])


def test_file_keeps_its_owner_and_attributes(probe):
    out = Path("out.csv")
    out.write_text("earlier")
    out.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(out, NOBODY, NOBODY)
    before = out.stat()
    run(*writing(out.name))
    assert (out.stat().st_uid, out.stat().st_gid, out.stat().st_mode) == (
        before.st_uid,
        before.st_gid,
        0o100640,
    )
    try:
        os.setxattr(out, "user.origin", b"lab")
    except OSError:
        pytest.skip("the file system has no attributes")
    run(*writing(out.name))
    assert os.getxattr(out, "user.origin") == b"lab"


@each_writer
def test_dangling_links_are_followed(probe, name):
    os.mkdir("kept")
    os.symlink("kept/link", name)
    os.symlink("file", "kept/link")
    run(*writing(name))
    assert (os.readlink(name), os.readlink("kept/link")) == ("kept/link", "file")
    assert Path("kept/file").stat().st_size > 0


@pytest.mark.parametrize(
    ("target", "cause"), [("out.csv", "levels of symbolic links"), ("no/x", "No such file")]
)
def test_link_that_leads_nowhere_stays(probe, target, cause):
    os.symlink(target, "out.csv")
    assert cause in run(*writing("out.csv"), status=1).stderr
    assert os.readlink("out.csv") == target


def test_two_names_of_one_output_are_refused(probe):
    os.symlink("a.png", "b.png")
    assert "two outputs" in run("rqa", probe, "--plot", "a.png", "--histogram-plot", "b.png", status=2).stderr


@each_writer
def test_hard_link_stays_one_file(probe, name):
    Path(name).write_text("earlier" * 100_000)
    os.link(name, "other")
    run(*writing(name))
    assert os.path.samefile(name, "other")
    assert b"earlier" not in Path("other").read_bytes()
    assert temporaries() == []


@pytest.mark.parametrize("mode", ["a", "w"])
@pytest.mark.parametrize("stream", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/dev/../dev/stdout"])
def test_link_to_standard_output_adds_to_the_log(stream, mode):
    os.symlink(stream, "out.txt")
    with open("log", mode) as log:
        print("before", file=log, flush=True)
        subprocess.run(command(*writing("out.txt")), stdout=log, env=environment(), check=True)
        print("after", file=log)
    assert Path("log").read_text() == f"before\n{run('generate', 'white', '--length', 5).stdout}after\n"


def test_named_pipe_is_written_and_may_be_left():
    os.mkfifo("out.txt")
    words = command("generate", "white", "--length", 100_000, "-o", "out.txt")
    with subprocess.Popen(words, stderr=subprocess.PIPE, env=environment()) as process:
        with open("out.txt") as pipe:
            assert abs(float(pipe.readline())) < 10
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert Path("out.txt").is_fifo()


def test_next_run_removes_only_what_killed_runs_have_left(probe):
    os.mkfifo("input")
    endless = command("rqa", "input", "-o", "slow.csv")
    with subprocess.Popen(endless, env=environment()) as process, open("input", "w"):
        (own,) = temporaries()
        run(*writing("out.csv"))
        assert temporaries() == [own]
        process.kill()
    # These three are another machine's.
    old, locked, fresh = (f".clrecur-0000000{k}.tmp" for k in range(3))
    for name in (old, locked, fresh, ".clrecur-notes.tmp"):
        Path(name).touch()
        if name != fresh:
            os.utime(name, (time.time() - 2 * 86400,) * 2)
    with open(locked, "w") as held:
        os.utime(locked, (0, 0))
        fcntl.flock(held, fcntl.LOCK_EX)
        run(*writing("out.csv"))
    assert temporaries() == [locked, fresh, ".clrecur-notes.tmp"]


def closed_early(words, lines):
    """The status and standard error of a run whose reader leaves after so many lines."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command(*words.split(), "-q"), env=environment(), **pipes) as process:
        try:
            assert all(process.stdout.readline() for _ in range(lines))
            process.stdout.close()
            return process.wait(120), process.stderr.read().decode()
        finally:
            process.kill()


# Each would take an hour or more.
@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("rqa x.npy --threshold 0.1:0.2:0.001 --window 20 --step 1 --csv", 2),
        ("rqa x.npy --threshold 0.1:0.2:0.001 --window 20 --step 1 --json -o /dev/stdout", 3),
        ("rqa x.npy --rate 0.1 --dim 2:99", 0),
        ("plot x.npy --threshold 1 --matrix csv --max-bytes 1000000000000000 -o -", 2),
        ("significance x.npy --threshold 1 --count 999", 0),
    ],
)
def test_closed_pipe_stops_the_work(words, lines):
    np.save("x.npy", np.random.default_rng(0).normal(size=1_000_000))
    assert closed_early(words, lines) == (0, "")


def test_closed_pipe_loses_neither_a_figure_nor_a_failure():
    save("x.txt", np.random.default_rng(0).normal(size=1000))
    assert closed_early("rqa x.txt --window 20 --step 1 --csv --plot x.svg", 1) == (0, "")
    assert Path("x.svg").read_text().endswith("</svg>\n")
    assert closed_early("rqa absent.txt x.txt --window 20 --step 1 --csv", 1)[0] == 1


def on_terminal(*words):
    terminal, follower = pty.openpty()
    tty.setraw(follower)
    shown = b""
    with subprocess.Popen(command(*words), stdout=follower, stderr=follower, env=environment()):
        os.close(follower)
        try:
            while piece := os.read(terminal, 4096):
                shown += piece
        except OSError:
            pass
    os.close(terminal)
    # The progress bar erases its line.
    return shown.replace(b"\r\x1b[K", b"").decode(errors="surrogateescape")


@pytest.mark.parametrize(
    "words",
    [
        "rqa NAME",
        "rqa NAME --csv",
        "rqa NAME --json",
        "rqa NAME --csv -o /dev/stdout",
        "rqa NAME NAME --dim 999",
        "rqa NAME --column NAME",
        "rqa probe.txt --cross=NAME --cross-column 9",
        "rqa probe.txt -o NAME/out.csv",
        "embed NAME --csv --delay 0",
        "significance NAME --count 3 --csv",
        "hmm fit NAME --states 1",
        "ldpc --code NAME",
        "info NAME",
        "info NAME --csv",
        "merge NAME",
        "NAME",
    ],
)
def test_control_characters_do_not_reach_the_terminal(probe, words):
    name = "a\x1b]0;\x07\x9b\udc9b\r\u202e\nz.csv"
    values = np.random.default_rng(0).normal(size=60)
    Path(name).write_text("b\x1b[2J\x9b\n" + "".join(f"{value}\n" for value in values))
    shown = on_terminal(*(word.replace("NAME", name) for word in words.split()))
    assert shown
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\udc80-\udc9f\u202e]|\nz", shown)


def test_labels_do_not_reach_the_terminal():
    Path("words.txt").write_text("üp\x9b2J\ndöwn\nlëft\n" * 20)
    shown = on_terminal("surrogate", "words.txt", "--categorical", "--count", 1)
    assert "lëft" in shown
    assert "\x9b" not in shown


@pytest.mark.parametrize("option", ["--cross", "--joint"])
def test_second_series_is_one_file(option):
    a1, a2, b1, b2 = (save(f"{name}.txt", [1, 5, 2, 7]) for name in ("a1", "a2", "b1", "b2"))
    for words in ([a1, a2, option, b1, b2], [a1, option, b1, b2, "--dim", 1], [option, b1, b2, "-q", a1]):
        assert (
            f"{option} takes one file, but 'b2.txt' follows 'b1.txt'" in run("rqa", *words, status=2).stderr
        )
    for words in (
        [a1, a2, option, b1],
        [option, b1, a1, a2],
        [a1, option, b1, "-q", a2],
        [a1, f"{option}={b1}", a2],
    ):
        assert [row["file"] for row in run_csv("rqa", *words)] == [a1, a2]
    assert len(json.loads(run("rqa", "--json", a1, option, b1, "--", a2).stdout)["results"]) == 2


@pytest.mark.parametrize(("given", "output"), [("r.hea", "r.dat"), ("r.dat", "r.hea")])
def test_no_file_of_a_recording_is_overwritten(given, output):
    Path("r.hea").write_text("r 1 100 20\nr.dat 16 200 16 0 0 0 0 ECG\n")
    Path("r.dat").write_bytes(bytes(range(40)))
    before = Path(output).read_bytes()
    assert "is an input" in run("rqa", given, "--threshold", 1, "-o", output, status=2).stderr
    assert Path(output).read_bytes() == before
