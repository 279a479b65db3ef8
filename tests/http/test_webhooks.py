"""Webhooks, on both stores. Their retries are in test_jobs_recovery.py."""

import time

import pytest

from support.jobs import SECRET, SMALL, site_fixture, verified
from support.server import problem, run_fxd, wait_until

site = site_fixture("module")
own_site = site_fixture("function")


@pytest.fixture(scope="module")
def server(site):
    return site.start()


def test_each_ending_is_told_once_and_signed(site, server):
    gate, extras = site.gate(), {"webhook": site.hook + "?k=1", "metadata": {"name": "žluť"}}
    ids = {"done": server.accept(SMALL | extras),
           "failed": server.accept({"source": site.origin.url + "/absent"} | extras),
           "cancelled": server.accept(gate.request | extras)}
    gate.wait_for_fetches(1)
    server.delete(ids["cancelled"])
    site.wait_for_empty_queues()
    for state, id in ids.items():
        (delivery,) = site.deliveries(id)
        assert verified(delivery) == server.job(id) and server.job(id)["state"] == state
        assert (delivery.method, delivery.target) == ("POST", "/hook?k=1")
        assert delivery.headers["Content-Type"] == "application/json"
        assert abs(int(delivery.headers["webhook-timestamp"]) - time.time()) < 120
    assert len({site.deliveries(id)[0].headers["webhook-id"] for id in ids.values()}) == len(ids)


def test_410_ends_the_attempts_and_the_log_keeps_secrets(site, server):
    url = site.origin.serve("/private-path", status=410).replace("//", "//user:private-word@")
    id = server.accept(SMALL | {"webhook": url + "?private-query"})
    site.wait_for_empty_queues()
    assert len(site.deliveries(id)) == 1 and "webhook" not in server.job(id)
    log = server.log_text()
    assert "answered 410" in log and "private" not in log and SECRET[6:] not in log


def test_a_stalled_receiver_does_not_hold_up_another(site, server):
    gate = site.gate()
    server.accept(SMALL | {"webhook": gate.request["source"]})
    gate.wait_for_fetches(1)
    site.deliveries(server.accept(SMALL | {"webhook": site.hook}))
    assert gate.fetches == 1
    gate.open()


@pytest.mark.parametrize("url, status, code", [
    ("http://127.0.0.1:1/hook", 403, "address_not_allowed"), ("ftp://127.0.0.1/", 403, "address_not_allowed"),
    ("not a url", 400, "invalid_value")])
def test_other_addresses_are_refused_at_submission(server, url, status, code):
    assert problem(server.submit(SMALL | {"webhook": url}, "/v1/jobs"), status, code)["pointer"] == "/webhook"


def test_a_star_does_not_reach_private_addresses(own_site):
    server = own_site.start(allowed_webhooks="*")
    problem(server.submit(SMALL | {"webhook": own_site.hook}, "/v1/jobs"), 403, "address_not_allowed")
    # A name is judged by what it resolves to, when the webhook is sent.
    server.accept(SMALL | {"webhook": own_site.hook.replace("127.0.0.1", "localhost")})
    wait_until(lambda: "failed on attempt 1" in server.log_text())
    assert not own_site.origin.connections


def test_a_plain_secret_signs_and_a_redirect_is_not_followed(own_site):
    server = own_site.start(webhook_secret="plain words")
    url = own_site.origin.serve("/moved", status=307, headers={"Location": own_site.hook})
    deliveries = own_site.deliveries(server.accept(SMALL | {"webhook": url}), 2)
    assert {delivery.path for delivery in deliveries} == {"/moved"}
    assert verified(deliveries[0], b"plain words")["state"] == "done"


@pytest.mark.parametrize("settings, status, code, named", [
    ({"webhook_secret": "s"}, 403, "address_not_allowed", "FXD_ALLOWED_WEBHOOKS"),
    ({"allowed_webhooks": "http://127.0.0.1:1"}, 400, "invalid_value", "FXD_WEBHOOK_SECRET")])
def test_webhooks_need_both_settings(start_fxd, settings, status, code, named):
    reply = start_fxd(**settings).submit(SMALL | {"webhook": "http://127.0.0.1:1/"}, "/v1/jobs")
    assert named in problem(reply, status, code)["detail"]


def test_a_damaged_secret_stops_start_up(tmp_path):
    result = run_fxd("serve", port=0, store=tmp_path / "jobs.db", webhook_secret="whsec_!private!")
    assert result.returncode and b"FXD_WEBHOOK_SECRET" in result.stderr and b"private" not in result.stderr
