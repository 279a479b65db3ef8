"""Pictures by URL. Every URL here leads to a server that the test has started on loopback."""

import base64
import gzip
import itertools
import socket
import ssl
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import numpy as np
import pytest

from support import pixels
from support.origin import Origin, Reply
from support.server import PATIENCE, Server, problem, run_fxd, wait_until

OLD, NEW = pixels.card(24, 16), pixels.card(16, 24)
OLD_PNG, NEW_PNG = pixels.encode(OLD), pixels.encode(NEW)
MAX_BODY = 200_000
REDIRECTS = 3
KEPT_OPEN = 8
KEEP = {"Cache-Control": "max-age=600"}


@pytest.fixture(scope="module")
def listed_origin():
    with Origin() as server:
        yield server


@pytest.fixture(scope="module")
def proxy():
    with Origin() as server:
        yield server


@pytest.fixture(scope="module")
def fetcher(tmp_path_factory, listed_origin, proxy):
    """Allows any public address, and /open/ on one private origin."""
    allowed = f"*, {listed_origin.url}/open/, http://localhost:{listed_origin.port}/open/"
    proxies = {"http_proxy": proxy.url, "all_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
    with Server(tmp_path_factory.mktemp("fxd"), env=proxies, allowed_sources=allowed, max_body=MAX_BODY,
                fetch_redirects=REDIRECTS, fetch_timeout=PATIENCE) as server:
        yield server


@pytest.fixture
def origin(listed_origin):
    listed_origin.requests.clear()
    listed_origin.hung_up.clear()
    return listed_origin


@pytest.fixture
def own_origin():
    with Origin() as server:
        yield server


@pytest.fixture
def path():
    """An allowed path that no other test has put in the cache."""
    return f"/open/{uuid.uuid4()}"


def shows(server, url, picture):
    """Asserts that the URL renders as this picture, and returns the result's max-age."""
    reply = server.render({"source": url})
    assert np.array_equal(pixels.decode(reply.content), picture)
    return int(reply.headers["Cache-Control"].partition("max-age=")[2].split(",")[0])


def refusal(server, url, status, code):
    document = problem(server.submit({"source": url}), status, code)
    assert document["pointer"] == "/source"
    return document["detail"]


def redirect(origin, path, location, status=302, headers=None):
    return origin.serve(path, b"moved", status, {"Location": location} | (headers or {}))


def drip(origin):
    while not origin.closing.wait(0.02):
        yield b"x"


def test_nothing_is_fetched_by_default(fxd, origin, path):
    url = origin.serve(path, OLD_PNG)
    detail = refusal(fxd, url, 403, "address_not_allowed")
    assert "FXD_ALLOWED_SOURCES" in detail and f"{origin.url}/ " in detail
    assert not origin.requests


def test_a_bad_list_stops_start_up():
    result = run_fxd("serve", port=0, allowed_sources="pictures.example")
    assert result.returncode != 0 and b"FXD_ALLOWED_SOURCES" in result.stderr


def test_a_listed_prefix_is_fetched_directly(fetcher, origin, proxy, path):
    url = origin.serve(path, OLD_PNG, headers={"Content-Type": "text/plain"})
    reply = fetcher.submit({"source": url + "?a=%2B&b#c"}, headers={"Cookie": "a=b", "Authorization": "x"})
    assert np.array_equal(pixels.decode(reply.content), OLD)
    [request] = origin.requests
    assert request.target == path + "?a=%2B&b"
    assert set(request.headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}
    assert not proxy.connections


def test_a_url_may_be_written_as_people_type_it(fetcher, origin):
    origin.serve("/open/my%20caf%c3%a9.png", OLD_PNG)
    shows(fetcher, f"HTTP://LocalHost:{origin.port}/open/my café.png", OLD)


def test_validation_fetches_nothing(fetcher, origin):
    assert fetcher.submit({"source": origin.url + "/open/a"}, "/v1/validate").status_code == 200
    assert not origin.requests


@pytest.mark.parametrize("outside", ["/closed", "/opened", "/open/../closed", "/open/%2e%2e/closed",
                                     "/open/..%2fclosed"])
def test_paths_outside_the_prefix_are_refused(fetcher, origin, path, outside):
    refusal(fetcher, origin.url + outside, 403, "address_not_allowed")
    refusal(fetcher, redirect(origin, path, outside), 403, "address_not_allowed")
    assert [request.path for request in origin.requests] == [path]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_star_does_not_reach_a_private_address(fetcher, origin, own_origin, path, host):
    own_origin.serve("/a", OLD_PNG)
    url = f"http://{host}:{own_origin.port}/a"
    assert "not at a public address" in refusal(fetcher, url, 403, "address_not_allowed")
    assert "public address" in refusal(fetcher, redirect(origin, path, url), 403, "address_not_allowed")
    assert not own_origin.connections


def test_a_kept_connection_serves_only_what_opened_it(fetcher, origin, path):
    origin.serve(path, OLD_PNG)
    origin.serve("/closed", OLD_PNG)
    by_name = f"http://localhost:{origin.port}"
    shows(fetcher, by_name + path, OLD)
    refusal(fetcher, by_name + "/closed", 403, "address_not_allowed")
    shows(fetcher, by_name + path, OLD)
    first, second = origin.requests
    assert first.client_port == second.client_port


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirects_are_followed(fetcher, origin, path, status):
    origin.serve("/open/target", OLD_PNG)
    shows(fetcher, redirect(origin, path, "target", status), OLD)


def test_redirects_are_counted(fetcher, origin):
    origin.serve("/open/hop0", OLD_PNG)
    urls = [redirect(origin, f"/open/hop{i + 1}", f"hop{i}") for i in range(REDIRECTS + 1)]
    shows(fetcher, urls[-2], OLD)
    assert "FXD_FETCH_REDIRECTS" in refusal(fetcher, urls[-1], 502, "fetch_failed")


def test_a_redirect_leads_only_to_http(fetcher, origin, own_origin, path, tmp_path):
    (tmp_path / "a.png").write_bytes(OLD_PNG)
    for location in [f"file://{tmp_path}/a.png", f"ftp://127.0.0.1:{own_origin.port}/a.png"]:
        assert "Only http" in refusal(fetcher, redirect(origin, path, location), 403, "address_not_allowed")
    assert not own_origin.connections


def test_credentials_stay_with_their_host_and_their_cache_entry(fetcher, origin, path):
    origin.serve(path + "2", OLD_PNG, headers=KEEP)
    redirect(origin, path + "1", f"http://localhost:{origin.port}{path}2", headers=KEEP)
    url = redirect(origin, path, path + "1", headers=KEEP)
    shows(fetcher, url.replace("//", "//me:p%40ss@"), OLD)
    basic = "Basic " + base64.b64encode(b"me:p@ss").decode()
    assert [request.headers["Authorization"] for request in origin.requests] == [basic, basic, None]
    origin.serve(path, status=401)
    assert "401" in refusal(fetcher, url, 502, "fetch_failed")


def test_secrets_reach_neither_errors_nor_the_log(fetcher, origin, path):
    host = f"hush1:hush2@127.0.0.1:{origin.port}"
    origin.serve(path + "big", bytes(MAX_BODY + 1))
    origin.serve(path + "text", b"hello")
    redirect(origin, path + "out", f"http://{host}/closed?hush3")
    redirect(origin, path + "loop", "?hush3")
    for end in ["/closed", "x/", *(path + name for name in ["missing", "big", "text", "out", "loop"])]:
        reply = fetcher.get("/v1/render", params={"source": f"http://{host}{end}?key=hush4"})
        assert reply.status_code >= 400 and "hush" not in reply.text
    wait_until(lambda: reply.headers["X-Request-ID"] in fetcher.log_text())
    assert "hush" not in fetcher.log_text()


@pytest.mark.parametrize("reply, words", [
    (Reply(OLD_PNG, 404), "status 404"),
    (Reply(itertools.repeat(bytes(4096)), 500), "status 500"),
    (Reply(status=302), "status 302"),
    (Reply(status=302, headers={"Location": "http://[/"}), "cannot be read"),
    (Reply(status=304), "status 304"),
    (Reply(OLD_PNG, 206), "status 206"),
    (Reply(status=204), "no content"),
    (Reply([OLD_PNG[:50]], headers={"Content-Length": len(OLD_PNG)}), "cut short"),
    (Reply(OLD_PNG, headers={f"X-{i}": "x" * 1000 for i in range(100)}), "bytes of headers"),
])
def test_a_bad_reply_is_explained(fetcher, origin, path, reply, words):
    assert words in refusal(fetcher, origin.route(path, reply), 502, "fetch_failed")


def test_a_closed_port_is_explained():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        result = run_fxd("render", f"http://127.0.0.1:{bound.getsockname()[1]}/a.png")
    assert result.returncode != 0 and b"connect" in result.stderr


def test_a_picture_may_fill_the_limit_chunked_or_compressed(fetcher, origin, path):
    full = OLD_PNG.ljust(MAX_BODY, b"\0")
    shows(fetcher, origin.serve(path, full), OLD)
    shows(fetcher, origin.serve(path, [full[:9], full[9:]]), OLD)
    shows(fetcher, origin.serve(path, gzip.compress(full), headers={"Content-Encoding": "gzip"}), OLD)


@pytest.mark.parametrize("kind", ["declared", "chunked", "endless", "compressed"])
def test_size_is_limited_however_it_arrives(fetcher, origin, path, kind):
    over = bytes(MAX_BODY + 1)
    reply = {
        "declared": Reply(drip(origin), headers={"Content-Length": 1 << 40}),
        "chunked": Reply([over]),
        "endless": Reply(itertools.repeat(bytes(4096))),
        "compressed": Reply(gzip.compress(over), headers={"Content-Encoding": "gzip"}),
    }[kind]
    assert "FXD_MAX_BODY" in refusal(fetcher, origin.route(path, reply), 422, "over_limit")


def test_time_is_limited_across_drips_and_redirects(start_fxd, own_origin):
    server = start_fxd(allowed_sources=own_origin.url, fetch_timeout=0.3, fetch_redirects=20)
    own_origin.route("/silent", lambda request: own_origin.closing.wait() and Reply())
    own_origin.serve("/drip", drip(own_origin))
    own_origin.route("/loop", lambda request: time.sleep(0.1) or Reply(b"", 302, {"Location": "/loop"}))
    for name in ["/silent", "/drip", "/loop"]:
        assert "FXD_FETCH_TIMEOUT" in refusal(server, own_origin.url + name, 504, "fetch_timeout")


def test_the_requests_deadline_ends_a_fetch(start_fxd, own_origin):
    server = start_fxd(allowed_sources=own_origin.url, timeout=0.2, fetch_timeout=PATIENCE)
    problem(server.submit({"source": own_origin.serve("/a", drip(own_origin))}), 503, "deadline_passed")


def test_a_waiting_fetch_holds_no_worker_and_ends_with_its_client(start_fxd, own_origin):
    server = start_fxd(allowed_sources=own_origin.url, timeout=3600, fetch_timeout=3600)
    url = own_origin.serve("/a", drip(own_origin))
    with server.connect() as client:
        client.sendall(f"GET /v1/render?source={url} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        own_origin.wait_for(1)
        shows(server, own_origin.serve("/b", OLD_PNG), OLD)
        assert not own_origin.hung_up.is_set()
    assert own_origin.hung_up.wait(PATIENCE)


def test_fetches_run_side_by_side_and_few_connections_stay_open(start_fxd, own_origin):
    server = start_fxd(allowed_sources=own_origin.url, fetch_timeout=PATIENCE)
    together = threading.Barrier(24, timeout=PATIENCE)

    def answer(request):
        together.wait()
        return Reply(OLD_PNG)

    url = own_origin.route("/a", answer)
    with ThreadPoolExecutor(together.parties) as clients:
        list(clients.map(lambda i: shows(server, f"{url}?{i}", OLD), range(together.parties)))
    wait_until(lambda: sum(connection.fileno() >= 0 for connection in own_origin.connections) == KEPT_OPEN)


@pytest.mark.parametrize("headers", [
    {}, {"Cache-Control": "no-cache, max-age=600"}, {"Cache-Control": "private, max-age=600"},
    {"Cache-Control": "no-store", "ETag": '"1"'}, KEEP | {"Age": 600}, {"Expires": "0"},
])
def test_a_changed_picture_shows_at_once_unless_it_is_fresh(fetcher, origin, path, headers):
    assert shows(fetcher, origin.serve(path, OLD_PNG, headers=headers), OLD) == 0
    shows(fetcher, origin.serve(path, NEW_PNG, headers=headers), NEW)
    assert "If-None-Match" not in origin.requests[1].headers


@pytest.mark.parametrize("by", ["max-age", "age", "expires"])
def test_a_fresh_picture_is_not_fetched_again(fetcher, origin, path, by):
    headers = {"max-age": KEEP, "age": {"Cache-Control": "max-age=1000", "Age": 400},
               "expires": {"Expires": formatdate(time.time() + 600, usegmt=True)}}[by]
    url = origin.serve(path, OLD_PNG, headers=headers)
    assert 600 - PATIENCE < shows(fetcher, url, OLD) <= 600
    origin.serve(path, NEW_PNG)
    shows(fetcher, url, OLD)
    assert len(origin.requests) == 1
    shows(fetcher, url + "?other", NEW)


def test_freshness_runs_out_and_an_error_is_not_hidden(fetcher, origin, path):
    url = origin.serve(path, OLD_PNG, headers={"Cache-Control": "max-age=1", "ETag": '"1"'})
    shows(fetcher, url, OLD)
    origin.serve(path, status=503, headers=KEEP)
    time.sleep(1)
    refusal(fetcher, url, 502, "fetch_failed")
    shows(fetcher, origin.serve(path, NEW_PNG), NEW)


@pytest.mark.parametrize("validator, condition, value", [
    ("ETag", "If-None-Match", 'W/"1"'),
    ("Last-Modified", "If-Modified-Since", formatdate(1e9, usegmt=True)),
])
def test_a_stale_picture_is_revalidated(fetcher, origin, path, validator, condition, value):
    url = origin.serve(path, OLD_PNG, headers={validator: value})
    shows(fetcher, url, OLD)
    origin.serve(path, status=304)
    assert shows(fetcher, url, OLD) == 0
    shows(fetcher, origin.serve(path, NEW_PNG, headers={validator: value.replace("1", "2")}), NEW)
    origin.serve(path, status=304, headers=KEEP)
    assert shows(fetcher, url, NEW) > 0
    shows(fetcher, url, NEW)
    asked = [request.headers[condition] for request in origin.requests]
    assert asked == [None, value, value, value.replace("1", "2")]


def test_each_redirect_has_its_own_freshness(fetcher, origin, path):
    origin.serve(path + "old", OLD_PNG, headers=KEEP)
    origin.serve(path + "new", NEW_PNG, headers=KEEP)
    assert shows(fetcher, redirect(origin, path, path + "old", 301), OLD) == 0
    url = redirect(origin, path, path + "new", headers={"Cache-Control": "max-age=300"})
    assert 0 < shows(fetcher, url, NEW) <= 300
    shows(fetcher, url, NEW)
    assert len(origin.requests) == 4


def test_an_unchanged_picture_renders_once(fetcher, origin, path):
    url = origin.serve(path, pixels.encode(pixels.card(19, 7)))
    assert [fetcher.render({"source": url}).headers["X-Cache"] for _ in range(2)] == ["miss", "hit"]
    assert len(origin.requests) == 2


def test_the_cache_is_bounded(start_fxd, own_origin):
    server = start_fxd(allowed_sources=own_origin.url, fetch_cache_size="100KiB")
    url = own_origin.serve("/a", OLD_PNG.ljust(40_000, b"\0"), headers=KEEP)
    for query in "aabcca":
        shows(server, f"{url}?{query}", OLD)
    assert [request.target[-1] for request in own_origin.requests] == list("abca")


def test_https_needs_a_trusted_certificate_for_the_name(start_fxd, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-noenc", "-subj", "/CN=localhost",
                    "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Origin(tls) as origin:
        by_address = origin.serve("/a", OLD_PNG)
        by_name = by_address.replace("127.0.0.1", "localhost")
        assert b"certificate is untrusted" in run_fxd("render", by_name).stderr
        server = start_fxd(allowed_sources=f"{by_name},{by_address}", env={"SSL_CERT_FILE": str(certificate)})
        assert "certificate" in refusal(server, by_address, 502, "fetch_failed")
        assert not origin.requests
        shows(server, by_name, OLD)


def test_the_command_line_fetches_what_it_is_given(own_origin):
    own_origin.serve("/b", OLD_PNG)
    result = run_fxd("render", redirect(own_origin, "/a", "/b") + "?size=1")
    assert result.returncode == 0, result.stderr
    assert np.array_equal(pixels.decode(result.stdout), OLD)
