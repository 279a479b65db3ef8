"""draw-gallery.py FXD FOLDER

Draws each gallery/NAME.webp that the manual shows from api/examples/NAME.json, and the README's banner.
The pictures are committed, so most are stills.
"""

import io
import json
import pathlib
import re
import subprocess
import sys
import zipfile

from PIL import Image, ImageDraw

ROOT = pathlib.Path(__file__).resolve().parents[1]

ANIMATED = {"tear-band", "hose-spring", "hose-sign", "disintegrate-undertale"}
# The progress of a still, by example or else by effect.
MOMENTS = {"tear": 0.6, "tear-page": 0.33, "tear-spiral": 0.35, "tear-own-mask": 0.65, "tear-reveal": 0.8,
           "hose": 1, "hose-chain": 0.08,
           "disintegrate": 0.38, "disintegrate-crack": 0.25, "disintegrate-shatter": 0.36}
STILL_QUALITY = 86
# A page may be light or dark, so what glows or is dark itself needs a ground of its own.
LIGHT, DARK = "#eef0f5", "#14121f"

BANNER = "effects.webp"
PANELS = [
    {"source": "sample:poster", "effect": "tear", "background": "#ffd23f"},
    {"effect": {"type": "hose", "preset": "coil"}, "background": LIGHT, "easing": "ease-out"},
    {"source": "sample:logo", "effect": "disintegrate", "background": DARK, "padding": 0.12},
]
SIDE, GAP, CORNER = 288, 12, 14  # pixels
FPS, SECONDS, HOLD = 25, 2, 0.5
OPENING = 0.36  # the loop is entered at this progress, so that a viewer that does not play shows all three


def pipe(program, content, *words):
    return subprocess.check_output([program, "render", "-", *words, "-o", "-"], input=content)


def render(program, request):
    return pipe(program, json.dumps(request).encode())


def draw_example(program, name):
    request = json.loads((ROOT / "api" / "examples" / f"{name}.json").read_text())
    effect = request["effect"]["type"]
    glows = effect == "disintegrate" or request["effect"].get("material") == "neon"
    defaults = {"background": DARK if glows else LIGHT}
    if name not in ANIMATED:
        defaults |= {"at": MOMENTS.get(name, MOMENTS[effect]), "quality": STILL_QUALITY}
    return render(program, defaults | request)


def panel_frames(program, request):
    timeline = {"format": "zip", "width": SIDE, "height": SIDE, "fps": FPS, "duration": SECONDS}
    archive = zipfile.ZipFile(io.BytesIO(render(program, request | timeline)))
    return [Image.open(archive.open(name)) for name in sorted(archive.namelist()) if name.endswith(".png")]


def side_by_side(panels):
    oversampling = 4
    shape = Image.new("L", (SIDE * oversampling,) * 2)
    last = shape.width - 1
    ImageDraw.Draw(shape).rounded_rectangle((0, 0, last, last), CORNER * oversampling, fill=255)
    row = Image.new("RGBA", (len(panels) * (SIDE + GAP) - GAP, SIDE))
    for index, panel in enumerate(panels):
        panel.putalpha(shape.reduce(oversampling))
        row.paste(panel, (index * (SIDE + GAP), 0))
    return row


def draw_banner(program):
    frames = [side_by_side(panels) for panels in zip(*(panel_frames(program, panel) for panel in PANELS))]
    delays = [1000 * (HOLD if frame is frames[0] or frame is frames[-1] else 1 / FPS) for frame in frames]
    first = round(OPENING * len(frames))
    frames, delays = frames[first:] + frames[:first], delays[first:] + delays[:first]
    lossless = io.BytesIO()
    frames[0].save(lossless, "PNG", save_all=True, append_images=frames[1:], duration=delays)
    return pipe(program, lossless.getvalue(), "format=webp", f"width={frames[0].width}")


def main(program, folder):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    pictures = {f"{name}.webp": draw_example(program, name)
                for name in set(re.findall(r"\]\(gallery/([\w-]+)\.webp\)", manual))}
    pictures[BANNER] = draw_banner(program)
    folder.mkdir(exist_ok=True)
    for old in folder.glob("*.webp"):
        old.unlink()
    for name, content in pictures.items():
        (folder / name).write_bytes(content)
    print(f"{len(pictures)} pictures, {sum(map(len, pictures.values())):,} bytes, in {folder}")


if __name__ == "__main__":
    main(sys.argv[1], pathlib.Path(sys.argv[2]))
