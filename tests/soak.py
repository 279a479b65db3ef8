"""Loads a server of its own to twice its capacity with good, bad and abandoned requests, and kills workers.

Every answer must be the bytes that the idle server gave, or a clean error, and nothing may grow.
"""

import argparse
import collections
import concurrent.futures
import hashlib
import io
import itertools
import json
import os
import pathlib
import random
import re
import signal
import statistics
import tempfile
import threading
import time

from PIL import Image

from support import pixels
from support.server import ROOT, Server, problem, wait_until

WORKERS, QUEUE = 2, 4
CLIENTS = 2 * (WORKERS + QUEUE)
MOST_REQUESTS_A_SECOND = 200
KILL_PAUSE = 2, 8  # seconds, least and most
MIB = 2 ** 20
# Of the least memory in use, from the second quarter of the run to the last. A worker keeps up to 32 MiB of
# freed memory for its next render, and may hold none of that at one moment and all of it for a long while.
MOST_FRONT_GROWTH, MOST_WORKER_GROWTH = 4 * MIB, 36 * MIB

STILL_FORMATS, STILL_SIDES = ["png", "jpeg"], [17, 128, 256, 701, 1280]
ANIMATION_FORMATS, ANIMATION_SIDES = ["apng", "gif", "webp", "mp4", "webm", "zip", "sheet"], [33, 128, 250]
SOURCES = [pixels.encode(pixels.card(301, 203)), pixels.encode(pixels.card(1603, 1201)[..., :3], "JPEG")]
# Query, body, status, code.
BAD = [
    ("", b'{"effect": "hose", ', 400, "malformed_request"),
    ("", b'{"effect": [' + b"0," * 60000 + b"0]}", 400, "malformed_request"),
    ("?effect=hose&widht=1", b"", 400, "unknown_field"),
    ("?effect=hose&at=2", b"", 400, "invalid_value"),
    ("?source=http://127.0.0.1:9/a.png", b"", 403, "address_not_allowed"),
    ("", bytes(2 * MIB + 1), 413, "body_too_large"),
    ("?effect=hose&width=5000", b"", 422, "over_limit"),
    ("?effect=tear&format=gif", b"no picture", 422, "unsupported_picture"),
    ("?effect=tear", SOURCES[1][:9000], 422, "damaged_picture"),
    ("?effect=hose&width=64&max_bytes=20", b"", 422, "over_budget"),
]

Case = collections.namedtuple("Case", "request source digest")


def requests_to_try(chance, count):
    """The examples, in turn as stills and as animations, in every format."""
    examples = [json.loads(path.read_text()) for path in sorted(ROOT.glob("api/examples/*.json"))]
    chance.shuffle(examples)
    formats = itertools.cycle([name for pair in zip(ANIMATION_FORMATS, itertools.cycle(STILL_FORMATS))
                               for name in pair])
    for example, format in itertools.islice(zip(itertools.cycle(examples), formats), count):
        sides = STILL_SIDES if format in STILL_FORMATS else ANIMATION_SIDES
        yield {"effect": example["effect"], "format": format, "width": chance.choice(sides), "duration": 0.4}


def learn(server, request, source):
    reply = server.render(request, source=source)
    if request["format"] in STILL_FORMATS + ["apng", "gif", "webp"]:
        assert Image.open(io.BytesIO(reply.content)).width == request["width"]
    return Case(request, source, hashlib.sha256(reply.content).digest())


def private_bytes(pid):
    return 1024 * int(re.search(r"RssAnon:\s*(\d+)", pathlib.Path(f"/proc/{pid}/status").read_text())[1])


class Soak:
    def __init__(self, server, cases, seconds):
        self.server, self.cases, self.seconds = server, cases, seconds
        self.over = threading.Event()
        self.kills = 0
        # Never killed, since a new worker would hide a leak.
        self.elder = server.workers()[0]
        self.samples = collections.defaultdict(list)

    def ask_well(self, chance):
        case = chance.choice(self.cases)
        # Bytes after a picture's end change the cache key and not the result.
        source = case.source + (chance.randbytes(8) if chance.random() < 0.7 else b"")
        reply = self.server.submit(case.request, source=source)
        if reply.status_code == 429:
            return self.back_off(reply, chance)
        if reply.status_code == 500:
            assert "(Killed)" in problem(reply, 500, "render_failed")["detail"], reply.text
            return "worker killed"
        assert reply.status_code == 200, reply.text
        assert hashlib.sha256(reply.content).digest() == case.digest, f"other bytes for {case.request}"
        return f"correct, cache {reply.headers['X-Cache']}"

    def ask_badly(self, chance):
        query, body, status, code = chance.choice(BAD)
        reply = self.server.post("/v1/render" + query, data=body)
        if reply.status_code == 429:
            return self.back_off(reply, chance)
        if reply.status_code == 500 and "(Killed)" in reply.text:
            return "worker killed"
        problem(reply, status, code)
        return "refused rightly"

    def hang_up(self, chance):
        """During the upload, or during the render."""
        query = f"effect=disintegrate&format=gif&width=128&duration=9&seed={chance.randrange(3)}"
        head = f"POST /v1/render?{query} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(SOURCES[0])}\r\n\r\n"
        with self.server.connect() as client:
            client.sendall(head.encode() + SOURCES[0][:chance.choice([100, None, None])])
            time.sleep(chance.uniform(0, 0.3))
        return "hung up"

    def back_off(self, reply, chance):
        problem(reply, 429, "busy")
        self.over.wait(chance.uniform(0, 0.4) * int(reply.headers["Retry-After"]))
        return "busy"

    def be_client(self, chance):
        outcomes = collections.Counter()
        for _ in range(int(self.seconds * MOST_REQUESTS_A_SECOND / CLIENTS)):
            if self.over.is_set():
                break
            (act,) = chance.choices([self.ask_well, self.ask_badly, self.hang_up], [80, 15, 5])
            outcomes[act(chance)] += 1
        return outcomes

    def kill_workers(self, chance):
        while not self.over.wait(chance.uniform(*KILL_PAUSE)):
            if victims := [pid for pid in self.server.workers() if pid != self.elder]:
                os.kill(chance.choice(victims), signal.SIGKILL)
                self.kills += 1

    def sample(self):
        self.samples["front"].append(private_bytes(self.server.process.pid))
        self.samples["worker"].append(private_bytes(self.elder))

    def run(self, seed):
        """Counts the outcomes. The first failed check ends the run."""
        end = time.monotonic() + self.seconds
        with concurrent.futures.ThreadPoolExecutor(CLIENTS + 1) as threads:
            clients = [threads.submit(self.be_client, random.Random(f"{seed} {n}")) for n in range(CLIENTS)]
            killer = threads.submit(self.kill_workers, random.Random(seed))
            try:
                while time.monotonic() < end:
                    done, _ = concurrent.futures.wait(clients + [killer], 0.25, "FIRST_EXCEPTION")
                    for future in done:
                        future.result()
                    self.sample()
            finally:
                self.over.set()
        return sum((client.result() for client in clients), collections.Counter())


def idle_descriptors(server):
    """Waits until nothing is in hand. The least of several readings leaves out connections just closing."""
    idle = {"fxd_workers_ready": WORKERS, "fxd_workers_busy": 0, "fxd_queue_length": 0, "fxd_held_bytes": 0}
    wait_until(lambda: server.metrics().items() >= idle.items(), "the server to hold nothing")
    return min(time.sleep(0.05) or server.metrics()["process_open_fds"] for _ in range(10))


def check_flat(name, samples, most_growth):
    quarters = [samples[n * len(samples) // 4:(n + 1) * len(samples) // 4] for n in range(4)]
    print(f"{name} memory by quarter, least/median/most MiB:",
          *("/".join(f"{of(part) / MIB:.1f}" for of in (min, statistics.median, max)) for part in quarters))
    assert min(quarters[3]) - min(quarters[1]) <= most_growth, f"the {name} grew"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--cases", type=int, default=84, help="different good requests")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    settings = {"workers": WORKERS, "queue": QUEUE, "cache_size": "4MiB", "max_body": "2MiB"}
    with tempfile.TemporaryDirectory() as folder, Server(folder, **settings) as server:
        cases = [learn(server, request, chance.choice(SOURCES))
                 for request in requests_to_try(chance, options.cases)]
        descriptors = idle_descriptors(server)
        soak = Soak(server, cases, options.seconds)
        outcomes = soak.run(options.seed)
        left_open, metrics = idle_descriptors(server), server.metrics()

        print(f"{outcomes.total()} requests from {CLIENTS} clients in {options.seconds:.0f} s:",
              ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
        print(f"{soak.kills} workers killed, {metrics['fxd_worker_crashes_total']:.0f} replaced")
        print(f"descriptors at rest: {descriptors:.0f} before, {left_open:.0f} after")
        check_flat("front", soak.samples["front"], MOST_FRONT_GROWTH)
        check_flat("worker", soak.samples["worker"], MOST_WORKER_GROWTH)
        assert left_open <= descriptors, "descriptors leaked"
        assert metrics["fxd_worker_crashes_total"] == soak.kills, "a worker died by itself"
        assert soak.kills and outcomes["busy"] and outcomes["correct, cache miss"], "the run was too gentle"


if __name__ == "__main__":
    main()
