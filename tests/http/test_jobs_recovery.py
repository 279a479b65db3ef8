"""Leases, crashes, restarts and retries, on both stores."""

import os
import signal
import time

from support.jobs import ENDLESS, SMALL, STORES, side_by_side, verified
from support.origin import Reply
from support.server import PATIENCE, problem, wait_until

LEASE = 10  # seconds


def a_dead_instances_job_is_taken_over_within_15_seconds(site):
    doomed, gate = site.start(), site.gate()
    id = doomed.accept(gate.request | {"webhook": site.hook})
    gate.wait_for_fetches(1)
    survivor = site.start()
    doomed.kill()
    died = time.monotonic()
    gate.wait_for_fetches(2)
    assert time.monotonic() - died < 15
    gate.open()
    assert survivor.result(id) == survivor.render(gate.request).content
    assert verified(site.deliveries(id)[0])["state"] == "done"


def a_living_instance_keeps_its_job(site):
    server, gate = site.start(workers=2), site.gate()
    id = server.accept(gate.request)
    gate.wait_for_fetches(1)
    time.sleep(LEASE + 2)
    gate.open()
    server.result(id)
    site.wait_for_empty_queues()
    assert gate.fetches == 1


def three_crashes_fail_a_job_and_a_take_over_is_not_one(site):
    def crash():
        server.wait_for_metric("fxd_workers_busy", 1)
        crashes = server.metrics()["fxd_worker_crashes_total"]
        os.kill(server.workers()[0], signal.SIGKILL)
        server.wait_for_metric("fxd_worker_crashes_total", crashes + 1)

    server = site.start()
    id = server.accept(ENDLESS)
    crash()
    server.wait_for_metric("fxd_workers_busy", 1)
    server.kill()
    server.start()
    crash()
    server.wait_for_metric("fxd_workers_busy", 1)
    assert server.job(id)["state"] == "running"
    crash()
    assert server.ended(id)["state"] == "failed"
    assert "worker died" in problem(server.get(f"/v1/jobs/{id}/result"), 500, "render_failed")["detail"]
    server.result(server.accept(SMALL))


def sigterm_finishes_the_job_in_hand_and_takes_no_other(site):
    server, gate, waiting = site.start(), site.gate(), site.gate()
    ids = [server.accept(gate.request), server.accept(waiting.request)]
    gate.wait_for_fetches(1)
    server.process.terminate()
    wait_until(lambda: server.get("/health").status_code == 503)
    problem(server.submit(SMALL, "/v1/jobs"), 503, "draining")
    gate.open()
    assert server.process.wait(PATIENCE) == 0
    server.stop()
    assert waiting.fetches == 0
    waiting.open()
    server.start()
    assert server.result(ids[0]) == server.result(ids[1]) and gate.fetches == 1


def sigterm_hands_back_a_job_that_outlasts_the_grace(site):
    leaving, gate = site.start(timeout=0.5), site.gate()
    id = leaving.accept(gate.request)
    gate.wait_for_fetches(1)
    staying = site.start()
    leaving.stop()
    left = time.monotonic()
    gate.wait_for_fetches(2)
    assert time.monotonic() - left < LEASE / 2
    gate.open()
    assert staying.result(id) == staying.render(gate.request).content


def a_webhook_is_retried_with_growing_delays(site):
    times = []

    def receive(request):
        times.append(time.monotonic())
        return Reply(status=[500, 404, 429, 204][len(times) - 1])

    id = site.start().accept(SMALL | {"webhook": site.origin.route("/flaky", receive)})
    deliveries = site.deliveries(id, 4)
    site.wait_for_empty_queues()
    assert all(later - earlier > delay - 0.01 for earlier, later, delay in zip(times, times[1:], [1, 2, 4]))
    assert len({(delivery.headers["webhook-id"], delivery.body) for delivery in deliveries}) == 1
    assert deliveries[0].headers["webhook-timestamp"] < deliveries[3].headers["webhook-timestamp"]
    assert [verified(delivery)["state"] for delivery in deliveries] == ["done"] * 4


def a_webhook_outlives_its_job_and_a_restart(site):
    server = site.start()
    id = server.accept(SMALL | {"webhook": site.origin.serve("/down", status=503)})
    site.deliveries(id)
    assert server.delete(id).status_code == 204
    server.kill()
    if site.redis:
        site.redis.kill()
        site.redis.start()
    refused = len(site.deliveries(id))
    site.origin.serve("/down")
    server.start()
    assert verified(site.deliveries(id, refused + 1)[-1])["state"] == "done"
    site.wait_for_empty_queues()


test_recovery = side_by_side([(scenario, kind) for kind in STORES for scenario in (
    a_dead_instances_job_is_taken_over_within_15_seconds,
    a_living_instance_keeps_its_job,
    three_crashes_fail_a_job_and_a_take_over_is_not_one,
    sigterm_finishes_the_job_in_hand_and_takes_no_other,
    sigterm_hands_back_a_job_that_outlasts_the_grace,
    a_webhook_is_retried_with_growing_delays,
    a_webhook_outlives_its_job_and_a_restart,
)])
