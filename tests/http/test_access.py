"""The token, signed URLs, CORS, and what the log and the metrics give away."""

import base64
import hmac
import subprocess
import time

import pytest

from support.server import Server, problem, run_fxd

TOKEN, NEW_KEY, OLD_KEY = "token-0123456789", "key-of-this-year", "key-of-last-year"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
TARGET = "/v1/render?source=sample:sprite&width=33"
FRIEND = "https://app.example"


def signed(target, key=NEW_KEY):
    mac = hmac.digest(key.encode(), target.encode(), "sha256")
    return f"{target}&signature={base64.urlsafe_b64encode(mac).decode().rstrip('=')}"


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("fxd"), token=TOKEN + "\n", signing_keys=f"{NEW_KEY}, {OLD_KEY}",
                allow_origin=f"https://other.example,{FRIEND}/") as server:
        yield server


@pytest.mark.parametrize("path", [TARGET, "/v1/effects", "/metrics", "/v1/nothing", "/%761/effects"])
def test_the_token_closes_v1_and_metrics(closed, path):
    for headers in {}, {"Authorization": f"Bearer {TOKEN[:-1]}"}, {"Authorization": TOKEN}:
        reply = closed.get(path, headers=headers)
        problem(reply, 401, "unauthorized")
        assert reply.headers["WWW-Authenticate"] == "Bearer"
    assert closed.get(path, headers=BEARER).status_code == (404 if "nothing" in path else 200)


def test_health_and_the_description_stay_open(closed):
    assert closed.get("/health").ok and closed.get("/openapi.json").ok


def test_a_token_makes_the_result_private(closed):
    assert closed.get(TARGET, headers=BEARER).headers["Cache-Control"].startswith("private")


def test_a_signature_opens_its_own_url_only(closed):
    for key in NEW_KEY, OLD_KEY:
        assert closed.get(signed(TARGET, key)).headers["Cache-Control"] == "public, max-age=86400"
    assert closed.call("HEAD", signed(TARGET)).ok
    for forged in (signed(TARGET, "another key"), signed(TARGET).replace("width=33", "width=34"),
                   signed(TARGET) + "&height=5", signed(TARGET)[:-1], signed("/v1/effects?v=1"),
                   signed("/metrics?v=1"), TARGET + "&signature="):
        problem(closed.get(forged), 403, "bad_signature")
    problem(closed.post(signed(TARGET), json={"effect": "tear"}), 403, "bad_signature")
    with_body = closed.get(signed(TARGET), data=b'{"effect": "tear"}')
    assert with_body.content == closed.get(signed(TARGET)).content


def test_expiry(closed):
    soon = closed.get(signed(f"{TARGET}&expires={int(time.time()) + 500}"))
    assert 400 < int(soon.headers["Cache-Control"].split("=")[1]) <= 500
    problem(closed.get(signed(f"{TARGET}&expires={int(time.time()) - 1}")), 403, "expired")
    problem(closed.get(signed(f"{TARGET}&expires=tomorrow")), 400, "invalid_value")


def test_fxd_sign(closed):
    keys = f"{NEW_KEY},{OLD_KEY}"
    printed = run_fxd("sign", closed.url + TARGET, signing_keys=keys).stdout.decode()
    assert printed == closed.url + signed(TARGET) + "\n"
    target = run_fxd("sign", "effect=hose", "width=33", "background=#fff", "--expires-in", 60,
                     'effect.curve={"type": "sine"}', signing_keys=keys).stdout.decode().strip()
    assert "&expires=" in target and closed.get(target).ok
    assert b"FXD_SIGNING_KEYS" in run_fxd("sign", TARGET).stderr


def test_cors_for_listed_origins(closed):
    asking = {"Origin": FRIEND, "Access-Control-Request-Method": "POST", "Sec-Fetch-Site": "cross-site"}
    preflight = closed.call("OPTIONS", "/v1/render", headers=asking)
    assert preflight.status_code == 204
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for reply in preflight, closed.post(TARGET, headers=asking | BEARER), closed.post(TARGET, headers=asking):
        assert (reply.headers["Access-Control-Allow-Origin"], reply.headers["Vary"]) == (FRIEND, "Origin")
    stranger = asking | {"Origin": FRIEND + ".evil.example"} | BEARER
    problem(closed.call("OPTIONS", "/v1/render", headers=stranger), 403, "origin_not_allowed")
    assert "Access-Control-Allow-Origin" not in closed.get(TARGET, headers=stranger).headers


@pytest.mark.parametrize("site, status", [("cross-site", 403), ("same-site", 403), ("same-origin", 200)])
def test_other_sites_may_embed_but_not_post(fxd, site, status):
    headers = {"Origin": FRIEND, "Sec-Fetch-Site": site}
    assert fxd.post(TARGET, headers=headers).status_code == status
    embedded = fxd.get(TARGET, headers=headers)
    assert embedded.ok and "Access-Control-Allow-Origin" not in embedded.headers


def test_the_log_has_one_line_a_request_and_no_secrets(closed):
    url = signed(TARGET)
    closed.get(url, headers={"X-Request-ID": "trace-1"})
    for field in "source=http://me:hunter2@127.0.0.1:9/a?key=hunter2", "fit=ftp://me:hunter2@127.0.0.1/":
        assert not closed.get(f"/v1/render?effect=hose&{field}", headers=BEARER).ok
    odd = closed.get('/a"%0a{"level":"error"}%1b%ff\\', headers={"X-Request-ID": 'no "spaces"'})

    by_id = {line.get("id"): line for line in closed.log()}
    expected = {"method": "GET", "path": "/v1/render", "status": 200, "effect": "none"}
    assert by_id["trace-1"].items() >= expected.items()
    assert by_id[odd.headers["X-Request-ID"]]["path"] == '/a"?{"level":"error"}??\\'
    assert len(closed.log()) == closed.log_text().count("\n")
    for secret in TOKEN, NEW_KEY, OLD_KEY, "hunter2", url.rsplit("=", 1)[1]:
        assert secret not in closed.log_text()


def test_metrics_count_and_pass_promtool(fxd):
    before = fxd.metrics()
    fxd.get(TARGET)
    fxd.get(TARGET + "&widht=1")
    after = fxd.metrics()
    for series in ('fxd_requests_total{route="/v1/render",status="200"}',
                   'fxd_errors_total{code="unknown_field"}',
                   'fxd_stage_duration_seconds_count{stage="encode"}', "fxd_cache_misses_total"):
        assert after[series] == before.get(series, 0) + 1
    check = subprocess.run(["promtool", "check", "metrics"], input=fxd.get("/metrics").content,
                           capture_output=True)
    assert check.returncode == 0, check.stderr


def test_mistakes_do_not_bring_secrets_into_the_log(closed):
    replies = [closed.post("/v1/render", data=body, headers=BEARER) for body in (
        '{"source": https://me:swordfish@a/}', '{"source": "me:swordfish@a/b.png"}', '{"swordfish": 1}',
        '{"effect": "hose", "width": "swordfish"}')]
    replies.append(closed.get("/v1/render%3Fwidth=5&signature=swordfish", headers=BEARER))
    assert all("swordfish" in reply.text for reply in replies) and "swordfish" not in closed.log_text()
    assert [line.get("pointer") for line in closed.log()[-5:]] == [None, "/source", None, "/width", None]
