"""Drive the page through one interface, in Chromium (Playwright) or Firefox (Selenium)."""

import contextlib
import os
import shutil
import time

from support.browser import require


class Reader:
    def wait_for(self, selector, text):
        """Wait until an element contains `text`, and return all of its text."""
        script = f"document.querySelector('html.ready {selector}')?.innerText ?? ''"
        deadline = time.monotonic() + 60
        while text not in (shown := self.evaluate(script)):
            assert time.monotonic() < deadline, f"{selector} says {shown!r}, not {text!r}"
            time.sleep(0.1)
        return shown

    def value(self, selector):
        return self.evaluate(f"document.querySelector('{selector}').value")

    @property
    def address(self):
        return self.evaluate("location.href")


class Chromium(Reader):
    def __init__(self, page):
        self.page = page
        self.evaluate, self.click, self.select = page.evaluate, page.click, page.select_option
        self.open, self.back, self.reload = page.goto, page.go_back, page.reload

    def type(self, selector, text, enter=False):
        self.page.locator(selector).select_text()
        self.page.keyboard.type(text.removesuffix("\t"))
        if enter or text.endswith("\t"):
            self.page.keyboard.press("Enter" if enter else "Tab")


class Firefox(Reader):
    def __init__(self, driver):
        self.driver = driver
        self.open, self.back, self.reload = driver.get, driver.back, driver.refresh

    def _find(self, selector):
        found = self.driver.find_element("css selector", selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def evaluate(self, script):
        return self.driver.execute_script(f"return {script}")

    def click(self, selector):
        self._find(selector).click()

    def select(self, selector, value):
        self._find(selector).find_element("css selector", f"[value='{value}']").click()

    def type(self, selector, text, enter=False):
        field = self._find(selector)
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", field)
        keys = f"{text}\n" if enter else text
        field.send_keys(keys.replace("\n", "\ue007").replace("\t", "\ue004"))  # Enter and Tab


@contextlib.contextmanager
def firefox():
    """Start Firefox. Naming the browser and its driver stops Selenium from downloading them."""
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = shutil.which("geckodriver")
    require(binary, "firefox-esr")
    require(geckodriver, "geckodriver")
    os.environ["SE_OFFLINE"] = "true"
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield Firefox(driver)
