"""What the formats ask of the workers: the same bytes from any number, flat memory, and ffmpeg."""

import pathlib
import re
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from support import pixels
from support.server import problem, run_fxd

ANIMATIONS = ["apng", "gif", "webp", "mp4", "webm", "zip", "sheet"]
MIB = 1 << 20


def test_any_number_of_workers_gives_the_same_bytes(fxd, start_fxd):
    servers = [start_fxd(workers=1), fxd, start_fxd(workers=3)]
    card = pixels.card(203, 151)
    still = pixels.encode(card)
    moving = pixels.encode(card, "PNG", save_all=True, duration=100,
                           append_images=[Image.fromarray(np.roll(card, 9 * i, 1)) for i in range(1, 7)])
    cases = [({"effect": "disintegrate", "format": output}, still) for output in ANIMATIONS]
    cases += [({"effect": "tear", "background": "navy", "format": output}, still)
              for output in ("apng", "webp")]
    cases += [({"effect": "tear", "playback": "bounce", "format": output}, source)
              for output in ("gif", "sheet") for source in (still, moving)]
    cases += [({"playback": "reverse", "format": output}, moving) for output in ("apng", "sheet", "mp4")]
    cases += [({"effect": "disintegrate", "playback": "reverse", "format": "sheet"}, moving)]
    cases += [({"effect": "tear", "fps": 1, "format": output}, still) for output in ANIMATIONS]
    for request, source in cases:
        results = {server.render({**request, "duration": 1}, source=source).content for server in servers}
        assert len(results) == 1, request


@pytest.mark.parametrize("output", ["apng", "gif", "zip", "sheet"])
def test_large_frames_that_are_sent_from_where_they_lie_make_the_same_file(start_fxd, tmp_path, output):
    noise = np.random.default_rng(1).integers(0, 256, (200, 300, 3))
    (tmp_path / "noise.png").write_bytes(pixels.encode(noise))
    server = start_fxd(workers=3, file_root=tmp_path)
    words = ["effect=tear", "duration=0.5", f"format={output}"]
    whole = run_fxd("render", "noise.png", *words, cwd=tmp_path, workers=1).stdout
    url = "/v1/render?source=file:noise.png&" + "&".join(words)
    assert len(whole) > 200_000 and server.get(url).content == whole
    part = server.get(url, headers={"Range": "bytes=1000-150000"})
    assert part.headers["X-Cache"] == "hit" and part.content == whole[1000:150001]


def checked_png_lines(file):
    """Pillow looks at neither the chunks' checksums nor the stream's."""
    stream, at = b"", 8
    while at < len(file):
        size, name = struct.unpack_from(">I4s", file, at)
        content, checksum = struct.unpack_from(f">{size}sI", file, at + 8)
        assert checksum == zlib.crc32(name + content)
        stream += content if name == b"IDAT" else b""
        at += size + 12
    return zlib.decompress(stream)


@pytest.mark.parametrize("background", ["transparent", "navy"])
def test_a_sheet_that_several_workers_compress_is_one_true_stream(start_fxd, background):
    server = start_fxd(workers=3)
    source = pixels.card(501, 403)
    source[200:, :, :3] = np.random.default_rng(1).integers(0, 256, (203, 501, 3))
    request = {"effect": "tear", "background": background, "duration": 1, "fps": 14}
    sheet, frames = (server.render({**request, "format": output}, source=pixels.encode(source)).content
                     for output in ("sheet", "zip"))
    cells = pixels.decode_zip(frames) + [np.zeros((403, 501, 4), np.uint8)] * 2
    rows = [np.hstack(cells[i:i + 4]) for i in range(0, 16, 4)]
    assert np.array_equal(pixels.decode(sheet), np.vstack(rows))
    assert len(checked_png_lines(sheet)) == 4 * 403 * (1 + 4 * 501 * 4)


def test_an_effects_adjustments_are_told_by_a_worker_that_drew_no_frame(start_fxd):
    server = start_fxd(workers=6, cache_size=0)
    request = {"effect": {"type": "hose", "color": "#f008"}, "format": "sheet", "width": 1024, "height": 1024,
               "duration": 1, "fps": 2}
    for _ in range(8):
        assert "effect.color=opaque" in server.render(request).headers["X-Fxd-Adjusted"]


def test_a_result_of_many_parts_reaches_a_client_with_large_headers(fxd):
    noise = pixels.encode(np.random.default_rng(1).integers(0, 256, (80, 80, 3)))
    request = {"format": "zip", "fps": 100, "duration": 6}
    whole = fxd.render(request, source=noise).content
    assert len(pixels.decode_zip(whole)) == 600
    assert fxd.render(request, source=noise, headers={"Cookie": "a=" + "b" * 28000}).content == whole


def peak_memory(pid):
    return int(re.search(r"VmHWM:\s*(\d+) kB", pathlib.Path(f"/proc/{pid}/status").read_text())[1]) * 1024


def test_memory_does_not_grow_with_frames(start_fxd):
    server = start_fxd(workers=1, cache_size=0, env={"ASAN_OPTIONS": "quarantine_size_mb=0"})
    source = pixels.encode(np.full((256, 256, 3), 90))
    worker, = server.workers()

    def result_sizes(frames):
        request = {"effect": "tear", "duration": frames / 50, "fps": 50}
        return [len(server.render({**request, "format": output}, source=source).content)
                for output in ANIMATIONS]

    result_sizes(10)
    short = peak_memory(worker)
    largest = max(result_sizes(200))  # 50 MiB of pixels
    allowance = 3 * largest + 8 * MIB  # the pieces, the file, and a library's copy of it
    assert peak_memory(worker) - short < allowance < 30 * MIB


def test_without_ffmpeg_video_is_refused_and_not_offered(fxd, start_fxd, tmp_path):
    bare = start_fxd(env={"PATH": str(tmp_path)})
    request = {"source": "sample:logo", "width": 32, "duration": 0.1}
    for output in "mp4", "webm":
        refusal = problem(bare.submit({**request, "format": output}), 422, "format_unavailable")
        assert "ffmpeg" in refusal["detail"] and refusal["pointer"] == "/format"
    bare.render({**request, "format": "apng"})

    def offered(server):
        return {entry["name"] for entry in server.get("/v1/effects").json()["formats"]}

    assert offered(fxd) - offered(bare) == {"mp4", "webm"}
