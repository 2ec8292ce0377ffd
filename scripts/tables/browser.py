"""Headless Chromium, for the picture in the docs and the tests of the pages."""

import shutil

from selenium import webdriver


def installed() -> bool:
    """Whether Chromium and its driver are on the path."""
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


def start() -> webdriver.Chrome:
    """The system's browser and driver, so that Selenium downloads nothing. It can resolve no host name."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in (
        "headless=new",
        "no-sandbox",
        "disable-dev-shm-usage",
        "host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def set_screen(browser: webdriver.Chrome, width: int, height: int, scale: float = 1) -> None:
    """Give the page a screen of this size in CSS pixels; a narrow one acts as a phone's."""
    screen = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": width < 600}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)


def force_colours(browser: webdriver.Chrome, forced: bool = True) -> None:
    """Act as a system's high-contrast mode does, or stop."""
    features = [{"name": "forced-colors", "value": "active" if forced else "none"}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
