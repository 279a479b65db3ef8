"""Reading takes memory that grows with neither a picture's size nor its number of frames."""
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

from support import picture_files as files
from support.server import PROGRAM, environment


def peak_megabytes(folder, file, *arguments):
    (folder / "source").write_bytes(file)
    # AddressSanitizer would otherwise hold on to what is freed.
    options = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"}
    subprocess.run(["/usr/bin/time", "-f%M", "-o", folder / "peak", PROGRAM,
                    "render", folder / "source", "width=64", *arguments, "-o", folder / "out.png"],
                   env=environment() | options, check=True, capture_output=True)
    return int((folder / "peak").read_text()) / 1024


@pytest.mark.parametrize("kind, mode, size", [("JPEG", "L", (12000, 9000)), ("PNG", "1", (7000, 7000))])
def test_large_pictures_are_streamed(tmp_path, kind, mode, size):
    small, large = (peak_megabytes(tmp_path, files.saved(Image.new(mode, each, 255), kind))
                    for each in ((100, 100), size))
    assert large - small < 20
    assert Image.open(tmp_path / "out.png").convert("L").getextrema() == (255, 255)


@pytest.mark.parametrize("playback", ["forward", "reverse"])
def test_frames_are_not_kept(tmp_path, playback):
    """Each frame is 0.4 MB."""
    palette = np.arange(384, dtype=np.uint8).reshape(128, 3)
    patches = [(np.full((8, 8), 1 + i % 100), i, i, 2, 1) for i in range(300)]
    few, many = (peak_megabytes(tmp_path, files.gif((320, 320), palette, patches[:count]), "format=apng",
                                f"playback={playback}") for count in (20, 300))
    assert many - few < 20
