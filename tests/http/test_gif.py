"""GIF, played back by Pillow and compared with the lossless frames."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

from support import pixels
from support.footage import animated_png, photograph

DUST = {"effect": "disintegrate", "format": "gif", "duration": 0.8}
TEAR = DUST | {"effect": "tear"}
HOSE = DUST | {"effect": {"type": "hose", "motion": "turn"}}


def play(content):
    """Each frame of the file as it shows, and its delay in milliseconds."""
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(content)))
    return [(np.asarray(frame.convert("RGBA")), frame.info.get("duration", 0)) for frame in frames]


def shown(content, count):
    """What shows in the middle of each of `count` equal spans."""
    frames, delays = zip(*play(content))
    ends = np.cumsum(delays)
    return np.array([frames[np.searchsorted(ends, (i + 0.5) * ends[-1] / count)] for i in range(count)])


def gif_and_truth(fxd, request, source):
    truth = np.array(fxd.frames(request, source=source))
    content = fxd.render(request, source=source).content
    return content, shown(content, len(truth)), truth


def psnr(frames, truth, page=255):
    def on_page(array):
        return page + (array[..., :3] - float(page)) * (array[..., 3:] / 255)

    return 10 * np.log10(255**2 / np.mean((on_page(frames) - on_page(truth)) ** 2))


@pytest.mark.parametrize("size", [(97, 61), (1, 1), (3, 130)])
def test_every_frame_resembles_the_lossless_one(fxd, size):
    _, frames, truth = gif_and_truth(fxd, DUST | {"background": "#204060"}, photograph(*size))
    assert frames.shape == truth.shape
    assert (frames[..., 3] == 255).all()
    assert max(pixels.mean_difference(*pair) for pair in zip(frames, truth)) < 7
    assert (frames[-1] == [0x20, 0x40, 0x60, 255]).all()


@pytest.mark.parametrize("request_", [DUST, TEAR, HOSE, DUST | {"playback": "bounce"}])
def test_nothing_trails_and_nothing_solid_is_lost(fxd, request_):
    _, frames, truth = gif_and_truth(fxd, request_ | {"width": 101}, photograph(101, 77))
    assert ((truth[:-1, ..., 3] == 255) & (truth[1:, ..., 3] < 128)).any()
    assert not frames[truth[..., 3] == 0][:, 3].any()
    assert frames[truth[..., 3] == 255][:, 3].all()


def test_thin_dust_shows_as_specks(fxd):
    _, frames, truth = gif_and_truth(fxd, DUST, photograph(160, 160))
    bands = [(truth[..., 3] >= low) & (truth[..., 3] < low + 48) for low in (64, 112, 160)]
    coverage = [frames[band][:, 3].mean() for band in bands]
    assert coverage == pytest.approx([88, 136, 184], abs=45)


@pytest.mark.parametrize("background", ["transparent", "white"])
def test_what_stands_still_keeps_its_pixels(fxd, background):
    _, frames, truth = gif_and_truth(fxd, TEAR | {"background": background}, photograph(128, 128))
    moved = np.pad((truth[1:] != truth[:-1]).any(axis=3), [(0, 0), (1, 1), (1, 1)])
    near_movement = np.any([moved[:, y:y + 128, x:x + 128] for y in range(3) for x in range(3)], axis=0)
    assert near_movement.mean() < 0.5
    assert not (frames[1:] != frames[:-1]).any(axis=3)[~near_movement].any()


@pytest.mark.parametrize("timing, count, milliseconds", [
    ({"duration": 1, "fps": 30}, 30, 1000),
    ({"duration": 1, "fps": 7}, 7, 1000),
    ({"duration": 0.4, "hold": 0.25}, 10, 900),
    ({"duration": 0.4, "fps": 100}, 20, 400),
])
def test_delays_add_up_to_the_length(fxd, timing, count, milliseconds):
    reply = fxd.render(HOSE | {"width": 48} | timing)
    delays = [delay for _, delay in play(reply.content)]
    assert (len(delays), sum(delays)) == (count, milliseconds)
    assert min(delays) >= 20
    assert ("fps=50" in reply.headers.get("X-Fxd-Adjusted", "")) == (timing.get("fps") == 100)


def test_a_source_faster_than_gif_keeps_its_length(fxd):
    source = animated_png([np.full((8, 8, 3), 4 * i) for i in range(50)], milliseconds=16)
    reply = fxd.render({"format": "gif"}, source=source)
    assert [delay for _, delay in play(reply.content)] == [20] * 40
    assert "fps=50" in reply.headers["X-Fxd-Adjusted"]


def test_equal_frames_are_merged(fxd):
    reply = fxd.render(HOSE | {"width": 48, "effect": {"type": "hose", "motion": "none"}})
    assert reply.headers["X-Result-Frames"] == "20"
    assert [delay for _, delay in play(reply.content)] == [800]


@pytest.mark.parametrize("plays, repeats", [(0, 0), (1, None), (3, 2)])
def test_plays_are_stored_as_repeats(fxd, plays, repeats):
    content = fxd.render(HOSE | {"width": 16, "plays": plays}).content
    assert Image.open(io.BytesIO(content)).info.get("loop") == repeats


def test_a_still_is_one_frame_like_the_png(fxd):
    request, source = TEAR | {"at": 0.5, "background": "white"}, photograph(90, 70)
    [(frame, _)] = play(fxd.render(request, source=source).content)
    assert psnr(frame, fxd.still(request | {"format": "png"}, source=source)) > 29


def test_a_source_whose_colours_keep_changing_comes_out_exactly(fxd):
    colours = np.random.default_rng(2).integers(0, 256, (40, 2, 3))
    source = animated_png([np.repeat([[*pair] * 4], 8, axis=0) for pair in colours], milliseconds=50)
    _, frames, truth = gif_and_truth(fxd, {"format": "gif"}, source)
    assert len(truth) == 40
    assert (frames == truth).all()


def test_a_small_detail_that_comes_late_keeps_its_colour(fxd):
    footage = np.full((50, 128, 128, 3), 40)
    for index, frame in enumerate(footage):
        frame[0, index] = 255
    footage[40:, 60:62, 60:62] = 230, 170, 20
    _, frames, truth = gif_and_truth(fxd, {"format": "gif"}, animated_png(footage, milliseconds=40))
    assert (frames == truth).all()


def test_lower_quality_dithers_less_and_is_smaller(fxd):
    request, source = TEAR | {"at": 0}, pixels.encode(pixels.card(200, 200))
    low, usual, high = [fxd.render(request | {"quality": q}, source=source).content for q in (10, 80, 100)]
    assert len(low) < len(usual) < len(high)


def test_one_worker_and_two_give_the_same_bytes(fxd, start_fxd):
    request, source = DUST | {"duration": 2}, photograph(160, 120)
    assert start_fxd().render(request, source=source).content == fxd.render(request, source=source).content


@pytest.mark.parametrize("background", ["transparent", "white"])
@pytest.mark.parametrize("request_", [DUST, TEAR, HOSE], ids=["dust", "tear", "hose"])
def test_as_good_and_as_small_as_ffmpeg(fxd, request_, background):
    request = request_ | {"width": 256, "duration": 0.48, "background": background}
    ours, frames, truth = gif_and_truth(fxd, request, photograph(256, 256))
    command = ("ffmpeg -v error -f rawvideo -pix_fmt rgba -s 256x256 -r 25 -i - "
               "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -f gif -")
    theirs = subprocess.run(command.split(), input=truth.tobytes(), capture_output=True, check=True).stdout
    assert len(ours) <= 1.15 * len(theirs)
    for page in (0, 255):
        assert psnr(frames, truth, page) >= psnr(shown(theirs, len(truth)), truth, page) - 1.5


def grey_noise(side):
    """Has too many colours to count them all, and none like a light's."""
    chance = np.random.default_rng(5)
    return np.uint8(chance.integers(30, 200, (side, side, 1)) + chance.integers(0, 12, (side, side, 3)))


@pytest.mark.parametrize("place", [(101, 333), (640, 2), (1022, 1022)])
def test_a_small_light_in_a_large_picture_keeps_its_colour(fxd, place):
    picture, (y, x) = grey_noise(1024), place
    picture[y:y + 2, x:x + 2] = 255, 0, 0
    (frame, _), = play(fxd.render({"format": "gif", "width": 1024}, source=pixels.encode(picture)).content)
    assert np.abs(frame[y:y + 2, x:x + 2, :3] - np.int16([255, 0, 0])).max() < 24


def test_a_small_light_that_blinks_keeps_its_colour_in_whichever_frame(fxd):
    for lit in range(0, 12, 2):
        frames = [grey_noise(512) for _ in range(12)]
        for index, frame in enumerate(frames):
            frame[0, index] = 100
        frames[lit][200:203, 301:304] = 255, 0, 0
        reply = fxd.render({"format": "gif", "width": 512}, source=animated_png(frames, 100))
        lights = shown(reply.content, 12)[:, 201, 302, :3]
        assert list(np.abs(lights - np.int16([255, 0, 0])).max(axis=1) < 24) == [i == lit for i in range(12)]


def test_a_light_that_changes_colour_leaves_the_rest_of_the_picture_alone(fxd):
    still = pixels.decode(photograph(256, 256))[..., :3] // 2
    frames, lights = [still.copy() for _ in range(24)], [(255, 11 * i, 255 - 11 * i) for i in range(24)]
    for frame, light in zip(frames, lights):
        frame[100:108, 60:68] = light
    content = fxd.render({"format": "gif", "width": 256}, source=animated_png(frames, 100)).content
    result = shown(content, 24)
    assert np.abs(result[:, 100:108, 60:68, :3].mean(axis=(1, 2)) - lights).max() < 48
    result[:, 99:109, 59:69] = 0
    assert (result == result[0]).all()
    one_frame = fxd.render({"format": "gif", "width": 256}, source=pixels.encode(still)).content
    assert len(content) < 2 * len(one_frame)


def test_scattered_specks_do_not_hide_a_flash(fxd):
    chance = np.random.default_rng(2)
    still = pixels.decode(photograph(512, 512))[..., :3] // 2
    for y, x in chance.integers(0, 255, (60, 2)) * 2:
        still[y:y + 2, x:x + 2] = chance.integers(0, 256, 3)
    frames = [still.copy() for _ in range(12)]
    colours = [(40, 150, 160), (200, 40, 40), (220, 200, 40), (160, 60, 180)]
    for index, frame in enumerate(frames):
        frame[0, index] = 100
    for index, colour in zip((1, 3, 4, 6), colours):
        frames[index][100:300, 100:300] = colour
    result = shown(fxd.render({"format": "gif", "width": 512}, source=animated_png(frames, 100)).content, 12)
    assert np.abs(result[[1, 3, 4, 6], 100:300, 100:300, :3].mean(axis=(1, 2)) - colours).max() < 32
