"""Real Chromium, and the chat page as a guest handles it."""

import shutil
from contextlib import asynccontextmanager

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

SMALL_TARGETS = """[...([...document.querySelectorAll("dialog[open]")].at(-1) ?? document)
  .querySelectorAll("button, a, select, summary, textarea, label")]
  .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
  .map((each) => each.outerHTML)"""
TOO_WIDE = (
    "[...document.querySelectorAll('html, main, dialog, #pane')].filter(e => e.scrollWidth > e.clientWidth).length"
)

expect.set_options(timeout=30_000)


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=CHROMIUM, args=NO_BACKGROUND_TRAFFIC)


class Chat:
    def __init__(self, page):
        self.page = page
        self.box = page.locator("#message")
        self.own = page.locator("#messages > .own")
        self.replies = page.locator("#messages > .reply")
        self.chips = page.locator("#chips > li")
        self.progress = page.locator("#progress")
        self.trouble = page.locator("#trouble")
        self.seat = page.locator("#seat")
        self.sheet = page.locator("#sheet")
        self.status = page.locator("#status")
        self.popup = page.locator(".popup")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def open(self, pane):
        """The sheet's "menu", "needs" or "order", from wherever the guest is."""
        dock = "#sheet-dock" if await self.sheet.is_visible() else "#dock"
        await self.page.locator(f"{dock} [data-pane={pane}]").click()

    async def settled(self):
        await expect(self.progress).to_be_hidden()

    async def small_targets(self):
        return await self.page.evaluate(SMALL_TARGETS)

    async def scan(self):
        """Fail if the screen breaks a rule of accessibility, or is wider than the window."""
        results = await Axe().run(self.page)
        assert results.violations_count == 0, results.generate_report()
        assert await self.page.evaluate(TOO_WIDE) == 0

    async def check_screen(self):
        await self.scan()
        assert await self.small_targets() == []

    async def send(self, text):
        await expect(self.page.locator("#send")).to_be_visible()
        await self.box.fill(text)
        await self.box.press("Enter")

    async def ask(self, text):
        """Send, and give the reply's element."""
        await self.send(text)
        await expect(self.own.last).to_contain_text(text)
        await expect(self.progress).to_be_hidden()
        assert await self.trouble.inner_text() == ""
        return self.replies.last
