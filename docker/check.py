"""Builds both images with buildah, and renders through them as an arbitrary user with nothing writable.

Needs root, but neither a container engine nor a registry: the base image is made with debootstrap. Images
are kept in the folder named on the command line, apart from the machine's own.
"""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import requests
from PIL import Image

REPOSITORY = Path(__file__).resolve().parent.parent
STORE = Path(sys.argv[1]).resolve()
BUILDAH = ["buildah", "--root", f"{STORE}/root", "--runroot", f"{STORE}/run"]
BASE = "debian:bookworm-slim"
USER = "4242:4343"
OPEN_FOLDERS = ["/tmp", "/var/tmp", "/run/lock"]
HTTP = requests.Session()
HTTP.trust_env = False
# What Debian's slim images leave out, and apt's downloads.
UNWANTED = ["usr/share/doc", "usr/share/info", "usr/share/locale", "usr/share/man"]
APT_CONFIG = 'Dir::Cache::pkgcache ""; Dir::Cache::srcpkgcache "";\n' \
             'DPkg::Post-Invoke { "rm -f /var/cache/apt/archives/*.deb"; };\n'


def buildah(*arguments):
    return subprocess.check_output([*BUILDAH, *arguments], text=True).strip()


@contextmanager
def container_of(image):
    container = buildah("from", "--pull-never", image)
    try:
        yield container
    finally:
        buildah("rm", container)


def make_base():
    with container_of("scratch") as container:
        root = Path(buildah("mount", container))
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", root], check=True)
        for folder in [*UNWANTED, "var/cache/apt", "var/lib/apt/lists"]:
            shutil.rmtree(root / folder)
            (root / folder).mkdir()
        (root / "etc/dpkg/dpkg.cfg.d/slim").write_text("".join(f"path-exclude /{f}/*\n" for f in UNWANTED))
        (root / "etc/apt/apt.conf.d/slim").write_text(APT_CONFIG)
        buildah("config", "--env", "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin", container)
        buildah("commit", container, BASE)


def build(image, *options):
    subprocess.run([*BUILDAH, "bud", "--pull-never", "--layers", "--format", "docker", "--tag", image,
                    *options, "--file", "docker/Dockerfile", "."], cwd=REPOSITORY, check=True)


class Sandbox:
    """Runs commands in a container as USER, with every folder that is open to all mounted read-only."""

    def __init__(self, container, scratch):
        self.root = Path(buildah("mount", container))
        self.config = json.loads(buildah("inspect", container))["Docker"]["config"]
        self.container, self.scratch = container, Path(scratch)
        # buildah would mount writable folders of its own over the ones given here.
        buildah("config", *(f"--volume={folder}-" for folder in self.config["Volumes"]), container)

    def command(self, words, writable=(), **settings):
        options = [f"--env=FXD_{name.upper()}={value}" for name, value in settings.items()]
        for folder in [*OPEN_FOLDERS, *self.config["Volumes"]]:
            # An engine fills a new volume from the image in the same way.
            volume = self.scratch / folder.strip("/").replace("/", "-")
            if not volume.exists():
                subprocess.run(["cp", "-a", f"{self.root}{folder}", volume], check=True)
            options.append(f"--volume={volume}:{folder}:{'rw' if folder in writable else 'ro'}")
        return [*BUILDAH, "run", f"--user={USER}", *options, self.container, "--", *words]

    def run(self, *words, **options):
        return subprocess.run(self.command(words, **options), capture_output=True, text=True)

    @contextmanager
    def serving(self, writable=()):
        """Yields the URL of the image's own command, and checks that SIGTERM ends it cleanly."""
        words = ["sh", "-c", 'echo $$; exec "$@"', "sh", *self.config["Entrypoint"], *self.config["Cmd"]]
        # The container shares this machine's network, so it keeps to loopback.
        with subprocess.Popen(self.command(words, writable, bind="127.0.0.1", port=0), text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            pid = int(process.stdout.readline())
            try:
                yield announced_url(process.stderr)
            finally:
                if process.poll() is None:
                    os.kill(pid, signal.SIGTERM)
                log = process.communicate()[1]
            assert process.returncode == 0, log


def announced_url(log):
    for line in log:
        print(line, end="")
        if line.startswith("{") and json.loads(line)["message"] == "ready":
            return json.loads(line)["url"]
    raise AssertionError("The server did not start.")


def render(url, body=b"", **query):
    return HTTP.post(f"{url}/v1/render", params=query, data=body)


def check_effects(url):
    poster = (REPOSITORY / "api/samples/poster.jpg").read_bytes()
    for effect in ["tear", "disintegrate", "hose"]:
        reply = render(url, poster, effect=effect, format="gif", width=96, duration=0.4)
        assert reply.ok, reply.text
        picture = Image.open(io.BytesIO(reply.content))
        picture.seek(picture.n_frames // 2)
        assert picture.width == 96 and picture.n_frames > 2 and len(picture.convert("RGB").getcolors()) > 16


def check_formats(url, scratch, has_all):
    heic = Path(scratch) / "poster.heic"
    subprocess.run(["heif-enc", REPOSITORY / "api/samples/poster.jpg", "-o", heic], check=True,
                   capture_output=True)
    video = {"source": "sample:poster", "effect": "tear", "width": 96, "duration": 0.4}
    for reply, signature in [(render(url, heic.read_bytes(), width=96), b"PNG"),
                             (render(url, format="mp4", **video), b"ftyp"),
                             (render(url, format="webm", **video), b"webm")]:
        assert reply.status_code == (200 if has_all else 422), reply.text
        assert not has_all or signature in reply.content[:48]


def submit_job(url):
    return HTTP.post(f"{url}/v1/jobs", json={"source": "sample:poster", "effect": "tear", "width": 96})


def check_job_outlives_server(sandbox):
    with sandbox.serving(writable=sandbox.config["Volumes"]) as url:
        job = submit_job(url)
        assert job.status_code == 202, job.text
    with sandbox.serving(writable=sandbox.config["Volumes"]) as url:
        while (result := HTTP.get(f"{url}/v1/jobs/{job.json()['id']}/result")).status_code == 409:
            time.sleep(0.1)
        assert result.ok, result.text
        assert Image.open(io.BytesIO(result.content)).width == 96


def check(image, has_all):
    with container_of(image) as container, tempfile.TemporaryDirectory() as scratch:
        sandbox = Sandbox(container, scratch)
        assert sandbox.config["User"].split(":")[0] not in ["", "0", "root"]
        assert "FXD_BIND=0.0.0.0" in sandbox.config["Env"]
        open_to_user = sandbox.run("find", "/", "(", "-path", "/proc", "-o", "-path", "/sys", "-o", "-path",
                                   "/dev", ")", "-prune", "-o", "!", "-type", "l", "-writable", "-print")
        assert open_to_user.stdout == "", open_to_user.stdout
        with sandbox.serving() as url:
            health = sandbox.run(*sandbox.config["Healthcheck"]["Test"][1:], port=url.rsplit(":", 1)[1])
            assert health.returncode == 0, health.stderr
            check_effects(url)
            check_formats(url, scratch, has_all)
            assert submit_job(url).json()["code"] == "store_unavailable"
        check_job_outlives_server(sandbox)


def main():
    os.environ["BUILDAH_ISOLATION"] = "chroot"
    if BASE not in buildah("images", "--format", "{{.Name}}:{{.Tag}}"):
        make_base()
    build("fxd:slim", "--target", "slim")
    build("fxd:full")
    check("fxd:slim", has_all=False)
    check("fxd:full", has_all=True)
    print(buildah("images", "--filter", "dangling=false", "--format", "{{.Size}}\t{{.Name}}:{{.Tag}}"))


main()
