from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import png_reader
import pytest
from dense_reference import Plot, Spec
from program import run, save


@pytest.fixture
def signal():
    run("generate", "roessler", "--length", 600, "-o", "x.txt")
    return "x.txt"


def svg_texts(path):
    elements = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(element.itertext()) for element in elements]


def test_a_reduced_plot_is_an_even_grey(device):
    words = ["--threshold", 0.5, "--pixels", 100, "--size", 400, "--device", device]
    run("plot", save("x.txt", [0, 1, 2, 3] * 100), "-o", "grey.png", *words)
    image = png_reader.lightness("grey.png")
    grey = np.abs(image - 0.75) < 0.005
    rows, columns = (np.flatnonzero(grey.sum(axis=axis) >= 90) for axis in (1, 0))
    assert len(rows) >= 95
    assert grey[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].all()


def test_one_pixel_for_each_cell():
    x, y = np.random.default_rng(0).normal(size=(2, 37))
    words = ["--cross", save("y.txt", y[:21]), "--threshold", 0.5, "--matrix", "png"]
    run("plot", save("x.txt", x), "-o", "cells.png", *words)
    matrix = Plot(x, Spec(threshold=0.5), cross=y[:21]).matrix
    assert np.array_equal(png_reader.lightness("cells.png") == 0, matrix.T[::-1])


def test_rqa_and_plot_draw_the_same_picture(signal):
    words = [signal, "--dim", 2, "--delay", 20, "--zoom", "100:400", "--size", "500x450"]
    assert "DET" in run("rqa", *words, "--plot", "rqa.png").stdout
    run("plot", *words, "-o", "plot.png")
    assert Path("rqa.png").read_bytes() == Path("plot.png").read_bytes()
    assert png_reader.size("plot.png") == (500, 450)


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("--sampling-rate 20 --plot", "time (s)"),
        ("--distances --plot", "distance"),
        ("--window 100 --step 20 --trend --plot-measures rr,TREND --plot", "trend"),
        ("--threshold 0.5:2:0.5 --plot", "threshold"),
        ("--threshold 0.5:2:0.5 --dim 1,2 --plot-against dim --plot", "dim"),
        ("--threshold 0.5:2:0.5 --rr-only --plot", "rr"),
        ("--histogram-plot", "length"),
        ("--profile-plot", "lag"),
        ("--sampling-rate 20 --profile-plot", "(s)"),
        ("--signal-label volts --plot", "volts"),
    ],
)
def test_figure_has_its_labels(signal, words, label):
    title = "<b> & co"
    run("rqa", signal, "--title", title, *words.split(), "figure.svg")
    texts = svg_texts("figure.svg")
    assert title in texts
    assert any(label in text.lower() for text in texts)


def test_pdf(signal):
    run("plot", signal, "-o", "figure.PDF")
    assert Path("figure.PDF").read_bytes().startswith(b"%PDF-")


def test_refused_plot_leaves_no_file(signal):
    assert "600" in run("plot", signal, "-o", "a.png", "--zoom", "700:800", status=1).stderr
    run("plot", signal, "-o", "a.npy", "--max-bytes", 1000, status=1)
    assert [path.name for path in Path().iterdir()] == [signal]
