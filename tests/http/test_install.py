"""make install, make uninstall and make deb."""

import configparser
import re
import subprocess

import pytest

from support import pixels
from support.make import make_command, output_of
from support.server import PROGRAM, Server, environment, run_fxd

FILES = {"bin/fxd": 0o755, "share/man/man1/fxd.1": 0o644, "lib/systemd/system/fxd.service": 0o644,
         "share/doc/fxd/copyright": 0o644, "share/doc/fxd/fxd.env": 0o644}


def files_under(folder):
    return {str(path.relative_to(folder)): path.stat().st_mode & 0o7777
            for path in folder.rglob("*") if path.is_file()}


def service_of(unit):
    parser = configparser.ConfigParser(strict=False, interpolation=None)
    parser.read(unit)
    return parser["Service"]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return tmp_path_factory.mktemp("build")


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of(*make_command(build), "install", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="module")
def package(build):
    output_of(*make_command(build), "deb", umask=0o077)
    (path,) = build.glob("fxd_*.deb")
    return path


def test_destdir_gets_every_file_and_uninstall_takes_only_those(build, tmp_path):
    stage = tmp_path / "a stage"
    make = [*make_command(build), f"DESTDIR={stage}", "PREFIX=/opt/fx"]
    output_of(*make, "install", umask=0o077)
    assert files_under(stage) == {f"opt/fx/{name}": mode for name, mode in FILES.items()}
    assert service_of(stage / "opt/fx/lib/systemd/system/fxd.service")["ExecStart"] == "/opt/fx/bin/fxd serve"
    (stage / "opt/fx/bin/other").touch()
    output_of(*make, "uninstall")
    assert list(files_under(stage)) == ["opt/fx/bin/other"]


def test_libheif_can_be_left_out_after_a_build_with_it(tmp_path):
    decoder = tmp_path / "server/image/read_heif.o"
    for heif in 1, 0, 1:
        output_of(*make_command(tmp_path), decoder, f"HEIF={heif}", "CFLAGS=")
        assert (" heif_" in output_of("nm", "--undefined-only", decoder)) == bool(heif)


def test_the_man_page_has_every_command_setting_and_field(prefix):
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/fxd.1"],
                          text=True, capture_output=True, check=True)
    assert page.stderr == ""
    assert not re.search("@[A-Z]+@|<br>|`", page.stdout)
    entries = set(re.findall(r"^ {7}(fxd \S+|\w+(?= \())", page.stdout, re.M))
    expected = {"": r"^  (fxd \S+)", "settings": r"^  --\S+ (FXD_\w+)"} | {
        topic: r"^  (\w+)  " for topic in ["request", "tear", "hose", "disintegrate"]}
    for topic, pattern in expected.items():
        names = set(re.findall(pattern, run_fxd("help", *topic.split()).stdout.decode(), re.M))
        assert names and names <= entries, topic
    assert "FXD_PORT (a whole number, 0 to 65535; default 8080)" in page.stdout


def test_systemd_accepts_the_unit_and_rates_it_well(prefix):
    unit = prefix / "lib/systemd/system/fxd.service"
    checked = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], text=True, capture_output=True)
    assert checked.returncode == 0 and "fxd.service" not in checked.stderr, checked.stderr
    # Exposure runs from 0 to 100, and is 96 with no hardening.
    output_of("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)
    assert service_of(unit)["KillMode"] == "mixed"


def test_the_units_variables_keep_jobs_and_shaders_in_its_folders(prefix, tmp_path):
    service = service_of(prefix / "lib/systemd/system/fxd.service")
    state, cache = tmp_path / "S" / service["StateDirectory"], tmp_path / "C" / service["CacheDirectory"]
    state.mkdir(parents=True)
    cache.mkdir(parents=True)
    variables = dict(pair.split("=") for pair in service["Environment"].replace("%", f"{tmp_path}/").split())
    with Server(tmp_path, env=variables) as server:
        assert server.submit({"effect": "hose", "width": 32}, "/v1/jobs").status_code == 202
    assert "jobs.db" in files_under(state) and files_under(cache)


def test_the_example_settings_are_real_ones(prefix):
    named = set(re.findall(r"FXD_\w+", (prefix / "share/doc/fxd/fxd.env").read_text()))
    assert named and named <= set(re.findall(r"FXD_\w+", run_fxd("help", "settings").stdout.decode()))


def test_the_package_names_what_the_program_links_loads_and_runs(package):
    def field(name):
        return output_of("dpkg-deb", "--field", package, name).strip()

    depends = {entry.split()[0] for entry in field("Depends").split(",")}
    assert {"libc6", "libmicrohttpd12", "libegl1", "libegl-mesa0", "libgl1-mesa-dri"} <= depends
    assert not [name for name in depends if name.endswith("-dev") or name in ("gcc", "ffmpeg")]
    assert field("Recommends") == "ffmpeg"
    assert output_of(PROGRAM, "--version").split() == [field("Package"), field("Version")]


def test_the_package_holds_a_program_that_renders(package, tmp_path):
    listing = [line.split() for line in output_of("dpkg-deb", "--contents", package).splitlines()]
    assert {(mode, owner) for mode, owner, *_ in listing if mode[0] == "d"} == {("drwxr-xr-x", "root/root")}
    assert {line[-1]: line[0] for line in listing if line[0][0] != "d"} == {
        "./usr/bin/fxd": "-rwxr-xr-x", "./etc/default/fxd": "-rw-------",
        "./usr/lib/systemd/system/fxd.service": "-rw-r--r--", "./usr/share/doc/fxd/copyright": "-rw-r--r--",
        "./usr/share/man/man1/fxd.1.gz": "-rw-r--r--"}

    output_of("dpkg-deb", "--raw-extract", package, tmp_path)
    output_of("md5sum", "--check", "DEBIAN/md5sums", cwd=tmp_path)
    service = service_of(tmp_path / "usr/lib/systemd/system/fxd.service")
    assert service["ExecStart"] == "/usr/bin/fxd serve"
    assert service["EnvironmentFile"] == "-" + (tmp_path / "DEBIAN/conffiles").read_text().strip()
    output_of(tmp_path / "usr/bin/fxd", "render", "sample:poster", "effect=tear", "width=48", "-o", "out.png",
              cwd=tmp_path, env=environment())
    assert pixels.decode((tmp_path / "out.png").read_bytes()).shape == (48, 48, 4)
