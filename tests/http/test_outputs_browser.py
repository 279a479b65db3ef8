"""GIF, APNG, WebP and WebM really play in Chromium."""

import base64
import time

import numpy as np
import pytest

from support.browser import PATIENCE, chromium, evaluate, screenshot
from support.playback import decibels, over

GREY = 128
# Slow enough for screenshots to catch every frame. Something is drawn and something vanishes in each.
SCENE = {"source": "sample:poster", "effect": "tear", "width": 161, "height": 121, "fit": "cover",
         "duration": 1, "fps": 4}
LEAST_DECIBELS = {"apng": 50, "webp": 24, "gif": 22, "webm": 24}

SHOW = """
    const [tag, url, grey] = args;
    const element = document.createElement(tag);
    element.style = `display: block; background: rgb(${grey}, ${grey}, ${grey})`;
    const loaded = new Promise((done, fail) => {
        element.onload = element.onloadeddata = done;
        element.onerror = () => fail(new Error("Chromium cannot read it"));
    });
    element.src = url;
    document.body.replaceChildren(element);
    await loaded;
    if (tag === "video") {
        element.muted = element.loop = true;
        await element.play();
    }
    return element;
"""


@pytest.fixture(scope="module")
def driver():
    with chromium(400, 400) as driver:
        yield driver


@pytest.mark.parametrize("output", LEAST_DECIBELS)
def test_every_frame_shows(fxd, driver, output):
    frames = [over(frame, GREY) for frame in fxd.frames(SCENE)]
    reply = fxd.render({**SCENE, "format": output})
    url = f"data:{reply.headers['Content-Type']};base64,{base64.b64encode(reply.content).decode()}"
    element = evaluate(driver, SHOW, "video" if output == "webm" else "img", url, GREY)

    unseen, deadline = set(range(len(frames))), time.monotonic() + PATIENCE
    while unseen and time.monotonic() < deadline:
        shown = screenshot(element)
        closeness = [decibels(shown, frame) for frame in frames]
        assert max(closeness) > LEAST_DECIBELS[output]
        unseen.discard(np.argmax(closeness))
    assert not unseen
