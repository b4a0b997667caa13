"""The shell examples of the README and of each page under docs/ run, in order, in one empty folder."""

import os
import re
import subprocess
import sys

import pytest
from program import PROGRAM, ROOT, environment, run

PAGES = {
    page.name: blocks
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if (blocks := re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))
}


@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page):
    env = environment(PATH=f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}")
    if page == "studies.md":
        subprocess.run([sys.executable, ROOT / "examples" / "study_data.py"], check=True)
    for block in PAGES[page]:
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", block],
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        assert done.returncode == 0, f"{block}\n{done.stderr.decode()}"


@pytest.mark.parametrize(
    "name",
    ["rqa", "plot", "info", "embed", "entropy", "couple", "compare", "images", "view", "generate", "devices"],
)
def test_reference_names_every_option(name):
    reference = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    options = re.findall(
        r"^  (?:-. \[ )?--(?:\[no-\])?([a-z0-9-]+)", run(name, "--help").stdout, re.MULTILINE
    )
    assert options
    assert [option for option in options if not re.search(f"--{option}(?![a-z-])", reference)] == []
