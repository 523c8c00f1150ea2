"""Open a report in Chromium, and use it as a reader does."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@contextmanager
def opened(report, *flags):
    """Yield the page, and fail if it raised an error, opened a dialog or asked for any file."""
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    troubles = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*FLAGS, *flags])
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(120_000)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda what: troubles.append(what))
        page.on("console", lambda line: line.type == "error" and troubles.append(line.text))
        page.on("request", lambda asked: troubles.append(asked.url))
        page.goto(report.as_uri())
        page.wait_for_selector("#map-plot[data-shows]")
        yield page
    assert troubles == [report.as_uri()]


def wait_for_map(page):
    page.evaluate("() => drawing")


def choose(page, menu, label):
    page.select_option(menu, label=label)
    wait_for_map(page)


def dots(page, what="x"):
    """Something of each coloured dot, such as "hovertext" or "marker.color"."""
    return page.evaluate(f"() => byId('map-plot').data[1].{what}")


def hover(page):
    """Point at the rightmost coloured dot, and return the lines of its label."""
    page.locator("#map-plot").scroll_into_view_if_needed()
    x, y = page.evaluate("""() => {
        const plot = byId("map-plot"), box = plot.getBoundingClientRect(), { x, y } = plot.data[1];
        const at = x.reduce((best, value, i) => (value > x[best] ? i : best), 0);
        const { xaxis, yaxis } = plot._fullLayout;
        return [box.x + xaxis._offset + xaxis.d2p(x[at]), box.y + yaxis._offset + yaxis.d2p(y[at])];
    }""")
    page.mouse.move(0, 0)
    page.wait_for_selector("#map-plot .hovertext", state="detached")
    page.mouse.move(x, y)
    page.wait_for_selector("#map-plot .hovertext")
    return page.locator("#map-plot .hovertext .line").all_text_contents()
