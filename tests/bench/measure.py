"""Stopwatches, and an HTTP client light enough to share the cores with the server."""

import concurrent.futures
import contextlib
import http.client
import itertools
import json
import os
import pathlib
import re
import resource
import tempfile
import time
import urllib.parse
from dataclasses import dataclass

from support.server import Server

CORES = len(os.sched_getaffinity(0))
LONGEST_IDLE = 30  # seconds; well short of when the server drops a connection


@dataclass
class Timing:
    """In seconds. `cpu` is that of whoever did the work, and `result` is what the work returned."""
    wall: float
    cpu: float
    result: object = None


@dataclass
class Reply:
    content: bytes
    headers: http.client.HTTPMessage

    def kept(self):
        return Reply(bytes(self.content), self.headers)

    @property
    def stages(self):
        """Seconds by name, from Server-Timing."""
        spans = re.findall(r"(\w+);dur=([\d.]+)", self.headers["Server-Timing"])
        return {name: float(milliseconds) / 1000 for name, milliseconds in spans}


def children_cpu():
    """Seconds used by the programs that this one has run to their end."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def process_cpu(pid):
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid() returns on Linux


def megabytes(pid, field="VmRSS"):
    """Resident memory; VmHWM is its peak."""
    return int(re.search(rf"{field}:\s*(\d+)", pathlib.Path(f"/proc/{pid}/status").read_text())[1]) * 1024e-6


def timed(work, cpu_clock=children_cpu):
    cpu, wall = cpu_clock(), time.perf_counter()
    result = work()
    return Timing(time.perf_counter() - wall, cpu_clock() - cpu, result)


def median(measure, repeats):
    """The run whose wall time is in the middle."""
    return sorted((measure() for _ in range(repeats)), key=lambda timing: timing.wall)[repeats // 2]


def render_target(request):
    return "/v1/render?" + urllib.parse.urlencode(request)


class Client:
    """One kept-alive connection. A request is a dictionary of dotted keys, and its source is the body."""

    def __init__(self, server):
        self.server = server
        self.processes = [server.process.pid, *server.workers()]
        self.connection = http.client.HTTPConnection(urllib.parse.urlsplit(server.url).netloc)
        self.inbox = memoryview(b"")  # used again, since fresh memory would cost more than the transfer
        self.last_used = time.monotonic()

    def _exchange(self, target, body):
        """The reply's content is a view of the inbox."""
        if time.monotonic() - self.last_used > LONGEST_IDLE:
            self.connection.close()
        self.last_used = time.monotonic()
        self.connection.request("GET" if body is None else "POST", target, body)
        response = self.connection.getresponse()
        if response.length > len(self.inbox):
            self.inbox = memoryview(bytearray(response.length))
        content = self.inbox[:response.readinto(self.inbox[:response.length])]
        if response.status >= 300:
            raise RuntimeError(f"{target}: {bytes(content).decode()}")
        return Reply(content, response.headers)

    def call(self, target, body=None):
        return self._exchange(target, body).kept()

    def json(self, target, body=None):
        return json.loads(self.call(target, body).content)

    def render(self, request, source=None):
        return self.call(render_target(request), source)

    def cpu(self):
        """Seconds used by the front process and its workers, but not by ffmpeg."""
        return sum(map(process_cpu, self.processes))

    def time(self, request, source=None, repeats=1):
        def once():
            timing = timed(lambda: self._exchange(render_target(request), source), self.cpu)
            return Timing(timing.wall, timing.cpu, timing.result.kept())

        return median(once, repeats)


@contextlib.contextmanager
def serving(**settings):
    """A client of a new server, by default with a worker for each core and no result cache."""
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder, **{"workers": CORES, "cache_size": 0} | settings) as server:
            client = Client(server)
            with contextlib.closing(client.connection):
                yield client


def repeat_while(going, work, sources):
    """Does the work on each source in turn, round and round. Returns how often."""
    for count, source in enumerate(itertools.cycle(sources)):
        if not going():
            return count
        work(source)


def load(server, request, sources, going):
    """Keeps two requests in flight for each worker, so that none waits. Returns how many were sent."""
    def send():
        client = Client(server)
        with contextlib.closing(client.connection):
            return repeat_while(going, lambda source: client.render(request, source), sources)

    connections = 2 * len(server.workers())
    with concurrent.futures.ThreadPoolExecutor(connections) as threads:
        return sum(sent.result() for sent in [threads.submit(send) for _ in range(connections)])


def for_seconds(seconds):
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end
