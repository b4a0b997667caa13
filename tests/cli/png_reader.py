"""Reads PNG files with NumPy alone."""

import struct
import zlib
from pathlib import Path

import numpy as np


def unfiltered(kind, line, above, step):
    if kind == 0:
        return line
    if kind == 2:
        return [(byte + up) & 255 for byte, up in zip(line, above, strict=True)]
    row = []
    for k, byte in enumerate(line):
        left, corner = (row[k - step], above[k - step]) if k >= step else (0, 0)
        up = above[k]
        if kind == 4:
            guess = min((left, up, corner), key=lambda near, aim=left + up - corner: abs(aim - near))
        else:
            guess = left if kind == 1 else (left + up) // 2
        row.append((byte + guess) & 255)
    return row


def size(path):
    return struct.unpack(">II", Path(path).read_bytes()[16:24])


def lightness(path):
    """The first channel, from 0 for black to 1 for white, with the top row first."""
    data = Path(path).read_bytes()
    width, height, depth, colour = struct.unpack(">IIBB", data[16:26])
    packed, place = b"", 8
    while place < len(data):
        length, name = struct.unpack(">I4s", data[place : place + 8])
        if name == b"IDAT":
            packed += data[place + 8 : place + 8 + length]
        place += length + 12

    channels = {0: 1, 2: 3, 6: 4}[colour]
    lines = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1).tolist()
    rows = [[0] * len(lines[0])]
    for kind, *line in lines:
        rows.append(unfiltered(kind, line, rows[-1], channels))
    pixels = np.array(rows[1:], np.uint8)
    return np.unpackbits(pixels, axis=1, count=width) if depth == 1 else pixels[:, ::channels] / 255
