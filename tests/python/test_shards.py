"""Several devices and checkpoints."""

import time

import numpy as np
import pytest

import clrecur


def same(found, expected):
    return all(np.array_equal(found.histograms[name], lines) for name, lines in expected.histograms.items())


def test_a_list_of_devices(x, device):
    options = {"dim": 3, "delay": 6, "threshold": 1.2}
    context = clrecur.Context([device, "host"])
    assert [own.kind for own in context.devices] == [context.device.kind, "host"]
    for devices in (context, ["host", "host"], "host,host"):
        assert same(clrecur.rqa(x, **options, device=devices), clrecur.rqa(x, **options))
    with pytest.raises(ValueError, match="list of devices is empty"):
        clrecur.Context([])


def test_an_interrupted_call_resumes(tmp_path, caplog):
    x = clrecur.roessler(6000)
    saved = tmp_path / "saved"

    def interrupt(stage, fraction):
        if fraction > 0:
            raise KeyboardInterrupt
        time.sleep(0.2)  # or the job may be done before the next report is due

    with pytest.raises(KeyboardInterrupt):
        clrecur.rqa(x, progress=interrupt, device=clrecur.Context().with_checkpoint(saved))
    with caplog.at_level("INFO", "clrecur"):
        resumed = clrecur.rqa(x, device=clrecur.Context("host,host").with_checkpoint(saved))
    assert "is stored already" in caplog.text
    assert same(resumed, clrecur.rqa(x))

    before = saved.read_bytes()
    with pytest.raises(ValueError, match="other data or parameters"):
        clrecur.rqa(x[1:], device=clrecur.Context().with_checkpoint(saved))
    assert saved.read_bytes() == before
