"""Damaged, foreign and oversized pictures are refused with the reason."""
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from support import picture_files as files
from support.picture_files import chunk, saved, scene
from support.reading import Reader

NOISE = np.random.default_rng(5).integers(0, 256, (64, 96, 3), np.uint8)
MOVING = {"save_all": True, "append_images": [Image.fromarray(NOISE[::-1])], "duration": 50}
MAKERS = {
    "PNG": lambda: saved(NOISE, "PNG"),
    "PNG interlaced": lambda: files.png(NOISE, interlaced=True),
    "PNG animated": lambda: saved(NOISE, "PNG", **MOVING),
    "JPEG": lambda: saved(NOISE, "JPEG"),
    "JPEG progressive": lambda: saved(NOISE, "JPEG", progressive=True),
    "WebP": lambda: saved(NOISE, "WEBP"),
    "WebP animated": lambda: saved(NOISE, "WEBP", **MOVING),
    "GIF": lambda: saved(NOISE, "GIF"),
    "GIF animated": lambda: saved(NOISE, "GIF", **MOVING),
    "HEIC": lambda: files.heic(saved(NOISE, "PNG")),
    "AVIF": lambda: files.avif(saved(NOISE, "PNG")),
}


@pytest.fixture
def read(fxd):
    return Reader(fxd)


@pytest.mark.parametrize("kind", MAKERS)
def test_cut_off(read, kind):
    file = MAKERS[kind]()
    for size in (30, 200, len(file) // 3, len(file) * 9 // 10, len(file) - 20):
        detail = read.refusal(file[:size], "damaged_picture", width=16)
        assert "cut off" in detail and kind.split()[0] in detail


@pytest.mark.parametrize("kind", ["PNG", "PNG interlaced", "JPEG", "JPEG progressive", "GIF"])
def test_a_hole_in_the_middle(read, kind):
    file = MAKERS[kind]()
    middle = len(file) // 2
    holed = file[:middle] + file[middle + 500:]
    assert "damaged" in read.refusal(holed, "damaged_picture")
    if kind != "JPEG progressive":  # whose last scans a thumbnail does not read
        assert "damaged" in read.refusal(holed, "damaged_picture", width=16)


def test_png_that_is_wrong_inside(read):
    good, stream = saved(NOISE, "PNG"), files.packed_rows(NOISE)
    flipped = bytearray(stream)
    flipped[len(stream) // 2] ^= 1
    for file in (good[:999] + bytes([good[999] ^ 1]) + good[1000:],
                 good.replace(b"\r\n", b"\n"),
                 files.framed_png(96, 64, []),
                 files.framed_png(0, 64, [chunk(b"IDAT", stream)]),
                 files.framed_png(96, 65, [chunk(b"IDAT", stream)]),
                 files.framed_png(96, 64, [chunk(b"IDAT", stream)], depth=7),
                 files.framed_png(96, 64, [chunk(b"IDAT", bytes(flipped))]),
                 files.framed_png(1, 1, [chunk(b"IDAT", zlib.compress(b"\5rgb"))]),
                 files.apng((8, 8), [(scene(8, 8, True), x, 0, 50, 0, 0) for x in (0, 1)])):
        assert "damaged" in read.refusal(file, "damaged_picture")


@pytest.mark.parametrize("file, looks", [
    (b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
    (b"\n<!DOCTYPE html><html><body><svg/>404</body></html>", "HTML"),
    (saved(scene(), "TIFF"), "TIFF"), (saved(scene(), "PDF"), "PDF"), (saved(scene(), "BMP"), "BMP"),
    (b"\0\0\0\x14ftypisom\0\0\0\0mp41", "video"), (b"Not found", "text"),
    (b"\1\2\3", "unknown"), (b"", "empty"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_other_formats(read, file, looks):
    detail = read.refusal(file, "unsupported_picture")
    assert all(word in detail for word in (looks, "PNG", "JPEG", "WebP", "GIF", "HEIC", "AVIF"))


def patched(file, marker, offset, content):
    at = file.index(marker) + offset
    return file[:at] + content + file[at + len(content):]


@pytest.mark.parametrize("make", [
    lambda: files.framed_png(16000, 16000, [chunk(b"IDAT", zlib.compress(b"\0"))]),
    lambda: patched(MAKERS["JPEG progressive"](), b"\xff\xc2", 5, struct.pack(">HH", 16000, 16000)),
    lambda: patched(MAKERS["GIF"](), b"GIF", 6, struct.pack("<HH", 16000, 16000)),
    lambda: patched(MAKERS["WebP"](), b"\x9d\x01\x2a", 3, struct.pack("<HH", 16000, 16000)),
    lambda: patched(MAKERS["WebP animated"](), b"VP8X", 12, (15999).to_bytes(3, "little") * 2),
    lambda: patched(MAKERS["AVIF"](), b"ispe", 8, struct.pack(">II", 16000, 16000)),
], ids=["PNG", "JPEG", "GIF", "WebP", "WebP animated", "AVIF"])
def test_declared_size_past_the_limit(read, make):
    detail = read.refusal(make(), "over_limit")
    assert "16000 x 16000" in detail and "FXD_MAX_SOURCE_PIXELS" in detail


def test_a_side_past_the_limit(read):
    assert "250000" in read.refusal(files.framed_png(100_000_000, 1, []), "over_limit")


def test_a_body_that_is_a_foreign_picture(read):
    reply = read.post(saved(scene(), "TIFF"))
    assert reply.status_code == 422 and "TIFF" in reply.json()["detail"]
