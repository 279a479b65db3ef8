"""How much sooner one animation is done by more workers."""

import contextlib
import statistics

from bench import report
from bench.measure import CORES, serving
from bench.subjects import ANIMATION, EFFECTS, FRAMES, SIDE, source_for

FORMATS = ["apng", "gif", "webp", "zip", "sheet", "mp4"]
WORKER_COUNTS = [2 ** power for power in range(max(CORES, 2).bit_length())]
ROUNDS = 7
LEAST_GAIN = 1.8  # from a second worker


def row(clients, request, source):
    """The servers take turns, so that a change in the machine's speed meets them all."""
    rounds = [[client.time(request, source) for client in clients] for _ in range(ROUNDS)]
    assert len({timing.result.content for timings in rounds for timing in timings}) == 1, "the bytes differ"
    gains = [statistics.median(timings[0].wall / timings[column].wall for timings in rounds)
             for column in range(1, len(clients))]
    alone = statistics.median(timings[0].wall for timings in rounds)
    return [request["format"], request["effect"], report.ms(alone), *map(report.times, gains),
            report.verdict(gains[0] >= LEAST_GAIN)]


def run(photographs):
    report.heading("Scaling", f"One animation of {SIDE} x {SIDE} and {FRAMES} frames, on an idle server.")
    with contextlib.ExitStack() as servers:
        clients = [servers.enter_context(serving(workers=count)) for count in WORKER_COUNTS]
        report.table(["format", "effect", "one worker", *WORKER_COUNTS[1:], f"{LEAST_GAIN}x on two"],
                     (row(clients, ANIMATION | {"format": output, "effect": effect},
                          source_for(effect, photographs.png())) for output in FORMATS for effect in EFFECTS))
