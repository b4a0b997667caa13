"""Durations, dates and alignment. Python's datetime gives the right dates, and counts the right results."""

import datetime as dt
import random
import re
from pathlib import Path

import numpy as np
import pytest
from program import run, run_csv, run_json, save, shared_file

NOISE = np.random.default_rng(5).normal(size=2000).round(3).tolist()
MONTHS = [dt.date(1950 + k // 12, k % 12 + 1, 1) for k in range(360)]
DAYS = [dt.date(2023, 11, 1) + dt.timedelta(k) for k in range(360)]
WORKDAYS = [day for day in DAYS if day.weekday() < 5]
NIGHT = [dt.datetime(2024, 2, 28, 23, 59, 30) + dt.timedelta(milliseconds=250 * k) for k in range(360)]
ZONE = dt.timezone(dt.timedelta(hours=-5, minutes=-30))
JITTER = np.random.default_rng(2).uniform(-0.19, 0.19, 200)
PACES, ERAS = [(1, 200), (2, 150)], [(1900, 200), (1960, 150)]


def table(name, header, times, values=NOISE):
    rows = (f"{time},{value}\n" for time, value in zip(times, values, strict=False))
    Path(name).write_text(f"{header},x\n" * bool(header) + "".join(rows))
    return name


def at_rate(name, rate, count=600, start=0):
    return table(name, "time (s)", [start + k / rate for k in range(count)])


def month_end(day):
    return (day + dt.timedelta(32)).replace(day=1) - dt.timedelta(1)


def outcome(*words):
    found = run_json(*words)
    kept = ("start", "samples", "parameters", "measures", "joint", "profile", "delay", "mutual_information")
    return [{key: each.get(key) for key in kept} for each in found.get("results", [found])]


def svg_texts(name):
    return re.findall(r">([^<]+)</text>", Path(name).read_text())


@pytest.mark.parametrize(
    ("timed", "counted"),
    [
        ("rqa --window 2s --step 0.5s", "rqa --window 200 --step 50"),
        ("rqa --dim 2 --delay 34ms --theiler 0.1s", "rqa --dim 2 --delay 3 --theiler 10"),
        ("rqa --dim 2 --delay 1,14ms:70ms:14ms", "rqa --dim 2 --delay 1,1,3,4,6,7"),
        ("rqa --lmin 20ms:40ms --vmin 30ms", "rqa --lmin 2:4 --vmin 3"),
        ("rqa --profile --max-lag 1s200ms --theiler 0s", "rqa --profile --max-lag 120 --theiler 0"),
        ("rqa --samples 1s:0.05min", "rqa --samples 101:301"),
        ("rqa --samples 2s::20ms --window 1s", "rqa --samples 201::2 --window 50"),
        ("rqa --samples 0s:6s", "rqa"),
        ("rqa --joint x.csv --dim 2 --joint-delay 50ms", "rqa --joint x.csv --dim 2 --joint-delay 5"),
        ("embed --max-delay 0.3s --delay-only", "embed --max-delay 30 --delay-only"),
        (
            "significance --count 3 --method block-shuffle --block 0.4s --window 3s",
            "significance --count 3 --method block-shuffle --block 40 --window 300",
        ),
    ],
)
def test_a_duration_is_its_count(timed, counted):
    at_rate("x.csv", 100)
    assert outcome(*timed.split(), "x.csv") == outcome(*counted.split(), "x.csv")


def test_durations_in_matrices_and_surrogates():
    at_rate("x.csv", 100, start=578)
    plot = "plot", "x.csv", "--matrix", "csv", "-o", "-", "--zoom"
    assert run(*plot, "580s:581s,583s:999s").stdout == run(*plot, "201:301,501:").stdout
    blocks = "surrogate", "x.csv", "--method", "block-shuffle", "--block"
    assert run(*blocks, "0.5s").stdout == run(*blocks, 50).stdout != run(*blocks, 1).stdout


def test_each_file_of_a_batch_has_its_own_rate():
    files = at_rate("a.csv", 100), table("b.csv", "time_ms", range(0, 2400, 4)), save("c.txt", NOISE)
    found = run_json("rqa", *files, "--dim", 2, "--delay", "40ms", status=1)
    assert [each["parameters"]["delay"] for each in found["results"]] == [4, 10]
    assert "--sampling-rate" in found["errors"][0]["error"]


@pytest.mark.parametrize(
    ("times", "duration", "count"),
    [(MONTHS, "2y", 24), (MONTHS, "3mo", 3), (DAYS, "2w", 14), (WORKDAYS, "2w", 10), (NIGHT, "1min", 240)],
)
def test_durations_on_calendars(times, duration, count):
    found = run_json("rqa", table("x.csv", "date", times), "--theiler", duration)
    assert found["parameters"]["theiler"] == count


@pytest.mark.parametrize(
    ("words", "status", "named"),
    [
        ("plain.txt --window 30s", 1, "--sampling-rate"),
        ("plain.txt --samples 1s:2s", 1, "--sampling-rate"),
        ("bare.csv --window 30s", 1, "--time-unit"),
        ("x.csv --delay 1ms", 1, "less than one sample at 100 Hz"),
        ("x.csv --samples 2s:9s", 1, "from 0s to 5.99s"),
        ("x.csv --samples 2020-01:", 1, "which the series lacks"),
        ("events.csv --window 50s", 1, "uneven steps"),
        ("absent.csv --window 3m", 2, "min"),
        ("absent.csv --window 1s,2s", 2, "--window"),
        ("absent.csv --delay 1:5s", 2, "a unit on each part"),
        ("absent.csv --samples 1:5s", 2, "both ends"),
        ("absent.csv --samples 5s:1s", 2, "ends before it starts"),
        ("absent.csv --samples 2020-13:", 2, "a date such as"),
        ("absent.csv --time-unit m", 2, "--time-unit"),
    ],
)
def test_errors_name_the_cure(words, status, named):
    save("plain.txt", NOISE), at_rate("x.csv", 100), table("bare.csv", "time", range(600))
    table("events.csv", "time (s)", np.cumsum(np.linspace(0.3, 3, 600)))
    assert named in run("rqa", *words.split(), status=status).stderr


def test_a_time_unit_is_that_cure():
    file = table("bare.csv", "time", range(0, 1200, 2))
    assert run_json("rqa", file, "--time-unit", "ms", "--theiler", "0.1s")["parameters"]["theiler"] == 50


def iso(times):
    return [t.isoformat(timespec="milliseconds") if hasattr(t, "hour") else t.isoformat() for t in times]


@pytest.mark.parametrize(
    ("header", "spell", "times"),
    [
        ("date", str, MONTHS),
        ("date", str, [month_end(day) for day in MONTHS]),
        ("date", "{} 00:00:00".format, MONTHS),
        ("month", "{:%Y-%m}".format, MONTHS),
        ("date", "{:%Y%m}".format, MONTHS),
        ("year,month", "{0.year},{0.month}".format, MONTHS),
        ("year", lambda day: f"{day.year + (day.month - 1) / 12:.3f}", MONTHS),
        ("", lambda day: f"{day.year + (day.month - 0.5) / 12:.3f}", MONTHS),
        ("Year", "{.year}".format, [dt.date(1650 + k, 1, 1) for k in range(360)]),
        ("date", str, [dt.date(1650 + k, 1, 1) for k in range(360)]),
        ("date", str, WORKDAYS),
        ("date", str, DAYS[::-1]),
        ("date", "{:%d.%m.%Y}".format, DAYS),
        ("DATE", "{:%Y%m%d}".format, DAYS),
        ("year,month,day", "{0.year},{0.month},{0.day}".format, DAYS),
        ("days since 1900-01-01", lambda day: (day - dt.date(1900, 1, 1)).days, DAYS),
        ("time", str, NIGHT),
        ("date", "{:%b-%y}".format, MONTHS),
        ("date,RECORD", lambda day: f"{day},{day.toordinal()}", DAYS),
        ("YEAR,DOY", "{:%Y,%j}".format, DAYS),
        ("date,time", "{0:%Y-%m-%d,%H:%M:%S.%f}".format, NIGHT),
        ("time", str, [time.time() for time in NIGHT]),
        ("time", dt.datetime.isoformat, [time.replace(tzinfo=ZONE) for time in NIGHT]),
        (
            "timestamp",
            lambda t: round(t.timestamp() * 1e3),
            [t.replace(tzinfo=dt.timezone.utc) for t in NIGHT],
        ),
    ],
)
@pytest.mark.parametrize("absent", [slice(0), slice(90, 94)], ids=["whole", "gap"])
def test_windows_have_the_dates_of_their_samples(header, spell, times, absent):
    cells = [spell(time) for time in times]
    del cells[absent]
    rows = run_csv("rqa", table("x.csv", header, cells), "--window", 40, "--step", 7)
    assert [row["date"] for row in rows] == iso(times)[:-39:7]
    assert [row["end_date"] for row in rows] == iso(times)[39::7]


def test_dates_are_added_to_every_report():
    file = table("x.csv", "date", MONTHS)
    last = run_json("rqa", file, "--window", "5y")["results"][-1]
    assert (last["date"], last["time"]) == ("1975-01-01", (MONTHS[300] - MONTHS[0]).days)
    test = "significance", file, "--count", 3, "--window", "5y"
    assert run_json(*test)["results"][-1]["date"] == run_csv(*test)[-1]["date"] == "1975-01-01"
    assert "1975-01-01" in run(*test).stdout
    assert "1975-01-01" in run("rqa", file, "--window", "5y").stdout
    rows = run_csv("rqa", save("plain.txt", NOISE[:99]), file)
    assert [(row["samples"], row["date"]) for row in rows] == [("99", ""), ("360", "1950-01-01")]
    assert "date" not in run_json("rqa", file, "--sampling-rate", 1)


@pytest.mark.parametrize(
    ("header", "times"), [("index", range(1900, 2100)), ("age (yr BP)", range(1700, 1900))]
)
def test_other_numbers_are_no_years(header, times):
    assert "date" not in run_json("rqa", table("x.csv", header, times))
    assert "date" not in run_json("rqa", table("x.csv", "time", range(2000)), "--samples", "1800:")


def test_a_year_by_month_table_with_annual_means():
    rows = ([1950 + k, *NOISE[12 * k : 12 * k + 13]] for k in range(30))
    Path("x.txt").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    found = run_csv("rqa", "x.txt", "--flatten", "--column", "2:13", "--window", "2y", "--step", "5mo")
    assert [row["date"] for row in found] == iso(MONTHS)[:-23:5]


@pytest.mark.parametrize(
    ("times", "wanted", "first", "last"),
    [
        (DAYS, "2024-02:2024-02", 92, 120),
        (DAYS, ":2023-12-24", 0, 53),
        (MONTHS, "10y:20y", 120, 240),
        (NIGHT, "2024-02-28T23:59:40:2024-02-29T00:00", 40, 120),
        (NIGHT, "T23:59:50.5:T00:00:10", 82, 160),
        ([time.time() for time in NIGHT], "T00:00:", 120, 359),
    ],
)
def test_ranges_of_dates(times, wanted, first, last):
    found = run_json("rqa", table("x.csv", "time", times), "--samples", wanted)
    assert (found["date"], found["end_date"]) == (iso(times)[first], iso(times)[last])
    assert found["measures"] == run_json("rqa", save("cut.txt", NOISE[first : last + 1]))["measures"]


@pytest.mark.parametrize(
    ("times", "texts"),
    [
        (MONTHS, {"1960", "1970", "Year"}),
        (DAYS, {"2024-01", "2024-07"}),
        (NIGHT, {"00:00:00", "00:00:30", "Time, from 2024-02-28"}),
        (NIGHT[1:6], {"0.4", "Seconds after 2024-02-28 23:59:30"}),
    ],
)
def test_figures_show_dates(times, texts):
    run("plot", table("x.csv", "time", times), "--threshold", 1, "-o", "x.svg")
    assert texts <= set(svg_texts("x.svg"))


@pytest.mark.parametrize("seed", range(12))
def test_dated_series_meet_on_their_common_dates(seed):
    draw = random.Random(seed)
    times = [MONTHS, DAYS, WORKDAYS, NIGHT][seed % 4]
    (a, b), (c, d) = ((draw.randrange(80), draw.randrange(160, len(times))) for _ in range(2))
    other = [month_end(day) for day in times] if times is MONTHS else times
    table("a.csv", "date", times[a:b], NOISE[a:b]), table("b.csv", "date", other[c:d], NOISE[500 + c :])
    first, end = max(a, c), min(b, d)
    save("a.txt", NOISE[first:end]), save("b.txt", NOISE[500 + first : 500 + end])
    partner = draw.choice(["--cross", "--joint"])
    found = run_json("rqa", "a.csv", partner, "b.csv", "--threshold", 0.5)
    assert found["measures"] == run_json("rqa", "a.txt", partner, "b.txt", "--threshold", 0.5)["measures"]
    assert (found["date"], found["samples"]) == (iso(times)[first], end - first)


def test_zones_are_aligned_on_one_clock():
    utc = [time.replace(tzinfo=dt.timezone.utc) for time in NIGHT]
    table("a.csv", "time", utc), table("b.csv", "time", [time.astimezone(ZONE) for time in utc[100:]])
    assert run_json("rqa", "a.csv", "--cross", "b.csv")["date"] == iso(utc)[100]


@pytest.mark.parametrize(
    ("header", "first", "second", "refusal"),
    [
        ("time (s)", np.arange(200) / 100, np.arange(150), "100 Hz, and b.csv, x has 1 Hz"),
        ("time (s)", np.arange(200) / 250, np.arange(150) / 256, "sampling rates differ"),
        ("time", np.arange(200) / 100, np.arange(150), "sampling rates differ"),
        ("time (s)", np.arange(200) / 50, (np.arange(150) / 60).round(2), "sampling rates differ"),
        ("time (s)", np.arange(200) / 100, (np.arange(150) + JITTER[:150]) / 128, "sampling rates differ"),
        ("time (s)", (np.arange(200) + JITTER) / 60, (np.arange(150) / 60).round(2), None),
        (
            "time",
            *([f"0 days 00:{k * n // 60:02}:{k * n % 60:02}" for k in range(m)] for n, m in PACES),
            "differ",
        ),
        ("date", *([f"{y + k // 4}Q{k % 4 + 1}" for k in range(m)] for y, m in ERAS), "no dates in common"),
        ("date", DAYS[:200], MONTHS[:150], "one sample in 1 mo"),
        ("date", DAYS[:200], DAYS[210:], "no dates in common"),
        ("date", DAYS[:200], DAYS[149::-1], "the dates of b.csv, x run backward"),
        ("date", DAYS[199::-1], DAYS[199:49:-1], None),
        ("date", DAYS[:200], WORKDAYS[:150], "2023-11-04 of a.csv, x would be paired with 2023-11-06"),
        ("time (s)", np.arange(200) / 100, 1 + np.arange(150) / 100, None),
        ("time", [t.time() for t in NIGHT[:200]], [t.time() for t in NIGHT[50:200]], None),
        (
            "time",
            *([dt.datetime(1985, 1, 1, 9) + dt.timedelta(seconds=k) for k in range(n, 200)] for n in (0, 50)),
            None,
        ),
    ],
)
def test_what_is_paired_by_position(header, first, second, refusal):
    pair = "rqa", table("a.csv", header, first), "--cross", table("b.csv", header, second)
    plain = run_json("rqa", save("a.txt", NOISE[:200]), "--cross", save("b.txt", NOISE[:150]))["measures"]
    if refusal:
        error = run(*pair, status=1).stderr
        assert refusal in error
        assert "--align position" in error
    else:
        assert run_json(*pair)["measures"] == plain
    assert run_json(*pair, "--align", "position")["measures"] == plain
    assert run_json(*pair, "--cross-samples", "1:")["measures"] == plain


def test_a_checkpoint_by_position_names_that_option():
    pair = "rqa", table("a.csv", "date", DAYS), "--cross", table("b.csv", "date", DAYS[9:]), "--threshold", 1
    run(*pair, "--align", "position", "--checkpoint", "counts")
    assert "that time: --align position" in run(*pair, "--checkpoint", "counts", status=1).stderr


def test_a_checkpoint_of_what_is_now_missing_names_those_options():
    words = "rqa", table("a.csv", "date", DAYS[:50] + DAYS[60:], [-9999, *NOISE]), "--threshold", 1
    run(*words, "--gaps", "close", "--missing", "none", "--checkpoint", "counts")
    error = run(*words, "--checkpoint", "counts", status=1).stderr
    assert "--gaps close" in error
    assert "--missing none" in error


def test_hours_as_digits_are_dates():
    hours = [dt.datetime(2020, 1, 1) + dt.timedelta(hours=k) for k in range(100)]
    rows = run_csv("rqa", table("x.csv", "date", [f"{hour:%Y%m%d%H}" for hour in hours]), "--window", "1d")
    assert [row["end_date"] for row in rows] == [hour.isoformat() for hour in hours[23::24]]


def test_el_nino_meets_the_sunspots_of_its_own_years():
    nino, spots = (shared_file(f"data/signals/{name}") for name in ("nina34.data", "sunspots_monthly.dat"))
    pair = "rqa", nino, "--flatten", "--missing=-99.99", "--normalize", "--cross", spots
    found = run_json(*pair, "--profile", "--max-lag", "2y")
    assert (found["date"], found["end_date"]) == ("1948-01-01", "2009-06-01")
    counted = run_json(*pair, "--samples", ":738", "--cross-samples", "2389:", "--profile", "--max-lag", 24)
    assert found["profile"] == counted["profile"]
