"""The result cache, and what HTTP caches are told."""

import concurrent.futures

import pytest

from support import pixels
from support.server import Server, problem

URL = "/v1/render?source=sample:sprite&effect=tear&width=75"


@pytest.fixture(scope="module")
def cached(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("fxd"), cache_size="1MB", ttl=600) as server:
        yield server


def test_the_key_is_the_resolved_request_and_the_pictures_content(cached):
    picture, other = pixels.encode(pixels.card(40, 30)), pixels.encode(pixels.card(40, 30)[::-1])
    first = cached.render({"effect": "tear", "background": "red"}, source=picture)
    same = cached.render({"background": "#F00F", "effect": {"type": "tear"}, "seed": 0, "source": "part:p"},
                         p=picture)
    assert (first.headers["X-Cache"], same.headers["X-Cache"]) == ("miss", "hit")
    assert (first.content, first.headers["ETag"]) == (same.content, same.headers["ETag"])
    for changed in (cached.render({"effect": "tear", "background": "red"}, source=other),
                    cached.render({"effect": "tear", "background": "red", "seed": 1}, source=picture)):
        assert changed.headers["X-Cache"] == "miss" and changed.headers["ETag"] != first.headers["ETag"]


def test_etags_agree_between_servers_but_a_forged_one_gets_nothing_from_the_cache(cached, fxd):
    picture = pixels.encode(pixels.card(41, 30))
    crc64_multiple = (0xC96C5795D7870F42 << 1 | 1).to_bytes(9, "little")  # adding it changes no CRC-64
    first, forged = (cached.render({}, source=picture + tail).headers for tail in (bytes(9), crc64_multiple))
    assert first["ETag"] == forged["ETag"] == fxd.render({}, source=picture + bytes(9)).headers["ETag"]
    assert forged["X-Cache"] == "miss"


def test_a_hit_keeps_its_headers(cached):
    request = {"source": "sample:sprite", "effect": "tear", "format": "gif", "fps": 60, "duration": 0.1,
               "width": 33}
    miss, hit = cached.render(request).headers, cached.render(request).headers
    for name in "X-Fxd-Adjusted", "X-Result-Frames", "X-Result-Width", "Content-Type", "Cache-Control":
        assert miss[name] == hit[name]
    assert hit["Cache-Control"] == "public, max-age=600"


def test_identical_requests_in_flight_render_once(cached):
    # Too large for this cache, so only sharing the render can make a hit.
    request = {"source": "sample:poster", "effect": "disintegrate", "format": "apng"}
    with concurrent.futures.ThreadPoolExecutor(4) as clients:
        replies = list(clients.map(cached.render, [request] * 4))
    assert sorted(reply.headers["X-Cache"] for reply in replies) == ["hit", "hit", "hit", "miss"]
    assert len({reply.content for reply in replies}) == 1 and len(replies[0].content) > 10 ** 6


def test_the_cache_is_bounded_and_forgets_the_least_recently_used(cached):
    def state(seed):
        return cached.render({"source": "sample:poster", "width": 300, "seed": seed}).headers["X-Cache"]

    state(0)
    for seed in range(1, 40):
        assert (state(seed), state(0)) == ("miss", "hit")
    assert 500000 < cached.metrics()["fxd_cache_bytes"] <= 10 ** 6
    assert state(1) == "miss"


def test_etag_gives_304_without_a_render(fxd):
    tag = fxd.get(URL).headers["ETag"]
    misses = fxd.metrics()["fxd_cache_misses_total"]
    for held in tag, f'"other", W/{tag}':
        reply = fxd.get(URL, headers={"If-None-Match": held})
        assert (reply.status_code, reply.content, reply.headers["ETag"]) == (304, b"", tag)
        assert reply.headers["Cache-Control"] == "public, max-age=86400"
    assert fxd.metrics()["fxd_cache_misses_total"] == misses
    assert fxd.get(URL, headers={"If-None-Match": '"other"'}).status_code == 200


def test_head_keeps_the_connection_usable(fxd):
    whole = fxd.get(URL).content
    with fxd.connect() as client:
        client.sendall(f"HEAD {URL} HTTP/1.1\r\nHost: x\r\n\r\n"
                       f"GET {URL} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".encode())
        head, second_head, body = client.makefile("rb").read().split(b"\r\n\r\n", 2)
    assert b"Content-Length: %d" % len(whole) in head
    assert second_head.startswith(b"HTTP/1.1 200") and body == whole


@pytest.mark.parametrize("header, part", [
    ("bytes=0-9", slice(0, 10)), ("bytes=100-", slice(100, None)), ("bytes=-7", slice(-7, None)),
    ("bytes=5-99999999999999999999", slice(5, None)), ("bytes=-99999999", slice(0, None)),
])
def test_range(fxd, header, part):
    whole = fxd.get(URL).content
    reply = fxd.get(URL, headers={"Range": header})
    first, end, _ = part.indices(len(whole))
    assert (reply.status_code, reply.content) == (206, whole[part])
    assert reply.headers["Content-Range"] == f"bytes {first}-{end - 1}/{len(whole)}"


def test_ranges_that_do_not_apply(fxd):
    whole = fxd.get(URL).content
    for headers in ({"Range": "bytes=9-3"}, {"Range": "bytes=0-1,5-6"},
                    {"Range": "bytes=0-1", "If-Range": '"old"'}):
        assert fxd.get(URL, headers=headers).content == whole
    beyond = fxd.get(URL, headers={"Range": f"bytes={len(whole)}-"})
    problem(beyond, 416, "range_not_satisfiable")
    assert beyond.headers["Content-Range"] == f"bytes */{len(whole)}"
