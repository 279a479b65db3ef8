"""Still pictures of every kind come out as an independent decoder reads them."""
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from support import picture_files as files
from support.picture_files import chunk, saved, scene
from support.reading import Reader, difference


@pytest.fixture
def read(fxd):
    return Reader(fxd)


def decoded(file):
    return ImageOps.exif_transpose(Image.open(io.BytesIO(file))).convert("RGBA")


PNG_KINDS = [(files.GREY, depth) for depth in (1, 2, 4, 8, 16)] + [
    (kind, depth) for kind in (files.RGB, files.GREY_ALPHA, files.RGBA) for depth in (8, 16)]


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("kind, depth", PNG_KINDS)
def test_png(read, kind, depth, interlaced):
    channels = {files.GREY: [0] * 3, files.RGB: [0, 1, 2], files.GREY_ALPHA: [0, 0, 0, 1],
                files.RGBA: [0, 1, 2, 3]}[kind]
    samples = np.random.default_rng(1).integers(0, 1 << depth, (13, 19, channels[-1] + 1))
    expected = (samples[..., channels] * 255 / ((1 << depth) - 1)).round()
    error = difference(read.pixels(files.png(samples, kind, depth, interlaced)), expected)
    assert error.max() <= (1 if len(channels) == 4 else 0)


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_png_palette(read, depth, interlaced):
    chance = np.random.default_rng(2)
    palette = chance.integers(0, 256, (1 << depth, 4), np.uint8)
    indices = chance.integers(0, 1 << depth, (3, 11, 1))
    before = [chunk(b"PLTE", palette[:, :3].tobytes()), chunk(b"tRNS", palette[:, 3].tobytes())]
    file = files.png(indices, files.PALETTE, depth, interlaced, before)
    assert difference(read.pixels(file), palette[indices[..., 0]]).max() <= 1


@pytest.mark.parametrize("kind, channels", [(files.GREY, 1), (files.GREY_ALPHA, 2), (files.RGB, 3),
                                            (files.RGBA, 4)])
@pytest.mark.parametrize("width, height", [(1, 1), (2, 70), (33, 32), (34, 97), (131, 35)])
def test_png_filters(read, kind, channels, width, height):
    """Any bytes are a picture. The second band of rows has only the filters that do not look left."""
    chance = np.random.default_rng(3)
    rows = chance.integers(0, 256, (height, 1 + width * channels), np.uint8)
    rows[:, 0] %= 5
    rows[32:64, 0] &= 2
    file = files.framed_png(width, height, [chunk(b"IDAT", zlib.compress(rows.tobytes()))], kind)
    assert difference(read.pixels(file), decoded(file)).max() <= (0 if channels % 2 else 1)


@pytest.mark.parametrize("depth, key", [(8, (10, 20, 30)), (16, (1000, 2000, 3000))])
def test_png_colour_key(read, depth, key):
    samples = np.array([[key, np.add(key, (0, 0, 1))]])
    file = files.png(samples, depth=depth, before=[chunk(b"tRNS", struct.pack(">3H", *key))])
    assert read.pixels(file)[0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize("piece", [1, 7, 70000])
def test_png_split_anywhere(read, piece):
    pixels = scene(300, 200) if piece > 1 else scene(8, 8)
    stream = files.packed_rows(pixels)
    pieces = [chunk(b"IDAT", stream[at:at + piece]) for at in range(0, len(stream), piece)]
    file = files.framed_png(*pixels.shape[1::-1], [chunk(b"IDAT"), *pieces]) + b"bytes after the end"
    assert difference(read.pixels(file), pixels).max() == 0


@pytest.mark.parametrize("mode, kind, options", [
    ("RGB", "JPEG", {"subsampling": 0}), ("RGB", "JPEG", {"subsampling": 1}), ("RGB", "JPEG", {}),
    ("RGB", "JPEG", {"progressive": True}), ("L", "JPEG", {}), ("CMYK", "JPEG", {}),
    ("RGB", "WEBP", {}), ("RGBA", "WEBP", {}), ("RGBA", "WEBP", {"lossless": True}), ("RGB", "GIF", {}),
])
def test_agrees_with_pillow(read, mode, kind, options):
    file = saved(Image.fromarray(scene(97, 63, alpha=True)).convert(mode), kind, **options)
    assert difference(read.pixels(file), decoded(file)).max() <= (0 if mode in ("RGB", "L") else 1)


def test_ycck(read):
    file = files.converted(saved(scene(), "PNG"), "in.png", "out.jpg",
                           "convert in.png -colorspace CMYK -quality 100 out.jpg")
    assert Image.open(io.BytesIO(file)).info["adobe_transform"] == 2
    assert difference(read.pixels(file), scene()).mean() < 1


@pytest.mark.parametrize("width", [96, 12])
def test_jpeg_as_cameras_write_it(read, width):
    clean = saved(scene(), "JPEG")
    for file in (clean + b"\0\0\0\x18ftypmp42" + bytes(range(256)), clean + saved(scene(8, 8), "JPEG"),
                 clean[:-2] + bytes(300) + clean[-2:], clean.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1)):
        assert np.array_equal(read.pixels(file, width=width), read.pixels(clean, width=width))


@pytest.mark.parametrize("alpha", [False, True])
@pytest.mark.parametrize("options", [
    "-y 444", "-y 420", "-y 422 -d 10", "-y 444 -d 12 -r limited", "-y 420 -r limited --cicp 1/13/1",
    "--cicp 1/13/0", "--premultiply", "--grid 2x2",
])
def test_avif(read, options, alpha):
    pixels = scene(128, 128, alpha) if "grid" in options else scene(97, 63, alpha)
    most = 1.5 if "420" in options else 1  # libheif repeats subsampled chroma rather than interpolate it
    assert difference(read.pixels(files.avif(saved(pixels, "PNG"), options)), pixels).mean() < most


def test_grey_avif(read):
    grey = scene()[..., [2, 2, 2]]
    assert difference(read.pixels(files.avif(saved(grey, "PNG"), "-y 400 -r limited")), grey).mean() < 1


@pytest.mark.parametrize("alpha", [False, True])
def test_heic(read, alpha):
    pixels = scene(97, 65, alpha)
    assert difference(read.pixels(files.heic(saved(pixels, "PNG"))), pixels).mean() < 1.5


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind, order", [("JPEG", ">"), ("JPEG", "<"), ("PNG", ">"), ("WEBP", "<")])
def test_exif_orientation(read, kind, order, orientation):
    file = saved(scene(), kind, exif=files.exif(orientation, order))
    assert difference(read.pixels(file), decoded(file)).max() == 0


@pytest.mark.parametrize("orientation", range(1, 9))
def test_heif_is_turned_once(read, orientation):
    """heif-enc writes only the EXIF tag. avifenc writes HEIF's own properties too, as phones do."""
    jpeg = saved(scene(), "JPEG", quality=95, exif=files.exif(orientation))
    for file in (files.heic(jpeg, "in.jpg"), files.avif(jpeg, name="in.jpg")):
        assert difference(read.pixels(file), decoded(jpeg)).mean() < 2


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirror", [None, 0, 1])
def test_avif_is_turned_then_mirrored(read, turns, mirror):
    file = files.avif(saved(scene(), "PNG"), f"--irot {turns}" + f" --imir {mirror}" * (mirror is not None))
    turned = np.rot90(scene(), turns)
    assert difference(read.pixels(file), turned if mirror is None else np.flip(turned, mirror)).mean() < 1


def test_broken_exif_is_ignored(read):
    for exif in (b"Exif\0\0MM\0*\xff\xff\xff\xff", files.exif(9), files.exif(6)[:17]):
        assert read.image(saved(scene(), "JPEG", exif=exif)).size == (96, 64)


@pytest.mark.parametrize("width", [40, 70, 130, 300])
@pytest.mark.parametrize("orientation, progressive", [(1, False), (7, False), (1, True)])
def test_shrunk_jpeg_stays_in_place(read, width, orientation, progressive):
    pixels = scene(1001, 1003)
    pixels[400:600, 300:500] = 30
    file = saved(pixels, "JPEG", quality=90, exif=files.exif(orientation), progressive=progressive)
    expected = decoded(file).resize((width, width), Image.LANCZOS)
    error = difference(read.pixels(file, width=width, height=width, fit="fill"), expected)
    assert error[3:-3, 3:-3].max() <= 8 and error.mean() < 0.5


@pytest.mark.parametrize("kind, width, most", [("PNG", 100, 1), ("PNG", 250, 1), ("JPEG", 250, 3)])
def test_no_moire(read, kind, width, most):
    """A zone plate's rings get finer outwards. Those too fine for the result must become flat grey."""
    y, x = np.mgrid[-511.5:512, -511.5:512]
    plate = (127.5 + 127.5 * np.cos(np.pi * (x * x + y * y) / 1024)).round().astype(np.uint8)
    result = read.pixels(saved(plate, kind), width=width)[..., 0]
    y, x = abs(np.indices(result.shape) - width / 2)
    reach = np.maximum(x, y)
    assert result[(reach > 0.8 * width * width / 1024) & (reach < width / 2 - 3)].std() < most


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF"])
@pytest.mark.parametrize("size, result", [((1, 1), (1, 1)), ((60000, 1), (2048, 1)), ((1, 60000), (1, 2048))])
def test_extreme_shapes(read, kind, size, result):
    pixels = read.pixels(saved(Image.new("L", size, 200), kind))
    assert pixels.shape[1::-1] == result and (pixels == [200, 200, 200, 255]).all()


def test_metadata_stays_behind(read):
    profile = files.rgb_profile(files.P3_D50)
    file = saved(scene(), "JPEG", exif=files.exif(6) + b"private", icc_profile=profile)
    for kind in ("png", "jpeg", "webp"):
        assert not {"exif", "icc_profile"} & set(read.image(file, format=kind).info)
        assert b"private" not in read.post(file, format=kind).content
