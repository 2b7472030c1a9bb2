"""Opens the report that pages.rs made in Chromium, at a laptop's width and a phone's."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-sync"]
FITS = "document.documentElement.scrollWidth <= innerWidth"
index = (Path(sys.argv[1]) / "index.html").as_uri()

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    for width in [1366, 375]:
        page = browser.new_page(viewport={"width": width, "height": 800})
        requests, dialogs = [], []
        page.on("request", lambda request, log=requests: log.append(request.url))
        page.on("dialog", lambda dialog, log=dialogs: log.append(dialog.dismiss()))
        page.goto(index)
        assert page.evaluate(FITS)
        assert "picture.png is a picture" in page.inner_text("#first")
        assert page.inner_text("#rules").split()[-3:] == ["1", "1", "3"]
        group = page.locator("#first section").first
        assert "rules" in group.locator("h3").inner_text()
        assert group.locator("a").all_inner_texts() == ["vague1", "vague2"]
        assert group.locator("img").count() == 6 and page.locator("img").count() == 18
        page.click("#files summary")
        assert page.locator("#files tbody tr").count() == 5 and page.evaluate(FITS)
        for image in page.locator("img").all():
            image.scroll_into_view_if_needed()
            assert image.evaluate("it => it.decode().then(() => it.naturalWidth)") > 0

        page.click("a:text-is('<img src=x onerror=alert(1)>')")
        # A click returns when the page starts to load, and an element can then be incomplete.
        page.wait_for_url("**/students/*")
        assert page.inner_text("h1") == "<img src=x onerror=alert(1)>"
        expect(page.locator(".scenes")).to_contain_text("X wins! <script>")
        assert page.locator("script, img").count() == 0 and page.evaluate(FITS)

        page.goto(index)
        page.click("a:text-is('faulty')")
        page.wait_for_url("**/students/*")
        assert page.locator(".failure svg").count() == 1 and page.evaluate(FITS)
        assert "check_location(col, row)" in page.inner_text(".marked >> nth=0")
        assert not dialogs and all(url.startswith("file:") for url in requests)
    browser.close()
