"""file: pictures stay inside FXD_FILE_ROOT."""

import os

import numpy as np
import pytest

from support import pixels
from support.server import Server, problem

INSIDE, OUTSIDE = pixels.card(24, 16), pixels.card(16, 24)
MAX_BODY = 50_000


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """Holds the root, and beside it a folder whose name starts with the root's."""
    top = tmp_path_factory.mktemp("files")
    root, private = top / "root", top / "root-private"
    (root / "sub").mkdir(parents=True)
    private.mkdir()
    for name in ["a.png", "sub/my café 100%.png"]:
        (root / name).write_bytes(pixels.encode(INSIDE))
    (private / "b.png").write_bytes(pixels.encode(OUTSIDE))
    links = {"near": "a.png", "absolute": root / "a.png", "shelf": "sub", "out": "../root-private/b.png",
             "far": private / "b.png", "door": private, "relay": "out", "loop": "loop", "dangling": "none"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    (top / "link-to-root").symlink_to("root")
    return top


@pytest.fixture(scope="module")
def server(top, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fxd")
    with Server(folder, file_root=f"{top}/link-to-root/", max_body=MAX_BODY) as server:
        yield server


def test_files_are_off_by_default(fxd, top):
    reply = fxd.submit({"source": f"file:{top}/root/a.png"})
    assert "FXD_FILE_ROOT" in problem(reply, 403, "address_not_allowed")["detail"]


@pytest.mark.parametrize("name", ["file:a.png", "file:/a.png", "file:///a.png", "FILE:./sub/../a.png",
                                  "file:sub/my café 100%.png", "file:near", "file:absolute",
                                  "file:shelf/my café 100%.png"])
def test_a_file_inside_is_read(server, name):
    assert np.array_equal(server.still({"source": name}), INSIDE)


@pytest.mark.parametrize("path", ["../root-private/b.png", "sub/../../root-private/b.png", "out", "far",
                                  "%2e%2e/root-private/b.png", "{top}/root-private/b.png", "door/b.png",
                                  "relay", "loop", "dangling", "pipe", "sub", "", "x" * 5000],
                         ids=lambda path: path[:30])
def test_anything_else_looks_like_a_missing_file(server, top, path):
    def answer(path):
        document = problem(server.submit({"source": f"file:{path}"}), 403, "address_not_allowed")
        return document["pointer"], document["detail"].replace(f"file:{path[:200]}", "")

    assert answer(path.format(top=top)) == answer("missing.png")


def test_a_plain_path_is_not_read_over_http(server, top):
    for path in [f"{top}/root/a.png", "a.png", "-"]:
        assert "file:" in problem(server.submit({"source": path}), 400, "invalid_value")["detail"]


def test_every_picture_of_a_request_is_checked(server):
    reply = server.submit({"source": "file:a.png", "background": "file:out"})
    assert problem(reply, 403, "address_not_allowed")["pointer"] == "/background"


def test_a_changed_file_shows_at_once(server, top):
    for picture in [INSIDE, OUTSIDE]:
        (top / "root/changing.png").write_bytes(pixels.encode(picture))
        assert np.array_equal(server.still({"source": "file:changing.png"}), picture)


def test_size_is_limited(server, top):
    for name, size in [("full.png", MAX_BODY), ("over.png", MAX_BODY + 1), ("huge.png", 1 << 36)]:
        (top / "root" / name).write_bytes(pixels.encode(INSIDE))
        os.truncate(top / "root" / name, size)
    assert np.array_equal(server.still({"source": "file:full.png"}), INSIDE)
    for name in ["file:over.png", "file:huge.png"]:
        assert "FXD_MAX_BODY" in problem(server.submit({"source": name}), 422, "over_limit")["detail"]
