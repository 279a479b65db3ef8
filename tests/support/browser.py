"""Headless Chromium, driven through Selenium."""

import contextlib
import io
import os
import shutil

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 30  # seconds

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    # Nothing but the page under test uses the network.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    # A screenshot then holds the page's own pixel values.
    "--force-color-profile=srgb",
    "--force-device-scale-factor=1",
]


def _program(name):
    path = shutil.which(name)
    if not path:
        raise FileNotFoundError(f"{name} is not on PATH; `make test` installs it")
    return path


@contextlib.contextmanager
def chromium(width=1280, height=900):
    """Yields a WebDriver with a new, empty profile."""
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium")
    for flag in [*FLAGS, f"--window-size={width},{height}"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses to start as root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service(_program("chromedriver")), options=options)
    try:
        driver.set_script_timeout(PATIENCE)
        yield driver
    finally:
        driver.quit()


def evaluate(driver, body, *args):
    """Runs `body` as an async JavaScript function, which finds `args` in `args`, and returns its result."""
    return driver.execute_script(f"return (async (...args) => {{ {body} }})(...arguments);", *args)


def wait_until(driver, condition, what):
    """Returns the first true value of `condition()`, or fails with `what` was waited for."""
    return WebDriverWait(driver, PATIENCE, poll_frequency=0.02).until(lambda _: condition(), what)


def screenshot(element):
    """What the element shows now, as RGB rows."""
    return np.asarray(Image.open(io.BytesIO(element.screenshot_as_png)).convert("RGB"))


def console_errors(driver):
    """Uncaught exceptions, failed loads and console.error messages since the last call."""
    return [entry["message"] for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]
