"""Sends a picture through the service unchanged, and hands back what was read."""
import io

import numpy as np
from PIL import Image, ImageSequence

from support.server import problem


class Reader:
    def __init__(self, server):
        self.server = server

    def post(self, file, **query):
        return self.server.post("/v1/render", data=file, params=query)

    def image(self, file, **query):
        reply = self.post(file, **query)
        assert reply.status_code == 200, reply.text
        return Image.open(io.BytesIO(reply.content))

    def pixels(self, file, **query):
        return np.asarray(self.image(file, **query).convert("RGBA"))

    def clip(self, file, **query):
        """The frames and their milliseconds."""
        frames = ImageSequence.Iterator(self.image(file, format="apng", **query))
        return zip(*[(np.asarray(frame.convert("RGBA")), round(frame.info["duration"])) for frame in frames])

    def refusal(self, file, code, **query):
        reply = self.server.submit({"source": "part:source"} | query, source=file)
        return problem(reply, 422, code)["detail"]


def difference(actual, expected):
    """Of every channel, premultiplied so that hidden colours do not count. RGB counts as opaque."""
    def premultiplied(pixels):
        pixels = np.asarray(pixels, float)
        alpha = pixels[..., 3:] if pixels.shape[-1] == 4 else np.full_like(pixels[..., :1], 255)
        return np.concatenate([pixels[..., :3] * alpha / 255, alpha], axis=-1)
    actual, expected = premultiplied(actual), premultiplied(expected)
    assert actual.shape == expected.shape
    return abs(actual - expected)
