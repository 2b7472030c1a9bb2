"""Steps through the page that lesson.rs saved, in Chromium, at a laptop's width and a phone's."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-sync"]
FITS = "document.documentElement.scrollWidth <= innerWidth"
address = Path(sys.argv[1]).as_uri()

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    for width in [1366, 375]:
        page = browser.new_page(viewport={"width": width, "height": 700})
        requests, errors = [], []
        page.on("request", lambda request, log=requests: log.append(request.url))
        page.on("pageerror", lambda error, log=errors: log.append(error))
        page.on("dialog", lambda dialog, log=errors: log.append(dialog.dismiss()))
        page.goto(address)
        position, current_lines = page.locator("#position"), page.locator("[aria-current]")
        python, rust = page.locator("section").all()
        expect(position).to_have_text("Click 0 of 6")

        # The first click is outside the grid.
        page.keyboard.press("Space")
        expect(current_lines).to_contain_text(["return  # g", "return; // g"])
        assert "</script><img src=x onerror=alert(1)>" in python.inner_text()

        # The second click's X appears only when its lines run.
        page.click("#next-click")
        lines = rust.locator("svg line")
        expect(lines).to_have_count(10)
        page.keyboard.press("ArrowDown")
        expect(lines).to_have_count(8)
        assert page.url.endswith("#click-2-step-1")
        while lines.count() == 8:
            page.click("#next-line")
        expect(current_lines.last).to_contain_text("t.go_to(x2, y2);")
        expect(rust.locator(".locals")).to_contain_text("In draw_line: x1: -130.0")
        step_address = page.locator("#link").evaluate("link => link.href")
        page.keyboard.press("ArrowUp")
        expect(lines).to_have_count(8)

        # The two sides take different paths at X's win.
        page.locator("#slider").focus()
        page.keyboard.press("End")
        expect(page.locator("h1")).to_contain_text("Python broke rule f at click 6")
        expect(python.locator(".annotation").last).to_have_text("check_status() -> 0")
        assert "draw_winning_lines(" not in "".join(python.locator(".visited").all_inner_texts())
        assert "draw_winning_lines(" in "".join(rust.locator(".visited").all_inner_texts())
        assert page.evaluate(FITS) and page.locator("img").count() == 0
        page.keyboard.press("ArrowLeft")
        expect(position).to_have_text("Click 5 of 6")

        page.goto("about:blank")
        page.goto(step_address)
        expect(lines).to_have_count(9)
        assert not errors and all(url.startswith("file:") for url in requests)
    browser.close()
