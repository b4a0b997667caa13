import http.client
import json
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import numpy as np
import pandas as pd
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def ask(view, name, **query):
    url = urlsplit(view.address)
    connection = http.client.HTTPConnection(url.netloc, timeout=120)
    connection.request("GET", f"{url.path}api/{name}?{urlencode(query)}")
    record, _, rest = connection.getresponse().read().partition(b"\n")
    connection.close()
    return json.loads(record) | {"bytes": rest}


def cases(x, y):
    gaps = np.where(np.arange(300) % 50 == 7, np.nan, x)
    words = np.array(["a,b", '"é"', "NA", "1", "1.0", " 1", None], object)[
        np.digitize(x, [-6, -4, -2, 0, 3, 6])
    ]
    return {
        "gaps": (gaps, {"dim": 3, "delay": "2s", "sampling_rate": 2, "inclusive": True, "threshold": 3}),
        "sentinels": (np.where(x > 5, -9999, x), {"threshold": 1}),
        "channels": (pd.DataFrame({"p": x, "q": y}), {"lags": [[0, 2], [1]], "detrend": True}),
        "trend": (np.round(x), {"detrend": True, "deseason": 13, "threshold": 1}),
        "cross": (x, {"cross": y[:200], "normalize": "zscore", "convention": "crqa", "threshold": 0.5}),
        "joint": (x, {"joint": clrecur.Joint(y, dim=2, rate=0.3), "threshold": 2}),
        "words": (words, {"match": "category", "cross": words[::-1]}),
        "matrix": (abs(x[:, None] - x), {"metric": "precomputed"}),
    }


@pytest.mark.parametrize(
    "case", ["gaps", "sentinels", "channels", "trend", "cross", "joint", "words", "matrix"]
)
def test_the_tiles_are_the_pictures_of_the_plot(x, y, case):
    series, options = cases(x, y)[case]
    plot = clrecur.RecurrencePlot(series, **options)
    with clrecur.view(series, browser=False, **options) as view:
        tile = ask(view, "tile", i=0, rows=plot.shape[0], j=0, columns=plot.shape[1], width=70, height=70)
    np.testing.assert_equal(np.frombuffer(tile["bytes"]).reshape(70, 70), plot.picture(pixels=70))


def test_a_notebook_shows_it_inline_with_names_and_dates(x, monkeypatch):
    shell = SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    with clrecur.view(pd.Series(x, pd.date_range("2020", periods=300), name="<rain>")) as view:
        assert f'<iframe src="{view.address}"' in view._repr_html_()
        assert ask(view, "plot")["channel"] == "<rain>"
        assert ask(view, "cell", i=31, j=0)["i"]["time"] == "2020-02-01"
    assert not Path(view._folder.name).exists()
    with pytest.raises(ConnectionError):
        ask(view, "plot")


def test_only_the_last_few_viewers_stay_open(x):
    views = [clrecur.view(x, browser=False) for _ in range(9)]
    assert [each._process.poll() is None for each in views] == [False] + [True] * 8
    for each in views:
        each.close()


def test_what_cannot_be_shown_is_an_error(x):
    with pytest.raises(ValueError, match="too few samples"):
        clrecur.view(x, browser=False, dim=400)
    with pytest.raises(TypeError, match="not a list"):
        clrecur.view(x, browser=False, dim=[2, 3])
