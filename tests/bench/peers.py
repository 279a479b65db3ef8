"""Whole requests beside what people would otherwise use."""

import pathlib
import shutil

from bench import peer_engines, peer_ffmpeg, peer_libvips, report
from bench.measure import serving
from bench.subjects import FRAMES, SIDE
from support.server import PROGRAM

RESULTS = pathlib.Path(PROGRAM).parent / "bench"


def run(photographs):
    shutil.rmtree(RESULTS, ignore_errors=True)
    RESULTS.mkdir()
    report.heading("Peers", f"Animations are {SIDE} x {SIDE} and {FRAMES} frames, one request on an idle "
                   "server. Times are milliseconds. What both sides made is kept in `build/bench`.")
    with serving() as client:
        for peer in peer_engines, peer_ffmpeg, peer_libvips:
            peer.compare(client, photographs, RESULTS)
