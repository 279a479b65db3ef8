"""The commands in the README and the recipes, taken from the Markdown and run."""

import contextlib
import html
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass

import pytest
import requests

from support import pixels, playback
from support.make import make_command, output_of
from support.origin import Origin
from support.server import PATIENCE, PROGRAM, ROOT, environment, wait_until

README = (ROOT / "README.md").read_text()
RECIPES = dict(part.split("\n", 1) for part in (ROOT / "docs/recipes.md").read_text().split("\n## ")[1:])
POSTER = ROOT / "api/samples/poster.jpg"
ADDRESS, CDN = "127.0.0.1:8080", "https://cdn.example.com"
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"],
                "js": ["node", "--input-type=module", "-e"]}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


@dataclass
class Terminal:
    """Runs code in a folder like a built clone, with loopback addresses in place of the manual's."""
    folder: object
    variables: dict
    stand_ins: dict

    def localised(self, code):
        for written, actual in self.stand_ins.items():
            code = code.replace(written, actual)
        return code

    def run(self, code, language="sh"):
        return output_of(*INTERPRETERS[language], self.localised(code), cwd=self.folder, env=self.variables)

    @contextlib.contextmanager
    def serving(self, code):
        """Leaves the last line running, and keeps what the lines before it export."""
        *setup, serve = self.localised(code).strip().split("\n")
        exported = self.run("\n".join([*setup, "env -0"])).split("\0")[:-1]
        self.variables = dict(pair.split("=", 1) for pair in exported)
        log = self.folder / "log"
        with open(log, "w") as file:
            shell = subprocess.Popen(["bash", "-c", serve], cwd=self.folder, env=self.variables,
                                     stdout=file, stderr=file, start_new_session=True)

        def announced():
            assert shell.poll() is None, log.read_text()
            return re.search(r"playground at http://(\S+)/ ", log.read_text())

        try:
            self.stand_ins[ADDRESS] = wait_until(announced, "the server to start")[1]
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGTERM)
            shell.wait(PATIENCE)
        assert "Sanitizer" not in log.read_text(), log.read_text()

    def take(self, name):
        """Removes a file, so that the next command must write it anew, and returns its bytes."""
        content = (self.folder / name).read_bytes()
        (self.folder / name).unlink()
        return content


@pytest.fixture
def terminal(tmp_path):
    (tmp_path / "api").symlink_to(ROOT / "api")
    shutil.copy(POSTER, tmp_path / "photo.jpg")
    make = shlex.join(make_command(tmp_path / "build"))
    variables = environment(port=0, workers=2, timeout=PATIENCE) | {
        "PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}", "XDG_STATE_HOME": str(tmp_path),
        "no_proxy": "127.0.0.1"}
    with Origin() as origin:
        origin.serve("/photos/lake.jpg", POSTER.read_bytes())
        # Until a server is up, its address stands for one that is ours and answers 404.
        yield Terminal(tmp_path, variables,
                       {CDN: origin.url, ADDRESS: f"127.0.0.1:{origin.port}", "make ": f"{make} "})


def readme_commands(*programs):
    """Whole lines of the code blocks, and `make ...` in the text."""
    lines = [line for _, code in FENCED.findall(README) for line in code.splitlines()]
    lines += re.findall(r"`(make\b[^`]*)`", FENCED.sub("", README))
    return [line for line in dict.fromkeys(lines) if not programs or line.split()[0] in programs]


def test_every_readme_command_is_of_a_kind_that_is_checked_below():
    assert readme_commands() == readme_commands("make", "curl", "build/fxd", "docker")


def test_readme_serves_and_renders(terminal):
    serve, (curl,) = readme_commands("make")[0], readme_commands("curl")
    with terminal.serving(serve):
        terminal.run(curl)
    snap = playback.read_animation(terminal.take("snap.gif"))
    assert snap.frames[0][..., 3].all() and not snap.frames[-1][..., 3].any()


def test_readme_renders_without_a_server(terminal):
    printed = [terminal.run(command) for command in readme_commands("build/fxd")]
    torn = playback.read_animation(terminal.take("torn.webp"))
    assert len(torn.frames) > 10 and torn.frames[0].shape == (640, 640, 4)
    assert pixels.decode(terminal.take("spring.png"))[..., 3].any()
    assert "claw" in "".join(printed)


@pytest.mark.parametrize("command", readme_commands("make"))
def test_make_has_a_plan_for(tmp_path, command):
    """A dry run, since these run this suite, rewrite the tree or need root. test_install.py runs three."""
    plan = output_of(*shlex.split(command), "--dry-run", f"BUILD={tmp_path}", cwd=ROOT,
                     env=environment() | {"MAKEFLAGS": ""})
    assert plan and "Nothing to be done" not in plan


def test_the_docker_command_fits_the_dockerfile():
    """The suite has no Docker engine; `make docker-check` builds and runs the images."""
    (command,) = readme_commands("docker")
    words = re.fullmatch(r"docker build -f (\S+) -t (\S+) \. && docker run -p (\S+):(\d+) \2", command)
    dockerfile = (ROOT / words[1]).read_text()
    assert words[3] == ADDRESS and f"EXPOSE {words[4]}\n" in dockerfile and "FXD_BIND=0.0.0.0" in dockerfile


def thumbnail(terminal, printed):
    content = terminal.take("thumbnail.webp")
    assert content[8:12] == b"WEBP" and pixels.decode(content).shape == (200, 320, 4)
    return content


def signed_picture(terminal, printed):
    if tag := re.match('<img src="([^"]+)"', printed):
        with requests.Session() as browser:
            browser.trust_env = False
            url = html.unescape(tag[1])
            content = browser.get(url, timeout=PATIENCE).content
            assert browser.get(url.replace("width=480", "width=48"), timeout=PATIENCE).status_code == 403
    else:
        content = terminal.take("torn.png")
    assert pixels.decode(content).shape == (480, 480, 4)
    return content


def sticker(terminal, printed):
    content = terminal.take("sticker.png")
    film = playback.read_animation(content)
    assert len(content) <= 512 * 1024 and len(film.frames) > 10 and film.frames[0].shape == (320, 320, 4)
    return content


def video(terminal, printed):
    content = terminal.take("sign.mp4")
    film, _ = playback.read_video(content)
    assert len(film.frames) == 50 and film.frames[0].shape == (270, 480, 4)
    return content


RESULTS = {"Thumbnails from another service": thumbnail, "Signed `<img>` URLs": signed_picture,
           "A chat sticker": sticker, "A job": video}


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_gives_the_same_file_in_every_language(terminal, title):
    (_, serve), *clients = FENCED.findall(RECIPES[title])
    assert [language for language, _ in clients] == list(INTERPRETERS)
    with terminal.serving(serve):
        results = {RESULTS[title](terminal, terminal.run(code, language)) for language, code in clients}
    assert len(results) == 1
