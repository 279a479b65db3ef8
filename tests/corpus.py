"""Compares what fxd reads from every picture under a folder with what an independent decoder reads.

    corpus.py FXD FOLDER

Pillow is the independent decoder. ImageMagick stands in for the kinds of PNG that Pillow reads with loss,
and heif-convert for HEIC and AVIF. Files named NAME_srgb8_*.png are also compared with the other NAME_*.png
beside them, which must be the same picture in another colour space.
"""
import io
import pathlib
import subprocess
import sys
import tempfile
import zipfile

import numpy as np
from PIL import Image, ImageCms, ImageOps, ImageSequence

SUFFIXES = {".png", ".apng", ".jpg", ".jpeg", ".webp", ".gif", ".heic", ".heif", ".avif"}
LONGEST_SIDE = 2048  # larger pictures are compared reduced to this
LEAST_DECIBELS = {"copied": 50, "converted": 40}
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
SRGB_CHROMATICITIES = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def decibels(a, b):
    """Of two RGBA images, premultiplied so that hidden colours do not count."""
    if a.size != b.size:
        return 0
    difference = np.asarray(a.convert("RGBa"), np.float32) - np.asarray(b.convert("RGBa"))
    return 10 * np.log10(255 ** 2 / max((difference ** 2).mean(), 1e-5))


def to_adapted_cones(chromaticities):
    """The matrix from linear RGB to Bradford cone responses in which white is 1."""
    white, *primaries = [np.array([x, y, 1 - x - y]) / y for x, y in np.reshape(chromaticities, (4, 2))]
    columns = np.transpose(primaries)
    return BRADFORD @ (columns * np.linalg.solve(columns, white)) / (BRADFORD @ white)[:, None]


def apply_gamma(pixels, info):
    """PNG's gAMA and cHRM, on RGBA between 0 and 1."""
    if "gamma" not in info or "srgb" in info or info.get("icc_profile"):
        return pixels
    colour, exponent = pixels[..., :3], 1 / info["gamma"]
    if abs(exponent - 2.2) <= 0.05:
        light = np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)
    else:
        light = colour ** exponent
    matrix = np.linalg.solve(to_adapted_cones(SRGB_CHROMATICITIES),
                             to_adapted_cones(info.get("chromaticity", SRGB_CHROMATICITIES)))
    light = (light @ matrix.T).clip(0, 1)
    colour = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.dstack([colour, pixels[..., 3]])


def as_image(pixels):
    return Image.fromarray((pixels * 255).round().astype(np.uint8))


def read_with_pillow(frame):
    info, image = frame.info, ImageOps.exif_transpose(frame)
    rgba = image.convert("RGBA")
    if info.get("icc_profile"):
        colour = image if image.mode in ("L", "CMYK") else rgba.convert("RGB")
        colour = ImageCms.profileToProfile(colour, io.BytesIO(info["icc_profile"]), SRGB, outputMode="RGB")
        return Image.merge("RGBA", (*colour.split(), rgba.getchannel("A")))
    return as_image(apply_gamma(np.asarray(rgba) / 255, info)) if "gamma" in info else rgba


def read_with_magick(path, info):
    with tempfile.NamedTemporaryFile(suffix=".icc") as profile:
        profile.write(SRGB.tobytes())
        profile.flush()
        has_profile = "icc" in magick(path, "-format", "%[profiles]", "info:").decode()
        colour = ["-profile", profile.name] if has_profile else ["-set", "colorspace", "sRGB"]
        steps = [path, "-auto-orient", *colour]
        width, height = map(int, magick(*steps, "-format", "%w %h", "info:").split())
        raw = magick(*steps, "-depth", "16", "-endian", "LSB", "rgba:-")
    return as_image(apply_gamma(np.frombuffer(raw, "<u2").reshape(height, width, 4) / 65535, info))


def magick(*arguments):
    return subprocess.run(["convert", "-quiet", *arguments], check=True, capture_output=True).stdout


def expected_frames(path):
    """The frames, and whether their colours were converted."""
    head = path.read_bytes()[:26]
    if head[4:8] == b"ftyp":
        with tempfile.TemporaryDirectory() as folder:
            png = pathlib.Path(folder, "decoded.png")
            subprocess.run(["heif-convert", path, png], check=True, capture_output=True)
            return expected_frames(png)[0], True
    image = Image.open(path)
    converted = bool(image.info.get("icc_profile"))
    depth, colour_type = head[24:26]
    if image.format == "PNG" and (depth == 16 or (depth < 8 and colour_type == 0)):
        return [read_with_magick(path, image.info)], converted
    frames = [image] if image.format == "MPO" else ImageSequence.Iterator(image)
    return [read_with_pillow(frame) for frame in frames], converted


def fxd_frames(fxd, path, size, animated):
    with tempfile.TemporaryDirectory() as folder:
        out = pathlib.Path(folder, "out.zip" if animated else "out.png")
        sizing = [f"width={size[0]}", f"height={size[1]}", "fit=fill"] if size else []
        subprocess.run([fxd, "render", path, *sizing, "-o", out], check=True, capture_output=True)
        if not animated:
            return [Image.open(out).convert("RGBA")]
        with zipfile.ZipFile(out) as archive:
            names = sorted(name for name in archive.namelist() if name.endswith(".png"))
            return [Image.open(archive.open(name)).convert("RGBA") for name in names]


def without_repeats(frames):
    return [frame for i, frame in enumerate(frames) if i == 0 or decibels(frame, frames[i - 1]) < 90]


def check_file(fxd, path):
    """The worst frame's decibels, and the least that will do."""
    expected, converted = expected_frames(path)
    animated = len(expected) > 1
    scale = min(1, LONGEST_SIDE / max(expected[0].size))
    size = [max(1, round(side * scale)) for side in expected[0].size]
    actual = without_repeats(fxd_frames(fxd, path, size if animated or scale < 1 else None, animated))
    expected = without_repeats([frame.resize(size, Image.LANCZOS) for frame in expected])
    score = min(map(decibels, actual, expected)) if len(actual) == len(expected) else 0
    return score, LEAST_DECIBELS["converted" if converted or scale < 1 else "copied"]


def check_pair(fxd, *paths):
    return decibels(*(fxd_frames(fxd, path, None, False)[0] for path in paths)), LEAST_DECIBELS["converted"]


def checks(folder):
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    yield from ((check_file, [path]) for path in paths)
    for path in paths:
        name, marker, _ = path.name.partition("_srgb8_")
        others = set(path.parent.glob(name + "_*.png")) - {path} if marker else []
        yield from ((check_pair, [path, other]) for other in sorted(others))


def main(fxd, folder):
    outcomes = []
    for check, paths in checks(pathlib.Path(folder).resolve()):
        try:
            score, least = check(fxd, *paths)
            passed, remark = score >= least, f"{score:.1f} dB"
        except subprocess.CalledProcessError as failure:
            passed, remark = False, failure.stderr.decode().strip()
        except OSError as failure:
            passed, remark = False, f"Pillow: {failure}"
        print("ok  " if passed else "FAIL", " = ".join(path.name for path in paths), remark, flush=True)
        outcomes.append(passed)
    print(f"{sum(outcomes)} of {len(outcomes)} agree")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
