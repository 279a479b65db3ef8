"""The commands and the settings."""

import io
import os
import pty
import subprocess

import pytest
from PIL import Image

from support import pixels
from support.server import PROGRAM, environment, run_fxd

PNG = pixels.encode(pixels.card(67, 45))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my photo.png").write_bytes(PNG)
    return tmp_path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("output, words, format, animated", [
    ("out.png", [], "PNG", False), ("out.JPG", [], "JPEG", False), ("out.gif", [], "GIF", True),
    ("out.webp", [], "WEBP", True), ("out.apng", [], "PNG", True), ("out.png", ["format=apng"], "PNG", True),
    ("out", [], "PNG", False), ("out.dat", ["format=gif"], "GIF", True),
])
def test_the_extension_picks_the_format(folder, output, words, format, animated):
    result = run_fxd("render", "my photo.png", "effect=tear", "duration=0.2", *words, "-o", output,
                     cwd=folder)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    picture = Image.open(folder / output)
    assert (picture.format, getattr(picture, "is_animated", False)) == (format, animated)


def test_a_long_animation_is_shared_among_workers_and_gives_the_servers_bytes(fxd):
    request = {"source": "sample:logo", "effect": "tear", "format": "apng", "width": 401}
    result = run_fxd("render", *(f"{key}={value}" for key, value in request.items()), workers=3)
    assert result.stdout == fxd.render(request).content


def test_plain_paths_name_any_picture(folder):
    result = run_fxd("render", "sample:logo", "padding=0.3", "width=67", "height=45",
                     "background=my photo.png", cwd=folder)
    assert (pixels.decode(result.stdout)[:9] == pixels.decode(PNG)[:9]).all()


def test_none_starts_no_gl():
    result = run_fxd("render", "-", "width=20", stdin=PNG, env={"LIBGL_DRIVERS_PATH": "/nonexistent"})
    assert Image.open(io.BytesIO(result.stdout)).size == (20, 13)


@pytest.mark.parametrize("words, stdin, status, cause", [
    (["missing.png"], b"", 2, "missing.png cannot be opened"),
    (["my photo.png", "widht=5"], b"", 2, "Did you mean `width`"),
    (["my photo.png", "effect=tear", "effect.mask=clw"], b"", 2, "Did you mean `claw`"),
    (["my photo.png", "format=gif"], b"", 2, "output is named .png"),
    (["my photo.png", "--wokers=2"], b"", 2, "--workers"),
    (["-"], PNG[:200], 1, "source: "),
    (["-"], b'{"effect": }', 2, "line 1"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_failure_leaves_the_earlier_file_alone(folder, words, stdin, status, cause):
    (folder / "out.png").write_bytes(b"earlier")
    result = run_fxd("render", *words, "-o", "out.png", stdin=stdin, cwd=folder)
    assert result.returncode == status and cause in result.stderr.decode()
    assert (folder / "out.png").read_bytes() == b"earlier" and names(folder) == ["my photo.png", "out.png"]


@pytest.mark.parametrize("words", ["--version", "help", "help tear", "describe openapi",
                                   "sign source=sample:logo", "render sample:logo"])
def test_output_that_cannot_be_written_is_reported(words):
    with open("/dev/full", "wb") as full:
        result = subprocess.run([PROGRAM, *words.split()], stdout=full, stderr=subprocess.PIPE,
                                env=environment(signing_keys="k" * 32))
    assert result.returncode == 1 and b"Standard output cannot be written: No space left" in result.stderr


def test_a_full_disk_is_reported():
    result = run_fxd("render", "sample:logo", "-o", "/dev/full")
    assert result.returncode == 1 and b"No space left" in result.stderr


def test_progress_shows_on_a_terminal_and_an_interrupt_leaves_no_file(folder):
    screen, terminal = pty.openpty()
    words = ["sample:poster", "effect=disintegrate", "width=1400", "duration=48", "-o", "out.gif"]
    with subprocess.Popen([PROGRAM, "render", *words], stderr=terminal, cwd=folder,
                          env=environment()) as process:
        shown = os.read(screen, 100)
        process.terminate()
    os.close(screen), os.close(terminal)
    assert b"%" in shown and names(folder) == ["my photo.png"]


@pytest.mark.parametrize("words, shown", [
    (["help"], "fxd render"), (["render", "--help"], "fxd render"), (["help", "tear"], "radius"),
    (["help", "request"], "playback"), (["help", "settings"], "FXD_MAX_FRAMES"), (["--version"], "fxd 0."),
])
def test_help(words, shown):
    result = run_fxd(*words)
    assert result.returncode == 0 and shown in result.stdout.decode()


@pytest.mark.parametrize("settings, named", [
    ({"max_frames": "many"}, "FXD_MAX_FRAMES"), ({"max_body": "32 parsecs"}, "FXD_MAX_BODY"),
    ({"device": "gpuu"}, "FXD_DEVICE"), ({"token": ""}, "FXD_TOKEN"), ({"tokne": "x"}, "FXD_TOKEN"),
    ({"file_root": "/nonexistent"}, "FXD_FILE_ROOT"),
    ({"allowed_sources": "example.com"}, "FXD_ALLOWED_SOURCES"),
])
def test_a_bad_setting_stops_start_up_with_its_name(settings, named, tmp_path):
    result = run_fxd("serve", port=0, workers=1, env={"XDG_STATE_HOME": str(tmp_path)}, **settings)
    assert result.returncode == 2 and named in result.stderr.decode()


def test_a_port_in_use_stops_start_up(fxd, tmp_path):
    result = run_fxd("serve", port=fxd.url.rsplit(":", 1)[1], workers=1,
                     env={"XDG_STATE_HOME": str(tmp_path)})
    assert result.returncode == 2 and b"FXD_PORT" in result.stderr


def test_a_flag_wins_over_its_variable():
    words = ["render", "sample:logo", "width=50"]
    assert b"FXD_MAX_SIDE" in run_fxd(*words, max_side=40, service_host="a platform's own").stderr
    assert run_fxd(*words, "--max-side", 50, max_side=40).returncode == 0


def test_fxd_health(start_fxd):
    server = start_fxd()
    port = {"PORT": server.url.rsplit(":", 1)[1]}
    assert run_fxd("health", env=port).returncode == 0
    server.stop()
    assert run_fxd("health", env=port).returncode == 1
