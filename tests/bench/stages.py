"""Where the time of a request goes."""

from bench import report
from bench.measure import serving
from bench.subjects import ANIMATION, EFFECTS, FRAMES, SIZES, source_for

STAGES = ["decode", "bake", "draw", "encode"]
MOST_CPU_PER_FRAME = 0.025


def stage_row(client, effect, side, request, photographs, repeats):
    timing = client.time(request | {"effect": effect, "width": side, "height": side},
                         source_for(effect, photographs.png(side)), repeats)
    stages = [timing.result.stages.get(stage, 0) for stage in STAGES]
    return [effect, side, *map(report.ms, [*stages, timing.wall, timing.cpu])]


def frame_row(client, effect, photographs):
    request = ANIMATION | {"effect": effect, "format": "apng"}
    cpu = client.time(request, source_for(effect, photographs.png()), repeats=3).cpu / FRAMES
    return [effect, report.ms(cpu), report.verdict(cpu < MOST_CPU_PER_FRAME)]


def run(photographs):
    columns = ["effect", "px", *STAGES, "request", "CPU"]
    with serving(workers=1) as client:
        report.heading("Stages", "Milliseconds on one worker, from a PNG of the same size. A still PNG:")
        report.table(columns, (stage_row(client, effect, side, {}, photographs, repeats=5)
                               for effect in ["none", *EFFECTS] for side in SIZES))
        print(f"An APNG of {FRAMES} frames:\n")
        report.table(columns, (stage_row(client, effect, side, ANIMATION | {"format": "apng"}, photographs, 1)
                               for effect in EFFECTS for side in SIZES))
        report.table(["effect", "CPU per frame at 512 px", f"under {report.ms(MOST_CPU_PER_FRAME)}"],
                     (frame_row(client, effect, photographs) for effect in EFFECTS))
