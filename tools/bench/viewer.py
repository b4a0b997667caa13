"""Times `clrecur view` in headless Chromium, from the start of the command. It needs Playwright.

With --no-browser it sends the page's requests itself, which leaves out the time for painting.
"""

from __future__ import annotations

import argparse
import contextlib
import http.client
import itertools
import json
import math
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlencode, urlsplit

SIGNALS = {"roessler": [], "ar": ["--coefficients", "0.9"]}
EMBEDDING = ["--dim", "3", "--delay", "6"]
OPTIONS = {"default": [], "rate": EMBEDDING, "threshold": [*EMBEDDING, "--threshold", "1.2"]}

# What camera.js and tiles.js take in a window of 1280 by 900 pixels.
PLOT_PIXELS, TILE_PIXELS, TILES_AT_ONCE = 600, 128, 3

# The milliseconds from an action in the page to the frame in which its view is exact.
UNTIL_EXACT = """action => new Promise(done => {
  const [status, start] = [document.getElementById('status'), performance.now()];
  new MutationObserver((_, observer) => {
    if (status.dataset.state !== 'exact') return;
    observer.disconnect();
    done(performance.now() - start);
  }).observe(status, {attributes: true});
  if (action.threshold) {
    Object.assign(document.getElementById('amount'), {value: action.threshold})
      .dispatchEvent(new Event('change', {bubbles: true}));
  }
  for (const key of action.keys ?? [])
    document.getElementById('cells').dispatchEvent(new KeyboardEvent('keydown', {key}));
})"""


def in_browser(browser: Any, address: str, start: float, has_threshold: bool) -> str:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(address)
    times = []
    for states in "[data-state=coarse], [data-state=exact]", "[data-state=exact]":
        page.wait_for_function("states => document.querySelector(states)", arg=states, timeout=0)
        times.append(time.perf_counter() - start)
    text = "first picture {:.2f} s, exact overview {:.2f} s".format(*times)
    if has_threshold:
        seconds = page.evaluate(UNTIL_EXACT, {"threshold": "1.1"}) / 1000
        text += f", after a change of threshold {seconds:.2f} s"
    page.wait_for_selector("#measure option", state="attached", timeout=0)
    for factor, steps in (4, 2), (16, 2), (64, 2), (512, 3):
        page.evaluate(UNTIL_EXACT, {"keys": ["+"] * steps})
        # Each of these views has no tile of the one before.
        moves = [["ArrowUp"] * 11, ["ArrowLeft"] * 14, ["ArrowDown"] * 22][: 1 if factor == 4 else 3]
        seconds = statistics.median(page.evaluate(UNTIL_EXACT, {"keys": keys}) for keys in moves) / 1000
        text += f", zoomed {factor} times {seconds:.2f} s"
    page.close()
    return text


def ask(address: str, name: str, **query: Any) -> Any:
    url = urlsplit(address)
    with contextlib.closing(http.client.HTTPConnection(url.netloc)) as connection:
        connection.request("GET", f"{url.path}api/{name}?{urlencode(query)}")
        record = json.loads(connection.getresponse().read().partition(b"\n")[0])
    if "error" in record:
        raise RuntimeError(record["error"])
    return record


def overview(address: str, start: float, **controls: Any) -> tuple[float, float, float]:
    """Asks as the page does for a symmetric plot. Returns the times of preview, threshold and last tile."""
    vectors = ask(address, "plot", **controls)["rows"]
    span = math.ceil(vectors / PLOT_PIXELS * TILE_PIXELS)

    def part(name: str, i: int, j: int, most: int) -> None:
        rows, columns = min(most, vectors - i), min(most, vectors - j)
        width, height = (max(round(cells * TILE_PIXELS / span), 1) for cells in (rows, columns))
        ask(address, name, **controls, i=i, rows=rows, j=j, columns=columns, width=width, height=height)

    with ThreadPoolExecutor(1) as beside, ThreadPoolExecutor(TILES_AT_ONCE) as pool:
        signals = [beside.submit(part, "signals", 0, 0, vectors)]
        ask(address, "preview", **controls)
        preview = time.perf_counter() - start
        ask(address, "threshold", **controls)
        threshold = time.perf_counter() - start
        signals.append(beside.submit(part, "signals", 0, 0, vectors))
        corners = itertools.combinations_with_replacement(range(0, vectors, span), 2)
        for request in [*signals, *(pool.submit(part, "tile", i, j, span) for i, j in corners)]:
            request.result()
    return preview, threshold, time.perf_counter() - start


def by_requests(address: str, start: float, has_threshold: bool) -> str:
    form = "preview {:.3f} s, threshold {:.3f} s, exact overview {:.3f} s"
    text = form.format(*overview(address, start))
    name, values = ("threshold", [1.1, 1.3, 1.0]) if has_threshold else ("rate", [0.04, 0.06, 0.03])
    for value in values:
        text += f"\n  {name} {value}: " + form.format(
            *overview(address, time.perf_counter(), **{name: value})
        )
    return text


@contextlib.contextmanager
def client(has_browser: bool) -> Iterator[Callable[[str, float, bool], str]]:
    if not has_browser:
        yield by_requests
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield lambda *arguments: in_browser(browser, *arguments)


def measure(use: Callable[[str, float, bool], str], words: list[str], cache: str) -> str:
    start = time.perf_counter()
    command = ["clrecur", "view", *words, "--no-open", "-q"]
    caches = dict.fromkeys(["CLRECUR_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], cache)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | caches) as viewer:
        try:
            assert viewer.stdout is not None
            return use(viewer.stdout.readline().strip(), start, "--threshold" in words)
        finally:
            viewer.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", default="200000")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--signal", nargs="+", choices=SIGNALS, default=list(SIGNALS))
    parser.add_argument("--options", nargs="+", choices=OPTIONS, default=list(OPTIONS))
    parser.add_argument("--browser", action=argparse.BooleanOptionalAction, default=True)
    given = parser.parse_args()
    with client(given.browser) as use:
        for kind, name in itertools.product(given.signal, given.options):
            with tempfile.TemporaryDirectory() as folder:
                file, options = f"{folder}/x.npy", OPTIONS[name]
                generate = ["generate", kind, *SIGNALS[kind], "--length", given.length, "-o", file, "-q"]
                subprocess.run(["clrecur", *generate], check=True)
                text = measure(use, [file, *options, "--device", given.device], folder)
                print(kind, *options, "|", text, flush=True)


if __name__ == "__main__":
    main()
