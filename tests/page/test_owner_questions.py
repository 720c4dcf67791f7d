"""The owner reads what guests asked, exports it, and saves a conversation as a scenario."""

import asyncio
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE, Chat
from tests.support.cli import hansang
from tests.support.questions import Visit, own_assistant

pytestmark = pytest.mark.integration

MARKUP = "=1+1 <img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def assistant(locked):
    with own_assistant(locked, menu="sample") as id_:
        pleased, troubled = Visit(locked, id_), Visit(locked, id_)
        pleased.rate(pleased.say("How much is the japchae?"), "up")
        troubled.rate(troubled.say("What do you recommend?"), "down")
        for line in ("Do you have pizza?", "pizza?", MARKUP, "목이 붓고 숨을 못 쉬겠어요"):
            troubled.say(line)
        yield id_


@pytest.fixture
def open_tab(sign_in, assistant):
    async def open_tab(device, **options):
        # Where it is about noon, so that the day can't end during the test.
        zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+}"
        page = (await sign_in("questions", device, timezone_id=zone, **options)).page
        await page.locator("#tab select").select_option(assistant)
        await expect(page.locator(".questions")).to_have_count(4)
        return page

    return open_tab


async def saved(page, label, folder):
    async with page.expect_download() as started:
        await page.get_by_role("button", name=label).click()
    download = await started.value
    await download.save_as(folder / download.suggested_filename)
    return folder / download.suggested_filename


async def test_on_a_phone_what_needs_the_owner_is_first_and_opens_as_text(open_tab):
    page = await open_tab(PHONE, locale="ko-KR", color_scheme="dark")

    titles = ["응급 상황 · 1", "답하지 못한 질문 · 3", "도움이 안 된 답변 · 1", "그 밖의 질문 · 1"]
    await expect(page.locator(".questions h3")).to_have_text(titles)
    await page.locator("summary", has_text="2번").click()
    await expect(page.locator("details li")).to_have_count(2)
    await Chat(page).check_screen()

    await page.get_by_role("button", name=MARKUP).click()
    await expect(page.locator("dialog [aria-current] .guest")).to_contain_text(MARKUP)
    await expect(page.locator("dialog li")).to_have_count(5)
    await expect(page.locator("#tab img")).to_have_count(0)
    await Chat(page).check_screen()

    await page.keyboard.press("Escape")
    await page.get_by_role("button", name="전날").click()
    await expect(page.locator("#tab")).to_contain_text("이날은 받은 질문이 없어요.")


async def test_on_a_desktop_the_downloads_are_a_table_and_a_scenario_that_runs(open_tab, tmp_path):
    page = await open_tab(DESKTOP, locale="en-US")
    await Chat(page).check_screen()

    table = (await saved(page, "Download this day", tmp_path)).read_text("utf-8")
    assert table.startswith("\ufeff") and f'"\'{MARKUP}"' in table and "숨을 못 쉬겠어요" in table

    await page.get_by_role("button", name="How much is the japchae?").click()
    scenario = await saved(page, "Save as a test", tmp_path)
    await Chat(page).check_screen()
    done = await asyncio.to_thread(hansang, "simulate", scenario, "--out", tmp_path)
    assert done.returncode == 0 and "1 passed" in done.stderr
