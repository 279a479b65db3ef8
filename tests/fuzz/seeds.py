"""seeds.py FOLDER writes FOLDER/TARGET/, the first inputs of each fuzz target, and FOLDER/TARGET.dict."""

import io
import itertools
import json
import pathlib
import re
import sys

from PIL import Image, ImageCms, PngImagePlugin

API = pathlib.Path(__file__).resolve().parents[2] / "api"
PATHS = ["M10 80C40 10 65 10 95 80S150 150 180 80", "m1,1 2,2h3v-4.5e1z", "M0 0Q5 9 10 0T20 0t5.5.5Z",
         "M8 8A45 30 -20 1 0 125 125a1 1 0 011 1L0 0H1V2c1 1 2 2 3 0s1 1 2 0q1 1 2 0"]
KEYFRAMED = {"effect": {"type": "hose", "radius": {"keys": [[0, 0.02], [1, 0.1]], "easing": "ease-in"}},
             "target": "slack-emoji", "background": "#f008", "hold": 0.5, "seed": None}


def requests():
    return [json.loads(path.read_text()) for path in sorted(API.glob("examples/*.json"))] + [KEYFRAMED]


def dotted(value, key=""):
    if not isinstance(value, dict):
        return [f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
    return [pair for name, member in value.items() for pair in dotted(member, f"{key}.{name}".lstrip("."))]


def queries():
    return ["&".join(dotted(request)) for request in requests()] + [
        f"effect=hose&effect.curve=helix&width=null&effect.radius.easing=linear\n{json.dumps(KEYFRAMED)}"]


def forms():
    dispositions = ['name="request"', 'name=source; filename="a;b.png"', "NAME = effect.mask"]
    for boundary, count in ("xyz", 1), ('"xyz"; charset=utf-8', 3):
        parts = "".join(f"--xyz\r\nContent-Disposition: form-data; {disposition}\r\nA: b\r\n\r\n{{}}\r\n"
                        for disposition in dispositions[:count])
        yield f"multipart/form-data; boundary={boundary}\n{parts}--xyz--\r\n"


def png(mode, frame_count=1, **options):
    frames = [Image.new("RGBA", (8, 7), (200, 30, 90, 160)) for _ in range(frame_count)]
    for index, frame in enumerate(frames):
        frame.paste((10, 60 * index, 250, 255), (index, index, index + 3, index + 2))
    frames = [(frame.convert("L") if mode == "I" else frame).convert(mode) for frame in frames]
    file = io.BytesIO()
    frames[0].save(file, "PNG", save_all=frame_count > 1, append_images=frames[1:], **options)
    return file.getvalue()


def pictures():
    for mode in "1", "L", "LA", "I", "P", "RGB":
        yield png(mode, compress_level=0)
    for disposal, blend, hidden in itertools.product(range(3), range(2), (False, True)):
        yield png("RGBA", 4, disposal=disposal, blend=blend, default_image=hidden, duration=40)
    yield png("P", 3)
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (100000).to_bytes(4, "big"))
    chunks.add(b"cHRM", b"".join(n.to_bytes(4, "big") for n in (31270, 32900, 68000, 32000, 26500, 69000,
                                                                15000, 6000)))
    exif = Image.Exif()
    exif[0x112] = 6
    yield png("RGB", pnginfo=chunks, exif=exif)
    yield png("RGB", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())


def jpegs():
    picture = Image.effect_mandelbrot((40, 33), (-2, -1, 1, 1), 60)
    restarts = b"\xff\xdd\0\4\0\1\xff\xda"
    kinds = {"subsampling": 0, "quality": 100}, {"optimize": True}, {"progressive": True}
    for mode, options in itertools.product(("L", "RGB", "CMYK"), kinds):
        file = io.BytesIO()
        picture.convert(mode).save(file, "JPEG", **options)
        yield file.getvalue()
    # One block, then the same again after a restart marker, in a picture twice as wide.
    file = io.BytesIO()
    picture.resize((8, 8)).save(file, "JPEG", optimize=True)
    head, scan = file.getvalue().replace(b"\x08\0\x08\0\x08\1", b"\x08\0\x08\0\x10\1").split(b"\xff\xda")
    yield head + restarts + scan[:-2] + b"\xff\xd0" + scan[8:]


def names():
    """Every name of a field or a choice."""
    schemas = json.loads((API / "openapi.json").read_text())["components"]["schemas"]
    return sorted(set(re.findall(r'"([a-z0-9_-]{1,24})"', json.dumps(schemas))))


def write(folder, inputs, words):
    folder.mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(inputs):
        (folder / f"seed-{index}").write_bytes(content if isinstance(content, bytes) else content.encode())
    lines = ('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in words)
    folder.with_suffix(".dict").write_text("".join(lines))


def main(folder):
    values = ["null", "true", "false", "[0,1]", '{"keys":[[0,0],[1,1]]}', "1e-9", "-0", "0.30000000000000004",
              "\\u0000", "\\ud800", "#fff8", "sample:logo", "part:a", "https://", "data:"]
    write(folder / "request", (json.dumps(request, separators=",:") for request in requests()),
          values + [f'"{name}"' for name in names()] + [f',"{name}":1' for name in names()])
    write(folder / "query", queries(), values + names() + ["&effect.", "&effect.curve.", "=0.5&"])
    write(folder / "multipart", forms(), ["\r\n", "\r\n--xyz", "--", "; name=", "; filename=", "boundary="])
    write(folder / "path", PATHS, ["1e6", "-1e6", "1e-9", "1e-320", " 0 1 1 ", "e+"])
    write(folder / "apng", pictures(), "IHDR PLTE tRNS IDAT IEND acTL fcTL fdAT cICP iCCP sRGB eXIf".split())
    write(folder / "jpeg", jpegs(), ["Exif", "Adobe", "ICC_PROFILE"])


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
