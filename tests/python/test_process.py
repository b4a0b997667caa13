"""Living in someone's interpreter: threads, signals, forks, exit, and what is not installed."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import clrecur

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and fork")
JOB = {"dim": 3, "delay": 6, "threshold": 1.2}
# Far too long to finish within a test's time, on any device.
ENDLESS = "clrecur.rqa(numpy.resize(clrecur.roessler(1000), 8_000_000), dim=3, delay=6, threshold=1.2, {})"


class Stop(Exception):
    pass


@pytest.fixture(params=["host", "opencl"])
def anywhere(request):
    return "host" if request.param == "host" else request.getfixturevalue("device")


def test_threads_share_a_device(anywhere):
    signals = [clrecur.roessler(400, seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        together = pool.map(lambda x: clrecur.rqa(x, **JOB, device=anywhere).histograms, signals)
    assert list(together) == [clrecur.rqa(x, **JOB).histograms for x in signals]


def test_the_number_of_threads_changes_no_result():
    x = clrecur.roessler(3000)
    one, three = (clrecur.rqa(x, **JOB, device=clrecur.Context("host", threads=count)) for count in (1, 3))
    assert one.histograms == three.histograms
    with pytest.raises(ValueError, match="threads must be at most"):
        clrecur.Context("host", threads=5000)


def test_the_gil_is_released(script):
    # With so long a switch interval, the counter can only run while the main thread has let go.
    script("""
        import sys, threading, time
        x, ticks = clrecur.roessler(8000), []
        def count():
            while True:
                ticks.append(time.sleep(0.0001))
        clrecur.rqa(x[:10], threshold=1)
        sys.setswitchinterval(1000)
        threading.Thread(target=count, daemon=True).start()
        before = len(ticks)
        clrecur.rqa(x, threshold=1)
        assert len(ticks) > before
    """)


def test_progress_runs_on_the_calling_thread_and_can_stop_the_call(x):
    reports = []

    def progress(stage, fraction):
        reports.append((stage, fraction, threading.current_thread(), clrecur.rqa(x[:20]).samples))
        if len(reports) == 2:
            raise Stop

    with pytest.raises(Stop):
        clrecur.rqa(np.resize(x, 500_000), **JOB, progress=progress)
    for stage, fraction, thread, nested in reports:
        assert stage and 0 <= fraction < 1 and thread is threading.current_thread() and nested == 20


@posix
def test_ctrl_c_interrupts_and_the_next_call_works(script, anywhere):
    done = script(
        f"""
        import numpy, os, signal, threading
        started = threading.Event()
        threading.Thread(target=lambda: (started.wait(), os.kill(os.getpid(), signal.SIGINT))).start()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        clrecur.rqa(clrecur.roessler(100), dim=3, delay=6, threshold=1.2)
        try:
            threading.Timer(0.3, started.set).start()
            {ENDLESS.format("")}
        except KeyboardInterrupt:
            print(clrecur.rqa(clrecur.roessler(100), dim=3, delay=6, threshold=1.2).vectors)
        """,
        CLRECUR_DEVICE=anywhere,
    )
    assert done.stdout == "88\n"


def test_exit_while_daemon_threads_compute(script, anywhere):
    done = script(
        f"""
        import numpy, threading, warnings
        warnings.simplefilter("ignore", clrecur.CautionWarning)
        started = threading.Event()
        def short_calls():
            while True:
                clrecur.rqa(clrecur.roessler(100), dim=3, delay=6, threshold=1.2)
        def long_call():
            {ENDLESS.format("progress=lambda *_: started.set()")}
        for target in (short_calls, long_call):
            threading.Thread(target=target, daemon=True).start()
        started.wait()
        """,
        CLRECUR_DEVICE=anywhere,
    )
    assert done.stderr == ""


@posix
def test_a_forked_worker_gets_an_error_and_can_use_the_host(script, device):
    done = script(
        """
        import functools, multiprocessing
        job = functools.partial(clrecur.rqa, clrecur.roessler(200), dim=3, delay=6, threshold=1.2)
        expected = job().measures
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply(job, kwds={"device": "host"}).measures == expected
            try:
                pool.apply(job)
            except RuntimeError as error:
                print(error)
        assert job().measures == expected
        """,
        CLRECUR_DEVICE=device,
    )
    assert "forked" in done.stdout and "spawn" in done.stdout


@pytest.mark.skipif(
    sys.platform != "linux" or "OCL_ICD_FILENAMES" in os.environ, reason="cannot hide drivers"
)
def test_without_a_driver_the_host_works_and_warns_once(script, tmp_path):
    done = script(
        """
        import warnings
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", clrecur.CautionWarning)
        for device in (None, "auto", clrecur.Context()):
            print(clrecur.rqa([0, 0, 0, 1, 2, 0, 0, 1, 3, 0], threshold=0.5, device=device).measures["DET"])
        assert clrecur.devices() == []
        """,
        CLRECUR_DEVICE="",
        OCL_ICD_VENDORS=str(tmp_path),
    )
    assert done.stdout.split() == ["0.4375"] * 3
    assert done.stderr.count("RuntimeWarning") == 1 and "pocl" in done.stderr


def test_only_numpy_is_needed(script):
    done = script("""
        import sys
        assert not {"pandas", "scipy", "matplotlib", "typing_extensions"} & set(sys.modules)
        sys.modules.update(pandas=None, scipy=None, matplotlib=None)
        results = clrecur.rqa([1, 2, None, 1, 2, 1], threshold=[0.5, 2])
        assert repr(results) and results.to_dict()
        for method in (results.to_frame, results.plot, results[0].recurrence_plot().sparse):
            try:
                method()
            except ImportError as error:
                print(str(error).split(": ")[1])
    """)
    assert done.stdout.splitlines() == [f"pip install {name}" for name in ("pandas", "matplotlib", "scipy")]


def test_devices_by_index_and_object(x, device, monkeypatch):
    chosen = clrecur.Context(device).device
    assert chosen in clrecur.devices() and sum(each.is_default for each in clrecur.devices()) == 1
    for selector in (chosen, chosen.index):
        assert clrecur.rqa(x, **JOB, device=selector).device["name"] == chosen.name
    assert clrecur.rqa(x, **JOB).device["kind"] == "host"
    monkeypatch.setenv("CLRECUR_DEVICE", str(chosen.index))
    again = clrecur.rqa(x, **JOB)
    assert again.device["name"] == chosen.name and again.seconds["compile"] == 0


def test_an_applications_queue_and_buffer(x, device):
    cl = pytest.importorskip("pyopencl")
    name = clrecur.Context(device).device.name
    matching = [
        each for platform in cl.get_platforms() for each in platform.get_devices() if name in each.name
    ]
    queue = cl.CommandQueue(cl.Context(matching[:1]))
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, x.nbytes)
    written = cl.enqueue_copy(queue, buffer, x, is_blocking=False)
    samples = clrecur.DeviceSamples(buffer, 250, np.float64, offset=50, wait_for=[written])
    result = clrecur.rqa(samples, **JOB, device=clrecur.Context.adopt(queue.int_ptr))
    assert result.histograms == clrecur.rqa(x[50:], **JOB).histograms
    with pytest.raises(ValueError):
        clrecur.rqa(clrecur.DeviceSamples(buffer, 301, np.float64), device=clrecur.Context.adopt(queue))


@pytest.mark.parametrize(
    "check",
    [
        "import clrecur.accelerate; assert not {'clrecur._array', 'clrecur._results'} & set(sys.modules)",
        "assert {'rqa', 'hmm', 'ldpc'} <= set(dir(clrecur)) and not hasattr(clrecur, 'nothing')",
        "from clrecur import *; assert rqa.__module__ == 'clrecur' and ldpc.Code and clrecur.hmm.GaussianHMM",
        "clrecur.rqa = 1; dir(clrecur); assert clrecur.rqa == 1 and 'os' not in dir(clrecur)",
        "import pydoc; assert 'class RecurrencePlot' in pydoc.plain(pydoc.render_doc(clrecur))",
        "import clrecur.array_api as xp; assert type(xp.zeros(1, device='host')).__module__ == 'clrecur'",
    ],
)
def test_the_package_loads_what_is_first_asked_for(script, check):
    script(f"import sys, clrecur; {check}")
