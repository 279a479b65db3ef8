"""Every request in api/examples renders, with no file or address outside the program."""

import json

import numpy as np
import pytest

from support import playback
from support.server import ROOT

EXAMPLES = sorted((ROOT / "api" / "examples").glob("*.json"))
SMALL = {"width": 96, "height": 96, "fps": 5}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_shows_its_effect(fxd, path):
    request = json.loads(path.read_text())
    assert fxd.submit(request, "/v1/validate").status_code == 200
    assert path.stem.startswith(request["effect"]["type"] + "-")

    frames = np.array(playback.read_animation(fxd.render(request | SMALL).content).frames, float)
    frames[..., :3] *= frames[..., 3:] / 255
    assert frames.std(axis=(1, 2)).max() > 10, "every frame is flat"
    if "at" not in request:
        assert np.abs(frames - frames[0]).mean(axis=(1, 2, 3)).max() > 0.5, "nothing moves"
