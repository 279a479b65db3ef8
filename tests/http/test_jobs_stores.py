"""Stores that cannot be used, and stores that an earlier release wrote."""

import base64
import contextlib
import hashlib
import resource
import signal
import sqlite3
import subprocess

import pytest

from support.jobs import PICTURE, SMALL, STORES, Site, site_fixture, verified
from support.server import ROOT, problem, run_fxd, wait_until

FIXTURES = ROOT / "tests" / "fixtures"
PADDED = PICTURE + bytes(200_000)

site = site_fixture("function")


@pytest.fixture
def redis_site(tmp_path):
    with Site("redis", tmp_path) as site:
        yield site


def assert_only_jobs_are_down(server, **parts):
    """Returns the refusal's detail."""
    reply = server.submit({} if parts else SMALL, "/v1/jobs", **parts)
    detail = problem(reply, 503, "store_unavailable")["detail"]
    assert "FXD_STORE" in detail and reply.headers["Retry-After"]
    server.render(SMALL)
    assert server.get("/health").status_code == 200
    return detail


def accept_until_refused(server):
    ids = []
    while (reply := server.submit({}, "/v1/jobs", source=PADDED)).status_code == 202:
        ids.append(reply.json()["id"])
        assert len(ids) < 100
    assert ids
    return ids


def test_the_default_store_is_a_private_file_in_the_state_folder(start_fxd):
    server = start_fxd()
    assert server.submit(SMALL, "/v1/jobs").status_code == 202
    folder = server.log_path.parent / "fxd"
    assert {path.stat().st_mode & 0o077 for path in [folder, folder / "jobs.db", *folder.iterdir()]} == {0}


def test_a_folder_that_cannot_be_written_until_later(start_fxd, tmp_path):
    obstacle = tmp_path / "state"
    obstacle.touch()  # unlike a mode, this stops root too
    server = start_fxd(env={"XDG_STATE_HOME": str(obstacle)})
    assert f"{obstacle}/fxd/jobs.db" in assert_only_jobs_are_down(server)
    obstacle.unlink()
    assert server.submit(SMALL, "/v1/jobs").status_code == 202


def test_other_files_are_refused_untouched(start_fxd, tmp_path):
    path = tmp_path / "theirs"
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript("CREATE TABLE jobs (name)")
    server = start_fxd(store=path)
    for content, cause in (path.read_bytes(), "another program's"), (b"some notes\n" * 99, "not a database"):
        path.write_bytes(content)
        assert cause in assert_only_jobs_are_down(server)
        assert path.read_bytes() == content


@pytest.mark.parametrize("url", ["rediss://:private@127.0.0.1:1", "redis://:private@127.0.0.1:port",
                                 "redis://127.0.0.1:1/private@127.0.0.1"])
def test_a_bad_url_stops_start_up_without_being_shown(url):
    result = run_fxd("serve", port=0, store=url)
    assert result.returncode != 0 and b"FXD_STORE" in result.stderr and b"private" not in result.stderr


def test_a_wrong_password_is_named_but_not_shown(redis_site):
    server = redis_site.start(store=f"redis://:private@127.0.0.1:{redis_site.redis.port}")
    detail = assert_only_jobs_are_down(server)
    assert "WRONGPASS" in detail and "private" not in detail + server.log_text()


def test_a_redis_user_needs_only_the_keys_of_fxd(redis_site):
    redis_site.redis.run("ACL SETUSER render on >word ~fxd:* +@all -@dangerous")
    server = redis_site.start(store=f"redis://render:word@127.0.0.1:{redis_site.redis.port}")
    server.result(server.accept(SMALL))


def test_redis_away_or_silent(redis_site):
    redis, server, gate = redis_site.redis, redis_site.start(), redis_site.gate()
    ids = [server.accept(gate.request | {"webhook": redis_site.hook}) for _ in range(2)]
    gate.wait_for_fetches(1)
    redis.kill()
    gate.open()
    assert f"127.0.0.1:{redis.port}" in assert_only_jobs_are_down(server)
    for reply in server.try_each_route(ids[0]):
        problem(reply, 503, "store_unavailable")
    redis.start()
    for id in ids:
        assert server.result(id) == server.render(gate.request).content and redis_site.deliveries(id)
    assert "works again" in server.log_text() and "hunter2" not in server.log_text()

    redis.process.send_signal(signal.SIGSTOP)
    assert_only_jobs_are_down(server)
    redis.process.send_signal(signal.SIGCONT)
    server.result(server.accept(SMALL))


def test_a_redis_at_its_memory_limit_refuses_jobs_and_still_drains(redis_site):
    server, gate = redis_site.start(), redis_site.gate()
    ids = [server.accept(gate.request | {"webhook": redis_site.hook}) for _ in range(3)]
    redis_site.redis.run("CONFIG SET maxmemory 1")
    assert "maxmemory" in assert_only_jobs_are_down(server)
    gate.open()
    for id in ids:
        assert server.result(id) and redis_site.deliveries(id) and server.delete(id).status_code == 204
    assert redis_site.redis.run("GET fxd:size") == "0"


def test_sqlites_log_is_copied_into_the_file_and_does_not_grow(tmp_path):
    with Site("sqlite", tmp_path) as site:
        server, padded = site.start(), PICTURE + bytes(5_000_000)
        server.accept(site.gate().request)
        server.accept({}, source=padded)
        wait_until(lambda: site.file.stat().st_size > len(padded), "a checkpoint")
        for _ in range(12):
            server.accept({}, source=padded)
        assert (tmp_path / "jobs.db-wal").stat().st_size < 10 * len(padded)


class SmallDisk:
    """A tmpfs where this user may mount one; otherwise a limit on the size of the writer's files."""

    SIZE = 3 << 20

    def __init__(self, folder):
        self.folder = folder
        self.mounted = self._mount(f"size={self.SIZE}")

    def _mount(self, options):
        command = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", self.folder]
        return subprocess.run(command, capture_output=True).returncode == 0

    def confine(self, writer):
        if not self.mounted:
            resource.prlimit(writer.pid, resource.RLIMIT_FSIZE, (self.SIZE, resource.RLIM_INFINITY))

    def enlarge(self, writer):
        if self.mounted:
            assert self._mount("remount,size=64m")
        else:
            resource.prlimit(writer.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@pytest.fixture
def disk(tmp_path_factory):
    disk = SmallDisk(tmp_path_factory.mktemp("disk"))
    yield disk
    if disk.mounted:
        subprocess.run(["umount", disk.folder], check=True)


@pytest.mark.parametrize("kind", STORES)
def test_a_full_disk(kind, disk, tmp_path):
    with Site(kind, tmp_path, disk.folder) as site:
        server, gate = site.start(), site.gate()
        disk.confine((site.redis or server).process)
        large = SMALL | {"source": "sample:poster", "width": 1000, "background": gate.request["source"]}
        in_hand = server.accept(large)
        gate.wait_for_fetches(1)
        ids = accept_until_refused(server)
        gate.open()
        wait_until(lambda: any(line["level"] == "warning" for line in server.log()), "a write to fail")
        assert_only_jobs_are_down(server, source=PADDED)

        if site.redis:
            site.redis.process.wait()  # it ends rather than answer for a write that it could not keep
            disk.enlarge(server.process)
            site.redis.start()
        else:
            assert server.job(ids[0])["state"] == "queued"
            disk.enlarge(server.process)
        assert server.result(in_hand) == server.render(large).content
        assert {server.result(id) for id in ids} == {server.render({}, source=PADDED).content}
        server.accept(SMALL)


def load_version_1(site, edit=str):
    texts = [(FIXTURES / f"store-v1.{kind}").read_text() for kind in ("sql", "redis")]
    site.run(*(edit(text).replace("http://receiver.example", site.origin.url) for text in texts))


def test_a_store_of_version_1_opens(site):
    queued, done = "1" * 32, "2" * 32
    load_version_1(site)
    server = site.start()
    assert server.job(done) == {
        "id": done, "state": "done", "progress": 1, "created": "2027-01-01T00:00:00Z",
        "finished": "2100-01-01T00:00:00Z", "metadata": {"order": 2},
        "result": {"format": "png", "bytes": len(server.result(done)), "width": 2, "height": 1, "frames": 1}}
    assert server.still({}, source=server.result(done)).tolist() == [[[255, 0, 0, 255], [0, 0, 255, 255]]]
    (pending,) = site.deliveries(done)
    assert (pending.headers["webhook-id"], verified(pending)) == ("msg_" + "3" * 32, server.job(done))

    request = {"effect": "tear", "width": 32, "seed": 5}
    assert server.result(queued) == server.render(request, source=server.result(done)).content
    assert verified(site.deliveries(queued)[0])["metadata"] == {"order": 1}
    problem(server.submit(SMALL, "/v1/jobs", {"Idempotency-Key": "order-1"}), 409, "key_reused")
    site.wait_for_empty_queues()


def test_a_job_with_a_later_releases_field_is_left_for_that_release(site):
    load_version_1(site, lambda text: text.replace("seed", "zest"))
    server = site.start()
    server.result(server.accept(SMALL))
    assert server.job("1" * 32)["state"] == "queued" and "zest" in server.log_text()

    site.run("UPDATE messages SET due = 0, deliveries = 360 WHERE queue = 'jobs'",
             "XCLAIM fxd:jobs fxd fxd 0 1-0 TIME 1000 RETRYCOUNT 360")
    assert server.ended("1" * 32)["error"]["code"] == "unknown_field"


def digest(*parts):
    hashed = hashlib.sha256(b"".join(len(part).to_bytes(8, "little") + part for part in parts))
    return base64.urlsafe_b64encode(hashed.digest()).decode().rstrip("=")


def test_a_retry_may_cross_an_upgrade(site):
    """The fingerprint holds no default, so every release makes the same."""
    server, key, url = site.start(), {"Idempotency-Key": "k"}, site.origin.url + "/a.png"
    request = {"width": 9, "source": url, "effect": {"type": "hose", "curve": {"type": "bezier"}}}
    id = server.accept(request, headers=key)
    given = f'/effect/curve/type="bezier"\n/effect/type="hose"\n/source={url}\n/width=9\n'.encode()
    for stored, status in (given, 202), (given + b"/seed=1\n", 409):
        fingerprint = digest(stored, b"", b"")
        site.run(f"UPDATE jobs SET fingerprint = '{fingerprint}'",
                 f"HSET fxd:job:{id} fingerprint {fingerprint}")
        assert server.submit(request, "/v1/jobs", key).status_code == status


def stored_bytes(site):
    files = sorted(site.folder.glob("appendonlydir/*")) if site.redis else [site.file]
    return [path.read_bytes() for path in files]


def test_a_newer_version_is_refused_untouched(site):
    load_version_1(site)
    site.run("PRAGMA user_version = 2", "SET fxd:version 2")
    before, server = stored_bytes(site), site.start()
    assert "newer version" in assert_only_jobs_are_down(server)
    problem(server.delete("2" * 32), 503, "store_unavailable")
    server.stop()
    assert before and stored_bytes(site) == before and not site.origin.requests


def test_an_upgrade_under_a_running_instance_is_noticed(site):
    server = site.start()
    server.result(server.accept(SMALL))
    site.run("PRAGMA user_version = 2", "SET fxd:version 2")
    assert "newer version" in assert_only_jobs_are_down(server)
