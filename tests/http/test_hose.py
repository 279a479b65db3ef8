"""The hose's pictures: looks, motion, framing and awkward curves."""
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from support.pixels import assert_like_reference, encode
from support.server import problem

EXAMPLES = sorted((Path(__file__).parents[2] / "api/examples").glob("hose-*.json"))
PRESETS = ["spring", "knot", "coil", "duct", "line", "candy", "sign"]
MATERIALS = ["plastic", "chrome", "rubber", "braid", "stripes", "neon"]
ENDS = ["open", "flat", "round", "hollow", "fitting"]


def path(d):
    return dict(type="path", d=d)


def keys(*values):
    return dict(keys=[[i / (len(values) - 1), value] for i, value in enumerate(values)])


def hose(**fields):
    return dict(type="hose", **fields)


ROD = path("M0 0H10")


@pytest.fixture
def still(fxd):
    def render(effect, width=96, parts=None, **fields):
        return fxd.still(dict(effect=effect, width=width, **fields), **parts or {}).astype(int)
    return render


@pytest.fixture
def frames(fxd):
    def render(effect, count, width=96, parts=None, **fields):
        request = dict(effect=effect, width=width, duration=count / 25, **fields)
        return np.array(fxd.frames(request, **parts or {})).astype(int)
    return render


def bounds(pixels):
    """Left, top, right and bottom of what is mostly opaque."""
    rows, columns = np.nonzero(pixels[..., 3] > 200)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize("preset", ["custom"] + PRESETS)
def test_presets_match_their_references(still, preset):
    assert_like_reference(still(hose(preset=preset), width=128), f"hose-{preset}")


def test_there_is_an_example_of_every_preset_curve_and_material():
    names = {example.stem.removeprefix("hose-") for example in EXAMPLES}
    assert names >= {*PRESETS, *MATERIALS, "helix", "ellipse", "sine", "bezier", "hermite", "path"}


def test_the_default_canvas_is_square_whatever_the_source(still):
    assert still("hose", width=None, parts=dict(source=encode(np.zeros((10, 40, 3))))).shape == (512, 512, 4)


@pytest.mark.parametrize("field, choices", [("material", MATERIALS), ("ends", ENDS)])
def test_every_choice_looks_different(still, field, choices):
    pictures = [still(hose(color="teal", **{field: choice})) for choice in choices]
    for i, picture in enumerate(pictures):
        assert all((abs(picture - other) > 40).any(2).sum() > 10 for other in pictures[:i])


@pytest.mark.parametrize("preset", PRESETS)
def test_a_small_picture_resembles_a_large_one(still, preset):
    small, large = (still(hose(preset=preset), width=width, background="gray") for width in (128, 1024))
    assert abs(small - large.reshape(128, 8, 128, 8, 4).mean((1, 3)))[..., :3].mean() < 3


@pytest.mark.parametrize("width", [100, 400])
def test_edges_cover_their_true_share_of_each_pixel(still, width):
    """A slanted rod is equally thick in every column. With hard edges it would vary by a whole pixel."""
    alpha = still(hose(curve=path("M0 0L10 1.3"), radius=0.3, shadow=0), width=width)[..., 3] / 255
    thickness = alpha[:, width // 4:-width // 4].sum(0)
    assert np.ptp(thickness) < 0.2
    assert thickness.mean() == pytest.approx(0.84 * width / 10.6 * 0.6 * math.hypot(1, 0.13), rel=0.03)


def test_no_pixel_of_an_outline_sparkles_in_slow_motion(frames):
    clip = frames(hose(motion="none", camera=dict(yaw=keys(20, 21)), shadow=0), 8, width=400)[..., 3]
    assert abs(np.diff(clip, 2, axis=0)).max() < 128


def test_the_crease_between_crossing_tubes_is_smooth(still):
    crossing = hose(curve=ROD, radius=1, color="#f00", shadow=0,
                    others=[dict(curve=path("M4 -5L6 5"), radius=1, color="#00f")])
    red, green, blue, _ = still(crossing, width=400)[178:222, 178:222].transpose(2, 0, 1)
    blended = (np.minimum(red, blue) > green + 40).sum()
    assert 40 < blended < 200  # four creases, each about 30 pixels long


def test_a_coil_has_a_round_outline_where_it_turns_away(still):
    coil = hose(curve=dict(type="helix", turns=8), shadow=0)
    plain, fine = (still(dict(coil, **detail), width=512)[..., 3] for detail in ({}, dict(sides=48)))
    assert (abs(plain - fine)[:, 410:] > 100).sum() < 40


@pytest.mark.parametrize("d", ["M0 0H10", "M0 0V10", "M0 10L10 0"])
def test_a_straight_tube_has_a_highlight_however_it_lies(still, d):
    assert still(hose(curve=path(d), radius=1, color="blue"), width=300)[110:190, 110:190, 0].max() > 200


def test_ribs_run_on_round_a_corner(frames):
    elbow = hose(curve=path("M0 10V0H10"), radius=1, material="rubber", color="white", motion="flow")
    clip = frames(elbow, 7, width=300, playback="cycle")
    left, top, _, _ = bounds(clip[0])
    corner = clip[:, top + 8:top + 20, left + 8:left + 20, 0].mean((1, 2))
    assert np.ptp(corner) < 25


def test_close_strokes_stay_apart(still):
    comb = path("".join(f"M{6 * i} 0v30" for i in range(17)))
    row = still(hose(curve=comb, shadow=0), width=400)[200, :, 3] > 128
    assert (np.diff(row.astype(int)) == 1).sum() == 17 and row.sum() < 0.6 * 336


def test_a_neon_core_is_unbroken_where_the_tube_turns_away(still):
    ring = hose(curve=dict(type="ellipse", a=1, b=1), material="neon", radius=0.04, glow=0,
                rotation=[80, 0, 0], camera=dict(yaw=0, pitch=0))
    core = Image.fromarray((still(ring, width=400)[..., 1::2] > [200, 250]).all(2).astype(np.uint8)).copy()
    ImageDraw.floodfill(core, (200, int(np.argmax(np.array(core)[:, 200]))), 2)
    apart, joined = np.bincount(np.ravel(core))[1:]
    assert apart < 20 and joined > 2000


@pytest.mark.parametrize("effect", [
    hose(), hose(preset="line", motion="turn"), hose(preset="spring"), hose(preset="sign", motion="flow"),
    hose(curve="sine", radius=keys(0.1, 0.8, 0.2), camera=dict(yaw=keys(0, 80)), motion="none"),
], ids=["grow", "turn", "keys", "flow", "camera"])
def test_a_still_is_the_frame_of_any_animation(still, frames, effect):
    expected = still(effect, width=75, height=51, at=0.25)
    assert (frames(effect, 5, width=75, height=51)[1] == expected).all()
    assert (frames(effect, 9, width=75, height=51)[2] == expected).all()


@pytest.mark.parametrize("effect, width", [
    (hose(preset="sign"), 300), (hose(preset="coil"), 120),
    (hose(curve=path("M0 0H30V4H2V-3M0 8H30"), radius=0.4, others=[dict(curve="sine")]), 300),
], ids=["neon", "oversampled", "crossing"])
def test_a_frame_keeps_nothing_wrong_from_the_one_before(still, frames, effect, width):
    forward, reverse = (frames(effect, 17, width=width, playback=way) for way in ("forward", "reverse"))
    assert (forward == reverse[::-1]).all()
    assert (forward[13] == still(effect, width=width, at=13 / 16)).all()


@pytest.mark.parametrize("effect", [
    hose(curve="sine", motion="turn"),
    hose(preset="duct", motion="turn"),
    hose(curve=dict(type="helix", height=dict(keys=[[0, 1], [0.49, 1.1], [0.5, 9], [0.51, 1.1], [1, 1]])),
         motion="none"),
    hose(curve="ellipse", motion="none", others=[dict(curve=ROD, position=keys([0, 0], [20, 9]))]),
], ids=["flat", "solid", "spike", "other"])
def test_the_frame_holds_the_whole_motion_snugly(frames, effect):
    left, top, right, bottom = bounds(frames(dict(effect, shadow=0), 25, width=120, height=80).max(0))
    assert min(left, top, 120 - right, 80 - bottom) >= 4
    assert max((right - left) / 120, (bottom - top) / 80) > 0.7


def test_padding_and_zoom_scale_the_picture(still):
    def length(effect, **fields):
        left, _, right, _ = bounds(still(effect, width=200, **fields))
        return right - left
    whole = length(hose(curve=ROD))
    assert length(hose(curve=ROD, camera=dict(zoom=0.5))) == pytest.approx(whole / 2, abs=2)
    assert length(hose(curve=ROD), padding=0.25) == pytest.approx(whole / 2, abs=2)


@pytest.mark.parametrize("axes", [(0, 1), (2, 1)])
def test_a_flat_ring_faces_the_viewer(still, axes):
    points = np.zeros((12, 3))
    points[:, axes] = [[math.cos(i * math.pi / 6), math.sin(i * math.pi / 6)] for i in range(12)]
    ring = dict(type="hermite", points=points.tolist(), closed=True)
    left, top, right, bottom = bounds(still(hose(curve=ring)))
    assert right - left == pytest.approx(bottom - top, abs=1)


def test_a_path_stands_upright(still):
    solid = still(hose(curve=path("M0 0V10H10")))[..., 3] > 200
    assert solid[48, :24].any() and solid[72:, 48].any() and not solid[:48, 48:].any()


@pytest.mark.parametrize("curve", ["sine", "ellipse", path("M0 0H9M0 3H4M0 6H9")], ids=str)
def test_growth_runs_evenly_from_nothing(frames, curve):
    areas = frames(hose(curve=curve, radius=0.1, shadow=0), 16)[..., 3].sum((1, 2))
    steps = np.diff(areas) / areas[-1] * 15
    assert areas[0] == 0 and 0.6 < steps.min() and steps.max() < 1.4


@pytest.mark.parametrize("effect", [hose(curve="bezier", motion="turn")] +
                         [hose(curve="ellipse", motion="flow", material=material) for material in MATERIALS],
                         ids=["turn"] + MATERIALS)
def test_turn_and_flow_loop_without_a_jump(frames, effect):
    clip = frames(effect, 19, playback="cycle", background="gray")
    changes = abs(clip - np.roll(clip, 1, 0)).mean((1, 2, 3))
    assert changes.min() > 0.02 and changes[0] < 1.2 * changes[1:].max()


def test_a_closed_curve_shows_no_seam(still):
    ring = still(hose(curve=dict(type="ellipse", a=1, b=1), radius=0.3), width=300)
    seam = ring[140:160, 225:270]
    assert (seam[..., 3] == 255).all() and abs(np.diff(seam, 2, axis=0)).max() <= 12


def test_shadow_falls_on_the_ground_and_on_other_tubes(still):
    alphas = [still(hose(shadow=shadow))[..., 3] for shadow in (0, 1, 2)]
    assert alphas[0].sum() < alphas[1].sum() < alphas[2].sum()
    assert (alphas[1] - alphas[0])[:40].max() == 0
    crossed = still(hose(curve=ROD, radius=0.6, color="white", camera=dict(yaw=0, pitch=0), shadow=0,
                         others=[dict(curve=path("M5 -5V5"), radius=0.6, position=[0, 0, 1.3])]))
    rod = crossed[crossed[:, 75, 3] == 255]
    assert rod[:, 56, 0].mean() < rod[:, 75, 0].mean() - 20


@pytest.mark.parametrize("material", ["plastic", "neon"])
def test_shadow_and_glow_fade_out_inside_the_canvas(still, material):
    alpha = still(hose(material=material, shadow=2, glow=2), width=131, height=90)[..., 3]
    assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) <= 1


def test_neon_glows_in_its_own_colour_on_transparency(still):
    lit, bare = (still(hose(curve="ellipse", material="neon", color="#00ff80", glow=glow)) for glow in (1, 0))
    halo = lit[(bare[..., 3] == 0) & (lit[..., 3] > 40)]
    assert len(halo) > 500 and abs(halo[:, :3] - [0, 255, 128]).max() < 12


def test_a_source_repeats_upright_and_undistorted(still):
    picture = np.full((40, 80, 3), [0, 0, 255])
    picture[12:20, 36:44] = [255, 0, 0]
    pixels = still(hose(curve=path("M0 0H12.566"), radius=1, ends="open", material="rubber"), width=400,
                   parts=dict(source=encode(picture)))
    red = pixels[..., 0] > pixels[..., 2]
    assert (np.diff(red.any(0).astype(int)) == 1).sum() == 2
    rows, columns = np.nonzero(red[:, :200])
    assert np.ptp(columns) == pytest.approx(np.ptp(rows), abs=3) and rows.max() < 201


@pytest.mark.parametrize("turns", [3, -3])
def test_a_source_reads_upright_on_every_coil(still, turns):
    picture = np.repeat([[[255, 0, 0]], [[0, 0, 255]]], 20, axis=0).repeat(40, axis=1)
    coil = hose(curve=dict(type="helix", turns=turns, height=3), radius=0.06, camera=dict(yaw=0, pitch=0))
    column = still(dict(coil, shadow=0), width=400, parts=dict(source=encode(picture)))[:, 200]
    runs = np.flatnonzero(np.diff(column[:, 3] > 200)).reshape(-1, 2)
    redness = column[:, 0] - column[:, 2]
    upright = [redness[(3 * top + end) // 4] > 0 > redness[(top + 3 * end) // 4] for top, end in runs]
    assert upright == [True, False] * 3 or upright == [False, True] * 3  # the far side is seen from within


def test_an_animated_source_is_played(frames):
    source = encode(np.full((4, 4, 3), [255, 0, 0]), save_all=True, duration=500,
                    append_images=[Image.new("RGB", (4, 4), "blue")])
    first, last = frames(hose(curve=ROD, motion="none"), 25, parts=dict(source=source))[[3, 20], 48, 48]
    assert first[0] > first[2] + 100 and last[2] > last[0] + 100


def test_a_translucent_colour_is_reported(fxd):
    assert "color=opaque" in fxd.render(dict(effect=hose(color="#f008"), width=16)).headers["X-Fxd-Adjusted"]


SPIRAL = "M0 0" + "".join(f"L{i * math.cos(i / 40):.1f} {i * math.sin(i / 40):.1f}" for i in range(5000))

AWKWARD = {
    "vertical line": hose(curve=dict(type="helix", radius=0)),
    "line of sight": hose(curve=dict(type="hermite", points=[[0, 0, 0], [0, 0, 5]]),
                          camera=dict(yaw=0, pitch=0)),
    "repeated anchors": hose(curve=dict(type="hermite", points=[[0, 0], [0, 0], [1, 1], [1, 1], [2, 0]])),
    "100 turns": hose(curve=dict(type="helix", turns=100)),
    "tight bends": hose(curve=dict(type="sine", frequency=6), radius=0.7),
    "doubling back": hose(curve=path("M0 0H9H3V4L3.1 -4"), ends="fitting"),
    "5,000 commands": hose(curve=path(SPIRAL)),
    "2,000 subpaths": hose(curve=path("".join(f"M{i % 50} {i // 50}h.7" for i in range(2000))), radius=0.3),
    "tiny": hose(curve=dict(type="ellipse", a=1e-6, b=1e-6)),
    "huge": hose(curve=dict(type="ellipse", a=1e6, b=1e6)),
    "from a point": hose(curve=dict(type="ellipse", sweep=keys(0, 360))),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_curves_draw_a_framed_tube(still, name):
    pixels = still(dict(AWKWARD[name], color="red", shadow=0))
    rows, columns = np.nonzero(pixels[..., 3] > 60)
    assert 60 < max(np.ptp(rows), np.ptp(columns)) < 88
    assert np.median(pixels[rows, columns, 0]) > 100


@pytest.mark.parametrize("effect, pointer, cause", [
    (hose(curve=dict(type="helix", radius=0, height=0)), "/curve", "no length"),
    (hose(curve=dict(type="hermite", points=[[1, 2]] * 3, closed=True)), "/curve", "no length"),
    (hose(others=[{}, dict(curve=path("M5 5z"))]), "/others/1/curve", "no length"),
    (hose(curve=path("M0 0 L3 x")), "/curve/d", "character 9"),
    (hose(curve=path("M0 0" + "h1" * 10000)), "/curve/d", "10000 commands"),
    (hose(curve=dict(type="bezier", points=[[0, 0], [1, 1]] * 3)), "/curve/points", "3n + 1"),
    (hose(curve=dict(type="hermite", points=[[0, 0], [1, 1]] * 501)), "/curve/points", "1000"),
    (hose(curve=dict(type="hermite", points=[[0, 0], [1, 1]], tangents=[{}] * 3)),
     "/curve/tangents", "3 tangents"),
    (hose(curve=dict(type="sine", frequency=keys(1, 100), length=100)), "/curve/frequency", "200"),
    (hose(curve=dict(type="helix", turns=50), segment_length=0.001), "/segment_length", "30000"),
    (hose(others=[{}] * 16), "/others", "15"),
    (hose(others=[dict(curve=dict(type="helix", turns=200))] * 13), "/others/12/curve", "80000"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusals_name_the_field_and_the_cause(fxd, effect, pointer, cause):
    refusal = problem(fxd.submit(dict(effect=effect)), 400, "invalid_value")
    assert refusal["pointer"] == "/effect" + pointer and cause in refusal["detail"]
