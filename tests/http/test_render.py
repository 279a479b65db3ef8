"""/v1/render: the spellings of a request, the canvas and the timeline."""

from support import pixels


def test_a_hose_needs_no_source(fxd):
    assert fxd.still({"effect": "hose"}).shape == (512, 512, 4)
    assert len(fxd.frames({"effect": "tear", "duration": 0.4}, source=pixels.encode(pixels.card(67, 45)))) == 10
