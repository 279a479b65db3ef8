"""Workers: sharing a render, overload, deadlines, crashes, the sandbox and shutdown."""

import base64
import concurrent.futures
import json
import os
import pathlib
import resource
import signal
import socket
import time

import pytest

from support.server import ROOT, SANITIZED, Server, children_of, problem, run_fxd, wait_until

STILL = {"source": "sample:sprite", "effect": "tear", "width": 61}
SHORT = STILL | {"format": "apng", "duration": 0.4}
# Far longer than any test waits for it.
ENDLESS = {"source": "sample:poster", "effect": "disintegrate", "format": "gif", "width": 1400,
           "duration": 48}
ROOMY = {"max_render_pixels": 10 ** 10, "max_result": "1GiB", "cache_size": 0}


def begin(server, request):
    """Sends a request and returns its socket, so that the test can hang up."""
    body = json.dumps(request).encode()
    client = server.connect()
    client.sendall(b"POST /v1/render HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                   % (len(body), body))
    return client


def finish(client):
    """The status and body of what `begin` sent."""
    with client:
        head, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), body


def wait_for_metric(server, name, value):
    wait_until(lambda: server.metrics()[name] == value, f"{name} to be {value}")


def is_gone(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two workers and a queue of two, idle at the start of each test."""
    with Server(tmp_path_factory.mktemp("fxd"), workers=2, queue=2, **ROOMY) as server:
        yield server


@pytest.fixture
def idle(pair):
    wait_for_metric(pair, "fxd_workers_busy", 0)
    wait_for_metric(pair, "fxd_workers_ready", 2)
    return pair


@pytest.fixture
def occupied(idle):
    """Each worker has an endless video of its own, and the queue is empty."""
    video = ENDLESS | {"format": "webm", "width": 700}
    with begin(idle, video), begin(idle, video | {"seed": 1}):
        wait_until(lambda: all(map(children_of, idle.workers())), "ffmpeg to start on both workers")
        yield idle
    wait_until(lambda: not any(map(children_of, idle.workers())), "ffmpeg to end")


def test_health_is_503_until_the_workers_are_warm(tmp_path):
    server = Server(tmp_path).start(wait_for="listening")
    try:
        (worker,) = wait_until(server.workers)
        os.kill(worker, signal.SIGSTOP)
        early = server.get("/health")
        os.kill(worker, signal.SIGCONT)
        assert (early.status_code, early.json()["status"]) == (503, "starting")
        server.render(STILL)
        health = wait_until(lambda: (reply := server.get("/health")).ok and reply.json())
        assert (health["status"], health["workers"]) == ("ok", 1) and health["version"]
        assert health["renderer"] and health["renderer"] in server.log_text()
    finally:
        server.stop()


def test_missing_gl_names_the_package(tmp_path):
    no_drivers = {"LIBGL_DRIVERS_PATH": "/nonexistent", "HOME": str(tmp_path)}
    result = run_fxd("serve", port=0, device="cpu", env=no_drivers)
    assert result.returncode == 1 and b"libgl1-mesa-dri" in result.stderr


@pytest.mark.parametrize("output", ["apng", "mp4"])
def test_one_animation_uses_every_worker_and_stills_go_in_between(idle, output):
    with begin(idle, ENDLESS | {"format": output}):
        wait_for_metric(idle, "fxd_workers_busy", 2)
        idle.render(STILL)
        idle.render(SHORT)
        assert idle.metrics()["fxd_workers_busy"] > 0


def test_stills_go_in_between_the_frames_of_a_video(occupied):
    occupied.render(STILL)
    assert occupied.metrics()["fxd_workers_busy"] == 2


def test_hanging_up_cancels_the_render(idle):
    cancelled = idle.metrics()['fxd_errors_total{code="cancelled"}']
    with begin(idle, ENDLESS):
        wait_for_metric(idle, "fxd_workers_busy", 2)
    wait_for_metric(idle, 'fxd_errors_total{code="cancelled"}', cancelled + 1)
    assert idle.metrics()["fxd_workers_busy"] == 0


def test_a_full_queue_is_429_and_health_still_answers(occupied):
    with begin(occupied, SHORT), begin(occupied, SHORT):
        wait_for_metric(occupied, "fxd_queue_length", 2)
        reply = occupied.submit(SHORT)
        assert "FXD_QUEUE" in problem(reply, 429, "busy")["detail"] and reply.headers["Retry-After"]
        assert occupied.get("/health").ok


def test_a_bad_picture_is_refused_without_waiting_for_animations(occupied):
    reply = occupied.post("/v1/render?effect=tear&format=gif", data=b"no picture")
    problem(reply, 422, "unsupported_picture")
    assert occupied.metrics()["fxd_workers_busy"] == 2


def test_a_still_that_turns_out_to_move_counts_towards_the_queue(occupied):
    moving = run_fxd("render", "effect=hose", "width=9", "duration=0.1", "format=apng", "-o", "-").stdout
    with begin(occupied, {"source": "data:;base64," + base64.b64encode(moving).decode(), "format": "gif"}):
        # Stills go in order, so once this one is done a worker has looked at the other.
        occupied.render(STILL)
        wait_for_metric(occupied, "fxd_queue_length", 1)


def test_a_dead_worker_fails_its_render_and_is_replaced(idle):
    expected = idle.render(SHORT).content
    client = begin(idle, ENDLESS)
    wait_for_metric(idle, "fxd_workers_busy", 2)
    victims = idle.workers()
    for victim in victims:
        os.kill(victim, signal.SIGKILL)
    status, body = finish(client)
    assert (status, json.loads(body)["code"]) == (500, "render_failed")
    wait_until(lambda: len(set(idle.workers()) - set(victims)) == 2, "new workers")
    assert idle.render(SHORT).content == expected


def test_health_fails_while_the_workers_are_stuck_and_then_recovers(idle):
    stuck = idle.workers()
    for worker in stuck:
        os.kill(worker, signal.SIGSTOP)
    wait_until(lambda: idle.get("/health").json()["status"] == "stuck")
    wait_until(lambda: idle.get("/health").ok)
    wait_until(lambda: all(map(is_gone, stuck)))
    idle.render(STILL)


def test_the_deadline_ends_a_render_and_kills_a_worker_that_hangs(start_fxd):
    server = start_fxd(timeout=1.5, **ROOMY)
    assert "FXD_TIMEOUT" in problem(server.submit(ENDLESS), 503, "deadline_passed")["detail"]
    wait_until(lambda: server.submit(STILL).ok)
    (worker,) = server.workers()
    os.kill(worker, signal.SIGSTOP)
    problem(server.submit(STILL), 503, "deadline_passed")
    wait_until(lambda: is_gone(worker))
    wait_until(lambda: server.submit(STILL).ok)


def test_workers_are_confined_and_die_with_the_front(start_fxd):
    server = start_fxd(token="a-secret", worker_memory="1GiB", env={"CLOUD_KEY": "a-secret"}, **ROOMY)
    (worker,) = server.workers()
    process = pathlib.Path(f"/proc/{worker}")
    assert b"a-secret" not in (process / "environ").read_bytes() + (process / "cmdline").read_bytes()
    assert [link.name for link in (process / "fd").iterdir() if "socket" in os.readlink(link)] == ["3"]
    assert "Seccomp:\t2" in (process / "status").read_text()
    assert SANITIZED or resource.prlimit(worker, resource.RLIMIT_DATA) == (2 ** 30, 2 ** 30)

    with concurrent.futures.ThreadPoolExecutor() as clients:
        clients.submit(server.submit, ENDLESS | {"format": "mp4"},
                       headers={"Authorization": "Bearer a-secret"})
        (ffmpeg,) = wait_until(lambda: children_of(worker), "ffmpeg to start")
        server.kill()
        wait_until(lambda: is_gone(worker) and is_gone(ffmpeg), "the worker and ffmpeg to die")


def test_sigterm_finishes_the_work_in_hand(start_fxd):
    server = start_fxd()
    (worker,) = server.workers()
    os.kill(worker, signal.SIGSTOP)
    client = begin(server, SHORT)
    wait_until(lambda: (now := server.metrics())["fxd_queue_length"] + now["fxd_workers_busy"] == 1)
    server.process.terminate()
    wait_until(lambda: server.get("/health").json()["status"] == "draining")
    problem(server.submit(STILL), 503, "draining")
    with server.connect():
        os.kill(worker, signal.SIGCONT)
        status, body = finish(client)
        assert status == 200 and b"acTL" in body
        assert server.process.wait(60) == 0


def test_bodies_results_and_held_bytes_are_bounded(start_fxd):
    server = start_fxd(max_body="100KB", max_held="150KB", max_result=20000)
    large = b"x" * 3000000
    for body in large, iter([large[:60000]] * 3):
        reply = server.post("/v1/render", data=body)
        assert "FXD_MAX_BODY" in problem(reply, 413, "body_too_large")["detail"]
    for fields in {"format": "png"}, {"format": "apng"}:
        reply = server.submit({"source": "sample:poster", "effect": "tear"} | fields)
        assert "FXD_MAX_RESULT" in problem(reply, 422, "over_limit")["detail"]

    with server.connect() as slow:
        slow.sendall(b"POST /v1/render HTTP/1.1\r\nHost: x\r\nContent-Length: 99000\r\n\r\n" + large[:90000])
        wait_for_metric(server, "fxd_held_bytes", 90000)
        assert "FXD_MAX_HELD" in problem(server.post("/v1/render", data=large[:90000]), 429, "busy")["detail"]
    wait_for_metric(server, "fxd_held_bytes", 0)
    server.render(STILL)


def test_slow_drips_are_cut_off(start_fxd):
    server = start_fxd(client_timeout=0.5)
    start = b"POST /v1/render HTTP/1.1\r\n"
    for opening in b"POST /", start + b"X-Slow: ", start + b"Host: x\r\nContent-Length: 9999\r\n\r\n":
        with server.connect() as client, pytest.raises(ConnectionError):
            client.sendall(opening)
            for _ in range(600):
                client.sendall(b"a")
                time.sleep(0.05)
    server.render(STILL)


def test_a_fast_start_does_not_buy_a_stalled_upload_time(start_fxd):
    server = start_fxd(client_timeout=0.5)
    with server.connect() as client:
        client.sendall(b"POST /v1/render HTTP/1.1\r\nHost: x\r\nContent-Length: 9000001\r\n\r\n")
        client.sendall(bytes(9000000))
        assert client.recv(1) == b""
    wait_for_metric(server, "fxd_held_bytes", 0)


def test_unread_results_are_held_once_each_even_from_the_cache(start_fxd):
    server = start_fxd()
    request = {"source": "sample:poster", "effect": "tear", "format": "zip", "width": 700}
    size = len(server.render(request).content)
    assert size > 2 * int(pathlib.Path("/proc/sys/net/ipv4/tcp_wmem").read_text().split()[2])
    with begin(server, request) as first, begin(server, request) as second:
        assert first.recv(12, socket.MSG_WAITALL) == second.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 200"
        wait_until(lambda: size <= server.metrics()["fxd_held_bytes"] < 2 * size)
    wait_for_metric(server, "fxd_held_bytes", 0)


def test_waiting_requests_are_charged_for_their_trees_and_the_workers_copy(start_fxd):
    server = start_fxd(max_body="1MB", max_held="1MB")
    (worker,) = server.workers()
    os.kill(worker, signal.SIGSTOP)
    swinging = {"keys": [[n / 63, [n % 2, 1, 0]] for n in range(64)]}
    wide = {"effect": {"type": "hose", "curve": {"type": "hermite", "points": [[0, 0], *[swinging] * 12]}}}
    with begin(server, wide):
        wait_until(lambda: server.metrics()["fxd_held_bytes"] > 10 ** 6)
        assert "FXD_MAX_HELD" in problem(server.get("/v1/render?effect=hose"), 429, "busy")["detail"]
    wait_for_metric(server, "fxd_held_bytes", 0)
    with begin(server, {"source": "sample:poster"}):
        size = (ROOT / "api/samples/poster.jpg").stat().st_size
        wait_until(lambda: server.metrics()["fxd_held_bytes"] > size)
    os.kill(worker, signal.SIGCONT)


@pytest.mark.skipif(SANITIZED, reason="memory limits do not apply under AddressSanitizer")
def test_running_out_of_memory_names_the_setting(start_fxd):
    server = start_fxd(worker_memory="256MiB")
    for effect in "none", "tear", "disintegrate", "hose":
        reply = server.submit({"source": "sample:poster", "effect": effect, "width": 4096, "height": 4096})
        assert "FXD_WORKER_MEMORY" in problem(reply, 422, "over_limit")["detail"]
    server.render(STILL)


def test_a_follower_keeps_its_own_deadline(start_fxd):
    server = start_fxd(timeout=3)
    (worker,) = server.workers()
    os.kill(worker, signal.SIGSTOP)
    leader = begin(server, STILL)
    time.sleep(1.5)
    began = time.monotonic()
    status, _ = finish(begin(server, STILL))
    assert status == 200 or time.monotonic() - began >= 3
    assert finish(leader)[0] == 503
