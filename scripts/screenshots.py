"""Takes the pictures of the docs: `python -m scripts.screenshots`.

Given a directory, it takes every page there instead, or those named after it: light and dark, wide and narrow.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from mockplatform import MockPlatform
from tests.web import tour

IMAGES = Path(__file__).parent.parent / "docs" / "images"

with MockPlatform(tour.SEEDS, now="2026-10-01") as platform, sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    paths = tour.build_page_paths(platform)

    if sys.argv[1:]:
        for name in sys.argv[2:] or paths:
            tour.open_page(page, platform.url + paths[name])
            for scheme, width in tour.APPEARANCES:
                tour.set_appearance(page, scheme, width)
                page.screenshot(path=Path(sys.argv[1], f"{name}-{scheme}-{width}.png"), full_page=True)
    else:
        for name, scheme in (("home", "light"), ("report", "light"), ("activity", "dark")):
            tour.set_appearance(page, scheme, 1280)
            page.goto(platform.url + paths[name])
            page.screenshot(path=IMAGES / f"{name}.png")
