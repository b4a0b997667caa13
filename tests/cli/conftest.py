import os

import pytest

pytest.register_assert_rewrite("program")

if folder := os.environ.get("CLRECUR_TEST_DATA"):
    os.environ["CLRECUR_TEST_DATA"] = os.path.abspath(folder)

import program  # noqa: E402


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=program.DEVICES)
def device(request):
    return request.param


@pytest.fixture
def probe():
    """Ten samples on which the tools' conventions differ. With threshold 0.5, RR is 0.42 and DET 0.4375."""
    return program.save("probe.txt", [0, 0, 0, 1, 2, 0, 0, 1, 3, 0])
