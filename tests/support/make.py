"""Runs make's targets on the program under test, without building it again."""

import shutil
import subprocess

from support.server import PATIENCE, PROGRAM, ROOT


def make_command(build):
    """The words of a `make` that takes a copy of the program, in the folder `build`, as built."""
    build.mkdir(exist_ok=True)
    shutil.copy(PROGRAM, build / "fxd")
    return ["env", "-u", "MAKEFLAGS", "make", "-C", str(ROOT), f"BUILD={build}", f"--old-file={build}/fxd"]


def output_of(*words, **options):
    """Asserts that a command succeeds, and returns what it printed."""
    done = subprocess.run(words, text=True, capture_output=True, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout
