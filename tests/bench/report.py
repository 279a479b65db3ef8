"""Markdown tables, and the machine that they were measured on."""

import os
import pathlib
import platform
import re

from bench.measure import CORES, serving


def heading(title, method):
    print(f"## {title}\n\n{method}\n")


def table(columns, rows):
    """Prints each row as it comes."""
    print("| " + " | ".join(map(str, columns)) + " |\n|" + "---|" * len(columns))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def ms(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f}"


def times(ratio):
    return f"{ratio:.{2 if ratio < 10 else 1}f}x"


def verdict(met):
    return "yes" if met else "**no**"


def machine(photographs):
    with serving(workers=1) as client:
        health = client.json("/health")
    processor = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    print(f"# fxd {health['version']}\n")
    table(["processor", "cores", "memory", "system", "renderer", "load at start", "photographs"],
          [[processor[1] if processor else platform.machine(), CORES, f"{memory / 2 ** 30:.0f} GiB",
            platform.freedesktop_os_release()["PRETTY_NAME"], health["renderer"],
            f"{os.getloadavg()[0]:.1f}", photographs.origin]])
