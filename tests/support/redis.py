"""A real Redis server on loopback, closed by a password. REDIS_SERVER names another, such as Valkey."""

import contextlib
import os
import random
import socket
import subprocess
import urllib.parse

from support.server import PATIENCE, wait_until

# Debian's redis-server package is a system service and a link to this program, which goes by its first word.
PROGRAM = os.environ.get("REDIS_SERVER", "redis-check-rdb")
PASSWORD = "hunter2 @/:%s"
DATABASE = 3


def free_port():
    """Below the range that the kernel hands out, so that it stays free while its server restarts."""
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().randrange(20000, 32000)))
            return probe.getsockname()[1]


class Redis:
    """Keeps its append-only file in `folder`, synced on every write as docs/jobs.md asks."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://:{urllib.parse.quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{DATABASE}"
        self.process = None

    def start(self):
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": PASSWORD, "dir": self.folder,
                   "appendonly": "yes", "appendfsync": "always", "save": ""}
        words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        self.process = subprocess.Popen(["redis-server", *words], executable=PROGRAM,
                                        stdout=subprocess.DEVNULL)

        def answers():
            assert self.process.poll() is None, "the Redis server ended"
            return self._client("PING").stdout == b"PONG\n"

        wait_until(answers, "Redis to start")
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, commands):
        """Runs lines as redis-cli reads them, and returns the replies' text."""
        return self._client(commands, check=True).stdout.decode(errors="backslashreplace").strip()

    def _client(self, commands, check=False):
        return subprocess.run(["redis-cli", "-h", "127.0.0.1", "-p", str(self.port), "-n", str(DATABASE)],
                              input=commands.encode(), env=os.environ | {"REDISCLI_AUTH": PASSWORD},
                              capture_output=True, check=check, timeout=PATIENCE)
