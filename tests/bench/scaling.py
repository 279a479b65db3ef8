"""How much sooner one animation is done on more cores."""

import concurrent.futures
import contextlib
import os
import statistics

from bench import report
from bench.measure import CORES, serving
from bench.subjects import ANIMATION, EFFECTS, FRAMES, SIDE, source_for

FORMATS = ["apng", "gif", "webp", "zip", "sheet", "mp4"]
CORE_COUNTS = [2 ** power for power in range(CORES.bit_length())]
ROUNDS = 9
LEAST_GAIN = 1.8  # from a second core


def serve_on(servers, cores):
    """A server, ffmpeg included, that may use only these cores. The client stays free."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        return servers.enter_context(serving(workers=len(cores)))
    finally:
        os.sched_setaffinity(0, allowed)


def row(clients, twin, request, source):
    """The servers take turns, so that a change in the machine's speed meets them all."""
    gains, results, alone = [], set(), []
    with concurrent.futures.ThreadPoolExecutor(2) as threads:
        for _ in range(ROUNDS):
            first, *others = (client.time(request, source) for client in clients)
            apart = list(threads.map(lambda client: client.time(request, source).wall, (clients[0], twin)))
            gains.append([sum(first.wall / wall for wall in apart),
                          *(first.wall / other.wall for other in others)])
            results |= {timing.result.content for timing in (first, *others)}
            alone.append(first.wall)
    assert len(results) == 1, "the bytes depend on the workers"
    medians = [statistics.median(column) for column in zip(*gains)]
    return [request["format"], request["effect"], report.ms(statistics.median(alone)),
            *map(report.times, medians), report.verdict(medians[1] >= LEAST_GAIN)]


def run(photographs):
    report.heading("Scaling", f"One animation of {SIDE} x {SIDE} and {FRAMES} frames, on an idle server "
                   "with a worker for each of its cores. `Apart` is what the machine gives: two one-core "
                   "servers with an animation each.")
    cores = sorted(os.sched_getaffinity(0))
    with contextlib.ExitStack() as servers:
        clients = [serve_on(servers, cores[:count]) for count in CORE_COUNTS]
        twin = serve_on(servers, [cores[1]])
        report.table(["format", "effect", "one core", "apart", *CORE_COUNTS[1:], f"{LEAST_GAIN}x on two"],
                     (row(clients, twin, ANIMATION | {"format": output, "effect": effect},
                          source_for(effect, photographs.png())) for output in FORMATS for effect in EFFECTS))
