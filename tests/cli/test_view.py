"""The server of `clrecur view`. tests/browser drives its page."""

import re
import shlex
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from program import environment, flags, run, run_json, save
from scipy.spatial.distance import cdist
from viewer import Viewer, area_means

RNG = np.random.default_rng(0)
X, Y = np.sin(np.cumsum(RNG.uniform(0, 0.4, (2, 600)), 1)) + 0.1 * RNG.normal(size=(2, 600))
PLOT = ["--dim", 2, "--delay", 3, "--threshold", 0.4]
WHOLE = {"i": 0, "rows": 597, "j": 0, "columns": 597}


def distances(x, y):
    return cdist(*(np.column_stack([each[:-3], each[3:]]) for each in (x, y)))


@pytest.fixture
def viewer():
    Path("x.csv").write_text("time (s),a,b\n" + "".join(f"{k / 4},{X[k]},{Y[k]}\n" for k in range(600)))
    with Viewer("x.csv", "--column", "a", *PLOT) as started:
        yield started


@pytest.mark.parametrize("kind", ["own", "cross", "joint"])
def test_tiles_are_the_averages_of_the_matrix(kind, device):
    second = [] if kind == "own" else [f"--{kind}", save("y.txt", Y)]
    matrix = distances(X, Y if kind == "cross" else X) < 0.4
    matrix &= distances(Y, Y) < 0.4 if kind == "joint" else True
    with Viewer(save("x.txt", X), *second, *PLOT, "--device", device) as viewer:
        assert viewer.ask("plot")["is_symmetric"] == (kind != "cross")
        for i, rows, j, columns, width, height in (0, 597, 0, 597, 17, 5), (590, 7, 31, 200, 7, 77):
            found = viewer.picture("tile", i=i, rows=rows, j=j, columns=columns, width=width, height=height)
            np.testing.assert_allclose(
                found, area_means(matrix[i : i + rows, j : j + columns], width, height)
            )


@pytest.mark.parametrize(
    "controls", [{}, {"rate": 0.1, "theiler": 5}, {"column": 3, "metric": "maximum", "dim": 3, "delay": "1s"}]
)
def test_a_selection_and_the_windows_are_those_of_rqa(viewer, controls):
    options = {
        "column": "a",
        "dim": 2,
        "delay": 3,
        "threshold": None if "rate" in controls else 0.4,
    } | controls
    reach = viewer.ask("plot", **controls)["reach"]
    found = viewer.ask("selection", **controls, i=100, rows=80, j=100, columns=80)
    wanted = run_json("rqa", "x.csv", *flags(**options), "--samples", f"101:{180 + reach}", "--histograms")
    assert [found[key] for key in ("measures", "histograms", "cautions")] == [
        wanted[key] for key in ("measures", "histograms", "cautions")
    ]
    assert found["stretch"] == f"25 s to {(179 + reach) / 4:g} s ({80 + reach} samples)"

    strip = viewer.ask("windows", **controls)
    windows = run_json(
        "rqa", "x.csv", *flags(**options), "--window", strip["vectors"] + reach, "--step", strip["step"]
    )
    assert strip["measures"]["LAM"] == [each["measures"]["LAM"] for each in windows["results"]]


def test_the_pointer_and_the_signals_have_times(viewer):
    cell = viewer.ask("cell", i=10, j=50)
    assert (cell["i"]["time"], cell["j"]["time"], cell["seconds"]) == ("2.5 s", "12.5 s", 10)
    assert cell["distance"] == pytest.approx(distances(X, X)[10, 50])
    assert cell["j"]["lanes"][0]["low"] == X[50:150].tolist()
    along = viewer.ask("signals", i=100, rows=400, j=0, columns=9, width=40, height=300)["i"]
    assert along["lanes"][0]["high"] == X[100:500].reshape(40, 10).max(1).tolist()
    assert along["ticks"] == [4 * float(label) for label in along["labels"]] != []
    assert viewer.ask("channels")["channels"] == [{"column": 2, "name": "a"}, {"column": 3, "name": "b"}]


@pytest.mark.parametrize(
    "words",
    [
        ["--dim", 3, "--delay", 4],
        ["--neighbours", 900],
        ["--joint", "x.txt", "--joint-dim", 2],
        ["--cross", "y.txt"],
    ],
)
def test_the_preview_is_near_the_exact_picture(words):
    level = np.repeat(RNG.normal(size=20), 1000)
    save("y.txt", level[::2])
    with Viewer(save("x.txt", level + 0.3 * RNG.normal(size=20_000)), *words) as viewer:
        plot, coarse = viewer.ask("plot"), viewer.picture("preview")
        exact = viewer.picture(
            "tile", i=0, rows=plot["rows"], j=0, columns=plot["columns"], width=16, height=16
        )
    assert abs(coarse.reshape(16, 32, 16, 32).mean((1, 3)) - exact).max() < 0.15 * exact.max()


def test_the_copied_command_draws_the_saved_figure():
    name = save("it's $a b.txt", X)
    region = {"rate": 0.2, "i": 20, "rows": 300, "j": 100, "columns": 250}
    with Viewer(name, *PLOT, "--inclusive", "--lmin", 3, "--title", "<b> & 'q'") as viewer:
        words = shlex.split(viewer.ask("command", **region)["command"])
        figure = viewer.ask("figure", **region, format="png")["bytes"]
    run(*words[1:])
    assert words[:3] == ["clrecur", "plot", name] and Path("plot.png").read_bytes() == figure


@pytest.mark.parametrize(
    ("name", "query", "words"),
    [
        ("plot", {"dim": "0"}, "--dim must"),
        ("plot", {"dim": "2,3"}, "not a list"),
        ("plot", {"dim": "2 --cross=y"}, "--dim expects"),
        ("plot", {"delay": "900"}, "too few samples"),
        ("plot", {"column": "z"}, "z"),
        ("plot", {"threshold": ""}, "needs a value"),
        ("tile", WHOLE | {"width": 5000, "height": 1}, "width"),
        ("tile", WHOLE | {"i": 1, "width": 1, "height": 1}, "rows"),
        ("tile", {}, "expects"),
        ("figure", WHOLE | {"format": "../png"}, "png, svg or pdf"),
        ("nothing", {}, "no such question"),
    ],
)
def test_a_bad_value_gets_a_message(viewer, name, query, words):
    assert words in viewer.ask(name, **query)["error"]
    assert viewer.ask("plot")["rows"] == 597


def test_a_file_of_several_channels_opens_with_its_first():
    np.save("x.npy", np.column_stack([X, Y]))
    with Viewer("x.npy", *PLOT) as viewer:
        assert viewer.ask("cell", i=1, j=9)["distance"] == pytest.approx(distances(X, X)[1, 9])
        assert [each["name"] for each in viewer.ask("channels")["channels"]] == ["column 1", "column 2"]


def test_a_second_file_follows_the_channel():
    files = [save("x.txt", np.column_stack([X, Y])), "--cross", save("y.txt", np.column_stack([Y, X]))]
    with Viewer(*files, "--column", 1, *PLOT) as viewer:
        assert "error" in viewer.ask("plot", column=3)
        assert viewer.ask("cell", column=2, i=1, j=9)["distance"] == pytest.approx(distances(Y, X)[1, 9])


def test_a_control_replaces_the_options_that_would_refuse_it():
    with Viewer(save("x.txt", X), "--lags", "0,1", "--zoom", "590:599") as viewer:
        assert viewer.ask("plot")["zoom"]["i"] == 589 and viewer.ask("plot", dim=20)["rows"] == 581


def test_ties_and_words_are_told():
    with Viewer(save("x.txt", np.round(20 * RNG.normal(size=600) / 3))) as viewer:
        assert viewer.ask("threshold")["has_spread_ties"]
        assert not viewer.ask("threshold", threshold=1)["has_spread_ties"]
    Path("words.txt").write_text("toy\nface\n" * 9)
    with Viewer("words.txt", "--categorical") as viewer:
        assert viewer.ask("cell", i=0, j=1)["j"]["category"] == "face"


def test_only_the_controls_change_the_options(viewer):
    assert not viewer.ask("plot", cross=save("y.txt", Y))["is_cross"]


def test_it_serves_only_its_own_page_and_only_with_the_token(viewer):
    root, port = viewer.url.path, viewer.url.port
    assert viewer.url.hostname == "127.0.0.1" and re.fullmatch("/[0-9a-f]{32}/", root)
    page = viewer.get(root)
    assert b"<canvas" in page.body and "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert viewer.get(root + "main.js", Host=f"localhost:{port}").status == 200
    refusals = [
        viewer.get(path) for path in ("/", "/api/plot", "/main.js", root[:-2] + "/", f"/{'0' * 32}/api/plot")
    ]
    refusals += [viewer.get(root, Host=host) for host in (f"example.org:{port}", "127.0.0.1", "")]
    assert {(each.status, each.body) for each in refusals} == {(403, b"")}
    assert {viewer.get(root + name).status for name in ("x.csv", "../x.csv", "%2e%2e/main.js")} == {404}
    assert viewer.get(root, "POST").status == 405
    assert viewer.get(root + "api/plot?dim=" + "1" * 3000).status == 400
    listening = [
        line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines() if line.split()[3] == "0A"
    ]
    assert [address for address in listening if address.endswith(f":{port:04X}")] == [f"0100007F:{port:04X}"]


def test_the_browser_gets_a_ticket_that_works_once():
    opener = Path("xdg-open").absolute()
    opener.write_text('#!/bin/sh\necho "$1" > ticket.part && mv ticket.part ticket\n')
    opener.chmod(0o755)
    with Viewer(
        save("x.txt", X), opens=True, env={"PATH": f"{opener.parent}:{environment()['PATH']}"}
    ) as viewer:
        for _ in range(1200):
            if Path("ticket").exists():
                break
            time.sleep(0.05)
        ticket = urlsplit(Path("ticket").read_text().strip()).path
        assert ticket != viewer.url.path == viewer.get(ticket).getheader("Location")
        assert viewer.get(ticket).status == 403


def test_work_that_nobody_waits_for_is_dropped():
    """The whole plot would take an hour, and holds up all other tiles while it lasts."""
    np.save("long.npy", RNG.normal(size=10_000_000).astype(np.float32))
    with Viewer("long.npy", "--threshold", 0.1) as viewer:
        small = {"i": 0, "rows": 50, "j": 0, "columns": 50, "width": 50, "height": 50}
        before = viewer.picture("tile", **small)
        other = viewer.connect()
        other.request("GET", viewer.path_of("tile", **small | {"rows": 10**7, "columns": 10**7}))
        response = other.getresponse()
        time.sleep(0.3)
        response.close()
        other.close()
        np.testing.assert_equal(viewer.picture("tile", **small), before)


def test_memory_stays_flat_over_ten_thousand_tiles(viewer):
    def megabytes_after(count):
        for k in range(count):
            viewer.picture(
                "tile",
                threshold=1 + k // 10 / 1e3,
                i=k % 400,
                rows=128,
                j=0,
                columns=128,
                width=32,
                height=32,
            )
        return (
            int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{viewer.process.pid}/status").read_text())[1])
            / 1024
        )

    before = megabytes_after(1000)
    assert megabytes_after(10_000) < before + 5


def test_standard_input_serves_every_view():
    with (
        open(save("x.txt", np.column_stack([X, Y]))) as file,
        Viewer("-", "--column", 1, *PLOT, stdin=file) as viewer,
    ):
        assert viewer.ask("cell", column=2, i=1, j=9)["distance"] == pytest.approx(distances(Y, Y)[1, 9])


def test_it_ends_with_the_reader_of_its_output(viewer):
    viewer.process.stdout.close()
    assert viewer.process.wait(60) == 0


def test_what_cannot_be_shown_ends_the_command():
    assert "too few samples" in run("view", save("x.txt", X), "--dim", 700, status=1).stderr
    assert "not a list" in run("view", "x.txt", "--dim", "2:3", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in run("view", "x.txt", "--port", taken.getsockname()[1], status=1).stderr
