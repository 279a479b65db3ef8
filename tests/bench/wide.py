"""Every look, format and way in, at three sizes, to find what is out of line. One worker does all of it."""

import pathlib
import statistics
import tempfile
import time
import urllib.parse

from bench import report
from bench.measure import median, serving, timed
from bench.subjects import FPS, SIZES, looks, source_for
from support.picture_files import converted, saved
from support.server import run_fxd

CLIP_FRAMES = 10
CLIP = {"duration": CLIP_FRAMES / FPS, "fps": FPS}
POLL = 0.002  # seconds


def through_http(client, request, source):
    return client.time(request, source)


def through_jobs(client, request, source):
    def job():
        path = client.call("/v1/jobs?" + urllib.parse.urlencode(request), source or b"").headers["Location"]
        while client.json(path)["state"] in ("queued", "running"):
            time.sleep(POLL)
        return client.call(f"{path}/result")

    return timed(job, client.cpu)


def through_command(client, request, source):
    with tempfile.TemporaryDirectory() as folder:
        words = [f"{key}={value}" for key, value in request.items()]
        if source:
            pathlib.Path(folder, "in").write_bytes(source)
            words.append("source=in")
        return timed(lambda: run_fxd("render", *words, "-o", "-", cwd=folder, workers=1).check_returncode())


WAYS = {"HTTP": through_http, "job": through_jobs, "command": through_command}


def cost(client, request, source, repeats):
    """The server's CPU time for HTTP, then the wall time of each way."""
    timings = [median(lambda: way(client, request, source), repeats) for way in WAYS.values()]
    return [timings[0].cpu, *(timing.wall for timing in timings)]


def input_files(photographs):
    """One photograph of 2.4 megapixels in each way of saving it."""
    image = photographs.square(1536)
    png = saved(image, "PNG")
    return {"PNG": png, "PNG with alpha": saved(image.convert("RGBA"), "PNG"),
            "indexed PNG": saved(image.quantize(), "PNG"), "JPEG": saved(image, "JPEG", quality=85),
            "progressive JPEG": saved(image, "JPEG", quality=85, progressive=True),
            "CMYK JPEG": saved(image.convert("CMYK"), "JPEG", quality=85), "GIF": saved(image, "GIF"),
            "WebP": saved(image, "WEBP"), "lossless WebP": saved(image, "WEBP", lossless=True, method=0),
            "AVIF": converted(png, "in.png", "out.avif", "avifenc -s 9 in.png out.avif"),
            "HEIC": converted(png, "in.png", "out.heic", "heif-enc -p preset=ultrafast in.png -o out.heic")}


def families(client, photographs):
    """Yields a family's name and its cases, each a request and a source by name."""
    catalogue = client.json("/v1/effects")
    inputs = input_files(photographs)
    for side in SIZES:
        canvas, picture = {"width": side, "height": side}, photographs.png(side)
        for kind, timeline in ("still", {}), ("clip", CLIP | {"format": "apng"}):
            yield f"look, {kind}", side, {
                name: (canvas | timeline | look, source_for(look["effect"], picture))
                for name, look in looks(client).items()}
        yield "input", side, {name: (canvas, file) for name, file in inputs.items()}
        for kind, ability, timeline in ("still", "still", {"at": 0.5}), ("clip", "animation", CLIP):
            yield f"output, {kind}", side, {
                entry["name"]: (canvas | timeline | {"effect": "tear", "format": entry["name"]}, picture)
                for entry in catalogue["formats"] if entry[ability] and entry["name"] != "glb"}
    yield "output, mesh", "", {"glb": ({"effect": "hose", "format": "glb"}, None)}


def run(photographs):
    report.heading("Wide", f"Milliseconds on one worker; a clip has {CLIP_FRAMES} frames. The last column is "
                   "the worst of the four times, against the median of its family and size.")
    rows = []
    with serving(workers=1) as client:
        for family, side, cases in families(client, photographs):
            repeats = 1 if side == max(SIZES) else 3
            costs = {name: cost(client, *case, repeats) for name, case in cases.items()}
            usual = [statistics.median(column) for column in zip(*costs.values())]
            rows += [(max(seconds / typical for seconds, typical in zip(taken, usual)),
                      [family, name, side, *map(report.ms, taken)]) for name, taken in costs.items()]
    report.table(["family", "case", "px", "CPU, without ffmpeg", *WAYS, "against its family"],
                 ([*row, report.times(excess)] for excess, row in sorted(rows, key=lambda row: -row[0])))
