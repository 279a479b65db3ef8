"""How much sooner one animation is done on more cores."""

import concurrent.futures
import contextlib
import os
import statistics

from bench import report
from bench.measure import CORES, for_seconds, serving
from bench.subjects import ANIMATION, EFFECTS, FPS, SIDE, source_for

CLIPS = [{"format": output} for output in ("apng", "gif", "webp", "zip", "sheet", "mp4", "webm")]
CLIPS += [{"format": output, "duration": 4 * ANIMATION["duration"]} for output in ("apng", "gif")]
CORE_COUNTS = [2 ** power for power in range(1, CORES.bit_length())]
FEWEST_ROUNDS, SECONDS_A_ROW = 5, 10  # quick clips are the noisiest, and get the most rounds
LEAST_GAIN = 1.8  # from a second core


def serve_on(servers, cores):
    """A server, ffmpeg included, that may use only these cores. The client stays free."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        return servers.enter_context(serving(workers=len(cores)))
    finally:
        os.sched_setaffinity(0, allowed)


def row(singles, clients, request, source):
    """The servers take turns, so that a change in the machine's speed meets them all."""
    def time(client):
        return client.time(request, source)

    rounds, results = [], set()
    has_time = for_seconds(SECONDS_A_ROW)
    with concurrent.futures.ThreadPoolExecutor(len(singles)) as threads:
        while len(rounds) < FEWEST_ROUNDS or has_time():
            alone = statistics.harmonic_mean([time(client).wall for client in singles])
            shared, apart = [time(client) for client in clients], list(threads.map(time, singles))
            rounds.append([alone, sum(alone / timing.wall for timing in apart),
                           *(alone / timing.wall for timing in shared)])
            results |= {timing.result.content for timing in shared + apart}
    assert len(results) == 1, "the bytes depend on the workers"
    alone, *gains = (statistics.median(column) for column in zip(*rounds))
    return [request["format"], round(request["duration"] * FPS), request["effect"], report.ms(alone),
            *map(report.times, gains), report.verdict(gains[1] >= LEAST_GAIN)]


def run(photographs):
    report.heading("Scaling", f"One animation of {SIDE} x {SIDE}, on an idle server "
                   "with a worker for each of its cores. `Apart` is what the machine gives: two one-core "
                   "servers with an animation each.")
    cores = sorted(os.sched_getaffinity(0))
    with contextlib.ExitStack() as servers:
        clients = [serve_on(servers, cores[:count]) for count in CORE_COUNTS]
        singles = [serve_on(servers, [core]) for core in cores[:2]]  # one core may be slower than the other
        columns = ["format", "frames", "effect", "one core", "apart", *CORE_COUNTS, f"{LEAST_GAIN}x on two"]
        report.table(columns, (row(singles, clients, ANIMATION | clip | {"effect": effect},
                                   source_for(effect, photographs.png()))
                               for clip in CLIPS for effect in EFFECTS))
