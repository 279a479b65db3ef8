"""The routes and states of a job, on both stores."""

import base64
import concurrent.futures
import datetime
import re
import time

import pytest

from support.jobs import ENDLESS, PICTURE, SMALL, site_fixture
from support.server import problem, wait_until

site = site_fixture("module")
own_site = site_fixture("function")


@pytest.fixture(scope="module")
def server(site):
    """One worker, and so one job at a time."""
    return site.start(file_root=site.folder, max_render_pixels=10 ** 6)


def test_a_job_passes_through_its_states(site, server):
    gate = site.gate()
    first = server.accept(gate.request)
    gate.wait_for_fetches(1)
    reply = server.submit(SMALL, "/v1/jobs")
    second = reply.json()["id"]
    assert (reply.status_code, reply.headers["Location"]) == (202, f"/v1/jobs/{second}")
    assert re.fullmatch("[0-9a-f]{32}", second)
    assert reply.json() == server.job(second) and set(reply.json()) == {"id", "state", "progress", "created"}
    for id, state in (first, "running"), (second, "queued"):
        assert (server.job(id)["state"], server.job(id)["progress"]) == (state, 0)
        early = server.get(f"/v1/jobs/{id}/result")
        assert state in problem(early, 409, "not_ready")["detail"] and early.headers["Retry-After"]

    gate.open()
    assert server.result(first) == server.render(gate.request).content
    job, direct = server.ended(second), server.render(SMALL)
    assert (job["state"], job["progress"]) == ("done", 1)
    assert job["result"] == {"format": "png", "bytes": len(direct.content), "width": 40, "frames": 1,
                             "height": int(direct.headers["X-Result-Height"])}
    created, finished = (datetime.datetime.fromisoformat(job[key]) for key in ("created", "finished"))
    assert time.time() - 120 < created.timestamp() <= finished.timestamp() <= time.time()

    assert server.delete(second).status_code == 204
    for gone in server.try_each_route(second):
        assert "FXD_JOB_TTL" in problem(gone, 404, "not_found")["detail"]
    site.wait_for_empty_queues()
    assert second not in server.log_text()


@pytest.mark.parametrize("fields", [
    {"format": "jpeg"}, {"format": "gif", "duration": 0.3}, {"format": "sheet", "duration": 0.3},
    {"format": "mp4", "width": 41, "duration": 0.2}, {"format": "gif", "fps": 60, "duration": 0.2},
    {"format": "glb", "effect": "hose", "source": None},
], ids=lambda fields: fields["format"])
def test_the_result_is_what_a_direct_render_gives(server, fields):
    def described(reply):
        return {name: value for name, value in reply.headers.items()
                if name.startswith(("Content-", "X-Result-", "X-Sheet-", "X-Fxd-"))}

    id, direct = server.accept(SMALL | fields), server.render(SMALL | fields)
    assert server.result(id) == direct.content
    assert described(server.get(f"/v1/jobs/{id}/result")) == described(direct)


def test_every_way_to_send_a_picture(site, server):
    expected = server.render({"effect": "tear"}, source=PICTURE).content
    file, gate = site.folder / "card.png", site.gate()
    file.write_bytes(PICTURE)
    server.accept(gate.request)
    data = "data:image/png;base64," + base64.b64encode(PICTURE).decode()
    ids = [server.post("/v1/jobs?effect=tear", data=PICTURE).json()["id"],
           server.accept({"effect": "tear"}, source=PICTURE),
           server.accept({"effect": "tear", "source": data}),
           server.accept({"effect": "tear", "source": "file:card.png"})]
    file.unlink()
    gate.open()
    assert [server.result(id) for id in ids] == [expected] * len(ids)


def test_an_upload_and_a_url_in_one_job(site, server):
    url = site.origin.serve("/mixed.png", server.render(SMALL).content)
    for request in {"source": url, "background": "part:p"}, {"source": "part:p", "background": url}:
        request["effect"] = "tear"
        assert server.result(server.accept(request, p=PICTURE)) == server.render(request, p=PICTURE).content


def test_a_url_is_fetched_when_the_job_runs(site, server):
    gate, request = site.gate(), SMALL | {"source": site.origin.url + "/later.png"}
    server.accept(gate.request)
    id = server.accept(request)
    assert "/later.png" not in [seen.path for seen in site.origin.requests]
    site.origin.serve("/later.png", PICTURE)
    gate.open()
    assert server.result(id) == server.render(request).content


@pytest.mark.parametrize("fields, status, code, pointer", [
    ({"widht": 3}, 400, "unknown_field", "/widht"),
    ({"width": -1}, 400, "invalid_value", "/width"),
    ({"source": "part:missing"}, 400, "invalid_value", "/source"),
    ({"source": "http://127.0.0.1:1/a.png"}, 403, "address_not_allowed", "/source"),
    ({"webhook": 7}, 400, "invalid_value", "/webhook"),
    ({"webhook": ""}, 400, "invalid_value", "/webhook"),
    ({"metadata": "x" * 8192}, 400, "invalid_value", "/metadata"),
    ({"metadata": {"ids": [1234567890123456789]}}, 400, "invalid_value", "/metadata"),
])
def test_a_bad_request_is_refused_at_submission(server, fields, status, code, pointer):
    assert problem(server.submit(SMALL | fields, "/v1/jobs"), status, code)["pointer"] == pointer


def test_jobs_have_their_own_pixel_limit(server):
    large = {"source": "sample:sprite", "width": 1100, "height": 1100, "format": "jpeg"}
    assert "/v1/jobs" in problem(server.submit(large), 422, "over_limit")["detail"]
    assert server.ended(server.accept(large))["result"]["width"] == 1100
    huge = server.submit(ENDLESS | {"width": 4000, "height": 4000}, "/v1/jobs")
    assert "FXD_MAX_JOB_PIXELS" in problem(huge, 422, "over_limit")["detail"]


def test_a_failed_job_answers_with_its_own_error(site, server):
    for source in site.origin.url + "/absent.png", site.origin.serve("/cut.png", PICTURE[:60]):
        job, direct = server.ended(server.accept({"source": source})), server.submit({"source": source})
        assert (job["state"], job["error"]) == ("failed", direct.json()) and "result" not in job
        reply = server.get(f"/v1/jobs/{job['id']}/result")
        assert (reply.status_code, reply.json()) == (direct.status_code, direct.json())


@pytest.mark.parametrize("metadata", [
    {"order": 999999999999999, "note": "žluť \"%s\" \\ 🎈\n", "list": [1.5, None, True, {}]}, "text", 0])
def test_metadata_comes_back(server, metadata):
    assert server.ended(server.accept(SMALL | {"metadata": metadata}))["metadata"] == metadata


def test_metadata_in_the_query(server):
    for query, expected in ("metadata=007", "007"), ("metadata.a=b", {"a": "b"}), ("metadata=[1]", [1]):
        assert server.post(f"/v1/jobs?{query}", data=PICTURE).json()["metadata"] == expected


def test_range_head_and_etag(server):
    id = server.accept(SMALL)
    whole, path = server.result(id), f"/v1/jobs/{id}/result"
    part = server.get(path, headers={"Range": "bytes=10-29"})
    assert (part.status_code, part.content) == (206, whole[10:30])
    assert part.headers["Content-Range"] == f"bytes 10-29/{len(whole)}"
    assert server.get(path, headers={"Range": "bytes=-7"}).content == whole[-7:]
    problem(server.get(path, headers={"Range": f"bytes={len(whole)}-"}), 416, "range_not_satisfiable")
    assert server.call("HEAD", path).headers["Content-Length"] == str(len(whole))
    assert server.get(path, headers={"If-None-Match": part.headers["ETag"]}).status_code == 304


def test_a_range_takes_only_its_part_from_the_store_and_head_takes_none(site, server):
    def sent_by_redis():
        return int(re.search(r"total_net_output_bytes:(\d+)", site.redis.run("INFO stats"))[1])

    id = server.accept({"source": "sample:poster", "width": 600})
    whole = server.result(id)
    counts = site.redis and [sent_by_redis(), sent_by_redis()]  # asking adds to the count
    part = server.get(f"/v1/jobs/{id}/result", headers={"Range": "bytes=90000-109999"})
    assert part.content == whole[90000:110000] and len(part.content) == 20000
    assert server.call("HEAD", f"/v1/jobs/{id}/result").headers["Content-Length"] == str(len(whole))
    if site.redis:
        assert sent_by_redis() - counts[1] - (counts[1] - counts[0]) < len(whole) / 4


def test_a_job_cancelled_in_the_queue_never_runs(site, server):
    gate, never = site.gate(), site.gate()
    server.accept(gate.request)
    id = server.accept(never.request)
    reply = server.delete(id)
    assert (reply.status_code, reply.json()["state"]) == (200, "cancelled")
    gate.open()
    site.wait_for_empty_queues()
    assert never.fetches == 0 and server.job(id) == reply.json()
    problem(server.get(f"/v1/jobs/{id}/result"), 410, "cancelled")
    assert server.delete(id).status_code == 204


def test_a_running_job_shows_progress_gives_way_and_can_be_cancelled(site, server):
    id = server.accept(ENDLESS)
    earlier = wait_until(lambda: server.job(id)["progress"])
    server.render(SMALL)
    server.render(SMALL | {"format": "apng"})
    wait_until(lambda: server.job(id)["progress"] > earlier)
    assert server.job(id)["state"] == "running"
    assert server.delete(id).json()["state"] == "cancelled"
    server.wait_for_metric("fxd_workers_busy", 0)
    site.wait_for_empty_queues()
    assert server.job(id)["state"] == "cancelled"


def test_idempotency_key(site, server):
    key = {"Idempotency-Key": "order 1"}
    with concurrent.futures.ThreadPoolExecutor(6) as threads:
        (id,) = set(threads.map(lambda _: server.accept({"width": 9}, headers=key, source=PICTURE), range(6)))
    server.result(id)
    again = server.post("/v1/jobs?width=9", headers=key, data=PICTURE)
    assert (again.status_code, again.json()) == (202, server.job(id))
    for fields, picture in (({"width": 8}, PICTURE), ({}, PICTURE + b"\0"), ({"metadata": 1}, PICTURE),
                            ({"webhook": site.hook}, PICTURE)):
        problem(server.submit({"width": 9} | fields, "/v1/jobs", key, source=picture), 409, "key_reused")
    assert server.accept({"width": 9}, source=PICTURE) != id
    server.delete(id)
    assert server.accept(SMALL, headers=key) != id
    problem(server.submit(SMALL, "/v1/jobs", {"Idempotency-Key": "k" * 256}), 400, "malformed_request")


def test_any_instance_answers_for_any_job(own_site):
    first, second, gates = own_site.start(), own_site.start(), [own_site.gate(), own_site.gate()]
    ids = [first.accept(gate.request) for gate in gates]
    for gate in gates:
        gate.wait_for_fetches(1)
    assert second.delete(ids[0]).json()["state"] == "cancelled"
    gates[1].open()
    assert first.result(ids[1]) == second.result(ids[1]) == first.render(gates[1].request).content
    own_site.wait_for_empty_queues()


def test_only_finished_jobs_expire(own_site):
    server, gate, key = own_site.start(job_ttl=1, workers=2), own_site.gate(), {"Idempotency-Key": "k"}
    unfinished, began = server.accept(gate.request), time.monotonic()
    id = server.accept(SMALL, headers=key)
    wait_until(lambda: server.get(f"/v1/jobs/{id}").status_code == 404)
    assert time.monotonic() - began >= 1
    assert server.job(unfinished)["state"] == "running"
    assert server.accept(SMALL, headers=key) != id


def test_a_full_store_refuses_with_429_until_there_is_room(own_site):
    server, gate, padded = own_site.start(store_size="1MiB"), own_site.gate(), PICTURE + bytes(300_000)
    server.accept(gate.request)
    ids = [server.accept({}, source=padded, headers={"Idempotency-Key": str(n)}) for n in range(3)]
    refusal = server.submit({}, "/v1/jobs", source=padded)
    assert "FXD_STORE_SIZE" in problem(refusal, 429, "busy")["detail"] and refusal.headers["Retry-After"]
    assert server.accept({}, source=padded, headers={"Idempotency-Key": "0"}) == ids[0]
    gate.open()
    assert {server.result(id) for id in ids} == {server.render({}, source=padded).content}
    server.accept({}, source=padded)


def test_the_job_timeout_spares_a_job_that_never_got_a_worker(own_site):
    server = own_site.start(job_timeout=2, max_render_pixels=10 ** 10)
    gate = own_site.gate()
    gate.open()
    with server.connect() as direct:
        query = "&".join(f"{name}={value}" for name, value in ENDLESS.items())
        direct.sendall(f"GET /v1/render?{query} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        server.wait_for_metric("fxd_workers_busy", 1)
        id = server.accept(gate.request)
        gate.wait_for_fetches(2)
    assert server.result(id) == server.render(gate.request).content
    error = server.ended(server.accept(ENDLESS))["error"]
    assert error["code"] == "deadline_passed" and "FXD_JOB_TIMEOUT" in error["detail"]
