"""Animations and videos read back with their timing, by Pillow, zipfile and ffmpeg."""

import io
import json
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageSequence

from support.pixels import decode


@dataclass
class Film:
    frames: list  # RGBA arrays
    delays: list  # milliseconds
    plays: int = None  # 0 is for ever

    @property
    def starts(self):
        return np.cumsum([0, *self.delays])[:-1]

    def at(self, milliseconds):
        return self.frames[np.searchsorted(self.starts, milliseconds, side="right") - 1]

    def beside(self, original):
        """Pairs each of `original`'s frames with what this film shows in the middle of its time."""
        middles = original.starts + np.array(original.delays) / 2
        return [(self.at(middle), frame) for middle, frame in zip(middles, original.frames)]


def read_animation(data):
    picture = Image.open(io.BytesIO(data))
    plays = picture.info.get("loop")
    if picture.format == "GIF":  # counts repeats, not plays
        plays = 1 if plays is None else plays and plays + 1
    film = Film([], [], plays)
    for frame in ImageSequence.Iterator(picture):
        film.frames.append(np.array(frame.convert("RGBA")))
        film.delays.append(frame.info["duration"])
    return film


def read_zip(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    manifest = json.loads(archive.read("manifest.json"))
    return Film([decode(archive.read(frame["file"])) for frame in manifest["frames"]],
                [frame["duration"] * 1000 for frame in manifest["frames"]], manifest["plays"])


def read_video(data):
    """Returns the film, and what ffprobe says of its stream."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        report = json.loads(subprocess.check_output(
            ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", file.name]))
        stream = report["streams"][0]
        decoder = ["-c:v", "libvpx-vp9"] if stream["codec_name"] == "vp9" else []  # ffmpeg's own drops alpha
        pixels = subprocess.check_output(
            ["ffmpeg", "-v", "error", *decoder, "-i", file.name, "-fps_mode", "passthrough",
             "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
    frames = np.frombuffer(pixels, np.uint8).reshape(-1, stream["height"], stream["width"], 4)
    delay = float(report["format"]["duration"]) * 1000 / len(frames)
    return Film(list(frames), [delay] * len(frames)), stream


def over(frame, grey):
    """RGB, as it shows on a plain ground."""
    alpha = frame[..., 3:] / 255
    return frame[..., :3] * alpha + grey * (1 - alpha)


def decibels(a, b):
    return 10 * np.log10(255 ** 2 / max(np.mean((np.asarray(a, float) - b) ** 2), 1e-9))
