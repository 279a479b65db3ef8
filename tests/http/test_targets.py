"""`max_bytes` and `target`."""

import io
import json
import re
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support import pixels
from support.footage import animated_png, photograph
from support.server import problem

PHOTOGRAPH = photograph(240, 240)
DUST = {"effect": "disintegrate", "width": 96, "duration": 1}


def adjusted(reply):
    """The new values by field."""
    entries = re.findall(r"(\w+)=([\d.]+) ", reply.headers.get("X-Fxd-Adjusted", ""))
    return {name: float(value) for name, value in entries}


def describe(content, folder):
    """Format, size, number of frames and seconds, as an independent decoder finds them."""
    if not content.startswith(b"\x1aE\xdf\xa3"):
        image = Image.open(io.BytesIO(content))
        delays = [frame.load() and frame.info.get("duration", 0) for frame in ImageSequence.Iterator(image)]
        return image.format, image.size, len(delays), sum(delays) / 1000
    (folder / "clip.webm").write_bytes(content)
    command = "ffprobe -v error -count_packets -show_streams -show_format -of json clip.webm".split()
    found = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    video = found["streams"][0]
    return (video["codec_name"], (video["width"], video["height"]), int(video["nb_read_packets"]),
            float(found["format"]["duration"]))


@pytest.mark.parametrize("target, format, least_side, most_side, most_bytes", [
    ("discord-emoji", "GIF", 96, 128, 256 * 1024),
    ("discord-sticker", "PNG", 320, 320, 512 * 1024),
    ("slack-emoji", "GIF", 96, 128, 128_000),
    ("telegram-sticker", "vp9", 512, 512, 256_000),
    ("whatsapp-sticker", "WEBP", 512, 512, 500_000),
    ("signal-sticker", "PNG", 192, 512, 300_000),
])
def test_dust_fits_every_target(fxd, tmp_path, target, format, least_side, most_side, most_bytes):
    reply = fxd.render({"effect": "disintegrate", "target": target}, source=PHOTOGRAPH)
    assert 0.75 * most_bytes < len(reply.content) <= most_bytes
    found_format, (width, height), frame_count, seconds = describe(reply.content, tmp_path)
    assert found_format == format
    assert least_side <= width == height <= most_side
    assert frame_count >= 12
    assert seconds == pytest.approx(2, abs=0.002)
    assert adjusted(reply).get("fps", 25) * 2 == int(reply.headers["X-Result-Frames"])
    assert adjusted(reply).get("width", most_side) == width
    if format != "vp9":
        assert pixels.mean_difference(pixels.resized(pixels.decode(reply.content), 60, 60),
                                      pixels.resized(pixels.decode(PHOTOGRAPH), 60, 60)) < 8


@pytest.mark.parametrize("format", ["gif", "apng", "webp", "mp4", "webm", "zip", "sheet", "png", "jpeg"])
def test_what_fits_is_untouched_and_what_does_not_is_traded(fxd, format):
    request = DUST | {"format": format}
    free = fxd.render(request, source=PHOTOGRAPH).content
    just_enough = fxd.render(request | {"max_bytes": len(free)}, source=PHOTOGRAPH)
    assert just_enough.content == free
    assert not adjusted(just_enough)

    one_short = fxd.render(request | {"max_bytes": len(free) - 1}, source=PHOTOGRAPH)
    assert len(one_short.content) < len(free)
    assert adjusted(one_short)


@pytest.mark.parametrize("format, share", [
    ("gif", 0.4), ("apng", 0.15), ("webp", 0.2), ("png", 0.2), ("jpeg", 0.6),
])
def test_a_given_size_stays_and_the_budget_is_used(fxd, format, share):
    request = DUST | {"format": format}
    budget = int(share * len(fxd.render(request, source=PHOTOGRAPH).content))
    reply = fxd.render(request | {"max_bytes": budget}, source=PHOTOGRAPH)
    assert 0.8 * budget < len(reply.content) <= budget
    assert pixels.decode(reply.content).shape == (96, 96, 4)
    assert not {"width", "height"} & adjusted(reply).keys()


@pytest.mark.parametrize("share", [0.99, 0.8, 0.7])
def test_a_png_a_little_over_budget_rounds_its_colours(fxd, share):
    free = fxd.render({}, source=PHOTOGRAPH).content
    reply = fxd.render({"max_bytes": int(share * len(free))}, source=PHOTOGRAPH)
    assert 0.8 < len(reply.content) / (share * len(free)) <= 1
    assert adjusted(reply).keys() == {"color_step"}
    errors = pixels.decode(reply.content).astype(int) - pixels.decode(free)
    assert np.abs(errors).max() <= adjusted(reply)["color_step"] / 2
    assert abs(errors.mean()) < 0.1


def test_few_levels_of_alpha_leave_no_rings_in_a_vignette(fxd):
    vignette = np.array(pixels.decode(PHOTOGRAPH))
    vignette[..., 3] = (300 - 2.4 * np.hypot(*np.mgrid[-120:120, -120:120])).clip(0, 255)
    request = {"effect": "disintegrate", "format": "webp", "width": 240, "duration": 0.6, "max_bytes": 55_000}
    reply = fxd.render(request, source=pixels.encode(vignette))
    step = 255 / (adjusted(reply)["alpha_levels"] - 1)
    assert step > 20
    errors = pixels.decode(reply.content)[..., 3] - vignette[..., 3].astype(int)
    assert np.abs(errors.reshape(60, 4, 60, 4).mean(axis=(1, 3))).max() < step / 5  # a ring is near half


def test_a_size_that_is_left_out_shrinks_with_its_aspect(fxd):
    reply = fxd.render({"format": "jpeg", "max_bytes": 2500}, source=photograph(600, 300))
    height, width, _ = pixels.decode(reply.content).shape
    assert len(reply.content) <= 2500
    assert (adjusted(reply)["width"], adjusted(reply)["height"]) == (width, height) == (2 * height, height)


@pytest.mark.parametrize("request_", [DUST | {"format": "gif"}, DUST | {"format": "png"},
                                      {"effect": "hose", "format": "glb"}])
def test_an_impossible_budget_is_refused(fxd, request_):
    refusal = problem(fxd.submit(request_ | {"max_bytes": 200}, source=PHOTOGRAPH), 422, "over_budget")
    assert refusal["pointer"] == "/max_bytes"
    assert "200" in refusal["detail"]


def test_fitting_gives_the_same_bytes_on_one_worker_and_after_validation(fxd, start_fxd):
    request = {"source": "sample:poster", "effect": "tear", "target": "slack-emoji"}
    reply = fxd.render(request)
    assert adjusted(reply)
    assert start_fxd().render(request).content == reply.content
    assert fxd.render(fxd.submit(request, path="/v1/validate").json()).content == reply.content


@pytest.mark.parametrize("target, fields, pointer", [
    ("discord-emoji", {"width": 129}, "/width"),
    ("discord-emoji", {"width": 64, "height": 32}, "/height"),
    ("discord-emoji", {"format": "webp"}, "/format"),
    ("discord-emoji", {"max_bytes": 256 * 1024 + 1}, "/max_bytes"),
    ("discord-emoji", {"fit": "inside"}, "/fit"),
    ("discord-sticker", {"height": 319}, "/height"),
    ("discord-sticker", {"duration": 5.1}, "/duration"),
    ("slack-emoji", {"duration": 2.04}, "/duration"),
    ("slack-emoji", {"fps": 30}, "/fps"),
    ("telegram-sticker", {"fps": 31}, "/fps"),
    ("telegram-sticker", {"width": 500, "height": 300}, "/width"),
    ("telegram-sticker", {"hold": 0.6}, "/hold"),
    ("whatsapp-sticker", {"duration": 11}, "/duration"),
    ("signal-sticker", {"duration": 3, "fps": 12.5}, "/duration"),
])
def test_a_field_that_breaks_its_target_is_refused(fxd, target, fields, pointer):
    refusal = problem(fxd.submit({"effect": "hose", "target": target} | fields), 400, "invalid_value")
    assert refusal["pointer"] == pointer
    assert target in refusal["detail"]


@pytest.mark.parametrize("source, fields, size", [
    ((40, 20), {"target": "slack-emoji"}, (128, 128)),
    ((40, 20), {"target": "slack-emoji", "height": 50}, (50, 50)),
    ((40, 20), {"target": "telegram-sticker"}, (512, 256)),
    ((20, 40), {"target": "telegram-sticker"}, (256, 512)),
    ((20, 40), {"target": "telegram-sticker", "width": 512}, (512, 512)),
    ((40, 20), {"target": "telegram-sticker", "width": 300}, (300, 512)),
    ((40, 20), {"target": "telegram-sticker", "height": 300}, (512, 300)),
])
def test_the_canvas_is_completed_to_suit_the_target(fxd, tmp_path, source, fields, size):
    reply = fxd.render(fields | {"duration": 0.08}, source=pixels.encode(pixels.card(*source)))
    assert describe(reply.content, tmp_path)[1] == size


def test_an_animated_source_is_held_to_the_target(fxd, tmp_path):
    source = animated_png([np.full((8, 8, 3), 3 * i) for i in range(80)], milliseconds=50)
    reply = fxd.render({"target": "slack-emoji"}, source=source)
    assert describe(reply.content, tmp_path)[2:] == (50, 4)
    assert adjusted(reply) == {"fps": 12.5}
    refusal = problem(fxd.submit({"target": "signal-sticker"}, source=source), 400, "invalid_value")
    assert refusal["pointer"] == "/duration"
