"""Real Chromium, and what a reader would see in it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PHONE = {"width": 375, "height": 740}
DESKTOP = {"width": 1200, "height": 900}

# The lowest WCAG contrast of any visible text in an element, against the colours behind it.
_LOWEST_CONTRAST = """(root) => {
  const parse = (colour) => { const [r, g, b, a = 1] = colour.match(/[\\d.]+/g).map(Number);
                              return [r, g, b, a]; };
  const over = (top, below) => below.map((value, i) => top[i] * top[3] + value * (1 - top[3]));
  const behind = (element) => element
    ? over(parse(getComputedStyle(element).backgroundColor), behind(element.parentElement))
    : [255, 255, 255];
  const light = (rgb) => rgb.map((v) => v / 255)
    .map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const ratios = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !element.checkVisibility()) continue;
    const paper = behind(element);
    const ratio = light(over(parse(getComputedStyle(element).color), paper)) / light(paper);
    ratios.push(Math.max(ratio, 1 / ratio));
  }
  return ratios.length ? Math.min(...ratios) : 0;
}"""


@contextmanager
def chromium():
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, **options):
    page = browser.new_page(**{"viewport": DESKTOP, **options})
    page.set_default_timeout(120_000)  # the machine may be busy
    return page


def lowest_contrast(locator):
    return locator.evaluate(_LOWEST_CONTRAST)


def pictures_are_drawn(locator):
    """Whether there is an image in it, and every one decodes."""
    return locator.evaluate(
        """async (root) => {
          const images = [...root.querySelectorAll("img")];
          await Promise.all(images.map((image) => image.decode()));
          return images.length > 0 && images.every((image) => image.naturalWidth > 0);
        }"""
    )
