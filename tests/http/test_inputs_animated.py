"""Animated sources: their frames, their timing, and their playing on under an effect."""
import numpy as np
import pytest
from PIL import Image

from support import picture_files as files
from support.picture_files import saved, scene
from support.reading import Reader, difference

SIZE = (32, 24)
KEEP, CLEAR, RESTORE = range(3)
PALETTE = np.random.default_rng(3).integers(0, 256, (128, 4), np.uint8) | np.uint8([0, 0, 0, 255])
PALETTE[0] = 0
DELAYS = [40, 120, 60, 300]
COLOURS = [(250, 0, 0), (0, 250, 0), (0, 0, 250), (250, 250, 0)]


@pytest.fixture
def read(fxd):
    return Reader(fxd)


def composed(patches):
    """Frames from (RGBA pixels, x, y, disposal, blends)."""
    canvas, frames = Image.new("RGBA", SIZE), []
    for pixels, x, y, disposal, blends in patches:
        frame, patch = canvas.copy(), Image.fromarray(pixels)
        (frame.alpha_composite if blends else frame.paste)(patch, (x, y))
        frames.append(np.array(frame))
        if disposal == CLEAR:
            frame.paste(Image.new("RGBA", patch.size), (x, y))
        if disposal != RESTORE:
            canvas = frame
    return frames


def scattered(make_pixels):
    """Twelve patches, in which each disposal follows each other."""
    chance = np.random.default_rng(4)
    order = [RESTORE, KEEP, KEEP, CLEAR, KEEP, RESTORE, RESTORE, CLEAR, CLEAR, RESTORE, KEEP, KEEP]
    return [(make_pixels(chance), int(chance.integers(18)), int(chance.integers(12)), disposal)
            for disposal in order]


def flashing(kind, **options):
    first, *rest = [Image.new("RGB", SIZE, colour) for colour in COLOURS]
    return saved(first, kind, save_all=True, append_images=rest, duration=DELAYS, lossless=True, **options)


@pytest.mark.parametrize("interlaced", [False, True])
def test_gif_disposals(read, interlaced):
    patches = scattered(lambda chance: chance.integers(0, 128, (13, 15)) * chance.integers(0, 2, (13, 15)))
    file = files.gif(SIZE, PALETTE, [(p, x, y, 5, how + 1) for p, x, y, how in patches], 0, interlaced)
    frames, _ = read.clip(file)
    assert difference(frames, composed([(PALETTE[p], *rest, True) for p, *rest in patches])).max() == 0


@pytest.mark.parametrize("blends", [False, True])
@pytest.mark.parametrize("default", [None, scene(*SIZE, alpha=True)], ids=["first frame", "hidden default"])
def test_apng_disposals(read, blends, default):
    patches = [(scene(*SIZE, alpha=True)[::-1].copy(), 0, 0, KEEP)]
    patches += scattered(lambda chance: chance.integers(0, 256, (13, 15, 4), np.uint8))
    file = files.apng(SIZE, [(p, x, y, 50, how, blends) for p, x, y, how in patches], default=default)
    frames, _ = read.clip(file)
    assert difference(frames, composed([(*patch, blends) for patch in patches])).max() <= 2


def test_webp_patches(read):
    originals = [np.zeros((24, 32, 4), np.uint8) for _ in range(6)]
    for step, frame in enumerate(originals):
        frame[:8] = scene(32, 8, alpha=True)
        frame[12:20, 4 * step:4 * step + 8] = (255, 40 * step, 0, 255)
    first, *rest = map(Image.fromarray, originals)
    frames, _ = read.clip(saved(first, "WEBP", save_all=True, append_images=rest, duration=50, lossless=True))
    assert difference(frames, originals).max() <= 1


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_own_timing_is_kept(read, kind):
    frames, delays = read.clip(flashing(kind))
    assert [tuple(frame[0, 0, :3]) for frame in frames] == COLOURS
    assert list(delays) == DELAYS


def test_browsers_delay_rule(read):
    file = files.gif((1, 1), PALETTE, [(np.full((1, 1), 1 + delay), 0, 0, delay, 1) for delay in range(4)])
    _, delays = read.clip(file)
    assert list(delays) == [100, 100, 20, 30]


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_a_still_is_read_at_its_share_of_the_length(read, kind):
    shown = [tuple(read.pixels(flashing(kind), at=at)[0, 0, :3]) for at in (0, 0.2, 0.4, 0.5, 1)]
    assert shown == COLOURS + COLOURS[-1:]


def test_reverse(read):
    patches = scattered(lambda chance: chance.integers(0, 128, (13, 15)))
    file = files.gif(SIZE, PALETTE, [(p, x, y, 5, how + 1) for p, x, y, how in patches])
    (forwards, _), (backwards, _) = read.clip(file, width=20), read.clip(file, width=20, playback="reverse")
    assert np.array_equal(backwards, forwards[::-1])


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_keeps_playing_under_an_effect(read, kind):
    frames, _ = read.clip(flashing(kind), effect="tear", width=64, duration=0.52, fps=25)
    shown = []
    for frame in frames:
        shares = [(difference(frame, np.full_like(frame[..., :3], colour)).max(axis=2) < 2).mean()
                  for colour in COLOURS]
        shown += [int(np.argmax(shares))] * int(max(shares) > 0.1)
    assert shown == sorted(shown) and set(shown) == {0, 1, 2, 3}


def test_gif_frames_beyond_the_screen(read):
    file = files.gif((2, 2), PALETTE, [(np.full((4, 6), 1), 0, 0, 5, 1), (np.full((9, 9), 2), 3, 0, 5, 1),
                                       (np.full((2, 2), 3), 50, 50, 5, 1)])
    assert np.array_equal(read.pixels(file, at=1), PALETTE[[[1, 1, 1, 2, 2, 2]] * 4])


def test_gif_as_old_encoders_write_it(read):
    clean = flashing("GIF")
    for file in (b"GIF87a" + clean[6:], clean[:-1], clean + b"after the end"):
        assert read.post(file, format="apng").content == read.post(clean, format="apng").content
