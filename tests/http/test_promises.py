"""The promises of docs/api.md, on sizes that are odd, not square and not a power of two."""

import concurrent.futures
import io

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from support import pixels
from support.server import run_fxd

EFFECTS = ["tear", "disintegrate", "hose"]
SIZE = {"width": 151, "height": 93}
PNG = pixels.encode(pixels.card(203, 117))


def test_bytes_do_not_depend_on_load_or_workers(fxd, start_fxd):
    requests = [{"effect": effect, "format": format, "duration": 0.6, "source": "sample:logo"} | SIZE
                for effect in EFFECTS for format in ["png", "jpeg", "apng", "gif", "webp", "zip", "sheet"]]
    requests += [requests[0] | {"format": "mp4"}, requests[7] | {"format": "webm"},
                 {"effect": "hose", "format": "glb"}]
    alone = start_fxd(cache_size=0)
    expected = [alone.render(request).content for request in requests]
    assert [fxd.render(request).content for request in requests] == expected
    with concurrent.futures.ThreadPoolExecutor(6) as clients:
        assert [reply.content for reply in clients.map(fxd.render, requests)] == expected


@pytest.mark.parametrize("effect", EFFECTS)
def test_a_frame_is_the_still_at_its_progress(fxd, effect):
    request = {"effect": effect, "background": "#20304080", "padding": 0.07, "seed": 5} | SIZE
    frames = fxd.frames(request | {"duration": 0.48}, source=PNG)
    assert len(frames) == 12
    for i, frame in enumerate(frames):
        assert np.array_equal(frame, fxd.still(request | {"at": i / 11}, source=PNG)), f"frame {i}"


@pytest.mark.parametrize("background", ["transparent", "#c86432", "sample:poster"])
@pytest.mark.parametrize("source", ["sample:poster", "sample:logo"])
def test_effects_start_as_the_source_and_dust_ends_as_the_background(fxd, source, background):
    request = {"source": source, "background": background, "padding": 0.1} | SIZE
    fitted = fxd.still(request)
    for effect in "tear", "disintegrate":
        assert np.array_equal(fxd.still(request | {"effect": effect, "at": 0}), fitted), effect
    nothing = pixels.encode(np.zeros((5, 7, 4)))
    assert np.array_equal(fxd.still(request | {"effect": "disintegrate", "at": 1}),
                          fxd.still(request | {"source": None}, source=nothing))


@pytest.mark.parametrize("effect", EFFECTS)
def test_a_small_render_resembles_a_large_one_reduced(fxd, effect):
    request = {"effect": effect, "background": "#303848", "fit": "cover"}
    request |= {} if effect == "hose" else {"source": "sample:poster"}
    small = fxd.still(request | {"width": 129, "height": 97})
    large = fxd.still(request | {"width": 1032, "height": 776})
    later = fxd.still(request | {"width": 129, "height": 97, "at": 0.7})
    difference = pixels.mean_difference(small, pixels.resized(large, 129, 97))
    assert difference < 3 and difference < pixels.mean_difference(small, later) / 2


@pytest.mark.parametrize("effect", EFFECTS)
def test_the_look_does_not_depend_on_frame_rate(fxd, effect):
    request = {"effect": effect, "duration": 1} | SIZE
    slow, fast = (fxd.frames(request | {"fps": fps}, source=PNG) for fps in (5, 13))
    assert np.array_equal(slow, fast[::3])


def test_adjustments_are_named(fxd):
    reply = fxd.render({"effect": "tear", "format": "gif", "fps": 60, "duration": 0.2} | SIZE, source=PNG)
    assert "fps=50" in reply.headers["X-Fxd-Adjusted"]
    assert reply.headers["X-Result-Frames"] == "10"


def test_alpha_is_straight(fxd):
    veil = np.full((9, 13, 4), (250, 120, 10, 128), np.uint8)
    result = fxd.still({"width": 39}, source=pixels.encode(veil))
    assert np.abs(result.astype(int) - veil[0, 0]).max() <= 1


@pytest.mark.parametrize("format", ["png", "jpeg", "apng", "gif", "webp", "zip", "sheet"])
def test_no_metadata_reaches_the_output(fxd, format):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x010E] = "a private place"
    text.add_text("Comment", "a private place")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    source = pixels.encode(pixels.card(33, 21), exif=exif, pnginfo=text, icc_profile=profile)
    assert b"a private place" in source
    content = fxd.render({"format": format, "duration": 0.1}, source=source).content
    assert b"a private place" not in content
    if format != "zip":
        assert not {"exif", "icc_profile", "Comment"} & set(Image.open(io.BytesIO(content)).info)


def test_bytes_do_not_depend_on_the_request_before(start_fxd):
    card = pixels.card(203, 117)
    veiled = np.dstack([card[::-1, :, :3], card[..., 0]])
    sources = [pixels.encode(card[..., :3]), pixels.encode(veiled), pixels.encode(card[::-1, :, :3])]
    expected = [run_fxd("render", "-", "width=61", stdin=source).stdout for source in sources]
    server = start_fxd(cache_size=0)
    for i in 0, 2, 1, 1, 0:
        assert server.render({"width": 61}, source=sources[i]).content == expected[i]
