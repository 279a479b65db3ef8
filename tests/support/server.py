"""Runs the program under test, and talks to it as a client would."""

import json
import os
import pathlib
import signal
import socket
import subprocess
import time

import requests

from support import pixels

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FXD", str(ROOT / "build" / "fxd"))
SANITIZED = b"__asan_init" in pathlib.Path(PROGRAM).read_bytes()
PATIENCE = 120  # seconds; only ever reached by a failing test


def environment(**settings):
    """This process's environment with the given FXD_ settings. Of its own, only FXD_DEVICE stays."""
    kept = {name: value for name, value in os.environ.items()
            if name == "FXD_DEVICE" or not (name.startswith("FXD_") or name == "PORT")}
    return kept | {f"FXD_{name.upper()}": str(value) for name, value in settings.items() if value is not None}


def run_fxd(*words, stdin=b"", cwd=None, env=None, **settings):
    """Runs one command to its end. `env` adds variables."""
    return subprocess.run([PROGRAM, *map(str, words)], input=stdin, capture_output=True, cwd=cwd,
                          env=environment(**settings) | (env or {}), timeout=PATIENCE)


def wait_until(condition, what="the condition"):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def problem(reply, status, code):
    """Asserts that the reply is this error, and returns its document."""
    assert reply.status_code == status, reply.content[:600]
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.headers["Cache-Control"] == "no-store"
    document = json.loads(reply.content.decode("utf-8"))
    assert (document["status"], document["code"]) == (status, code), document
    assert document["title"] and document["detail"]
    return document


class Server:
    """`fxd serve` on a free loopback port. Settings are named in lower case; `env` adds variables."""

    def __init__(self, folder, env=None, **settings):
        self.log_path = pathlib.Path(folder) / "log"
        defaults = {"port": 0, "workers": 1, "timeout": PATIENCE}
        self.environment = environment(**defaults | settings) | {"XDG_STATE_HOME": str(folder)} | (env or {})
        self.process = self.url = None
        self.killed = False

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def start(self, wait_for="ready"):
        with open(self.log_path, "wb") as log:
            self.process = subprocess.Popen([PROGRAM, "serve"], env=self.environment, stderr=log,
                                            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        self.killed = False

        def announced():
            assert self.process.poll() is None, self.log_text()
            return [line for line in self.log() if line["message"] == wait_for]

        self.url = wait_until(announced, "the server to start")[0]["url"]
        return self

    def stop(self):
        """Asks the server to stop, and asserts that it ends cleanly and that no sanitizer complained."""
        if self.process.poll() is None:
            self.process.terminate()
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        log = self.log_text()
        assert status == 0 or self.killed, log[-4000:]
        assert "Sanitizer" not in log and "runtime error" not in log, log[-6000:]

    def kill(self):
        self.killed = True
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def log_text(self):
        return self.log_path.read_text(errors="replace")

    def log(self):
        """The finished lines of the log, parsed."""
        return [json.loads(line) for line in self.log_text().split("\n")[:-1] if line.startswith("{")]

    def workers(self):
        """Process ids."""
        return children_of(self.process.pid)

    def metrics(self, **options):
        """By series, labels included."""
        lines = self.get("/metrics", **options).text.splitlines()
        return {line.rsplit(" ", 1)[0]: float(line.rsplit(" ", 1)[1]) for line in lines if line[0] != "#"}

    def connect(self):
        """A bare socket, for what a well-behaved client cannot send."""
        return socket.create_connection(("127.0.0.1", int(self.url.rsplit(":", 1)[1])), timeout=PATIENCE)

    def call(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, **{"timeout": PATIENCE} | options)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, **options):
        return self.call("POST", path, **options)

    def submit(self, request, path="/v1/render", headers=None, **parts):
        """Posts a request as JSON, or as multipart with the parts' bytes. Returns whatever comes back."""
        if not parts:
            return self.post(path, json=request, headers=headers)
        files = {name: (name, content) for name, content in parts.items()}
        return self.post(path, files={"request": (None, json.dumps(request))} | files, headers=headers)

    def render(self, request, **parts):
        """The same, asserting success."""
        reply = self.submit(request, **parts)
        assert reply.status_code == 200, reply.text
        return reply

    def still(self, request, **parts):
        """The result as straight RGBA, indexed [y, x, channel]."""
        return pixels.decode(self.render(request, **parts).content)

    def frames(self, request, **parts):
        """Every frame of an animation, losslessly and with none merged."""
        return pixels.decode_zip(self.render(request | {"format": "zip"}, **parts).content)


def children_of(pid):
    """The live children of a process."""
    found = []
    for stat in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if int(parent) == pid and state != "Z":
            found.append(int(stat.parent.name))
    return sorted(found)
