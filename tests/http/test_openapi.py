"""/openapi.json and /v1/effects tell the truth: examples validate, and real replies match."""

import json

import jsonschema
import pytest

from support import pixels
from support.openapi import Description
from support.origin import Origin, Reply
from support.server import ROOT, run_fxd, wait_until

EXAMPLES = sorted((ROOT / "api" / "examples").glob("*.json"))
SMALL = {"source": "sample:logo", "effect": "tear", "width": 32, "duration": 0.12}
SMALL_URL = "/v1/render?source=sample:logo&width=32"
PICTURE = pixels.encode(pixels.card(24, 16))


@pytest.fixture(scope="module")
def described(fxd):
    return Description(fxd.get("/openapi.json").json())


@pytest.fixture(scope="module")
def catalogue(fxd):
    return fxd.get("/v1/effects").json()


def test_schemas_are_json_schema(described):
    for schema in described.schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_every_example_file_validates_before_and_after_its_defaults(fxd, described):
    assert EXAMPLES
    for path in EXAMPLES:
        request = json.loads(path.read_text())
        described.validator(described.schemas["Request"]).validate(request)
        described.check_reply(fxd.submit(request, "/v1/validate"), 200)


def test_own_examples_render(fxd, described):
    body = described.document["components"]["requestBodies"]["Request"]
    for example in body["content"]["application/json"]["examples"].values():
        described.check_reply(fxd.post("/v1/render?width=32&duration=0.12", json=example["value"]), 200)


@pytest.mark.parametrize("path", ["/", "/health", "/metrics", "/openapi.json", "/v1/effects", SMALL_URL])
def test_plain_replies_match(fxd, described, path):
    described.check_reply(fxd.get(path), 200)


def test_every_body_type_matches(fxd, described):
    described.check_reply(fxd.submit(SMALL), 200)
    described.check_reply(fxd.submit({"background": "part:wall"}, source=PICTURE, wall=PICTURE), 200)
    query = described.document["components"]["parameters"]["effect_fields"]["example"] | {"effect": "tear"}
    for media_type in ("image/png", "application/octet-stream"):
        reply = fxd.post("/v1/render", params=query, data=PICTURE, headers={"Content-Type": media_type})
        described.check_reply(reply, 200)


def test_conditional_replies_match(fxd, described):
    tag = fxd.get(SMALL_URL).headers["ETag"]
    described.check_reply(fxd.get(SMALL_URL, headers={"If-None-Match": tag}), 304)
    described.check_reply(fxd.get(SMALL_URL, headers={"Range": "bytes=0-9"}), 206)
    described.check_reply(fxd.get(SMALL_URL, headers={"Range": "bytes=9999999-"}), 416)


def test_errors_match(fxd, start_fxd, described):
    described.check_reply(fxd.post("/v1/render", data="{"), 400)
    described.check_reply(fxd.submit(SMALL | {"widht": 1}), 400)
    described.check_reply(fxd.submit({"source": "http://127.0.0.1/a.png"}), 403)
    described.check_reply(fxd.get("/v1/validate"), 405)
    described.check_reply(fxd.submit({}, source=PICTURE[:60]), 422)
    described.check_reply(fxd.submit(SMALL | {"width": 16000}, "/v1/validate"), 422)
    closed = start_fxd(token="a-token-for-this-test", max_body="1KiB")
    described.check_reply(closed.get("/v1/effects"), 401)
    authorised = {"Authorization": "Bearer a-token-for-this-test"}
    described.check_reply(closed.post("/v1/render", data=bytes(2000), headers=authorised), 413)


def finished_job(server, described, request, **parts):
    """Returns the job's path."""
    reply = server.submit(request, "/v1/jobs", **parts)
    described.check_reply(reply, 202)
    path = reply.headers["Location"]
    wait_until(lambda: "finished" in server.get(path).json(), "the job to end")
    described.check_reply(server.get(path), 200)
    return path


def test_jobs_match(fxd, described):
    body = described.document["components"]["requestBodies"]["JobRequest"]
    example = body["content"]["application/json"]["examples"]["burn"]["value"]
    done = finished_job(fxd, described, example | {"width": 32, "duration": 0.12, "format": "sheet"})
    described.check_reply(fxd.get(f"{done}/result"), 200)
    described.check_reply(fxd.call("DELETE", done), 204)
    described.check_reply(fxd.get(done), 404)
    failed = finished_job(fxd, described, {}, source=PICTURE[:60])
    described.check_reply(fxd.get(f"{failed}/result"), 422)


def test_a_cancelled_job_and_its_webhook_match(start_fxd, described):
    with Origin() as origin:
        server = start_fxd(allowed_sources=origin.url, allowed_webhooks=origin.url, webhook_secret="s" * 32)
        stalled = origin.route("/stalled.png", lambda _: origin.closing.wait() and Reply())
        reply = server.submit({"source": stalled, "webhook": origin.serve("/hook")}, "/v1/jobs")
        path = reply.headers["Location"]
        described.check_reply(server.get(f"{path}/result"), 409)
        described.check_reply(server.call("DELETE", path), 200)
        described.check_reply(server.get(f"{path}/result"), 410)
        message = wait_until(lambda: [sent for sent in origin.requests if sent.path == "/hook"])[0]

    webhook = described.document["webhooks"]["jobEnded"]["post"]
    described.check_headers(message.headers, {header["name"]: header for header in webhook["parameters"]})
    content = webhook["requestBody"]["content"][message.headers["Content-Type"]]
    described.validator(content["schema"]).validate(json.loads(message.body))


def test_every_error_code_has_a_response_and_a_meaning(described):
    examples = [example["value"] for response in described.document["components"]["responses"].values()
                for content in response.get("content", {}).values()
                for example in content.get("examples", {}).values()]
    codes = described.schemas["Problem"]["properties"]["code"]["enum"]
    assert sorted(example["code"] for example in examples) == sorted(codes)
    assert all(example["detail"] != example["title"] for example in examples)


def test_every_listed_format_renders_as_listed(fxd, described, catalogue):
    assert {"png", "gif", "glb"} <= {entry["name"] for entry in catalogue["formats"]}
    for entry in catalogue["formats"]:
        reply = fxd.submit({"effect": "hose", "width": 32, "duration": 0.12, "format": entry["name"]})
        described.check_reply(reply, 200)
        assert reply.headers["Content-Type"] == entry["media_type"]
        assert (reply.headers["X-Result-Frames"] != "1") == entry["animation"]


def test_every_listed_preset_target_and_sample_is_valid(fxd, catalogue):
    fields = [{"effect": preset["effect"]} for effect in catalogue["effects"] for preset in effect["presets"]]
    assert {"effect": {"type": "tear", "mask": "claw"}} in fields
    assert {"effect": {"type": "hose", "preset": "knot"}} in fields
    fields += [{"target": target["name"]} for target in catalogue["targets"]]
    fields += [{"source": sample["source"]} for sample in catalogue["samples"]]
    for field in fields:
        assert fxd.submit({"source": "sample:logo"} | field, "/v1/validate").status_code == 200, field


def test_without_ffmpeg_only_the_catalogue_shrinks(start_fxd, described, catalogue, tmp_path):
    server = start_fxd(env={"PATH": str(tmp_path)})
    offered = server.get("/v1/effects").json()
    missing = [entry["name"] for key in ("formats", "targets") for entry in catalogue[key]
               if entry not in offered[key]]
    assert missing == ["mp4", "webm", "telegram-sticker"]
    assert server.get("/openapi.json").json() == described.document


def test_help_and_reference_show_every_parameter(described):
    reference = run_fxd("describe", "reference").stdout.decode()
    tables = {"tear": ["Tear"], "disintegrate": ["Disintegrate", "Flakes"], "request": ["Request"],
              "hose": ["Hose", "Camera", "Helix", "Hermite", "Tangents"]}
    for topic, schemas in tables.items():
        text = run_fxd("help", topic).stdout.decode()
        names = {name for schema in schemas for name in described.schemas[schema]["properties"]}
        for name in names - {"type"}:
            assert f"\n  {name}  " in text and f"\n| `{name}` |" in reference
    assert "--max-frames, FXD_MAX_FRAMES" in run_fxd("help", "settings").stdout.decode()
