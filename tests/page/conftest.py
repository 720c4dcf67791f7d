import pytest

from tests.support.browser import CHROMIUM, PHONE, Chat, chromium


@pytest.fixture(scope="module")
async def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def visit(browser, url):
    """Opens the page as a new guest. The test fails if a script throws, breaks the policy or calls another site."""
    contexts, faults = [], []

    async def visit(link="?assistant=waiter", device=PHONE, locale="en-US", before="", **options):
        contexts.append(await browser.new_context(**device, locale=locale, reduced_motion="reduce", **options))
        page = await contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        await page.add_init_script(before)
        await page.goto(f"{url}/chat{link}")
        return Chat(page)

    yield visit
    for context in contexts:
        await context.close()
    assert faults == []
