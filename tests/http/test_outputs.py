"""Every output format, read back by an independent decoder and compared with the lossless frames."""

import base64
import io
import json
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image

from support.pixels import decode
from support.playback import decibels, over, read_animation, read_video, read_zip
from support.server import problem, run_fxd

WIDTH, HEIGHT, FRAMES = 101, 67, 10
GREY, WHITE = 128, 255


def data_url(*frames, **options):
    file = io.BytesIO()
    pictures = [Image.fromarray(frame) for frame in frames]
    pictures[0].save(file, "PNG", save_all=len(frames) > 1, append_images=pictures[1:], **options)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def landscape(phase=0):
    """Smooth colour with some fine detail in its brightness, as photographs have."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    detail = 14 * np.sin(x / 2 + phase) * np.cos(y / 3)
    channels = [60 + 1.5 * x + detail, 200 - 2 * y + detail, 120 + 60 * np.sin((x + y) / 25) + detail]
    return np.dstack([*channels, np.full_like(x, 255)]).astype(np.uint8)


CLIP = {"source": data_url(landscape()), "duration": FRAMES / 30, "fps": 30, "hold": 0.1, "plays": 3}
LENGTH = 1000 * (CLIP["duration"] + 2 * CLIP["hold"])
SCENES = {
    "dust": {**CLIP, "effect": "disintegrate"},
    "tear": {**CLIP, "effect": "tear"},
    "opaque": {**CLIP, "effect": "tear", "background": data_url(landscape()[::-1, ::-1].copy())},
}


@pytest.fixture(scope="module")
def originals(fxd):
    return {name: read_zip(fxd.render({**scene, "format": "zip"}).content) for name, scene in SCENES.items()}


def worst_decibels(film, original, ground=GREY):
    return min(decibels(over(shown, ground), over(frame, ground)) for shown, frame in film.beside(original))


def test_png_is_exact_and_has_alpha_only_when_it_needs_it(fxd):
    veiled = landscape()
    veiled[10:30, 20:70] = 255, 0, 255, 77
    for picture, mode in (landscape(), "RGB"), (veiled, "RGBA"):
        data = fxd.render({"source": data_url(picture)}).content
        assert Image.open(io.BytesIO(data)).mode == mode
        assert np.array_equal(decode(data), picture)


def test_zip_holds_numbered_stills_and_their_timing(fxd, originals):
    archive = zipfile.ZipFile(io.BytesIO(fxd.render({**SCENES["tear"], "format": "zip"}).content))
    assert archive.namelist() == ["manifest.json", *(f"frame_{i:04}.png" for i in range(FRAMES))]
    manifest = json.loads(archive.read("manifest.json"))
    assert [manifest[key] for key in ("width", "height", "fps", "plays")] == [WIDTH, HEIGHT, 30, 3]
    assert manifest["duration"] * 1000 == pytest.approx(LENGTH)
    assert [frame["start"] * 1000 for frame in manifest["frames"]] == pytest.approx(originals["tear"].starts)
    for index in 0, 3, FRAMES - 1:
        still = fxd.render({**SCENES["tear"], "at": index / (FRAMES - 1)}).content
        assert np.array_equal(originals["tear"].frames[index], decode(still))


def test_a_zip_may_hold_more_than_65535_frames():
    file = run_fxd("render", "sample:logo", "width=1", "fps=120", "duration=550", "format=zip",
                   max_frames=100000).stdout
    archive = zipfile.ZipFile(io.BytesIO(file))
    count = int.from_bytes(file[file.rindex(b"PK\6\6") + 32:][:8], "little")
    assert len(archive.namelist()) == count == 66001
    assert decode(archive.read("frame_65999.png")).shape == (1, 1, 4)


@pytest.mark.parametrize("scene", SCENES)
def test_sheet_is_the_frames_row_by_row(fxd, originals, scene):
    reply = fxd.render({**SCENES[scene], "format": "sheet"})
    assert reply.headers["X-Sheet-Columns"] == "4"
    cells = originals[scene].frames + [np.zeros((HEIGHT, WIDTH, 4), np.uint8)] * 2
    assert np.array_equal(decode(reply.content), np.vstack([np.hstack(cells[i:i + 4]) for i in (0, 4, 8)]))


def test_sheet_of_wide_frames_takes_fewer_columns_and_then_refuses(fxd):
    wide = {"source": CLIP["source"], "format": "sheet", "fit": "fill", "width": 4096, "height": 2}
    reply = fxd.render({**wide, "duration": 1})
    assert reply.headers["X-Sheet-Columns"] == "4"
    assert Image.open(io.BytesIO(reply.content)).size == (16384, 14)
    refusal = problem(fxd.submit({**wide, "height": 4096, "duration": 17, "fps": 1}), 422, "over_limit")
    assert "16384" in refusal["detail"]


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("output", [{"format": "apng"}, {"format": "webp", "quality": 100}],
                         ids=["apng", "webp"])
def test_lossless_animation_is_exact(fxd, originals, scene, output):
    film = read_animation(fxd.render({**SCENES[scene], **output}).content)
    for shown, frame in film.beside(originals[scene]):
        assert np.array_equal(shown[..., 3], frame[..., 3])
        assert np.array_equal(over(shown, GREY), over(frame, GREY))
    assert (sum(film.delays), film.plays) == (round(LENGTH), 3)


def test_what_stands_still_behind_an_opaque_sprite_stays_as_translucent(fxd, tmp_path):
    frames = [np.full((9, 23, 4), 128, np.uint8) for _ in range(3)]
    for step, frame in enumerate(frames):
        frame[3:3 + step, 5:5 + step] = frame[:step, 14] = 255
    request = {"source": data_url(*frames, duration=100)}
    original = fxd.frames(request)
    # Pillow blends an APNG's alpha wrongly, in a way that would hide this.
    (tmp_path / "a.png").write_bytes(fxd.render(request | {"format": "apng"}).content)
    apng = subprocess.check_output("ffmpeg -v error -i a.png -fps_mode passthrough -f rawvideo -".split(),
                                   cwd=tmp_path)
    assert apng == np.array(original).tobytes()
    webp = read_animation(fxd.render(request | {"format": "webp", "quality": 100}).content)
    assert np.array_equal(webp.frames, original)


@pytest.mark.parametrize("scene", SCENES)
def test_lossy_webp_is_close_and_keeps_alpha(fxd, originals, scene):
    film = read_animation(fxd.render({**SCENES[scene], "format": "webp"}).content)
    assert worst_decibels(film, originals[scene]) > 31
    for shown, frame in film.beside(originals[scene]):
        assert np.array_equal(shown[..., 3], frame[..., 3])
    assert (sum(film.delays), film.plays) == (round(LENGTH), 3)


def test_gif_is_close(fxd, originals):
    film = read_animation(fxd.render({**SCENES["opaque"], "format": "gif"}).content)
    assert worst_decibels(film, originals["opaque"]) > 28
    assert (sum(film.delays), film.plays) == (round(LENGTH, -1), 3)


@pytest.mark.parametrize("output", ["apng", "webp", "gif"])
def test_equal_frames_merge(fxd, output):
    source = data_url(landscape(), landscape(3), duration=[400, 600])
    reply = fxd.render({"source": source, "format": output, "duration": 1})
    assert reply.headers["X-Result-Frames"] == "25"
    assert read_animation(reply.content).delays == [400, 600]


def test_apng_frame_may_last_over_a_minute(fxd):
    reply = fxd.render({"source": CLIP["source"], "format": "apng", "duration": 2, "hold": 60})
    assert Image.open(io.BytesIO(reply.content)).info["duration"] == 122_000


def test_a_delay_too_long_for_webp_becomes_its_longest(fxd):
    file = io.BytesIO()
    pictures = [Image.new("L", (4, 4), 255 * (i > 0)) for i in range(2)]
    pictures[0].save(file, "WEBP", save_all=True, append_images=pictures[1:], duration=[100, 2 ** 24 - 100])
    reply = fxd.render({"format": "webp", "hold": 1}, source=file.getvalue())
    assert read_animation(reply.content).delays == [1100, 2 ** 24 - 1]
    assert "WebP's longest" in reply.headers["X-Fxd-Adjusted"]


@pytest.mark.parametrize("scene", SCENES)
def test_webm_is_close_with_alpha_at_odd_sizes(fxd, originals, scene):
    reply = fxd.render({**SCENES[scene], "format": "webm"})
    film, stream = read_video(reply.content)
    assert (stream["codec_name"], stream["width"], stream["height"]) == ("vp9", WIDTH, HEIGHT)
    assert reply.headers["X-Fxd-Adjusted"] == "plays=1 (video has no loop count)"
    assert len(film.frames) == FRAMES + 6  # three more for each hold
    assert sum(film.delays) == pytest.approx(LENGTH, abs=1)
    assert worst_decibels(film, originals[scene]) > 30
    assert min(decibels(shown[..., 3], frame[..., 3]) for shown, frame in film.beside(originals[scene])) > 30


def test_mp4_is_close_over_white_and_grows_to_even_sides(fxd, originals):
    reply = fxd.render({**SCENES["tear"], "format": "mp4"})
    film, stream = read_video(reply.content)
    assert (stream["codec_name"], stream["pix_fmt"]) == ("h264", "yuv420p")
    assert (stream["width"], stream["height"]) == (102, 68)
    assert (reply.headers["X-Result-Width"], reply.headers["X-Result-Height"]) == ("102", "68")
    assert "width=102" in reply.headers["X-Fxd-Adjusted"] and "height=68" in reply.headers["X-Fxd-Adjusted"]
    assert reply.content.index(b"moov") < reply.content.index(b"mdat")
    assert len(film.frames) == FRAMES + 6
    assert sum(film.delays) == pytest.approx(LENGTH, abs=1)
    film.frames = [frame[:HEIGHT, :WIDTH] for frame in film.frames]
    assert worst_decibels(film, originals["tear"], WHITE) > 28


def test_video_keeps_a_sources_timing_or_tells_why_not(fxd):
    frames = [landscape(phase) for phase in range(4)]
    slower = data_url(*frames, duration=[70, 140, 70, 70])
    film, _ = read_video(fxd.render({"source": slower, "format": "webm"}).content)
    assert film.delays == pytest.approx([70] * 5)
    faster = {"source": data_url(*frames, duration=20), "format": "webm"}
    assert read_video(fxd.render(faster).content)[0].delays == pytest.approx([20] * 4)
    assert "fps=25" in fxd.render(faster | {"target": "telegram-sticker"}).headers["X-Fxd-Adjusted"]


def first_frame(fxd, request):
    if request["format"] in ("mp4", "webm"):
        data = fxd.render({**request, "duration": 0.08}).content
        return read_video(data)[0].frames[0], len(data)
    data = fxd.render(request).content
    return decode(data), len(data)


@pytest.mark.parametrize("output", ["jpeg", "webp", "mp4", "webm"])
def test_colours_are_right(fxd, output):
    colors = np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0], [255, 255, 255],
                        [224, 172, 105]]], np.uint8)
    source = data_url(colors.repeat(32, 0).repeat(32, 1))
    shown, _ = first_frame(fxd, {"source": source, "format": output, "quality": 95})
    assert np.abs(shown[16, 16::32, :3].astype(int) - colors[0]).max() <= 3


@pytest.mark.parametrize("output", ["jpeg", "webp", "mp4", "webm"])
def test_higher_quality_is_larger_and_closer(fxd, output):
    results = [first_frame(fxd, {"source": CLIP["source"], "format": output, "quality": quality})
               for quality in (1, 40, 80, 100)]
    closeness = [decibels(shown[:HEIGHT, :WIDTH], landscape()) for shown, _ in results]
    assert (np.diff(closeness) > 0).all() and closeness[-1] > 40
    assert (np.diff([size for _, size in results]) > 0).all()


def test_jpeg_has_white_behind(fxd):
    shown, _ = first_frame(fxd, {"source": data_url(np.zeros((9, 9, 4), np.uint8)), "format": "jpg"})
    assert (shown == WHITE).all()


@pytest.mark.parametrize("output", ["webp", "webm"])
def test_edges_have_no_dark_fringe(fxd, output):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    disc = np.where((np.hypot(x - 48, y - 32) < 24)[..., None], [255, 200, 0, 255], 0).astype(np.uint8)
    shown, _ = first_frame(fxd, {"source": data_url(disc), "format": output})
    assert np.abs(shown.astype(int) - disc)[disc[..., 3] == 255][:, :3].max() <= 8


def test_apng_made_to_fit_is_indexed_and_close(fxd, originals):
    request = {**SCENES["tear"], "format": "apng", "width": WIDTH, "height": HEIGHT}
    data = fxd.render({**request, "max_bytes": len(fxd.render(request).content) // 2}).content
    assert Image.open(io.BytesIO(data)).mode == "P"
    assert worst_decibels(read_animation(data), originals["tear"]) > 26


@pytest.mark.parametrize("output", ["png", "jpeg", "apng", "gif", "webp", "mp4", "webm", "zip", "sheet"])
def test_one_pixel_works(fxd, output):
    color = [200, 100, 50, 255]
    data = fxd.render({"source": data_url(np.array([[color]], np.uint8)), "format": output}).content
    readers = {"zip": lambda data: read_zip(data).frames[0]}
    readers["mp4"] = readers["webm"] = lambda data: read_video(data)[0].frames[0]
    assert np.abs(readers.get(output, decode)(data)[0, 0].astype(int) - color).max() <= 5
