"""The service's own promises: start-up, memory, the cache, and latency under load."""

import concurrent.futures
import pathlib
import statistics
import tempfile
import threading
import time

from bench import report
from bench.measure import CORES, load, median, megabytes, serving, timed
from bench.subjects import ANIMATION, EFFECTS, FRAMES, SIDE, THUMBNAIL, looks, source_for
from support.server import run_fxd

APNG = ANIMATION | {"format": "apng"}
# Ten times the work may take this much longer than ten times the time, or this much more memory.
LINEAR, FLAT = 1.2, 1.2
# A JIT takes several times this many seconds.
LEAST_JIT = 0.03


def below(name, value, limit, unit):
    return [name, f"{value:,.{2 if value < 10 else 0}f} {unit}", f"under {limit:g} {unit}",
            report.verdict(value < limit)]


def start_up(photographs):
    def seconds_to_ready(cache):
        began = time.perf_counter()
        with serving(env=cache):
            return time.perf_counter() - began

    def command(folder, cache, effect):
        words = [f"{key}={value}" for key, value in (THUMBNAIL | {"effect": effect}).items()]
        return timed(lambda: run_fxd("render", "in.jpg", *words, "-o", "out.png", cwd=folder,
                                     env=cache).check_returncode())

    with tempfile.TemporaryDirectory() as folder:
        cache = {"MESA_SHADER_CACHE_DIR": folder}
        yield below("Ready, with no shader cache", seconds_to_ready(cache), 6, "s")
        yield below("Ready, with a warm one", seconds_to_ready(cache), 1.5, "s")
        pathlib.Path(folder, "in.jpg").write_bytes(photographs.jpegs[0])
        for effect in ["none", *EFFECTS]:
            taken = median(lambda: command(folder, cache, effect), 5).wall
            yield below(f"`fxd render`, a thumbnail with `{effect}`", taken * 1000, 150, "ms")


def first_requests(photographs):
    """With no shader cache, so that a JIT cannot hide. A canvas may be a power of two either way, or not."""
    with serving(workers=1, env={"MESA_SHADER_CACHE_DISABLE": "true"}) as client:
        extras = {}
        for name, request in looks(client).items():
            for width, height in (128, 128), (150, 128), (128, 90), (301, 203), (512, 512):
                sized = request | {"width": width, "height": height}
                source = source_for(request["effect"], photographs.png(256))
                first, later = (client.time(sized, source).cpu for _ in range(2))
                extras[f"{name} at {width} x {height}"] = first - later
        worst = max(extras, key=extras.get)
        yield below(f"A first request's extra CPU, worst of {len(extras)} ({worst})", extras[worst] * 1000,
                    LEAST_JIT * 1000, "ms")


def memory_and_cache(photographs):
    hits = 3000
    with serving(workers=1, cache_size="128MiB") as client:
        front, worker = client.processes
        yield below("Idle front process", megabytes(front), 30, "MB")
        for effect in EFFECTS:
            client.render(APNG | {"effect": effect}, source_for(effect, photographs.png()))
        yield below("A worker, after an APNG of each effect", megabytes(worker), 150, "MB")
        yield below("Its peak", megabytes(worker, "VmHWM"), 150, "MB")
        request = THUMBNAIL | {"source": "sample:poster", "effect": "tear"}
        client.render(request)
        timing = timed(lambda: {client.render(request).headers["X-Cache"] for _ in range(hits)}, client.cpu)
        assert timing.result == {"hit"}
        yield below("CPU for a cache hit", timing.cpu / hits * 1000, 0.2, "ms")


def cpu_and_peak(client, request, source, repeats=1):
    timing = client.time(request, source, repeats)
    return timing.cpu, megabytes(client.processes[1], "VmHWM")


def growth(photographs):
    large = round(SIDE * 10 ** 0.5)
    for effect in EFFECTS:
        request, source = APNG | {"effect": effect}, source_for(effect, photographs.png())
        with serving(workers=1, max_result="1GiB") as client:
            usual, peak = cpu_and_peak(client, request, source, repeats=3)
            long, long_peak = cpu_and_peak(client, request | {"duration": 10 * APNG["duration"]}, source)
            wide = client.time(request | {"width": large, "height": large},
                               source_for(effect, photographs.png(large))).cpu
        yield below(f"`{effect}`, CPU for {10 * FRAMES} frames", long / usual, 10 * LINEAR, "times")
        yield below(f"`{effect}`, a worker's peak memory for them", long_peak / peak, FLAT, "times")
        yield below(f"`{effect}`, CPU for ten times the pixels", wide / usual, 10 * LINEAR, "times")


def latency(photographs):
    def thumbnails():
        waits = [client.time(THUMBNAIL, photographs.jpegs[0]).wall for _ in range(300)]
        percentiles = statistics.quantiles(waits, n=100)
        return f"{report.ms(percentiles[49])}, {report.ms(percentiles[98])} ms"

    with serving() as client, concurrent.futures.ThreadPoolExecutor(1) as background:
        yield ["A thumbnail's median and 99th percentile, idle", thumbnails(), "", ""]
        done = threading.Event()
        animations = background.submit(load, client.server, APNG | {"effect": "disintegrate"},
                                       [photographs.png()], lambda: not done.is_set())
        try:
            busy = thumbnails()
        finally:
            done.set()
        yield [f"The same while animations ({animations.result()} in all) fill {CORES} workers", busy, "", ""]


def run(photographs):
    report.heading("Service", f"Animations are APNG, and usually {SIDE} x {SIDE} with {FRAMES} frames.")
    parts = [start_up, first_requests, memory_and_cache, growth, latency]
    report.table(["", "measured", "floor", "met"], (row for part in parts for row in part(photographs)))
