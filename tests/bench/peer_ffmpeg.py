"""ffmpeg only encodes fxd's frames, from raw pixels, while fxd does the whole request."""

import statistics
import subprocess
from dataclasses import dataclass

import numpy as np

from bench import report
from bench.measure import timed
from bench.subjects import ANIMATION, EFFECTS, FPS, SIDE, source_for
from support import playback

GROUNDS = {"clear": "transparent", "opaque": "#e5e9ef"}
GREY = 128


@dataclass
class Rival:
    format: str
    options: str
    least_speed: float
    most_size: float
    most_loss: float  # dB


RIVALS = [
    Rival("apng", "", 10, 1.15, 0),
    Rival("gif", "-filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse", 5, 1.15, 1.5),
    Rival("webp", "-c:v libwebp_anim -quality 80", 1.5, 1.3, 1),
]


@dataclass
class Outcome:
    wall: float
    cpu: float
    size: int
    decibels: float


def outcome(timing, path, original):
    """Quality is the PSNR of the whole clip against the lossless frames, both over grey."""
    content = path.read_bytes()
    if path.suffix == ".apng":
        return Outcome(timing.wall, timing.cpu, len(content), 0)
    errors = [np.mean((playback.over(shown, GREY) - playback.over(frame, GREY)) ** 2)
              for shown, frame in playback.read_animation(content).beside(original)]
    return Outcome(timing.wall, timing.cpu, len(content), 10 * np.log10(255 ** 2 / np.mean(errors)))


def contest(client, request, source, stem):
    """Our outcome and theirs, for each rival."""
    original = playback.read_zip(client.time(request | {"format": "zip"}, source).result.content)
    frames, raw = np.array(original.frames), stem.with_suffix(".raw")
    channels, layout = (3, "rgb24") if frames[..., 3].min() == 255 else (4, "rgba")
    raw.write_bytes(frames[..., :channels].tobytes())
    for rival in RIVALS:
        our_file, their_file = (stem.with_suffix(f".{maker}.{rival.format}") for maker in ("fxd", "ffmpeg"))
        ours = client.time(request | {"format": rival.format}, source, repeats=3)
        our_file.write_bytes(ours.result.content)
        theirs = timed(lambda: subprocess.run(
            ["ffmpeg", "-v", "error", "-nostdin", "-f", "rawvideo", "-pix_fmt", layout,
             "-s", f"{SIDE}x{SIDE}", "-r", str(FPS), "-i", raw, *rival.options.split(), their_file],
            check=True))
        yield outcome(ours, our_file, original), outcome(theirs, their_file, original)
    raw.unlink()


def rows(rival, cases):
    for name, (ours, theirs) in cases.items():
        size, loss = ours.size / theirs.size, theirs.decibels - ours.decibels
        yield [name, report.ms(ours.wall), report.ms(theirs.wall), report.times(theirs.wall / ours.wall),
               report.times(theirs.cpu / ours.cpu), f"{ours.size:,}", report.times(size),
               f"{ours.decibels:.1f}, {theirs.decibels:.1f}" if rival.most_loss else "lossless",
               report.verdict(size <= rival.most_size and loss <= rival.most_loss)]
    speed = statistics.geometric_mean(theirs.wall / ours.wall for ours, theirs in cases.values())
    by_cpu = statistics.geometric_mean(theirs.cpu / ours.cpu for ours, theirs in cases.values())
    yield ["geometric mean", "", "", report.times(speed), report.times(by_cpu), "", "", "",
           report.verdict(speed >= rival.least_speed)]


def compare(client, photographs, results):
    cases = {}
    for index, effect in enumerate(EFFECTS):
        for ground, background in GROUNDS.items():
            cases[f"{effect}, {ground}"] = list(contest(
                client, ANIMATION | {"effect": effect, "background": background},
                source_for(effect, photographs.png(index=index)), results / f"{effect}-{ground}"))
    for index, rival in enumerate(RIVALS):
        quality = f" and quality within {rival.most_loss} dB" if rival.most_loss else ""
        print(f"Beside `{' '.join(['ffmpeg', *rival.options.split()])}` only encoding. The floor is "
              f"{rival.least_speed}x on average, with each size within {rival.most_size}x{quality}.\n")
        report.table([f"as {rival.format}", "fxd", "ffmpeg", "speed", "by CPU", "bytes", "size",
                      "dB: fxd, ffmpeg", "met"],
                     rows(rival, {name: outcomes[index] for name, outcomes in cases.items()}))
