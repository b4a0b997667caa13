"""Writes simulated recordings for the studies of docs/studies.md into the working folder. It needs NumPy."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
rng = np.random.default_rng(1)


def rhythm(length: int, period: float, memory: float) -> Floats:
    """Noise that rings with this period in samples, and has a deviation of 1."""
    spectrum = np.fft.rfft(rng.normal(size=length))
    turn = np.exp(-2j * np.pi * np.fft.rfftfreq(length))
    signal = np.fft.irfft(
        spectrum / (1 - 2 * memory * np.cos(2 * np.pi / period) * turn + (memory * turn) ** 2), length
    )
    return np.asarray(signal / signal.std())


def save(name: str, columns: dict[str, Any]) -> None:
    texts = [np.round(each, 4) if np.asarray(each).dtype.kind == "f" else each for each in columns.values()]
    rows = [columns, *zip(*texts, strict=True)]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def sleep() -> None:
    """Ten minutes at 50 Hz. Slow waves take over, and the two frontal channels share them."""
    length = 30_000
    depth = 1 / (1 + np.exp((15_000 - np.arange(length)) / 1500))
    frontal = rhythm(length, 40, 0.95)
    slow = {
        "Fp1": frontal,
        "Fp2": frontal,
        "Cz": 0.6 * frontal + 0.8 * rhythm(length, 40, 0.95),
        "Oz": rhythm(length, 40, 0.95),
    }
    channels = {
        name: 50 * depth * waves + (15 - 10 * depth) * rhythm(length, 5, 0.7) for name, waves in slow.items()
    }
    save("sleep.csv", {"time (s)": np.arange(length) / 50, **channels})


def heart() -> None:
    """Intervals between beats. Under stress they follow breathing less, and blood pressure more."""
    for name, mean, breathing, pressure in ("rest", 900, 35, 25), ("stress", 700, 10, 30):
        beats = mean + breathing * rhythm(2400, 4, 0.8) + pressure * rhythm(2400, 14, 0.85)
        save(f"{name}.csv", {"RR (ms)": np.round(beats).astype(int)})


def climate() -> None:
    """Monthly means with seasons and warming. The land follows the sea by five months."""
    months = np.arange(1200)
    swing = rhythm(1205, 48, 0.9)
    season, warming = np.cos(2 * np.pi * months / 12), months / 800
    sea = 26 + 1.5 * season + warming + swing[5:] + 0.1 * rng.normal(size=1200)
    land = 15 - 6 * season + 2 * warming + 0.8 * swing[:-5] + 0.3 * rng.normal(size=1200)
    sea[400:430] = np.nan
    save("climate.csv", {"date": np.datetime64("1920-01") + months, "sea": sea, "land": land})


def dyads() -> None:
    """Where a parent and a child look, frame by frame. The child tends to follow by four frames."""
    targets = np.array(["toy", "partner's face", "picture book", "away"])
    names = [f"dyad{number}" for number in range(1, 13)]
    for name in names:
        parent, own = (np.repeat(rng.choice(targets, 200), rng.integers(3, 12, 200))[:604] for _ in range(2))
        follows = np.repeat(rng.random(30) < 0.5, 20)
        save(f"dyads/{name}_parent.csv", {"frame": range(600), "gaze": parent[4:]})
        save(
            f"dyads/{name}_child.csv", {"frame": range(600), "gaze": np.where(follows, parent[:-4], own[4:])}
        )
    files = {
        role: [f"{name}_{who}.csv" for name in names]
        for role, who in [("first", "parent"), ("second", "child")]
    }
    save("dyads/pairs.csv", {**files, "age": [9, 12] * 6})


def machines() -> None:
    """Vibrations of 60 bearings. A worn one has the same spectrum, but comes in bursts."""
    worn = np.arange(60) % 2
    bursts = [np.exp(0.6 * rhythm(400, 1000, 0.93)) if each else 1 for each in worn]
    np.save("vibrations.npy", [burst * rhythm(400, 8, 0.7) for burst in bursts])
    np.save("worn.npy", worn)


if __name__ == "__main__":
    for write in sleep, heart, climate, dyads, machines:
        write()
