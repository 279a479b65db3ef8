"""/v1/render: the spellings of a request, the canvas and the timeline."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from support import pixels
from support.server import problem, run_fxd

CARD = pixels.card(67, 45)
PNG = pixels.encode(CARD)
TEAR = {"effect": {"type": "tear", "radius": 0.08}, "at": 0.4, "width": 91, "background": "#123456"}
TEAR_QUERY = "effect=tear&effect.radius=0.08&at=0.4&width=91&background=123456"


def data_uri(content):
    return "data:image/png;base64," + base64.b64encode(content).decode()


def multipart(boundary, *parts):
    """Each part is its Content-Disposition parameters and its content."""
    return b"".join(b"--%s\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (boundary, *part)
                    for part in parts) + b"--%s--\r\n" % boundary


@pytest.fixture(scope="module")
def torn(fxd):
    return fxd.render(TEAR, source=PNG).content


def test_every_spelling_gives_the_same_bytes(fxd, torn, tmp_path):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    as_json = json.dumps(TEAR | {"source": data_uri(PNG)})
    replies = [
        fxd.post("/v1/render", data=as_json, headers=form),
        fxd.post(f"/v1/render?{TEAR_QUERY}", data=PNG, headers=form),
        fxd.post(f"/v1/render?{TEAR_QUERY}", data=iter([PNG[:100], PNG[100:]])),
        fxd.post(f"/v1/render?{TEAR_QUERY}", files={"source": PNG}),
        fxd.post("/v1/render", files={"source": PNG}, data=dict(p.split("=") for p in TEAR_QUERY.split("&"))),
        fxd.submit(TEAR | {"source": "part:photo"}, photo=PNG),
        fxd.get(f"/v1/render?{TEAR_QUERY}&source={data_uri(PNG)}&v=7&"),
        fxd.post('/v1/render?effect={"radius":0.08}&effect.type=tear&at=.4&width=91&background=%23123456FF',
                 data=PNG),
    ]
    assert [reply.content == torn for reply in replies] == [True] * len(replies)
    (tmp_path / "in.png").write_bytes(PNG)
    (tmp_path / "request.json").write_text(json.dumps(TEAR))
    assert run_fxd("render", "in.png", *TEAR_QUERY.split("&"), cwd=tmp_path).stdout == torn
    assert run_fxd("render", "request.json", "-", cwd=tmp_path, stdin=PNG).stdout == torn


@pytest.mark.parametrize("save", [
    lambda text: b"\xef\xbb\xbf" + text.encode(),
    lambda text: text.replace("\n", "\r\n").encode() + b"\r\n",
    lambda text: b"\n\t " + text.replace("  ", "\t").encode() + b" \n\n",
], ids=["bom", "crlf", "tabs"])
def test_json_as_editors_save_it(fxd, torn, save):
    text = json.dumps(TEAR | {"source": data_uri(PNG)}, indent=2)
    assert fxd.post("/v1/render", data=save(text)).content == torn


def test_base64_as_tools_write_it(fxd, torn):
    for digits in base64.encodebytes(PNG), base64.urlsafe_b64encode(PNG).rstrip(b"="):
        assert fxd.render(TEAR | {"source": "data:;base64," + digits.decode()}).content == torn


@pytest.mark.parametrize("content_type, boundary, request_part, source_part", [
    ("multipart/form-data; boundary=----WebKitFormBoundary7MA4", b"----WebKitFormBoundary7MA4",
     b'name="request"; filename="blob"\r\nContent-Type: application/json',
     b'name="source"; filename="a.png"'),
    ('multipart/form-data; boundary="a b;c"', b"a b;c", b"name=request",
     b"name=source; filename=a.png; filename*=utf-8''a.png"),
    ("Multipart/Form-Data; charset=utf-8; Boundary=X1", b"X1", b'NAME="request"',
     b'filename="x; name=y"; name="source"'),
    ("multipart/form-data; boundary=X1; charset=utf-8", b"X1", b'name="request"', b'name="source"'),
], ids=["browser", "dotnet", "reordered", "charset"])
def test_multipart_as_clients_send_it(fxd, torn, content_type, boundary, request_part, source_part):
    body = multipart(boundary, (source_part, PNG), (request_part, json.dumps(TEAR).encode()))
    assert fxd.post("/v1/render", data=body, headers={"Content-Type": content_type}).content == torn


def test_the_query_wins_over_the_body(fxd, torn):
    body = TEAR | {"effect": {"type": "tear", "radius": 0.2}, "width": 30, "height": 9}
    assert fxd.submit(body, "/v1/render?effect.radius=0.08&width=91&height=null", source=PNG).content == torn
    other = fxd.submit(body | {"source": "sample:logo"}, "/v1/validate?effect=hose").json()
    assert other["effect"]["type"] == "hose"


def test_null_means_the_default(fxd):
    nulls = {"format": None, "fit": None, "source": None, "effect": {"type": "tear", "mask": None}}
    assert fxd.render(nulls, source=PNG).content == fxd.render({"effect": "tear"}, source=PNG).content


@pytest.mark.parametrize("effect", ["none", "tear", "disintegrate", "hose"])
def test_a_validated_request_renders_the_same_bytes(fxd, effect):
    request = {"source": "sample:sprite", "effect": effect, "width": 75}
    resolved = fxd.submit(request, "/v1/validate").json()
    assert [resolved[name] for name in ("fps", "height", "at", "duration")] == [25, None, None, None]
    assert fxd.submit(resolved, "/v1/validate").json() == resolved
    assert fxd.render(resolved).content == fxd.render(request).content


def test_headers_describe_the_result(fxd):
    reply = fxd.render({"effect": "tear", "format": "apng", "duration": 0.3, "fps": 20}, source=PNG)
    headers = reply.headers
    assert headers["Content-Type"] == "image/png"
    assert [headers[f"X-Result-{name}"] for name in ("Width", "Height", "Frames")] == ["67", "45", "6"]
    assert (headers["Cache-Control"], headers["X-Cache"]) == ("public, max-age=86400", "miss")
    assert "draw;dur=" in headers["Server-Timing"] and headers["X-Request-ID"] and headers["ETag"]
    assert "X-Fxd-Adjusted" not in headers


@pytest.mark.parametrize("source, fields, canvas, picture", [
    ((67, 45), {}, (67, 45), (0, 0, 67, 45)),
    ((67, 45), {"width": 31}, (31, 21), (0, 0, 31, 21)),
    ((67, 45), {"height": 91}, (135, 91), (0, 0, 135, 91)),
    ((900, 3), {"width": 50}, (50, 1), (0, 0, 50, 1)),
    ((2500, 50), {}, (2048, 41), (0, 0, 2048, 41)),
    ((2500, 50), {"format": "apng"}, (512, 10), (0, 0, 512, 10)),
    ((60, 30), {"width": 41, "height": 61}, (41, 61), (0, 20, 41, 41)),
    ((60, 30), {"width": 41, "height": 61, "fit": "cover"}, (41, 61), (0, 0, 41, 61)),
    ((60, 30), {"width": 41, "height": 61, "fit": "fill"}, (41, 61), (0, 0, 41, 61)),
    ((60, 30), {"width": 40, "height": 61, "fit": "inside"}, (40, 20), (0, 0, 40, 20)),
    ((60, 30), {"width": 9000, "fit": "inside"}, (60, 30), (0, 0, 60, 30)),
    ((60, 60), {"width": 100, "padding": 0.1}, (100, 100), (10, 10, 90, 90)),
    ((60, 30), {"width": 200, "fit": "inside", "padding": 0.2}, (80, 50), (10, 10, 70, 40)),
    ((1, 1), {"padding": 0.45}, (1, 1), (0, 0, 1, 1)),
])
def test_canvas_and_placement(fxd, source, fields, canvas, picture):
    result = Image.fromarray(fxd.still(fields, source=pixels.encode(pixels.card(*source))))
    assert (result.size, result.getchannel("A").getbbox()) == (canvas, picture)


def test_cover_keeps_the_middle(fxd):
    assert np.array_equal(fxd.still({"width": 45, "height": 45, "fit": "cover"}, source=PNG), CARD[:, 11:56])


def test_a_hose_canvas_is_square_whatever_its_texture(fxd):
    assert fxd.still({"effect": "hose"}, source=PNG).shape == (512, 512, 4)
    assert fxd.still({"effect": "hose", "height": 77}).shape == (77, 77, 4)


@pytest.mark.parametrize("color, rgba", [
    ("#f80", (255, 136, 0, 255)), ("F808", (255, 136, 0, 136)), ("#102030", (16, 32, 48, 255)),
    ("RebeccaPurple", (102, 51, 153, 255)), ("transparent", (0, 0, 0, 0)),
])
def test_background_colours(fxd, color, rgba):
    corner = fxd.still({"padding": 0.2, "background": color}, source=PNG)[0, 0]
    assert np.abs(corner.astype(int) - rgba).max() <= (0 if rgba[3] in (0, 255) else 1)


def test_formats_without_alpha_put_white_behind(fxd):
    corner = fxd.still({"padding": 0.4, "format": "jpg", "background": "#0008"}, source=PNG)[0, 0]
    assert np.abs(corner.astype(int) - (119, 119, 119, 255)).max() <= 2


@pytest.mark.parametrize("fields, progress", [
    ({}, [0, 0.25, 0.5, 0.75, 1]),
    ({"playback": "reverse"}, [1, 0.75, 0.5, 0.25, 0]),
    ({"playback": "bounce"}, [0, 0.5, 1, 0.5, 0]),
    ({"playback": "bounce", "duration": 0.6}, [0, 0.5, 1, 1, 0.5, 0]),
    ({"playback": "cycle"}, [0, 0.2, 0.4, 0.6, 0.8]),
    ({"easing": "ease-in"}, [0, 0.0625, 0.25, 0.5625, 1]),
    ({"easing": "ease-out"}, [0, 0.4375, 0.75, 0.9375, 1]),
    ({"easing": "ease-in-out"}, [0, 0.15625, 0.5, 0.84375, 1]),
    ({"duration": 0.01}, [0, 1]),
])
def test_timeline(fxd, fields, progress):
    frames = fxd.frames({"effect": "tear", "duration": 0.5, "fps": 10} | fields, source=PNG)
    stills = [fxd.still({"effect": "tear", "at": at}, source=PNG) for at in progress]
    assert np.array_equal(frames, stills)


def test_hold_and_plays(fxd):
    request = {"effect": "tear", "format": "apng", "duration": 0.4, "fps": 10, "hold": 0.5, "plays": 3}
    reply = fxd.render(request, source=PNG)
    animation = Image.open(io.BytesIO(reply.content))
    delays = [animation.seek(i) or animation.info["duration"] for i in range(animation.n_frames)]
    assert delays == [600, 100, 100, 600]
    assert (animation.info["loop"], reply.headers["X-Result-Frames"]) == (3, "4")


@pytest.mark.parametrize("format", ["gif", "webp"])
def test_at_or_no_motion_makes_a_still(fxd, format):
    for request in {"effect": "tear", "at": 0.5}, {}:
        assert fxd.render(request | {"format": format}, source=PNG).headers["X-Result-Frames"] == "1"


@pytest.mark.parametrize("format", ["apng", "zip", "sheet", "mp4", "webm"])
def test_at_is_refused_where_it_cannot_make_a_still(fxd, format):
    reply = fxd.submit({"effect": "hose", "at": 0.5, "format": format})
    assert problem(reply, 400, "invalid_value")["pointer"] == "/at"


def test_a_form_field_may_name_the_source(fxd):
    reply = fxd.post("/v1/render", files={"source": (None, "sample:sprite")})
    assert reply.content == fxd.render({"source": "sample:sprite"}).content


def test_an_fps_that_the_source_overrides_is_reported(fxd):
    source = pixels.encode(CARD, "GIF", save_all=True, append_images=[Image.fromarray(CARD[::-1])])
    assert "X-Fxd-Adjusted" not in fxd.render({"format": "apng"}, source=source).headers
    slower = fxd.render({"format": "apng", "fps": 2}, source=source)
    assert "fps=the source's" in slower.headers["X-Fxd-Adjusted"]


def test_a_budget_trades_no_frames_where_nothing_moves(fxd):
    reply = fxd.render({"source": "sample:poster", "format": "apng", "max_bytes": 30000})
    assert "colors=" in reply.headers["X-Fxd-Adjusted"] and "fps" not in reply.headers["X-Fxd-Adjusted"]
