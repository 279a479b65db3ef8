"""The tear effect, judged from its pixels."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from support.pixels import assert_like_reference, card, encode, premultiplied

WIDTH, HEIGHT = 151, 101
BLUE, RED = (30, 60, 200, 255), (220, 20, 20, 255)
MASKS = ["band", "diagonal", "claw", "page"]
CURLS = ["roll", "spiral"]
CLEAN_CUT = {"roughness": 0, "shadow": 0}


def plain(colour=BLUE, size=(WIDTH, HEIGHT)):
    return Image.new("RGBA", size, colour)


def noise(size=(WIDTH, HEIGHT)):
    """Random colours, opaque on the left and of random alpha on the right."""
    pixels = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 4), dtype=np.uint8)
    pixels[:, :size[0] // 2, 3] = 255
    return Image.fromarray(pixels)


def window(size=(WIDTH, HEIGHT)):
    """A mask that is black over the middle half of each side."""
    mask = Image.new("L", size, 255)
    mask.paste(0, (size[0] // 4, size[1] // 4, size[0] * 3 // 4, size[1] * 3 // 4))
    return mask


def is_paper(pixels):
    return (pixels[..., :3].min(axis=-1) > 170) & (pixels[..., 3] > 200)


def red_marks(row):
    """The middle of each red run."""
    red = np.flatnonzero(row[:, 0] > row[:, 2] + 20)
    return np.array([run.mean() + 0.5 for run in np.split(red, np.flatnonzero(np.diff(red) > 1) + 1)])


def change(one, other):
    """For each pixel, in levels."""
    return np.abs(premultiplied(one) - premultiplied(other)).max(axis=-1)


class Tear:
    """Renders tears. Any picture may be given as a Pillow image or as a file's bytes."""

    def __init__(self, server):
        self.server = server

    def _call(self, method, source, effect, fields):
        parts = {}

        def named(name, value):
            if not isinstance(value, (Image.Image, bytes)):
                return value
            parts[name] = value if isinstance(value, bytes) else encode(value)
            return f"part:{name}"

        request = {name: named(name, value) for name, value in {"source": source, **fields}.items()}
        request["effect"] = {name: named(name, value) for name, value in {"type": "tear", **effect}.items()}
        return np.array(method(request, **parts), int)

    def still(self, source, effect=None, **fields):
        return self._call(self.server.still, source, effect or {}, fields)

    def frames(self, source, effect=None, count=50, **fields):
        return self._call(self.server.frames, source, effect or {}, {"fps": count / 2, **fields})


@pytest.fixture
def tear(fxd):
    return Tear(fxd)


LOOKS = {mask: {"mask": mask} for mask in MASKS} | {
    "spiral": {"curl": "spiral"},
    "own-mask": {"mask": window(), "direction": 25},
}


@pytest.mark.parametrize("name", LOOKS)
def test_the_look(tear, name):
    torn = tear.still(encode(card(WIDTH, HEIGHT)), LOOKS[name])
    assert_like_reference(torn, f"tear-{name}", tolerance=0.5)


@pytest.mark.parametrize("curl", CURLS)
@pytest.mark.parametrize("mask", [*MASKS, window()], ids=[*MASKS, "own"])
def test_progress_0_is_exactly_the_source(tear, mask, curl):
    canvas = {"width": 163, "height": 131, "padding": 0.1}
    untouched = tear.still(noise(), {"type": "none"}, **canvas)
    assert np.array_equal(tear.still(noise(), {"mask": mask, "curl": curl}, at=0, **canvas), untouched)


@pytest.mark.parametrize("curl", CURLS)
@pytest.mark.parametrize("mask", MASKS)
def test_every_frame_moves(tear, mask, curl):
    frames = tear.frames(plain(), {"mask": mask, "curl": curl})
    assert len(frames) == 50
    for index, (before, after) in enumerate(zip(frames, frames[1:])):
        assert change(before, after).max() > 12, f"frame {index + 1} is idle"


@pytest.mark.parametrize("curl", CURLS)
@pytest.mark.parametrize("mask", [*MASKS, window()], ids=[*MASKS, "own"])
def test_nothing_pops_in_at_the_start_or_out_at_the_end(tear, mask, curl):
    for end, near in (0, 0.0002), (1, 0.9998):
        one, other = (tear.still(plain(), {"mask": mask, "curl": curl}, at=at) for at in (end, near))
        assert (change(one, other) > 40).sum() <= 4


@pytest.mark.parametrize("playback", ["forward", "reverse"])
@pytest.mark.parametrize("effect", [{}, {"mask": "claw"}, {"mask": window(), "curl": "spiral"}],
                         ids=["band", "claw", "own-spiral"])
def test_a_frame_is_the_still_at_its_progress(tear, effect, playback):
    frames = tear.frames(noise(), effect, count=9, playback=playback)
    for index, frame in enumerate(frames if playback == "forward" else frames[::-1]):
        assert np.array_equal(frame, tear.still(noise(), effect, at=index / 8)), index


@pytest.mark.parametrize("effect", [*({"mask": mask} for mask in MASKS), {"curl": "spiral"}],
                         ids=[*MASKS, "spiral"])
def test_a_small_render_resembles_a_large_one_reduced(tear, effect):
    small, large = (tear.still(plain(size=(64, 64)), effect, width=side, background="#404040")
                    for side in (128, 1024))
    difference = np.abs(small - large.reshape(128, 8, 128, 8, 4).mean(axis=(1, 3))).max(axis=-1)
    assert difference.mean() < 2
    assert (difference > 64).mean() < 0.003


def test_the_band_leaves_a_hole_with_a_rim_and_the_rest_untouched(tear):
    torn = tear.still(plain(), at=1, width=300)
    assert (torn[95:105, :, 3] == 0).all()
    assert (torn[:35] == BLUE).all() and (torn[-35:] == BLUE).all()
    for half in torn[:100], torn[100:]:
        assert 0.01 < is_paper(half).sum(axis=0).mean() / 200 < 0.04


def test_the_hole_reveals_a_background_picture(tear):
    after = noise().convert("RGB")
    assert np.array_equal(tear.still(plain(), {"mask": "page"}, at=1, background=after)[..., :3], after)


def test_the_claw_makes_three_slashes(tear):
    across = tear.still(plain(), {"mask": "claw", "direction": 0}, at=1)[:, WIDTH // 2, 3] < 200
    assert np.count_nonzero(np.diff(across.astype(int)) == 1) == 3


@pytest.mark.parametrize("direction, turns", [(0, 0), (90, 1), (180, 2), (-90, 3)])
def test_the_tear_travels_in_its_direction(tear, direction, turns):
    torn = np.rot90(tear.still(plain(size=(101, 101)), {"direction": direction}, at=0.5), turns)
    assert torn[50, 8, 3] == 0
    assert tuple(torn[50, -3]) == BLUE


def test_position_and_width_place_the_band(tear):
    effect = {"position": [0.5, 0.25], "width": 0.2, **CLEAN_CUT}
    hole = np.flatnonzero(tear.still(plain(), effect, at=1)[:, WIDTH // 2, 3] < 128)
    assert hole.mean() + 0.5 == pytest.approx(0.25 * HEIGHT, abs=1)
    assert len(hole) == pytest.approx(0.2 * HEIGHT, abs=1.5)


@pytest.mark.parametrize("size", [(WIDTH, HEIGHT), (24, 40), (1000, 400)])
def test_a_hard_mask_of_any_size_is_stretched_and_gets_a_rim(tear, size):
    row = tear.still(plain(), {"mask": window(size), "rim": 0.05, **CLEAN_CUT}, at=1)[HEIGHT // 2]
    hole = np.flatnonzero(row[:, 3] < 128)
    assert (hole[0], hole[-1] + 1) == pytest.approx((WIDTH / 4, WIDTH * 3 / 4), abs=1)
    bared = row[:, 3] / 255 * (row[:, 0] - BLUE[0]) / (row[:, 0].max() - BLUE[0])
    assert bared.sum() == pytest.approx(2 * 0.05 * HEIGHT, abs=1)


def test_a_thin_stroke_stays_straight_within_an_uneven_rim(tear):
    mask = Image.new("L", (400, 400), 255)
    mask.paste(0, (0, 190, 400, 210))
    above = tear.still(plain(size=(400, 400)), {"mask": mask, "shadow": 0}, at=1)[:200]
    assert np.ptp((above[..., 3] < 128).sum(axis=0)) <= 8 < np.ptp(is_paper(above).sum(axis=0))


def test_a_soft_mask_has_the_originals_three_zones(tear):
    ramp = Image.fromarray(np.tile(np.linspace(0, 255, WIDTH).round().astype(np.uint8), (HEIGHT, 1)))
    row = tear.still(plain(), {"mask": ramp, **CLEAN_CUT}, at=1)[HEIGHT // 2]
    values = np.linspace(0, 1, WIDTH)
    assert (row[values < 0.49, 3] == 0).all()
    assert is_paper(row[(values > 0.51) & (values < 0.69)]).all()
    assert (row[values > 0.71] == BLUE).all()


def test_a_mask_with_transparency_is_read_by_its_alpha(tear):
    soft = window().filter(ImageFilter.GaussianBlur(3))
    by_alpha = plain((0, 0, 0, 255))
    by_alpha.putalpha(soft)
    assert np.array_equal(tear.still(plain(), {"mask": by_alpha}), tear.still(plain(), {"mask": soft}))


@pytest.mark.parametrize("mask", ["band", window()], ids=["band", "own"])
def test_invert_swaps_the_sides(tear, mask):
    torn = tear.still(plain(), {"mask": mask, "invert": True}, at=1)
    assert tuple(torn[HEIGHT // 2, WIDTH // 2]) == BLUE
    assert (torn[:5, :, 3] == 0).all()


@pytest.mark.parametrize("curl, slant", [("roll", 12), ("spiral", 0)])
def test_a_white_mask_tears_nothing_and_a_black_one_is_the_page(tear, curl, slant):
    white, black = ({"mask": Image.new("L", (3, 2), value), "curl": curl} for value in (255, 0))
    assert (tear.still(plain(), white) == BLUE).all()
    page = {"mask": "page", "curl": curl, "direction": slant, "radius": 0.036}
    assert np.array_equal(tear.still(plain(), black), tear.still(plain(), page))
    assert (tear.still(plain(), black, at=1) == 0).all()


def test_paper_colours_the_rim_and_the_back(tear):
    torn = tear.still(plain(), {"paper": "lime", "rim": 0.05})
    green = (torn[..., 1] > 150) & (torn[..., 0] < 30) & (torn[..., 2] < 30)
    assert green[:, 5].sum() >= 2 and green[HEIGHT // 2].sum() >= 8
    assert not is_paper(torn).any()


@pytest.mark.parametrize("curl", CURLS)
def test_shadows_follow_their_strength(tear, curl):
    none, usual, strong = (tear.still(plain(), {"curl": curl, "shadow": shadow}, background="white")
                           for shadow in (0, 1, 2))
    assert (none[HEIGHT // 2, :WIDTH // 4] == 255).all()
    assert (usual <= none + 1).all() and (strong <= usual + 1).all()
    assert none.mean() - 1 > usual.mean() > strong.mean() + 1


def test_the_back_of_a_spiral_is_rounded_by_light(tear):
    row = tear.still(plain(size=(300, 300)), {"curl": "spiral", "shadow": 0}, at=0.6)[130]
    back = row[(row[:, 3] == 255) & (row[:, 0] >= row[:, 2]), 0][3:-3]
    assert back.max() - 35 > max(back[0], back[-1])


def test_the_page_does_not_linger_in_its_last_corner(tear):
    torn = tear.still(plain(size=(100, 100)), {"mask": "page", "shadow": 0}, at=0.9)
    assert (torn[..., 3] > 128).mean() > 0.1


def test_the_seed_chooses_the_edges(tear):
    assert not np.array_equal(tear.still(plain(), seed=1, at=1), tear.still(plain(), seed=2, at=1))


def test_the_spiral_lands_paper_where_the_formula_says(tear):
    """Marks on the print are found on the flap; one fold must explain them all."""
    width, marks, rate = 600, np.array([150, 200, 250, 300, 350]), 1.53 / 600
    source = plain(size=(width, 500))
    for mark in marks:
        source.paste(RED, (mark - 4, 0, mark + 4, 500))
    effect = {"mask": "page", "curl": "spiral", "direction": 0, "rate": 87.66, **CLEAN_CUT}
    found = red_marks(tear.still(source, effect, at=0.35)[250])
    assert len(found) == len(marks) and found[0] > marks[0] + 25

    folds = np.arange(marks[-1], width, 0.1)[:, None]
    landings = folds - (folds - marks) * np.cos(rate * (folds - marks))
    assert np.abs(landings - found).max(axis=1).min() < 1.5


def test_the_roll_keeps_the_papers_length(tear):
    """Until the free edge turns over, each mark on the print lies its own distance round one circle."""
    marks = np.array([25, 45, 65, 85, 105])
    source = plain(size=(500, 500))
    for mark in marks:
        source.paste(RED, (mark - 3, 0, mark + 3, 500))
    row = tear.still(source, {"mask": "page", "direction": 0, "radius": 0.2, **CLEAN_CUT}, at=0.085)[250]
    found, rear = red_marks(row), np.flatnonzero(row[:, 3] > 128)[0]
    assert len(found) == len(marks) and rear > 20

    folds, radii = np.arange(105, 180, 0.25)[:, None, None], np.arange(90, 135, 0.5)[:, None]
    landings = folds - radii * np.sin((folds - [0, *marks]) / radii)
    assert np.abs(landings - [rear, *found]).max(axis=-1).min() < 1


def test_a_transparent_source_tears_only_where_it_is_paper(tear):
    source = plain((0, 0, 0, 0))
    ImageDraw.Draw(source).rectangle((60, 10, 120, 90), BLUE)
    first, second, *_, last = tear.frames(source)
    assert np.abs(second - first).max() > 12
    assert (last[np.asarray(source)[..., 3] == 0] == 0).all()
    assert is_paper(last).any()
    assert (tear.still(plain((0, 0, 0, 0))) == 0).all()


@pytest.mark.parametrize("curl", CURLS)
@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1500, 1), (1, 1500), (1500, 30)], ids=str)
def test_extreme_shapes_peel_steadily(tear, size, curl):
    frames = tear.frames(plain(size=size), {"mask": "page", "curl": curl}, count=6)
    assert (frames[0] == BLUE).all() and (frames[-1] == 0).all()
    left = [(frame == BLUE).all(axis=-1).sum() for frame in frames]
    assert left == sorted(left, reverse=True)


def test_a_wide_band_keeps_its_roll_in_the_picture(tear):
    torn = tear.still(plain(size=(1300, 100)))
    assert is_paper(torn[50]).sum() > 10
    assert not is_paper(torn[[0, -1]]).any()


def test_the_roll_leaves_through_the_padding(tear):
    frames = tear.frames(plain(), count=20, width=WIDTH, height=HEIGHT, padding=0.2)
    assert any(is_paper(frame[:, -3]).any() for frame in frames)
    assert (frames[-1][:, -20:] == 0).all()


def test_an_animated_source_plays_on_the_sheet_and_on_the_flap(tear):
    source = encode(plain(), save_all=True, append_images=[plain(RED)], duration=1000)
    frames = tear.frames(source, count=9)
    for index, colour in (1, BLUE), (3, BLUE), (5, RED), (8, RED):
        assert np.array_equal(frames[index], tear.still(plain(colour), at=index / 8)), index
