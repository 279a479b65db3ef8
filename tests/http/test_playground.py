"""The playground in headless Chromium."""

import io
import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

from support import browser, pixels
from support.playground import Playground
from support.server import Server, environment

CARD = pixels.card(200, 150)
MARKUP = "<img src=x id=planted>"
TOKEN = "a-token-for-this-test"

REFUSAL = re.compile("/v1/.* status of (400|401|422)")  # the only errors that the console may hold

SEND_FILE = """
    const [kind, name, bytes] = args;
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(kind === "drop"
        ? new DragEvent(kind, {dataTransfer: data, bubbles: true})
        : new ClipboardEvent(kind, {clipboardData: data, bubbles: true}));
"""


def emulate_media(driver, name, value):
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": name, "value": value}]})


@pytest.fixture(scope="module")
def fxd(tmp_path_factory):
    """With a result cache, so that each test does not draw the same thumbnails again."""
    with Server(tmp_path_factory.mktemp("fxd"), workers=2) as server:
        yield server


@pytest.fixture(scope="module")
def driver():
    with browser.chromium(1000, 720) as started:
        # Without a GPU, the page's own animations would cost more than the renders.
        emulate_media(started, "prefers-reduced-motion", "reduce")
        yield started


@pytest.fixture
def blank(driver, tmp_path_factory):
    yield Playground(driver, tmp_path_factory.mktemp("downloads"))
    driver.get("about:blank")
    assert [line for line in browser.console_errors(driver) if not REFUSAL.search(line)] == []


@pytest.fixture
def page(blank, fxd):
    blank.driver.get(fxd.url)
    blank.preview()
    return blank


def with_card(page, path):
    path.write_bytes(pixels.encode(CARD))
    page.changes_preview(lambda: page.upload(path))


def run_curl(command, folder, output, **settings):
    subprocess.run(["sh", "-c", command], cwd=folder, check=True, capture_output=True,
                   env=environment(**settings) | {"no_proxy": "*"})
    return (folder / output).read_bytes()


def test_opens_with_a_picture_and_thumbnails_from_this_server_alone(page, fxd):
    page.wait(lambda: not page.all(".tile:not(.upload) img:not([src])"), "every thumbnail")
    loaded = browser.evaluate(page.driver, "return performance.getEntriesByType('resource').map(e => e.name)")
    assert loaded and all(url.startswith(fxd.url) for url in loaded)
    page.press("Disintegrate", "#effects")
    page.changes_preview(lambda: page.press("Burn", "#presets"))
    assert page.request()["effect"] == {"type": "disintegrate", "preset": "burn"}
    assert page.row("/effect/grain", "[type=number]").get_property("value") != "0", "the preset's own value"


def test_upload_change_scrub_and_download_match_the_copied_curl(page, fxd, tmp_path):
    with_card(page, tmp_path / f"it's \"a\", b;type=c $(d) \\ {MARKUP}.png")
    assert MARKUP in page.one("#source-note").text
    page.changes_preview(lambda: page.type("/effect/direction", "90"))
    page.changes_preview(lambda: page.one("#progress").send_keys(Keys.HOME, Keys.PAGE_UP * 3))

    content = page.download("tear.png")
    expected = {"effect": {"type": "tear", "direction": 90}, "at": 0.3}
    assert content == fxd.render(expected, source=pixels.encode(CARD)).content
    assert page.one("#result-size").text == f"{round(len(content) / 1000)} kB"
    assert run_curl(page.copied("curl"), tmp_path, "tear.png") == content
    assert not page.all("#planted")


def test_every_spelling_of_an_animation_gives_the_download(page, fxd, tmp_path):
    page.press("Hose", "#effects")
    page.type("/width", "48")
    page.type("/duration", "0.2")
    page.type("/effect/color", "#20c080")
    page.row("/effect/curve/turns", ".animate").send_keys(Keys.ENTER)
    page.type("/effect/curve/turns/keys/1/1", "2")
    page.row("/effect/curve/radius", ".toggle").click()
    page.choose("/format", "animation:gif")

    content = page.download("hose.gif")
    assert Image.open(io.BytesIO(content)).n_frames == 5
    assert page.request()["effect"]["curve"]["turns"]["keys"][1] == [1, 2]
    assert len(page.request()["effect"]["curve"]["radius"]) == 2
    assert fxd.render(page.request()).content == content
    assert fxd.get(page.copied("URL").removeprefix(fxd.url)).content == content
    assert run_curl(page.copied("curl"), tmp_path, "hose.gif") == content


def test_play_shows_an_animation(page):
    page.type("/width", "64")
    page.type("/duration", "0.4")
    page.one("#play").click()
    page.wait(lambda: page.one("#progress-text").text == "0.4 s", "the animation")
    first = browser.screenshot(page.one("#preview"))
    page.wait(lambda: not np.array_equal(browser.screenshot(page.one("#preview")), first), "another frame")


@pytest.mark.parametrize("gesture", ["drop", "paste"])
def test_a_picture_can_be_dropped_or_pasted(page, gesture):
    content = list(pixels.encode(CARD))
    page.changes_preview(lambda: browser.evaluate(page.driver, SEND_FILE, gesture, "card.png", content))
    assert page.request()["source"] == "part:source"


def test_a_large_file_is_downloaded_from_the_original(page, tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (300, 1400, 3), np.uint8)
    (tmp_path / "noise.png").write_bytes(pixels.encode(noise))
    page.press("None", "#effects")
    page.changes_preview(lambda: page.upload(tmp_path / "noise.png"))
    assert np.array_equal(pixels.decode(page.download("picture.png"))[..., :3], noise)


def test_pixel_art_is_enlarged_crisply_unless_a_target_sets_the_size(page):
    page.press("Sprite", "#source")
    page.wait(lambda: page.request().get("filter") == "nearest", "the sprite to be recognised")
    assert 384 < page.request()["width"] <= 512
    page.type("/duration", "0.2")
    page.choose("/format", "target:discord-emoji")
    assert Image.open(io.BytesIO(page.download("tear.gif"))).width <= 128


def test_what_is_painted_tears_away(page, tmp_path):
    with_card(page, tmp_path / "card.png")
    page.one("#progress").send_keys(Keys.END)
    page.press("Paint", '[data-pointer="/effect/mask"]')
    easel = page.one(".easel")
    quarter = easel.size["width"] // 4
    stroke = ActionChains(page.driver, duration=0).move_to_element_with_offset(easel, -quarter, 0)
    page.changes_preview(stroke.click_and_hold().move_by_offset(quarter, 0).release().perform)
    page.changes_preview(lambda: easel.send_keys(Keys.SHIFT, Keys.DOWN * 12))
    easel.send_keys(Keys.ESCAPE)
    assert page.driver.switch_to.active_element.text == "Paint"

    content = page.download("tear.png")
    alpha = pixels.decode(content)[..., 3]
    assert (alpha[75, 70], alpha[115, 100]) == (0, 0), "under the mouse's stroke and the keyboard's"
    assert (alpha[75, 160], alpha[20, 70], alpha[125, 50]) == (255, 255, 255)
    assert run_curl(page.copied("curl"), tmp_path, "tear.png") == content


def test_a_presets_points_can_be_dragged(page, fxd):
    page.press("Hose", "#effects")
    page.press("Duct", "#presets")
    before = fxd.submit(page.request(), "/v1/validate").json()["effect"]["curve"]["points"]
    page.press(f"Drag {len(before)} points")
    anchors = page.all(".anchor")
    drag = ActionChains(page.driver, duration=0).drag_and_drop_by_offset(anchors[0], -30, -40)
    page.changes_preview(drag.perform)
    anchors[3].send_keys(Keys.DOWN)

    after = page.request()["effect"]["curve"]["points"]
    moves = np.sign(np.subtract(after, before)).tolist()
    assert moves == [[-1, 1, 0], [0, 0, 0], [0, 0, 0], [0, -1, 0]] + [[0, 0, 0]] * (len(before) - 4)

    page.press("Add", "#tool")
    page.press(f"Drag {len(before) + 3} points")  # a Bezier curve grows by whole pieces
    page.press("Remove", "#tool")
    page.wait(lambda: len(page.all(".anchor")) == len(before), "a piece to go")


def test_an_error_stands_at_its_field_as_text(page):
    page.type("/effect/paper", MARKUP)
    assert MARKUP in page.row("/effect/paper", ".problem").text
    assert not page.all("#planted") and not page.one("#download").is_enabled()
    page.row("/effect/paper", ".reset").click()
    page.wait(lambda: not page.all("#problem"), "the error to go")
    page.type("/effect/radius", "7")
    assert "radius" in page.row("/effect/radius", ".problem").text


def test_a_file_that_is_no_picture_is_reported_at_the_picture(page, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    page.upload(tmp_path / "notes.png")
    assert page.row("/source", ".problem").text
    page.changes_preview(lambda: page.press("Logo", "#source"))
    assert not page.all("#problem")


def test_every_parameter_has_a_row(page, fxd):
    schemas = fxd.get("/openapi.json").json()["components"]["schemas"]
    for effect in ("Disintegrate", "Hose", "Tear"):
        page.press(effect, "#effects")
        expected = {f"/effect/{name}" for name in schemas[effect]["properties"] if name != "type"}
        rows = "return [...document.querySelectorAll('.row')].map(row => row.dataset.pointer)"
        page.wait(lambda: expected <= set(browser.evaluate(page.driver, rows)), f"the rows of {effect}")


def test_a_closed_server_asks_for_its_token(blank, start_fxd, tmp_path):
    blank.driver.get(start_fxd(token=TOKEN).url)
    blank.one("dialog[open] input").send_keys("wrong", Keys.ENTER)
    blank.wait(blank.one("#token-problem").is_displayed, "the refusal")
    blank.one("dialog[open] input").send_keys(TOKEN, Keys.ENTER)
    blank.preview()
    command = blank.copied("curl")
    assert TOKEN not in command
    assert run_curl(command, tmp_path, "tear.png", token=TOKEN) == blank.download("tear.png")


def test_fits_a_phone_and_follows_dark_mode(page):
    def emulate(scheme):
        emulate_media(page.driver, "prefers-color-scheme", scheme)
        return browser.screenshot(page.one(".masthead")).mean()

    metrics = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        assert browser.evaluate(page.driver, "return document.documentElement.scrollWidth") <= 360
        assert emulate("dark") < 64 and emulate("light") > 192
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
