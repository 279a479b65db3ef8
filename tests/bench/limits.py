"""Times the refusal of input past each default limit, with workers idle and with all drawing animations.

Fails if a refusal takes 100 ms or a large allocation. Each case has a new server, whose peaks are its own.
"""

import contextlib
import http.client
import io
import json
import pathlib
import struct
import sys
import zlib

from PIL import Image

from bench import report
from bench.measure import CORES, megabytes, serving, timed
from support.server import wait_until

MIB = 2 ** 20
REPEATS = 5
MOST_SECONDS = 0.1
# Megabytes, apart from the body itself and one parsed copy of it. The widest JSON that is let through takes
# 4 MB as a tree, and repeats leave that in each of the front's two heaps.
MOST_GROWTH = 12
ANIMATION = "/v1/render?source=sample:poster&effect=disintegrate&format=apng&width=512&duration=48"
SETTINGS = {"max_result": "1GiB", "timeout": 30}


def saved(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def declaring(format, side):
    """A small file whose header claims side x side pixels."""
    file = bytearray(saved(Image.new("RGB", (8, 8)), format))
    if format == "PNG":
        file[16:24] = struct.pack(">II", side, side)
        file[29:33] = struct.pack(">I", zlib.crc32(file[12:29]))
    elif format == "JPEG":
        struct.pack_into(">HH", file, file.index(b"\xff\xc0") + 5, side, side)
    else:
        struct.pack_into("<HH", file, 6, side, side)
    return bytes(file)


def long_gif(count):
    frames = [Image.new("L", (2, 2), 255 * (index % 2)) for index in range(count)]
    return saved(frames[0], "GIF", save_all=True, append_images=frames[1:], duration=20)


def hose(**curve):
    return json.dumps({"effect": {"type": "hose", "curve": curve}}, separators=",:").encode()


def cases():
    """Name, query, body (or only the length that it declares) and what the refusal must say."""
    yield "body of 1 GiB", "", 2 ** 30, "FXD_MAX_BODY"
    for format in "PNG", "JPEG", "GIF":
        yield (f"{format} of 60,000 x 60,000", "effect=tear&format=gif", declaring(format, 60000),
               "FXD_MAX_SOURCE_PIXELS")
    yield "canvas of 16,000", "effect=hose&width=16000", b"", "FXD_MAX_SIDE"
    yield "derived side", "format=apng&width=999", saved(Image.new("L", (1, 9)), "PNG"), "FXD_MAX_SIDE"
    yield "72,000 frames", "effect=hose&format=apng&duration=600&fps=120", b"", "FXD_MAX_FRAMES"
    yield "source of 5,000 frames", "format=apng", long_gif(5000), "FXD_MAX_FRAMES"
    yield "4,000 x 4,000 x 50", "effect=hose&format=apng&width=4000&height=4000", b"", "FXD_MAX_RENDER_PIXELS"
    yield "JSON 4 million deep", "", b'{"a":' + b"[" * (4 * MIB), "nests"
    yield "JSON 4 million wide", "", b'{"a":[' + b"0," * (4 * MIB) + b"0]}", "values"
    yield "list of 15,000 points", "", hose(type="hermite", points=[[0, 1]] * 15000), "1000 items"
    yield "path of 200,000 commands", "", hose(type="path", d="M0 0" + "h1v1" * 100000), "10000 commands"
    yield "path of 8 MiB", "", hose(type="path", d="M0 0" + "h1v1" * (2 * MIB)), "1048576 bytes"


def refusal(server, query, body):
    with server.connect() as connection:
        declared, content = (body, b"") if isinstance(body, int) else (len(body), body)
        connection.sendall(f"POST /v1/render?{query} HTTP/1.1\r\nContent-Length: {declared}\r\n\r\n".encode())
        connection.sendall(content)
        response = http.client.HTTPResponse(connection)
        response.begin()
        return json.loads(response.read())["detail"]


@contextlib.contextmanager
def animating(server):
    with contextlib.ExitStack() as connections:
        for seed in range(2 * CORES):
            connection = connections.enter_context(server.connect())
            connection.sendall(f"GET {ANIMATION}&seed={seed} HTTP/1.1\r\n\r\n".encode())
        wanted = {"fxd_workers_busy": CORES, "fxd_queue_length": CORES}
        wait_until(lambda: server.metrics().items() >= wanted.items(), "the animations to fill every worker")
        yield


def slowest(client, query, body, cause):
    timings = [timed(lambda: refusal(client.server, query, body), client.cpu) for _ in range(REPEATS)]
    assert all(cause in timing.result for timing in timings), [timing.result for timing in timings]
    return max(timings, key=lambda timing: timing.wall)


def measure(name, query, body, cause, failures):
    with serving(**SETTINGS) as client:
        for pid in client.processes:
            with contextlib.suppress(PermissionError):  # the front lets only root forget its start-up peak
                pathlib.Path(f"/proc/{pid}/clear_refs").write_text("5")
        before = [megabytes(pid, "VmHWM") for pid in client.processes]
        idle = slowest(client, query, body, cause)
        growth = max(megabytes(pid, "VmHWM") - peak for pid, peak in zip(client.processes, before))
        with animating(client.server):
            busy = slowest(client, query, body, cause)
    size = 0 if isinstance(body, int) else len(body) / 1e6
    if max(idle.wall, busy.wall) >= MOST_SECONDS or growth > MOST_GROWTH + 2 * size:
        failures.append(name)
    figures = size, idle.wall * 1000, idle.cpu * 1000, busy.wall * 1000, growth
    return name, *(f"{figure:.1f}" for figure in figures)


def main():
    failures = []
    report.heading("Refusals", f"The slowest of {REPEATS}, from connecting to the end of the reply.")
    report.table(["input", "sent, MB", "idle, ms", "its CPU, ms", "busy, ms", "rise in peak memory, MB"],
                 (measure(*case, failures) for case in cases()))
    return f"Too slow or too large: {'; '.join(failures)}" if failures else 0


if __name__ == "__main__":
    sys.exit(main())
