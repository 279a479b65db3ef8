"""What the benchmarks render."""

import functools
import sys

import numpy as np
from PIL import Image, ImageOps

from support.picture_files import saved

SIDE, FRAMES, FPS = 512, 50, 25
ANIMATION = {"width": SIDE, "height": SIDE, "duration": FRAMES / FPS, "fps": FPS}
THUMBNAIL = {"width": 256, "height": 256, "fit": "inside"}
SIZES = [128, 512, 1920]
EFFECTS = ["tear", "disintegrate", "hose"]
CAMERA_SIZE = (2048, 1536)


def source_for(effect, picture):
    """A hose is timed bare, as it is mostly used."""
    return None if effect == "hose" else picture


def looks(client):
    """A request for each preset and material that the server offers, by name."""
    catalogue = client.json("/v1/effects")
    effects = [preset["effect"] for effect in catalogue["effects"] for preset in effect["presets"]]
    hose = client.json("/openapi.json")["components"]["schemas"]["Hose"]
    effects += [{"type": "hose", "material": name} for name in hose["properties"]["material"]["enum"] if name]
    return {" ".join(effect.values()): {"effect" if key == "type" else f"effect.{key}": value
                                        for key, value in effect.items()} for effect in effects}


def generated_photograph(seed):
    """Patches of colour with sharp edges, shading and texture at every scale, and a sensor's grain."""
    random = np.random.default_rng(seed)
    width, height = CAMERA_SIZE

    def noise(*periods, slope=0.0):
        grids = [random.standard_normal((height // period + 2, width // period + 2), np.float32)
                 * (period / periods[0]) ** slope for period in periods]
        return sum(np.asarray(Image.fromarray(grid).resize(CAMERA_SIZE, Image.BICUBIC)) for grid in grids)

    patches = np.intp(noise(512, 128, 32, 8, slope=0.9) * 2.2) % 12
    colours = np.float32(random.uniform(50, 190, (12, 1)) + random.normal(0, 26, (12, 3)))
    roughness = np.float32(random.uniform(1, 9, 12))
    light = 20 * noise(256, 64, slope=0.5) + roughness[patches] * noise(32, 16, 8, 4, slope=0.2) + noise(1)
    tint = np.dstack([5 * noise(128, 32, 8, slope=0.4) for _ in range(3)])
    return Image.fromarray(np.uint8((colours[patches] + light[..., None] + tint).clip(0, 255)))


def _photographs_in(folder):
    """Its opaque pictures that are large enough for an animation."""
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp"):
            with Image.open(path) as image:
                if image.mode == "RGB" and min(image.size) >= SIDE:
                    yield path, ImageOps.exif_transpose(image)


class Photographs:
    """Those in a folder, or generated ones that compress about as a camera's do."""

    def __init__(self, folder):
        found = dict(_photographs_in(folder)) if folder else {}
        if folder and not found:
            sys.exit(f"{folder} holds no opaque JPEG, PNG or WebP of at least {SIDE} pixels a side.")
        self.images = list(found.values()) or [generated_photograph(seed) for seed in range(2)]
        self.origin = ", ".join(path.name for path in found) or "generated"
        self._camera_files = [path for path, image in found.items() if path.suffix.lower().startswith(".jp")
                              and 2.5e6 <= image.width * image.height <= 4e6]

    def square(self, side=SIDE, index=0):
        return ImageOps.fit(self.images[index % len(self.images)], (side, side), Image.LANCZOS)

    @functools.cache
    def png(self, side=SIDE, index=0):
        return saved(self.square(side, index), "PNG", compress_level=3)

    @functools.cached_property
    def jpegs(self):
        """Of about 3 megapixels: the folder's own if it has any."""
        return ([path.read_bytes() for path in self._camera_files] or
                [saved(ImageOps.fit(image, CAMERA_SIZE), "JPEG", quality=85) for image in self.images])
