"""Disintegrate against its formulas, as docs/disintegrate.md gives them."""
import base64
import math

import numpy as np
import pytest
from PIL import Image

from support.pixels import assert_like_reference, card, encode, mean_difference, premultiplied

PRESETS = ["dust", "undertale", "lines", "sand", "burn", "crack", "shatter"]
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)

# One particle for each pixel, which stays where it is and does not fade.
STILL = dict(preset="undertale", softness=0, pace=0, linger=1, life_randomness=0, grain=0, speed=0,
             gravity=[0, 0], scale=1, opacity=[1])
# Everything leaves at the start, so that age is progress.
AT_ONCE = dict(STILL, lifetime=1)
# Only the resting picture shows.
NO_PARTICLES = dict(STILL, opacity=[0])

both_renderers = pytest.mark.parametrize("shape", ["square", "powder"])


def uri(first, *others):
    later = [Image.fromarray(frame) for frame in others]
    content = encode(first, save_all=bool(later), append_images=later, duration=500)
    return "data:image/png;base64," + base64.b64encode(content).decode()


def filled(width, height, color=(0, 0, 0, 0)):
    return np.full((height, width, 4), color, np.uint8)


def speckled(width, height):
    pixels = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def centroid(pixels):
    alpha = pixels[..., 3].astype(float)
    rows, columns = np.indices(alpha.shape) + 0.5
    return np.array([(columns * alpha).sum(), (rows * alpha).sum()]) / alpha.sum()


def request_for(source, effect, **fields):
    """`source` is pixels or a picture's name."""
    source = source if isinstance(source, str) else uri(source)
    return dict(fields, source=source, effect=dict(effect, type="disintegrate"))


@pytest.fixture
def still(fxd):
    return lambda source, effect, at, **fields: fxd.still(request_for(source, effect, at=at, **fields))


@pytest.fixture
def frames(fxd):
    return lambda source, effect, **fields: fxd.frames(request_for(source, effect, duration=1, **fields))


@pytest.mark.parametrize("preset", PRESETS)
def test_looks_like_its_reference(still, preset):
    frame = still("sample:logo", dict(preset=preset), 0.4, width=96, padding=0.05)
    assert_like_reference(frame, f"disintegrate-{preset}")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_only_a_set_of_values(fxd, preset):
    request = request_for("sample:logo", dict(preset=preset), width=64)
    spelt_out = fxd.submit(request, "/v1/validate").json()
    spelt_out["effect"]["preset"] = "undertale" if preset != "undertale" else "lines"
    assert np.array_equal(fxd.still(spelt_out), fxd.still(request))


@pytest.mark.parametrize("preset", PRESETS)
def test_starts_as_the_source_and_ends_as_nothing(fxd, still, preset):
    canvas = dict(width=157, height=91, padding=0.1)
    plain = fxd.still(dict(canvas, source="sample:logo"))
    assert np.array_equal(still("sample:logo", dict(preset=preset), 0, **canvas), plain)
    assert not still("sample:logo", dict(preset=preset), 1, **canvas).any()


@pytest.mark.parametrize("preset", PRESETS)
def test_every_step_changes_the_picture_and_none_jumps(frames, preset):
    film = frames("sample:poster", dict(preset=preset), width=96, fps=25)
    steps = np.abs(np.diff([premultiplied(frame) for frame in film], axis=0)).mean((1, 2, 3))
    assert steps.min() > 0.2
    assert np.all(steps[1:-1] < 1.5 * np.maximum(steps[:-2], steps[2:]))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_thumbnail_resembles_the_large_picture(still, preset):
    def reduced(width):
        pixels = premultiplied(still("sample:poster", dict(preset=preset), 0.4, width=width))
        return pixels.reshape(16, width // 16, 16, width // 16, 4).mean((1, 3))
    assert np.abs(reduced(128) - reduced(1024)).mean() < 5


@pytest.mark.parametrize("order", ["down", "up", "left", "right"])
@pytest.mark.parametrize("lifetime, at", [(0.5, 0.2), (0.1, 0.63)])
@both_renderers
def test_the_front_is_where_key_and_lifetime_put_it(still, shape, order, lifetime, at):
    effect = dict(NO_PARTICLES, shape=shape, order=order, lifetime=lifetime)
    alpha = still(card(121, 75), effect, at)[..., 3]
    along = {"down": alpha, "up": alpha[::-1], "right": alpha.T, "left": alpha.T[::-1]}[order]
    front = round(at / (1 - lifetime) * len(along))
    assert not along[:front - 1].any()
    assert np.all(along[front + 1:] == 255)


@pytest.mark.parametrize("order", ["outward", "inward"])
def test_round_fronts_are_circles_about_the_center(still, order):
    effect = dict(NO_PARTICLES, order=order, lifetime=0.5, center=[0.25, 0.5])
    resting = still(card(120, 80), effect, 0.2)[..., 3] == 255
    rows, columns = np.indices(resting.shape) + 0.5
    key = np.hypot(columns - 30, rows - 40) / math.hypot(90, 40)
    key = key if order == "outward" else 1 - key
    assert resting[key > 0.42].all() and not resting[key < 0.38].any()


def test_random_order_thins_the_whole_picture_evenly(still):
    resting = still(card(120, 80), dict(NO_PARTICLES, order="random", lifetime=0.5), 0.15)[..., 3] / 255
    assert np.abs(resting.reshape(2, 40, 3, 40).mean((1, 3)) - 0.7).max() < 0.05


@both_renderers
def test_dark_pixels_of_a_map_go_first(still, shape):
    greys = np.array([[255, 0, 170, 85]], np.uint8).repeat(30, 1).repeat(40, 0)
    effect = dict(NO_PARTICLES, shape=shape, order=uri(greys), lifetime=0.4)
    for at, expected in [(0.1, [255, 0, 255, 255]), (0.3, [255, 0, 255, 0]), (0.5, [255, 0, 0, 0])]:
        assert list(still(card(120, 40), effect, at)[20, 15::30, 3]) == expected


def test_pace_lets_the_same_amount_leave_at_every_moment(still):
    effect = dict(NO_PARTICLES, order="outward", lifetime=0.5, pace=1)
    assert still(card(120, 80), effect, 0.15)[..., 3].mean() / 255 == pytest.approx(0.7, abs=0.02)


# A grain at HOME on a picture that is 200 wide and 100 high; lengths are picture heights.
HOME, CENTER, AGE = np.array([1.205, 0.405]), np.array([1, 0.5]), 0.5
OUTWARD = (HOME - CENTER) / np.linalg.norm(HOME - CENTER)
DRAG_REACH = (1 - math.exp(-3 * AGE)) / 3


def turned(vector, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]]) @ vector


MOTIONS = {
    "speed": (dict(direction=30, speed=0.6), turned([0.6 * AGE, 0], 30)),
    "launch_scale": (dict(direction=45, speed=0.6, launch_scale=[2, 0]), [1.2 * AGE / math.sqrt(2), 0]),
    "gravity": (dict(gravity=[-4, 2]), np.array([-4, 2]) * AGE**2 / 2),
    "wind": (dict(wind=[-1, 0.5]), np.array([-1, 0.5]) * AGE),
    "acceleration": (dict(direction=180, speed=0.2, acceleration=3), [-0.2 * AGE - 3 * AGE**2 / 2, 0]),
    "radial": (dict(radial_acceleration=2), OUTWARD * AGE**2),
    "tangential": (dict(tangential_acceleration=2), turned(OUTWARD, 90) * AGE**2),
    "burst": (dict(burst=3), (HOME - CENTER) * 3 * AGE),
    "damping": (dict(direction=180, speed=2, gravity=[0, 4], damping=3),
                [-2 * DRAG_REACH, 4 * (AGE - DRAG_REACH) / 3]),
    "slight damping": (dict(direction=180, speed=2, damping=0.18), [2 * math.expm1(-0.18 * AGE) / 0.18, 0]),
    "orbit": (dict(orbit=260), turned(HOME - CENTER, 260 * AGE) + CENTER - HOME),
    "inertia": (dict(wind=[-2, 0], inertia=0.3), [-2 * AGE**2 / (AGE + 0.3), 0]),
}


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("shape, tolerance", [("square", 0.1), ("powder", 0.3)])
def test_a_single_grain_follows_the_closed_form(still, shape, tolerance, motion):
    values, offset = MOTIONS[motion]
    source = filled(200, 100)
    source[40, 120] = RED
    frame = still(source, dict(AT_ONCE, shape=shape, spread=0, center=[0.5, 0.5], **values), AGE)
    assert centroid(frame) == pytest.approx((HOME + offset) * 100, abs=tolerance)
    assert int(frame[..., 3].sum()) == pytest.approx(255, rel=0.1)


def test_spread_and_a_range_of_speeds_fill_their_sector(still):
    source = filled(200, 200)
    source[98:102, 98:102] = RED
    effect = dict(AT_ONCE, shape="powder", direction=90, spread=40, speed=[0.4, 0.8])
    rows, columns = np.nonzero(still(source, effect, 0.5)[..., 3])
    offsets = (columns - 99.5) + 1j * (rows - 99.5)
    distances, angles = np.abs(offsets), np.angle(offsets, deg=True)
    assert (distances.min(), distances.max()) == pytest.approx((40, 80), abs=4)
    assert (angles.min(), angles.max()) == pytest.approx((50, 130), abs=5)


@pytest.mark.parametrize("values, size", [(dict(spin=180), (4, 40)), (dict(scale=3), (80, 8))])
def test_a_piece_spins_and_grows_without_holes(still, values, size):
    source = filled(100, 100)
    source[48:52, 28:68] = RED
    alpha = still(source, dict(AT_ONCE, shape="bar", grain=0.04, **values), 0.5)[..., 3]
    rows, columns = np.nonzero(alpha > 250)
    assert (np.ptp(columns) + 1, np.ptp(rows) + 1) == size
    assert len(rows) == size[0] * size[1]


@both_renderers
@pytest.mark.parametrize("values, color", [
    (dict(hue=120), GREEN),
    (dict(colors=["white", "blue", "black"]), BLUE),
    (dict(colors=["#0000ff80"]), (127, 0, 128, 255)),
    (dict(opacity=[1, 0]), (255, 0, 0, 128)),
    (dict(linger=0.4), (0, 0, 0, 0)),
])
def test_colour_halfway_through_life(still, shape, values, color):
    frame = still(filled(31, 21, RED), dict(AT_ONCE, shape=shape, **values), 0.5)
    assert frame[10, 15] == pytest.approx(color, abs=3)


@both_renderers
def test_edge_colours_lie_just_ahead_of_the_front(still, shape):
    effect = dict(NO_PARTICLES, shape=shape, lifetime=0.5, edge_colors=["blue"] * 8, edge_width=0.1)
    column = still(filled(9, 100, RED), effect, 0.2)[:, 4]
    assert np.all(column[42:53] == BLUE) and np.all(column[61:] == RED)


@pytest.mark.parametrize("preset", PRESETS)
def test_transparent_pixels_make_no_particles(still, preset):
    source = filled(90, 60, (255, 255, 255, 0))
    assert not still(source, dict(preset=preset), 0.4).any()
    source[:, :10] = source[:, -10:] = RED
    calm = dict(preset=preset, speed=0, burst=0, wind=[0, 0], gravity=[0, 0], turbulence=0, spin=0, tumble=0)
    assert not still(source, calm, 0.4)[:, 16:-16].any()


@both_renderers
def test_translucent_pixels_make_translucent_particles(still, shape):
    frame = still(filled(40, 30, (200, 100, 50, 102)), dict(AT_ONCE, shape=shape), 0.5)
    assert np.abs(frame - np.array([200, 100, 50, 102])).max() <= 3


@pytest.mark.parametrize("haze", [0, 1])
def test_piling_every_particle_on_one_pixel_does_not_overflow(still, haze):
    source = filled(601, 601, (255, 0, 90, 255))
    source[:, 200:] = (0, 120, 90, 255)
    frame = still(source, dict(AT_ONCE, shape="powder", haze=haze, burst=-2), 0.5)
    assert frame[300, 300] == pytest.approx((85, 80, 90, 255), abs=2)
    assert np.count_nonzero(frame) == np.count_nonzero(frame[295:306, 295:306])


@pytest.mark.parametrize("wind, long_axis", [([0.01, 0], 1), ([0, -0.01], 0)])
def test_wisps_draw_the_haze_out_along_the_wind(still, wind, long_axis):
    source = filled(400, 400)
    source[200:202, 200:202] = RED
    effect = dict(AT_ONCE, shape="powder", haze=1, density=8, wisps=0.9, wind=wind)
    extents = np.ptp(np.nonzero(still(source, effect, 0.01, width=800, filter="nearest")[..., 3] > 8), axis=1)
    assert extents[long_axis] > 1.4 * extents[1 - long_axis]


def test_powder_flies_alike_with_and_without_the_seldom_used_motions(still):
    plain, full = (still("sample:logo", dict(damping=damping), 0.4, width=160) for damping in (0, 1e-6))
    assert mean_difference(plain, full) < 0.05


@pytest.mark.parametrize("enlarged_by_service", [True, False])
def test_the_grain_follows_a_sprites_pixels(still, enlarged_by_service):
    sprite = speckled(17, 13)
    effect = dict(NO_PARTICLES, order="random", grain=0.0115)
    if enlarged_by_service:
        frame = still(sprite, effect, 0.3, width=17 * 7, filter="nearest")
    else:
        frame = still(sprite.repeat(7, 0).repeat(7, 1), effect, 0.3)
    blocks = frame[..., 3].reshape(13, 7, 17, 7)
    assert np.all(blocks == blocks[:, :1, :, :1])
    assert 0.4 < blocks.mean() / 255 < 0.8


def test_each_run_of_one_colour_moves_as_a_bar(still):
    source = filled(160, 90)
    source[45, 40:85], source[45, 85:115] = RED, BLUE
    frame = still(source, dict(AT_ONCE, shape="bar", speed=0.5, spread=180), 0.5).astype(int)
    moves = []
    for channel, length, middle in [(0, 45, 62.5), (2, 30, 100)]:
        bar = frame * (frame[..., channel:channel + 1] > 128)
        rows, columns = np.nonzero(bar[..., 3])
        assert np.ptp(rows) <= 1 and np.ptp(columns) in (length - 1, length)
        moves.append(centroid(bar) - (middle, 45.5))
    assert np.linalg.norm(moves, axis=1) == pytest.approx([22.5, 22.5], abs=0.3)
    assert np.linalg.norm(moves[0] - moves[1]) > 1


def test_shards_cover_the_picture_but_for_hairline_cracks(still):
    alpha = still(filled(301, 203, RED), dict(AT_ONCE, shape="shard", grain=0.2), 0.5)[..., 3]
    assert alpha.min() > 128 and 250 < alpha.mean() < 255


@pytest.mark.parametrize("size", [(1, 1), (300, 1), (1, 300)])
@pytest.mark.parametrize("preset", PRESETS)
def test_tiny_and_thin_sources(frames, preset, size):
    source = filled(*size, RED)
    film = frames(source, dict(preset=preset), fps=5)
    assert np.array_equal(film[0], source) and not film[-1].any()


def test_powder_that_stands_for_several_pixels_still_covers_them(still):
    frame = still(filled(3, 2, BLUE), dict(AT_ONCE, shape="powder"), 0.5, width=2001, filter="nearest")
    assert np.all(frame == BLUE)


def test_flakes_too_small_to_see_keep_their_total_area(still):
    def covered(side):
        effect = dict(NO_PARTICLES, lifetime=1, flakes=dict(count=3000, size=0.005, opacity=[1]))
        return still(filled(side, side, RED), effect, 0.5)[..., 3].mean()
    assert covered(100) == pytest.approx(covered(800), rel=0.35)


@both_renderers
def test_an_animated_source_keeps_playing_at_rest_and_in_flight(frames, shape):
    first, second = filled(40, 30, RED), filled(40, 30, BLUE)
    first[:, 20:] = 0
    film = frames(uri(first, second), dict(STILL, shape=shape, lifetime=0.2, linger=5), fps=5)
    assert np.array_equal(film[0], first)
    assert np.all(film[-2][:20] == BLUE) and np.all(film[-2][-1] == BLUE)
