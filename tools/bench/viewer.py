"""Times `clrecur view` in headless Chromium, from the start of the command. It needs Playwright."""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from typing import Any

from playwright.sync_api import sync_playwright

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


def measure(page: Any, words: list[str], cache: str) -> str:
    start = time.perf_counter()
    command = ["clrecur", "view", *words, "--no-open", "-q"]
    caches = dict.fromkeys(["CLRECUR_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], cache)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | caches) as viewer:
        try:
            assert viewer.stdout is not None
            page.goto(viewer.stdout.readline())
            times = []
            for states in "[data-state=coarse], [data-state=exact]", "[data-state=exact]":
                page.wait_for_function("states => document.querySelector(states)", arg=states, timeout=0)
                times.append(time.perf_counter() - start)
            text = "first picture {:.2f} s, exact overview {:.2f} s".format(*times)
            if "--threshold" in words:
                seconds = page.evaluate(UNTIL_EXACT, {"threshold": "1.1"}) / 1000
                text += f", after a change of threshold {seconds:.2f} s"
            page.wait_for_selector("#measure option", state="attached", timeout=0)
            for factor, steps in (4, 2), (16, 2), (64, 2), (512, 3):
                page.evaluate(UNTIL_EXACT, {"keys": ["+"] * steps})
                # Each of these views has no tile of the one before.
                moves = [["ArrowUp"] * 11, ["ArrowLeft"] * 14, ["ArrowDown"] * 22][: 1 if factor == 4 else 3]
                seconds = (
                    statistics.median(page.evaluate(UNTIL_EXACT, {"keys": keys}) for keys in moves) / 1000
                )
                text += f", zoomed {factor} times {seconds:.2f} s"
            return text
        finally:
            viewer.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", default="200000")
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    embedding = ["--dim", "3", "--delay", "6"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for kind in ["roessler"], ["ar", "--coefficients", "0.9"]:
            for options in [], embedding, [*embedding, "--threshold", "1.2"]:
                with tempfile.TemporaryDirectory() as folder:
                    file = f"{folder}/x.npy"
                    subprocess.run(
                        ["clrecur", "generate", *kind, "--length", given.length, "-o", file, "-q"], check=True
                    )
                    page = browser.new_page(viewport={"width": 1280, "height": 900})
                    print(
                        kind[0],
                        *options,
                        "|",
                        measure(page, [file, *options, "--device", given.device], folder),
                        flush=True,
                    )
                    page.close()


if __name__ == "__main__":
    main()
