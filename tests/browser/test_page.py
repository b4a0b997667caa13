"""The viewer's page in headless Chromium. `ci/test browser` runs this."""

import shlex
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from program import run, run_json, save
from scipy.spatial.distance import cdist
from viewer import Viewer

RNG = np.random.default_rng(0)
X, Y = np.sin(np.cumsum(RNG.uniform(0, 0.2, (2, 3000)), 1)) + 0.05 * RNG.normal(size=(2, 3000))
NAME = "<img src=x onerror=alert(1)>"
PLOT = ["--column", 2, "--dim", 2, "--delay", 8, "--threshold", 0.3, "--scale-max", 1]
VECTORS = 2992
expect.set_options(timeout=60_000)


def matrix_of(x, y, threshold=0.3):
    return cdist(*(np.column_stack([each[:-8], each[8:]]) for each in (x, y))) < threshold


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def blank(browser, tmp_path, monkeypatch):
    """A page that must stay free of errors, and load nothing from elsewhere."""
    monkeypatch.chdir(tmp_path)
    context = browser.new_context(
        viewport={"width": 1200, "height": 850}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, errors, hosts = context.new_page(), [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console", lambda message: errors.append(message.text) if "Content Security" in message.text else None
    )
    page.on("request", lambda request: hosts.add(urlsplit(request.url.removeprefix("blob:")).hostname))
    yield page
    context.close()
    assert errors == [] and hosts == {"127.0.0.1"}


@pytest.fixture
def page(blank):
    Path("x.csv").write_text(
        f"time (s),{NAME},b\n" + "".join(f"{k / 10},{X[k]},{Y[k]}\n" for k in range(3000))
    )
    with Viewer("x.csv", *PLOT) as viewer:
        blank.goto(viewer.address)
        settle(blank)
        yield blank


def settle(page):
    expect(page.locator("#status")).to_have_attribute("data-state", "exact")
    page.wait_for_timeout(200)  # the address follows a little later
    expect(page.locator("#status")).to_have_attribute("data-state", "exact")


def state(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).fragment).get(name, [""])[0]


def place(page):
    return [float(number) for number in state(page, "at").split(",")]


def shades(page):
    """The canvas as shares of black, with i first and j second."""
    width, levels = page.evaluate("""() => {
      const {width, height} = cells;
      const {data} = cells.getContext('2d').getImageData(0, 0, width, height);
      return [width, data.filter((_, k) => k % 4 == 0).join()];
    }""")
    return 1 - np.array(levels.split(","), int).reshape(-1, width)[::-1].T / 255


def check_cells(page, matrix):
    """Each pixel of a view of single cells."""
    found, (i, j, cells) = shades(page), place(page)
    rows, columns = (
        np.floor(centre + (np.arange(count) + 0.5 - count / 2) * cells).astype(int)
        for centre, count in zip((i, j), found.shape, strict=True)
    )
    assert cells <= 1 and 0 < found.mean() < 1
    np.testing.assert_equal(found, matrix[np.ix_(rows, columns)])


def centre(page):
    box = page.locator("#cells").bounding_box()
    return box["x"] + box["width"] // 2, box["y"] + box["height"] // 2


def drag(page, start, right, down):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + right, start[1] + down, steps=3)
    page.mouse.up()


def enter(page, control, value):
    page.fill(control, value)
    page.press(control, "Enter")


def measures(page):
    expect(page.locator("#selected")).to_be_visible()
    return {
        row[0]: float(row[1])
        for row in (text.split("\t") for text in page.locator("#measures tr").all_inner_texts())
    }


def test_the_overview_shows_the_average_of_the_cells(page):
    found = shades(page)
    drawn = found[found.any(1)][:, found.any(0)]
    assert drawn.shape[0] == drawn.shape[1] > 0.98 * found.shape[1]
    matrix, side = matrix_of(X, X), len(drawn)
    assert drawn.mean() == pytest.approx(matrix.mean(), rel=0.005)
    starts = np.arange(side) * VECTORS // side
    counts = np.diff([*starts, VECTORS])
    near = np.add.reduceat(np.add.reduceat(matrix * 1.0, starts), starts, 1) / np.outer(counts, counts)
    assert np.corrcoef(drawn.ravel(), near.ravel())[0, 1] > 0.95


def test_zoom_pan_threshold_and_reload(page):
    x, y = centre(page)
    page.mouse.move(x + 90, y + 40)
    for _ in range(4):
        page.mouse.wheel(0, -100)
        settle(page)
    check_cells(page, matrix_of(X, X))
    before = place(page)
    assert before[0] > VECTORS / 2 > before[1]

    drag(page, (x, y), 120, 60)
    settle(page)
    assert place(page) == [before[0] - 120 * before[2], before[1] + 60 * before[2], before[2]]
    check_cells(page, matrix_of(X, X))

    enter(page, "#amount", "0.6")
    settle(page)
    check_cells(page, matrix_of(X, X, 0.6))
    page.select_option("#column", label="b")
    settle(page)
    check_cells(page, matrix_of(Y, Y, 0.6))

    kept = shades(page)
    page.reload()
    settle(page)
    np.testing.assert_equal(shades(page), kept)
    expect(page.locator("#amount")).to_have_value("0.6")


def test_a_selection_has_the_measures_of_rqa(page):
    page.keyboard.down("Shift")
    drag(page, centre(page), 150, -40)
    found = measures(page)
    settle(page)
    first, count, *_ = map(int, state(page, "selection").split(","))
    wanted = run_json("rqa", "x.csv", *PLOT[:-2], "--samples", f"{first + 1}:{first + count + 8}")
    assert count > 500 and found == pytest.approx(wanted["measures"], rel=1e-4)
    assert page.locator("#cautions li").all_inner_texts() == [each["message"] for each in wanted["cautions"]]
    assert page.locator("#histograms path").count() == 2
    page.reload()
    assert measures(page) == found


def test_the_keyboard_does_it_all(page):
    for key in ["+"] * 5 + ["ArrowRight", "ArrowUp", "ArrowUp"]:
        page.press("#cells", key)
    settle(page)
    check_cells(page, matrix_of(X, X))
    i, j = map(int, place(page)[:2])
    assert VECTORS / 2 < i < j
    expect(page.locator("#time-j")).to_have_text(f"j: {j / 10:g} s")
    expect(page.locator("#distance")).to_have_text(
        f"distance: {np.hypot(X[i] - X[j], X[i + 8] - X[j + 8]):.5g}"
    )
    page.press("#cells", "s")
    assert measures(page)["RR"] > 0
    page.press("#cells", "Escape")
    expect(page.locator("#selected")).to_be_hidden()


@pytest.mark.parametrize("way", ["click", "keys"])
def test_the_strip_leads_to_a_window(page, way):
    expect(page.locator("#window")).to_contain_text("of 208 samples, every 100")
    page.select_option("#measure", "LAM")
    if way == "click":
        page.click(
            "#strip", position={"x": page.locator("#strip").bounding_box()["width"] * 300 / VECTORS, "y": 9}
        )
    for key in ["ArrowRight"] * 3 + ["Enter"] if way == "keys" else []:
        page.press("#strip", key)
    wanted = run_json("rqa", "x.csv", *PLOT[:-2], "--samples", "201:408")["measures"]["LAM"]
    assert measures(page)["LAM"] == pytest.approx(wanted, rel=1e-4)
    expect(page.locator("#window")).to_contain_text(f"Window 3: {wanted:.5g}")
    settle(page)
    assert place(page)[1] == pytest.approx(300, abs=1)


def test_a_bad_value_keeps_the_last_good_view(page):
    before = shades(page)
    for control, value, words in (
        ("#dim", "0", "--dim must"),
        ("#delay", "9000", "too few samples"),
        ("#amount", NAME, NAME),
    ):
        good = page.input_value(control)
        enter(page, control, value)
        expect(page.locator("#message")).to_contain_text(words)
        settle(page)
        np.testing.assert_equal(shades(page), before)
        expect(page.locator(control)).to_have_value(good)
    assert NAME in page.inner_text("#title") and page.locator("img").count() == 0


def test_quick_changes_all_count(page):
    held = []
    page.route("**/api/plot?*", lambda route: held.append(route))
    enter(page, "#dim", "auto")
    page.press("#cells", "+")
    enter(page, "#delay", "4")
    page.fill("#theiler", "7")
    page.wait_for_timeout(300)
    expect(page.locator("#status")).not_to_have_attribute("data-state", "exact")
    page.unroute("**/api/plot?*")
    settle(page)
    assert (state(page, "dim"), state(page, "delay"), page.input_value("#theiler")) == ("auto", "4", "7")
    assert page.get_attribute("#dim", "placeholder").startswith("auto: ")


def test_a_threshold_starts_at_the_one_that_the_rate_found(page):
    page.select_option("#kind", "rate")
    settle(page)
    page.select_option("#kind", "threshold")
    settle(page)
    wanted = run_json("rqa", "x.csv", *PLOT[:6])["parameters"]["threshold"]
    assert float(page.input_value("#amount")) == pytest.approx(wanted, rel=1e-3)


def test_the_command_draws_the_saved_figure(page):
    page.click("#closer")
    with page.expect_download() as download:
        page.click("#save")
    page.click("#copy")
    expect(page.locator("#command")).to_contain_text("--zoom")
    run(*shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:])
    assert Path("plot.png").read_bytes() == Path(download.value.path()).read_bytes()


def test_dark_turns_the_shades_around(page):
    light = shades(page)
    page.emulate_media(color_scheme="dark")
    settle(page)
    assert np.corrcoef(light.ravel(), shades(page).ravel())[0, 1] < -0.999


@pytest.mark.parametrize("kind", ["cross", "joint"])
def test_two_series(blank, kind):
    words = [save("x.txt", X), f"--{kind}", save("y.txt", Y), *PLOT[2:], "--zoom", "1001:1200,1301:1500"]
    with Viewer(*words) as viewer:
        blank.goto(viewer.address)
        settle(blank)
        check_cells(blank, matrix_of(X, Y) if kind == "cross" else matrix_of(X, X) & matrix_of(Y, Y))


def test_a_coarse_picture_is_marked_until_the_exact_one_comes(blank):
    np.save("long.npy", np.tile(X, 7))
    held = []
    with Viewer("long.npy", "--threshold", 0.2) as viewer:
        blank.route("**/api/tile?*", lambda route: held.append(route))
        blank.goto(viewer.address)
        expect(blank.locator("#status")).to_contain_text("coarse")
        assert shades(blank).any()
        blank.unroute("**/api/tile?*")
        settle(blank)


def test_the_page_needs_the_token(blank):
    with Viewer(save("x.txt", X)) as viewer:
        blank.goto(viewer.address)
        assert blank.evaluate("async () => (await fetch('/api/plot')).status") == 403
