"""A game engine and a browser draw like scenes. Their start-up, and joining their frames, are not counted."""

import base64
import os
import pathlib
import re
import shutil
import statistics
import subprocess

from bench import report
from bench.subjects import ANIMATION, FPS, FRAMES, SIDE
from support import browser

HERE = pathlib.Path(__file__).parent
PATIENCE = 120  # seconds


def godot(picture, folder):
    """Seconds to draw and save the frames."""
    shutil.copytree(HERE / "scenes" / "godot", folder)
    (folder / "source.png").write_bytes(picture)
    output = subprocess.run(["xvfb-run", "--auto-servernum", "timeout", str(PATIENCE), "godot3",
                             "--path", folder, "--fixed-fps", str(FPS), "--audio-driver", "Dummy",
                             "--script", "undertale.gd"],
                            env=os.environ | {"XDG_DATA_HOME": str(folder), "FRAMES": str(FRAMES)},
                            capture_output=True, text=True)
    taken = re.search(r"milliseconds: (\d+)", output.stdout)
    assert taken and len(list(folder.glob("frame_*.png"))) == FRAMES, output.stdout + output.stderr
    return int(taken[1]) / 1000


def three_js(folder):
    """Seconds to draw the frames and have them as PNG inside the page."""
    library = (HERE / "node_modules" / "three" / "build" / "three.cjs").read_text()
    with browser.chromium() as driver:
        driver.set_script_timeout(PATIENCE)
        driver.execute_script(f"const exports = window.THREE = {{}};\n{library}")
        driver.execute_script((HERE / "scenes" / "hose.js").read_text(), SIDE)
        driver.execute_script("film(5)")
        taken = statistics.median(driver.execute_script(f"return film({FRAMES})") for _ in range(3))
        urls = driver.execute_script("return pictures")
    folder.mkdir()
    for index, url in enumerate(urls):
        (folder / f"frame_{index:02}.png").write_bytes(base64.b64decode(url.partition(",")[2]))
    return taken / 1000


def compare(client, photographs, results):
    def row(name, request, source, peer, theirs, floor):
        ours = client.time(ANIMATION | {"format": "apng"} | request, source, repeats=5)
        (results / (re.sub(r"\W+", "-", name).strip("-") + ".fxd.apng")).write_bytes(ours.result.content)
        return [name, peer, report.ms(ours.wall), report.ms(theirs), report.times(theirs / ours.wall),
                f"{floor}x", report.verdict(theirs / ours.wall >= floor)]

    picture = photographs.png()
    undertale = {"effect": "disintegrate", "effect.preset": "undertale"}
    by_godot = picture, "Godot 3, a particle per pixel", godot(picture, results / "godot"), 20
    report.table(["as APNG", "peer, making PNG frames", "fxd", "peer", "speed", "floor", "met"], [
        row("`undertale`", undertale, *by_godot),
        row("`undertale`, a particle per pixel", undertale | {"effect.grain": 0}, *by_godot),
        row("a turning hose", {"effect": "hose", "effect.motion": "turn", "playback": "cycle"}, None,
            "three.js in a warm Chromium", three_js(results / "three"), 6)])
