"""Times fxd and prints Markdown. `make bench` runs it."""

import argparse
import importlib
import pathlib
import sys
import time

from bench import report
from bench.subjects import Photographs

SECTIONS = ["stages", "peers", "scaling", "service", "wide"]

parser = argparse.ArgumentParser(prog="bench", description=__doc__)
parser.add_argument("sections", nargs="+", choices=SECTIONS)
parser.add_argument("--pictures", type=pathlib.Path, help="a folder of photographs")
arguments = parser.parse_args()

sys.stdout.reconfigure(line_buffering=True)
began = time.monotonic()
photographs = Photographs(arguments.pictures)
report.machine(photographs)
for section in arguments.sections:
    importlib.import_module(f"bench.{section}").run(photographs)
print(f"This run took {time.monotonic() - began:.0f} s.")
