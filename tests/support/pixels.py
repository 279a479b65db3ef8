"""Pictures as NumPy arrays of straight RGBA, read and written by Pillow."""

import io
import os
import pathlib
import zipfile

import numpy as np
from PIL import Image

TESTS = pathlib.Path(__file__).resolve().parents[1]
REFERENCES = TESTS / "references"
DIFFERENCES = TESTS.parent / "build" / "differences"


def decode(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGBA"))


def decode_zip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [decode(archive.read(name)) for name in sorted(archive.namelist()) if name.endswith(".png")]


def encode(array, format="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.asarray(array, np.uint8)).save(file, format, **options)
    return file.getvalue()


def card(width, height):
    """Opaque and smooth, with detail enough that a shift or a flip shows."""
    y, x = np.mgrid[:height, :width] / np.array([height, width])[:, None, None]
    waves = 0.5 + 0.5 * np.sin(17 * x + 5 * y) * np.cos(13 * y)
    return np.uint8(np.dstack([40 + 200 * x, 30 + 200 * y, 230 * waves, np.full_like(x, 255)]))


def premultiplied(array):
    """As floats, in which colours that cannot be seen do not count."""
    alpha = array[..., 3:] / 255
    return np.dstack([array[..., :3] * alpha, array[..., 3:]])


def resized(array, width, height):
    return np.asarray(Image.fromarray(array).resize((width, height), Image.LANCZOS))


def mean_difference(a, b):
    """In levels of 255."""
    assert a.shape == b.shape
    return float(np.abs(premultiplied(a) - premultiplied(b)).mean())


def assert_like_reference(array, name, tolerance=1.0):
    """Compares with tests/references/NAME.png; drivers round differently, so `tolerance` bounds the mean
    difference in levels. A failure leaves pictures in build/differences. UPDATE_REFERENCES=1 rewrites it."""
    path = REFERENCES / f"{name}.png"
    if os.environ.get("UPDATE_REFERENCES"):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(encode(array, optimize=True))
    reference = decode(path.read_bytes())
    difference = mean_difference(array, reference)
    if difference > tolerance:
        DIFFERENCES.mkdir(parents=True, exist_ok=True)
        amplified = 4 * np.abs(premultiplied(array) - premultiplied(reference)).max(axis=2)
        (DIFFERENCES / f"{name}.actual.png").write_bytes(encode(array))
        (DIFFERENCES / f"{name}.difference.png").write_bytes(encode(amplified.clip(0, 255)))
    assert difference <= tolerance, f"{name} differs by {difference:.2f} levels; see {DIFFERENCES}"
