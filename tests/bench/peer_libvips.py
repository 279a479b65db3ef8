"""Thumbnails per second with every core busy. libvips runs in process, one process a core, without HTTP."""

import ctypes
import multiprocessing
import time

from bench import report
from bench.measure import CORES, Timing, for_seconds, load, repeat_while, timed
from bench.subjects import THUMBNAIL

SECONDS = 4
FLOORS = {"none": 2, "tear": 1.25, "disintegrate": 1.25}


class Libvips:
    def __init__(self):
        self.library = ctypes.CDLL("libvips.so.42")
        self.library.vips_init(b"bench")
        self.library.vips_concurrency_set(1)
        self.library.vips_cache_set_max(0)

    def thumbnail(self, jpeg):
        image, png, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t()
        failed = (self.library.vips_thumbnail_buffer(jpeg, ctypes.c_size_t(len(jpeg)), ctypes.byref(image),
                                                     THUMBNAIL["width"], None) or
                  self.library.vips_pngsave_buffer(image, ctypes.byref(png), ctypes.byref(size), None))
        assert not failed, "libvips made no thumbnail"
        content = ctypes.string_at(png, size.value)
        self.library.g_object_unref(image)
        self.library.g_free(png)
        return content


def per_thumbnail(timing):
    return Timing(timing.wall / timing.result, timing.cpu / timing.result)


def keep_one_core_busy(jpegs):
    libvips = Libvips()
    example = libvips.thumbnail(jpegs[0])
    timing = timed(lambda: repeat_while(for_seconds(SECONDS), libvips.thumbnail, jpegs), time.process_time)
    return per_thumbnail(timing), example


def compare(client, photographs, results):
    jpegs = photographs.jpegs
    with multiprocessing.Pool(CORES) as processes:
        timings, examples = zip(*processes.map(keep_one_core_busy, [jpegs] * CORES, chunksize=1))
    (results / "thumbnail.libvips.png").write_bytes(examples[0])
    their_rate, their_cpu = sum(1 / one.wall for one in timings), sum(one.cpu for one in timings) / CORES

    def row(effect, floor):
        request = THUMBNAIL | {"effect": effect}
        example = client.time(request, jpegs[0]).result.content
        (results / f"thumbnail-{effect}.fxd.png").write_bytes(example)
        going = for_seconds(SECONDS)
        ours = per_thumbnail(timed(lambda: load(client.server, request, jpegs, going), client.cpu))
        speed = 1 / ours.wall / their_rate
        return [f"fxd, `{effect}`", f"{1 / ours.wall:.0f}", report.ms(ours.cpu), f"{len(example):,}",
                report.times(speed), f"{floor}x", report.verdict(speed >= floor)]

    report.table(["3 MP JPEG to 256 px PNG", "per second", "CPU each", "bytes", "speed", "floor", "met"],
                 [["libvips", f"{their_rate:.0f}", report.ms(their_cpu), f"{len(examples[0]):,}", "", "", ""],
                  *(row(effect, floor) for effect, floor in FLOORS.items())])
