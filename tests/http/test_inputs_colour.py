"""Colour spaces become sRGB. Expected values come from the definitions, computed here."""
import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from support import picture_files as files
from support.picture_files import chunk, from_light, saved, scene, to_light
from support.reading import Reader, difference

RAMP = np.arange(256, dtype=np.uint8).reshape(1, -1, 1).repeat(3, axis=2)
P3_CHROMATICITIES = chunk(b"cHRM", struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))


@pytest.fixture
def read(fxd):
    return Reader(fxd)


def gamma(value):
    return chunk(b"gAMA", struct.pack(">I", round(value * 100000)))


def from_p3(pixels):
    light = to_light(np.asarray(pixels)[..., :3] / 255) @ np.linalg.solve(files.SRGB_D50, files.P3_D50).T
    return np.dstack([from_light(light.clip(0, 1)) * 255, np.asarray(pixels)[..., 3:]])


@pytest.mark.parametrize("kind, alpha", [("PNG", False), ("PNG", True), ("JPEG", False), ("WEBP", True)])
def test_display_p3_profile(read, kind, alpha):
    file = saved(scene(alpha=alpha), kind, icc_profile=files.rgb_profile(files.P3_D50))
    assert difference(read.pixels(file), from_p3(Image.open(io.BytesIO(file)))).max() < 1.5


@pytest.mark.parametrize("before", [
    [chunk(b"cICP", bytes([12, 13, 0, 1])), files.icc_chunk(files.rgb_profile(files.SRGB_D50, 1))],
    [files.icc_chunk(files.rgb_profile(files.P3_D50)), gamma(1)],
    [gamma(1 / 2.2), P3_CHROMATICITIES],
], ids=["cICP", "iCCP", "cHRM"])
def test_png_chunks_in_their_order(read, before):
    assert difference(read.pixels(files.png(scene(), before=before)), from_p3(scene())).max() < 1.5


@pytest.mark.parametrize("before", [
    [gamma(1 / 2.2)], [gamma(0)], [P3_CHROMATICITIES], [chunk(b"sRGB", b"\0"), gamma(1)],
    [files.icc_chunk(files.rgb_profile(files.SRGB_D50))], [files.icc_chunk(b"not a profile")],
    [files.icc_chunk(files.grey_profile(1))], [files.icc_chunk(files.cmyk_profile())],
], ids=["gamma 2.2", "gamma 0", "cHRM alone", "sRGB chunk", "sRGB profile", "broken", "grey", "CMYK"])
def test_what_means_srgb_or_nothing_changes_nothing(read, before):
    assert difference(read.pixels(files.png(scene(), before=before)), scene()).max() == 0


@pytest.mark.parametrize("exponent", [1, 1.8, 2.8])
def test_gamma_and_grey_profiles(read, exponent):
    expected = from_light((RAMP / 255) ** exponent) * 255
    for before in (gamma(1 / exponent), files.icc_chunk(files.grey_profile(exponent))):
        file = files.png(RAMP[..., :1], files.GREY, before=[before])
        assert difference(read.pixels(file), expected).max() < 0.7


@pytest.mark.parametrize("before", [gamma(1), files.icc_chunk(files.rgb_profile(files.SRGB_D50, 1))],
                         ids=["gAMA", "iCCP"])
def test_linear_16_bits_keep_every_level(read, before):
    file = files.png((to_light(RAMP / 255) * 65535).round(), depth=16, before=[before])
    assert difference(read.pixels(file), RAMP).max() == 0


def test_cmyk_profile(read):
    inks = Image.frombytes("CMYK", (96, 64), scene(alpha=True).tobytes())
    file = saved(inks, "JPEG", quality=95, icc_profile=files.cmyk_profile())
    expected = ImageCms.profileToProfile(Image.open(io.BytesIO(file)), io.BytesIO(files.cmyk_profile()),
                                         ImageCms.createProfile("sRGB"), outputMode="RGB")
    assert difference(expected, inks.convert("RGB")).mean() > 5
    assert difference(read.pixels(file), expected).max() <= 2


def test_heif_colour(read):
    plain, tagged = saved(scene(), "PNG"), saved(scene(), "PNG", icc_profile=files.rgb_profile(files.P3_D50))
    for file in (files.avif(plain, "--cicp 12/13/6"), files.avif(tagged), files.heic(tagged)):
        assert difference(read.pixels(file), from_p3(scene())).mean() < 1.5


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_hdr_keeps_mid_grey_and_highlights(read, transfer):
    """BT.2408 puts an 18% grey card at 38% of either signal, which is 26 of white's 203 cd/m2."""
    samples = np.array([[[0.38], [0.6], [0.7], [0.8]]]) * 65535
    file = files.png(samples, files.GREY, 16, before=[chunk(b"cICP", bytes([9, transfer, 0, 1]))])
    levels = read.pixels(file)[0, :, 1].astype(int)
    assert abs(levels[0] - from_light(np.array(26 / 203)) * 255) < 3
    assert (np.diff(levels) > 0).all()
