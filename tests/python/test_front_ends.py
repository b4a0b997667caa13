"""The command, Python and C are three views of one schema."""

import ast
import graphlib
import json
import random
import subprocess
import sys
import typing
from pathlib import Path

import numpy as np
import pytest
from c_interface import Library, Refused

import clrecur
from clrecur import _files, _options

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")

NEIGHBOURHOODS = [
    {},
    {"rate": 0.1},
    {"rate": [0.02, 0.2]},
    {"threshold": 2.5},
    {"threshold": [1.0, 3.0]},
    {"threshold": 0.6, "threshold_unit": "std"},
    {"threshold": 0.3, "threshold_unit": "mean", "min_threshold": 0.05},
    {"threshold": 0.2, "threshold_unit": "max", "inclusive": True},
    {"neighbours": 7},
    {"match": "order-pattern"},
]
CHOICES = {
    "dim": [2, 3, [2, 4], "auto"],
    "delay": [1, 5, [2, 3], "auto"],
    "metric": ["maximum", "manhattan"],
    "normalize": ["zscore", "minmax"],
    "theiler": [0, 9, "auto"],
    "theiler_scope": ["all", "lines"],
    "lmin": [3, [2, 5]],
    "vmin": [4, [1, 3]],
    "border_lines": ["discard", "keep-longest", "extend"],
    "recurrence_times": [True],
    "trend": [True],
    "window": [150],
}
OWN = [
    {},
    {"dim": 2},
    {"delay": "auto"},
    {"match": "category"},
    {"threshold": 0.5},
    {"rate": 0.3, "metric": "maximum"},
    {"neighbours": 20, "dim": 1, "delay": 1},
    {"threshold": 2.0, "threshold_unit": "absolute", "normalize": "zscore"},
]


def words_of(options, prefix=""):
    for name, value in options.items():
        yield f"--{prefix}{name.replace('_', '-')}"
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, list) else str(value)


def comparable(record):
    """Without what only one front end knows: files, times, and its own spelling of options."""
    if isinstance(record, list):
        return [comparable(each) for each in record]
    left_out = ("file", "column", "time", "seconds", "placement", "message")
    if isinstance(record, dict):
        return {key: comparable(value) for key, value in record.items() if key not in left_out}
    return record


@pytest.fixture(scope="module")
def library():
    return Library()


@pytest.mark.parametrize("seed", range(60))
def test_the_command_python_and_c_agree(seed, x, y, library, tmp_path):
    draw = random.Random(seed)
    options = {name: draw.choice(values) for name, values in CHOICES.items() if draw.random() < 0.35}
    options |= draw.choice(NEIGHBOURHOODS)
    if options.get("dim") == "auto":
        options["dim_method"] = "false-neighbours"
    partner, own = draw.choice([None, "cross", "joint", "joint"]), draw.choice(OWN)
    y = np.floor(y / 3) if own.get("match") else y
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", y)
    words = [*words_of(options), *([f"--{partner}", "y.npy"] if partner else [])]
    words += words_of(own if partner == "joint" else {}, "joint-")
    done = subprocess.run(
        [sys.executable, "-m", "clrecur", "rqa", "x.npy", "--json", *words],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    partners = {partner: clrecur.Joint(y, **own) if partner == "joint" else y} if partner else {}

    def in_c():
        return library.rqa(x, options, **({partner: y} if partner else {}), own=own)

    if done.returncode != 0:
        with pytest.raises(ValueError) as in_python:
            clrecur.rqa(x, **options, **partners)
        with pytest.raises(Refused, match=f"^{in_python.value.option}$"):
            in_c()
        assert in_python.value.option.replace("_", "-") in done.stderr
        return
    printed, found = json.loads(done.stdout), clrecur.rqa(x, **options, **partners).to_dict()
    records = printed.get("results", [printed])
    assert comparable(found.get("results", [found])) == comparable(records)
    assert in_c() == [
        (
            each["measures"],
            [(own["dim"], own["delay"]) for own in [each["parameters"], *each.get("joint", [])]],
        )
        for each in records
    ]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (
            "rqa",
            {
                "lags": "0,2/1",
                "detrend": True,
                "deseason": 7,
                "triangles": True,
                "k2": True,
                "confidence": 0.9,
            },
        ),
        ("entropy", {"scales": 3, "threshold": 0.8, "detrend": True}),
        ("entropy", {"window": 100, "normalize": "zscore", "threshold": 0.9}),
        ("couple", {"measure": "CPR", "dim": 2, "deseason": 5.5}),
        ("couple", {"measure": "LAMh", "pairing": "cross", "window": 100, "convention": "crqa"}),
        ("compare", {"dim": 2, "metric": "cosine"}),
    ],
)
def test_the_command_and_python_agree_on_studies(x, y, name, options, command, tmp_path):
    series = [np.column_stack([x, y]), np.column_stack([y, x])][: 1 + (name == "compare")]
    files = [tmp_path / f"{k}.npy" for k in range(len(series))]
    for file, samples in zip(files, series, strict=True):
        np.save(file, samples)
    printed = json.loads(command(name, *files, "--column", "all", "--json", *words_of(options)))
    printed.pop("errors", None)
    assert comparable(getattr(clrecur, name)(*series, **options).to_dict()) == comparable(printed)


def test_a_joint_threshold_has_the_unit_of_the_first(x, y):
    shares = clrecur.rqa(x, threshold=0.2, threshold_unit="std", joint=clrecur.Joint(y, threshold=0.5))
    first, second = (abs(s[:, None] - s) < share * s.std() for s, share in [(x, 0.2), (y, 0.5)])
    assert shares.recurrent_cells == (first & second).sum()


def test_a_joint_corridor_is_reported_in_distances(x, y):
    joint = clrecur.Joint(y, threshold=0.5, min_threshold=0.1)
    (found,) = clrecur.rqa(x, threshold=0.2, threshold_unit="std", joint=joint).to_dict()["joint"]
    assert (found["threshold"], found["min_threshold"]) == pytest.approx((0.5 * y.std(), 0.1 * y.std()))


def test_categories_inherit_what_is_chosen_on_numbers(x, y):
    found = clrecur.rqa(x, dim=2, delay="auto", joint=clrecur.Joint(y > 0, match="category")).to_dict()
    assert found["joint"][0]["delay"] == found["parameters"]["delay"] > 1


def test_a_checkpoint_names_the_default_that_changed(x, tmp_path):
    def analyse(**own):
        context = clrecur.Context("host").with_checkpoint(tmp_path / "counts")
        joint = clrecur.Joint(clrecur.roessler(300, 1), threshold=0.5, **own)
        return clrecur.rqa(x, threshold=0.2, threshold_unit="std", joint=joint, device=context)

    (tmp_path / "counts").write_bytes(Path(__file__).with_name("joint_format_1.checkpoint").read_bytes())
    with pytest.raises(ValueError, match=r'Joint\(threshold_unit="absolute"\)'):
        analyse()
    assert analyse(threshold_unit="absolute").joint_thresholds == [0.5]


@pytest.mark.parametrize(
    ("function", "typed"),
    [
        (clrecur.rqa, _options.SweepOptions),
        (clrecur.rqa_batch, _options.BatchOptions),
        (clrecur.recurrence_rates, _options.PlotOptions),
        (clrecur.Joint.__init__, _options.JointOptions),
        (clrecur.embed, _options.EmbedOptions),
        (clrecur.entropy, _options.EntropyOptions),
        (clrecur.view, _options.ViewOptions),
        (clrecur.couple, _options.CoupleOptions),
        (clrecur.compare, _options.OwnPlotOptions),
        (clrecur.surrogates, _options.SurrogateOptions),
        (clrecur.significance, _options.WindowedSignificanceOptions),
        (clrecur.read, _files.ReadOptions),
        (clrecur.generate, _options.SignalOptions),
        (clrecur.Random.__init__, _options.RandomOptions),
        (clrecur.ldpc.decode, _options.DecodeOptions),
        (clrecur.ldpc.simulate, _options.LinkOptions),
    ],
)
def test_the_types_of_the_keywords_follow_the_tables(function, typed):
    namespace = {"Joint": clrecur.Joint, **vars(_files), **vars(_options)}
    annotations = {name: hint.__forward_arg__ for name, hint in typed.__annotations__.items()}
    assert annotations.keys() == function.options.keys()
    for name, option in function.options.items():
        if "type" not in option:
            continue
        parts = typing.get_args(eval(annotations[name], namespace))
        words = {
            word for part in parts if typing.get_origin(part) is typing.Literal for word in part.__args__
        }
        if "choices" in option:
            assert words == set(option["choices"]) or (not words and str in parts), name
        elif option["type"] != "list":
            assert option["type"] in [getattr(part, "__name__", None) for part in parts], name
            assert ("auto" in words) == option["may_be_auto"], name


def test_no_modules_import_each_other():
    def imported(node):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            return
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            yield from [node.module] if node.module else (alias.name for alias in node.names)
        for child in ast.iter_child_nodes(node):
            yield from imported(child)

    files = Path(clrecur.__file__).parent.glob("*.py")
    graph = {file.stem: set(imported(ast.parse(file.read_text(encoding="utf-8")))) for file in files}
    assert "_results" in graph["_analyses"]
    graphlib.TopologicalSorter(graph).prepare()
