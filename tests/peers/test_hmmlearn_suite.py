"""hmmlearn's own tests, with clrecur's classes in place of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

# docs/hmm.md explains each.
FAILING = {
    "test__check_and_set_categorical_n_features",
    "test_underflow_from_scaling",
    "test_fit_with_priors",
    "test_gmmhmm_multi_sequence_fit_invariant_to_sequence_ordering",
}
OF_HMMLEARN_ALONE = ("test_utils.py", "test_kl_divergence.py", "::test_do_")


def test_nine_in_ten_pass(hmmlearn, tmp_path):
    paths = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    plugins = ["-p", "in_place_of_hmmlearn", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            *plugins,
            "--pyargs",
            "hmmlearn.tests",
            "-k",
            "not variational",
        ],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(paths), "CLRECUR_DEVICE": "host"},
        capture_output=True,
        text=True,
    )
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    failed = {name.rpartition("::")[2].partition("[")[0] for name, passed in outcomes.items() if not passed}
    assert failed <= FAILING, done.stdout
    assert list(outcomes.values()).count(False) <= 17
    ours = [passed for name, passed in outcomes.items() if not any(map(name.__contains__, OF_HMMLEARN_ALONE))]
    assert len(ours) > 200
    assert sum(ours) >= 0.9 * len(ours)
