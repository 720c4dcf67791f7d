import pytest

from tests.support.browser import CHROMIUM, PHONE, Chat, chromium
from tests.support.deployment import KEY


@pytest.fixture(scope="module")
async def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def new_page(browser, url):
    """Opens a new browser profile. The test fails if a script throws, breaks the policy or calls another site."""
    contexts, faults = [], []

    async def new_page(device, locale, **options):
        contexts.append(await browser.new_context(**device, locale=locale, reduced_motion="reduce", **options))
        page = await contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        return page

    yield new_page
    for context in contexts:
        await context.close()
    assert faults == []


@pytest.fixture
def visit(new_page, url):
    """Opens the chat page as a new guest."""

    async def visit(link="?assistant=waiter", device=PHONE, locale="en-US", before="", **options):
        page = await new_page(device, locale, **options)
        await page.add_init_script(before)
        await page.goto(f"{url}/chat{link}")
        return Chat(page)

    return visit


@pytest.fixture
def sign_in(new_page, url):
    """Opens a tab of the owner's page with the key. `overview` replaces the first list of collections."""

    async def sign_in(tab, device=PHONE, locale="en-US", overview=None, **options):
        page = await new_page(device, locale, **options)
        if overview:
            await page.route("**/owner/documents", lambda route: route.fulfill(json=overview), times=1)
        await page.goto(f"{url}/owner#{tab}")
        await page.locator("input[type=password]").fill(KEY)
        await page.keyboard.press("Enter")
        return Chat(page)

    return sign_in


@pytest.fixture
def url(locked):
    """Files that test another server override this."""
    return locked.urls[0]
