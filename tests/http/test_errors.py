"""Bad requests get the right status and a message that names the cause, and the next request succeeds."""

import json
import struct
import zlib

import pytest

from support import pixels
from support.server import problem

PNG = pixels.encode(pixels.card(67, 45))
JPEG = pixels.encode(pixels.card(203, 117)[..., :3], "JPEG")


@pytest.fixture(autouse=True)
def the_next_request_succeeds(fxd):
    yield
    assert fxd.still({"width": 9}, source=PNG).shape == (6, 9, 4)


@pytest.mark.parametrize("body, cause", [
    (b'{"effect": "hose",\n "width": }', "line 2, column 11"),
    (b'{"effect": "hose",}', "line 1"),
    (b"{'effect': 'hose'}", "not valid"),
    (b'{"effect": "hose"', "ends early"),
    (b'{"effect": "hose"} {}', "after its end"),
    (b'{"effect": "ho\\u0000se"}', "NUL"),
    (b'["hose"]', "object"),
    ('{"effect": "hose"}'.encode("utf-16"), "UTF-16"),
    (b'{"effect": ' + b"[" * 100000, "nests"),
    (b'{"effect": [' + b"0," * 2000000 + b"0]}", "more than 50000 values"),
    (b'{"effect": "hose", "width": 5, "width": 6}', "more than once"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_broken_json(fxd, body, cause):
    assert cause in problem(fxd.post("/v1/render", data=body), 400, "malformed_request")["detail"]


@pytest.mark.parametrize("fields, pointer, hint", [
    ({"widht": 5}, "/widht", "`width`"),
    ({"Width": 5}, "/Width", "`width`"),
    ({"effect": {"type": "tear", "raduis": 0.1}}, "/effect/raduis", "`radius`"),
    ({"effect": {"type": "hose", "curve": {"type": "helix", "turn": 3}}}, "/effect/curve/turn", "`turns`"),
    ({"a/b~c": 1}, "/a~1b~0c", "source, effect"),
])
def test_unknown_key(fxd, fields, pointer, hint):
    document = problem(fxd.submit({"source": "sample:logo"} | fields), 400, "unknown_field")
    assert document["pointer"] == pointer and hint in document["detail"]


@pytest.mark.parametrize("fields, pointer, words", [
    ({"width": 0}, "/width", ["is 0", "from 1 to"]),
    ({"width": 1.5}, "/width", ["1.5", "whole number"]),
    ({"width": "12"}, "/width", ['"12"', "whole number"]),
    ({"at": 1.01}, "/at", ["1.01", "from 0 to 1"]),
    ({"fit": "covre"}, "/fit", ["covre", "Did you mean `cover`"]),
    ({"effect": "taer"}, "/effect", ["Did you mean `tear`"]),
    ({"effect": {"type": 7}}, "/effect/type", ["is 7", "disintegrate"]),
    ({"effect": {"type": "tear", "mask": "clw"}}, "/effect/mask", ["Did you mean `claw`"]),
    ({"effect": {"type": "tear", "radius": {"keys": [[0, 0.1]]}}}, "/effect/radius", ["a number"]),
    ({"effect": {"type": "hose", "radius": {"keys": [[1, 0.1], [0, 0.2]]}}}, "/effect/radius/keys/1",
     ["before"]),
    ({"effect": {"type": "hose", "radius": {"keys": [[0, -1]]}}}, "/effect/radius/keys/0/1", ["is -1"]),
    ({"effect": {"type": "hose", "others": [{}] * 16}}, "/effect/others", ["is a list of 16", "0 to 15"]),
    ({"background": "ligthblue"}, "/background", ["Did you mean `lightblue`"]),
    ({"source": None}, "/source", ["missing"]),
    ({"source": "/etc/hostname"}, "/source", ["must be a picture"]),
    ({"source": "sample:nothing"}, "/source", ["sample:poster"]),
    ({"source": "part:photo"}, "/source", ["photo"]),
    ({"source": "data:image/png;base64,%%%"}, "/source", ["base64"]),
    ({"format": "glb"}, "/format", ["hose"]),
])
def test_invalid_value(fxd, fields, pointer, words):
    document = problem(fxd.submit({"source": "sample:logo"} | fields), 400, "invalid_value")
    assert document["pointer"] == pointer
    assert all(word in document["detail"] for word in words), document["detail"]


@pytest.mark.parametrize("query, code, cause", [
    ("width=5&width=6", "malformed_request", "more than once"),
    ("effect=tear&effect.mask=claw&effect=tear", "malformed_request", "more than once"),
    ("width=1e999", "invalid_value", "1e999"),
    ("width=nan", "invalid_value", "nan"),
    ("width", "invalid_value", "empty"),
    ("background=", "invalid_value", "# is optional"),
    ("fit=cover%00", "malformed_request", "NUL"),
    ("effect=hose&effect.others=[{", "malformed_request", "ends early"),
    ("a" + ".a" * 100 + "=1", "malformed_request", "nests"),
    ("&".join(["v=1"] * 600), "malformed_request", "256 keys"),
    ("%ff%0d%0a=1", "unknown_field", "???"),
], ids=lambda value: value[:30])
def test_bad_query(fxd, query, code, cause):
    assert cause in problem(fxd.get(f"/v1/render?source=sample:logo&{query}"), 400, code)["detail"]


@pytest.mark.parametrize("body, code", [
    (b"plain words", "unsupported_picture"),
    (b"<!DOCTYPE html><title>404</title>", "unsupported_picture"),
    (PNG[:len(PNG) // 2], "damaged_picture"),
    (JPEG[:len(JPEG) // 2], "damaged_picture"),
], ids=["text", "html", "cut png", "cut jpeg"])
@pytest.mark.parametrize("format", ["png", "apng"])
def test_bad_picture(fxd, body, code, format):
    document = problem(fxd.post(f"/v1/render?effect=tear&format={format}", data=body), 422, code)
    assert document["pointer"] == "/source"


def test_a_bad_picture_is_traced_to_its_field(fxd):
    reply = fxd.submit({"effect": {"type": "tear", "mask": "part:m"}}, source=PNG, m=PNG[:60])
    assert problem(reply, 422, "damaged_picture")["pointer"] == "/effect/mask"


def test_no_upload_is_silently_ignored(fxd):
    reply = fxd.submit({"effect": "tear"}, source=PNG, mask=PNG)
    assert "`mask`" in problem(reply, 400, "unknown_field")["detail"]
    problem(fxd.post("/v1/render?source=sample:logo", data=PNG), 400, "malformed_request")


@pytest.mark.parametrize("content_type, body, cause", [
    ("multipart/form-data", b"--x--", "boundary"),
    ("multipart/form-data; boundary=y", b"--x--", "does not hold"),
    ("multipart/form-data; boundary=x", b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1',
     "ends before"),
    ("multipart/form-data; boundary=x", b"--x\r\n\r\n1\r\n--x--", "name"),
], ids=["no boundary", "other boundary", "cut off", "no name"])
def test_broken_multipart(fxd, content_type, body, cause):
    reply = fxd.post("/v1/render", data=body, headers={"Content-Type": content_type})
    assert cause in problem(reply, 400, "malformed_request")["detail"]


def declared_png(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]


@pytest.mark.parametrize("fields, source, setting", [
    ({"width": 4097}, PNG, "FXD_MAX_SIDE"),
    ({"height": 4000}, PNG, "FXD_MAX_SIDE"),
    ({"format": "apng", "duration": 49}, PNG, "FXD_MAX_FRAMES"),
    ({"format": "apng", "width": 4000, "height": 4000}, PNG, "/v1/jobs"),
    ({}, declared_png(20000, 20000), "FXD_MAX_SOURCE_PIXELS"),
], ids=["side", "derived side", "frames", "pixels", "source pixels"])
def test_limits_name_their_setting(fxd, fields, source, setting):
    reply = fxd.submit({"effect": "tear"} | fields, source=source)
    assert setting in problem(reply, 422, "over_limit")["detail"]


def test_unknown_route_and_method(fxd):
    problem(fxd.get("/v1/rander"), 404, "not_found")
    reply = fxd.call("PUT", "/v1/render", data=b"x" * 300000)
    problem(reply, 405, "method_not_allowed")
    assert reply.headers["Allow"] == "GET, HEAD, POST, OPTIONS"


@pytest.mark.parametrize("headers", [
    b"Content-Length: 2\r\nContent-Length: 3",
    b"Content-Length: 2\r\nTransfer-Encoding: chunked",
])
def test_ambiguous_framing(fxd, headers):
    with fxd.connect() as client:
        client.sendall(b"POST /v1/render HTTP/1.1\r\nHost: x\r\n" + headers + b"\r\n\r\n{}")
        head, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 400") and json.loads(body)["code"] == "malformed_request"


@pytest.mark.parametrize("body, cause", [
    (b"effect=hose&width=64", "query"),
    (b"'{effect:hose}'", "inside quotes"),
    (json.dumps(json.dumps({"effect": "hose"})).encode(), "inside quotes"),
    (b'```json\n{"effect": "hose"}\n```', "code fence"),
    (b'// a spring\n{"effect": "hose"}', "comment"),
])
def test_slips_are_not_taken_for_pictures(fxd, body, cause):
    assert cause in problem(fxd.post("/v1/render", data=body), 400, "malformed_request")["detail"]


def test_validate_does_not_pass_an_upload_that_is_no_picture(fxd):
    reply = fxd.post("/v1/validate", data=b'# a spring\n{"effect": "hose"}')
    assert problem(reply, 422, "unsupported_picture")["pointer"] == "/source"
    assert fxd.post("/v1/validate", data=PNG).ok and fxd.submit({"source": "part:later"}, "/v1/validate").ok


def test_a_field_of_another_type_names_the_type_in_force(fxd):
    reply = fxd.get("/v1/render?source=sample:logo&effect.mask=claw")
    assert "of the type `none`" in problem(reply, 400, "unknown_field")["detail"]


def test_a_name_in_another_encoding_is_not_echoed_as_json(fxd):
    reply = fxd.post("/v1/validate", data='{"source": "file:café.png"}'.encode("latin-1"))
    assert "UTF-8" in problem(reply, 400, "invalid_value")["detail"]
    assert fxd.post("/v1/validate?source=file:café.png").json()["source"] == "file:café.png"


def test_form_fields_share_one_limit_on_values(fxd):
    fields = {f"field{n}": (None, json.dumps([0] * 20000)) for n in range(3)}
    assert "50000 values" in problem(fxd.post("/v1/render", files=fields), 400, "malformed_request")["detail"]


@pytest.mark.parametrize("effect, words", [
    ({"mask": "claw"}, "another type, set by `effect`"),
    ({"type": "hose", "sides": {"keys": [[0, 8]]}}, "takes no keyframes"),
    ({"type": "hose", "curve": {"type": "hermite", "points": [[0, 0], [1, {"keys": []}]]}}, "whole value"),
    ({"type": "hose", "curve": {"type": "hermite", "tangents": [[0, 1]]}}, "with in or out"),
])
def test_a_near_miss_is_told_the_way(fxd, effect, words):
    reply = fxd.submit({"source": "sample:logo", "effect": effect})
    assert reply.status_code == 400 and words in reply.json()["detail"]


def test_a_misnamed_upload_is_pointed_out(fxd):
    assert "`file`" in problem(fxd.submit({}, file=PNG), 400, "invalid_value")["detail"]
