"""Sources that compress about as a camera's do, and animated ones."""

import numpy as np
from PIL import Image

from support import pixels


def photograph(width, height):
    grain = np.random.default_rng(1).normal(0, 5, (height, width, 1)) * [1, 1, 1, 0]
    return pixels.encode((pixels.card(width, height) + grain).clip(0, 255))


def animated_png(frames, milliseconds):
    later = [Image.fromarray(np.uint8(frame)) for frame in frames[1:]]
    return pixels.encode(frames[0], save_all=True, append_images=later, duration=milliseconds)
