"""Starts `clrecur view`, and asks it what its page asks."""

import http.client
import json
import subprocess
from urllib.parse import urlencode, urlsplit

import numpy as np
from program import command, environment


class Viewer:
    def __init__(self, *words, env=None, opens=False, stdin=subprocess.DEVNULL):
        self.process = subprocess.Popen(
            command("view", *words, "-q", *["--no-open"] * (not opens)),
            stdin=stdin,
            stdout=subprocess.PIPE,
            env=environment(**(env or {})),
        )
        self.address = self.process.stdout.readline().decode().strip()
        self.url = urlsplit(self.address)
        self.connection = self.connect()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()
        with self.process:
            self.process.terminate()

    def connect(self):
        return http.client.HTTPConnection(self.url.netloc, timeout=120)

    def get(self, path, method="GET", **headers):
        self.connection.request(method, path, headers=headers)
        response = self.connection.getresponse()
        response.body = response.read()
        return response

    def path_of(self, name, **query):
        return f"{self.url.path}api/{name}?{urlencode(query)}"

    def ask(self, name, **query):
        record, _, rest = self.get(self.path_of(name, **query)).body.partition(b"\n")
        return json.loads(record) | {"bytes": rest}

    def picture(self, name, **query):
        answer = self.ask(name, **query)
        assert "error" not in answer, answer["error"]
        return np.frombuffer(answer["bytes"]).reshape(answer["width"], answer["height"])


def area_means(matrix, rows, columns):
    """The share of each pixel that is set, by cutting each cell into as many parts as there are pixels."""
    for pixels in rows, columns:
        matrix = np.repeat(matrix, pixels, 0).reshape(pixels, -1, matrix.shape[1]).mean(1).T
    return matrix
