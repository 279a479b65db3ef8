"""The playground, as a user works it."""

import json

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support import browser

# The CSP keeps a script from fetching the preview's blob, so its pixels are read back through a canvas.
PREVIEW_DIGEST = """
    const image = document.getElementById("preview");
    if (image.hidden || !image.complete) return null;
    const context = new OffscreenCanvas(16, 16).getContext("2d");
    context.drawImage(image, 0, 0, 16, 16);
    return context.getImageData(0, 0, 16, 16).data.join();
"""


class Playground:
    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads
        saving = {"behavior": "allow", "downloadPath": str(downloads)}
        driver.execute_cdp_cmd("Page.setDownloadBehavior", saving)
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})

    def wait(self, condition, what):
        return browser.wait_until(self.driver, condition, what)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        """Waits for any check under way, after which the form may be rebuilt."""
        self.wait(lambda: not self.all("#inspector[aria-busy=true]"), "the server's check")
        return self.wait(lambda: self.all(selector), selector)[0]

    def press(self, caption, within="body"):
        def shown():
            buttons = self.one(within).find_elements(By.XPATH, f".//button[normalize-space()='{caption}']")
            return [button for button in buttons if button.is_displayed()]

        self.wait(shown, f"a button called {caption}")[0].click()

    def row(self, pointer, inner=""):
        """A parameter's row, or something in it, unfolded."""
        element = self.one(f'[data-pointer="{pointer}"] {inner}')
        browser.evaluate(self.driver, "args[0].closest('details')?.setAttribute('open', '')", element)
        return element

    def type(self, pointer, text):
        box = self.row(pointer, "input:is([type=number], [type=text])")
        box.send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.TAB)

    def choose(self, pointer, value):
        Select(self.row(pointer, "select")).select_by_value(value)

    def upload(self, path):
        self.one("#source input[type=file]").send_keys(str(path))

    def copied(self, spelling):
        self.press(spelling, ".code")
        self.one("#copy").click()
        return browser.evaluate(self.driver, "return navigator.clipboard.readText()")

    def request(self):
        return json.loads(self.copied("JSON"))

    def preview(self):
        """Stands for the preview's pixels, once it is up to date."""
        self.one("#stage[aria-busy=false]")
        return self.wait(lambda: browser.evaluate(self.driver, PREVIEW_DIGEST), "the preview")

    def changes_preview(self, action):
        before = self.preview()
        action()
        self.wait(lambda: self.preview() != before, "the preview to change")

    def download(self, name):
        """The bytes of the download, which must have this name."""
        self.wait(self.one("#download").is_enabled, "a valid request")
        self.one("#download").click()
        path = self.downloads / name
        content = self.wait(lambda: path.exists() and path.read_bytes(), f"the download {name}")
        path.unlink()
        return content
