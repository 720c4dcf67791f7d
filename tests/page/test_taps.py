"""A guest who never types. Browsers are slow to start, so each test is a whole visit."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE

pytestmark = pytest.mark.integration

NARROW_PHONE = {**PHONE, "viewport": {"width": 360, "height": 740}}
RUNS, TABLE = "**/runs/stream", "**/chat/table"


@pytest.fixture(scope="module")
def url(browser, open_server):
    return open_server.urls[0]


def card(chat, name):
    return chat.sheet.locator(".dish", has=chat.page.locator(".dish-name", has_text=name))


def press(scope, name):
    return scope.get_by_role("button", name=name, exact=True).click()


async def has_ordered(chat, count, total):
    await chat.settled()
    await expect(chat.page.locator("#dock [data-pane=order]")).to_have_text(re.compile(f" {count} \\D*{total}"))


async def test_a_whole_visit_by_touch(visit):
    chat = await visit(device=NARROW_PHONE)
    await chat.button("I have a food allergy").click()
    await press(chat.sheet, "shrimp")
    await expect(chat.button("shrimp")).to_have_attribute("aria-pressed", "true")
    await chat.check_screen()

    await chat.open("menu")
    await expect(card(chat, "Seafood Pancake").locator(".tag")).to_contain_text("shrimp")
    await expect(card(chat, "Japchae").locator(".allergens")).to_contain_text("sesame")
    # The question about the first must not be buried by the reply to the second.
    for name in ("Seafood Pancake", "Potato Pancake"):
        await chat.button(f"Add {name}").dispatch_event("click")
    await expect(chat.popup).to_contain_text("shrimp")
    await expect(chat.popup).not_to_contain_text("1. ")
    await chat.check_screen()
    await chat.popup.locator(".choices button", has_text="someone else").click()
    await has_ordered(chat, 2, "30,000")

    await chat.sheet.locator("summary", has_text="Mains").click()
    await expect(card(chat, "Soy-Marinated Crab").locator(".tag.plain")).to_be_visible()
    await expect(card(chat, "Soy-Marinated Crab").get_by_role("button")).to_have_count(0)
    await press(chat.sheet, "Add Braised Short Ribs")
    await chat.popup.locator("label", has_text="48,000").click()
    await press(chat.popup, "One more: Braised Short Ribs")
    assert await chat.small_targets() == []
    await press(chat.popup, "Add to the order")
    await has_ordered(chat, 4, "126,000")
    assert await chat.small_targets() == []

    await chat.open("order")
    await expect(chat.sheet.locator(".lines li", has_text="Seafood").locator(".tag")).to_contain_text("shrimp")
    await chat.check_screen()
    await press(chat.sheet, "Remove Seafood Pancake")
    await has_ordered(chat, 3, "108,000")
    await press(chat.sheet, "Split the bill")
    await press(chat.popup, "2")
    await expect(chat.replies.last).to_contain_text("54,000")
    await chat.page.reload()
    await has_ordered(chat, 3, "108,000")

    await chat.button("Help").click()
    await press(chat.sheet, "This is an emergency")
    await expect(chat.replies.last.get_by_role("alert")).to_be_focused()
    assert await chat.small_targets() == []
    choices = chat.replies.filter(has=chat.page.get_by_role("alert")).locator(".choices")
    await choices.get_by_role("button").last.click()
    await expect(chat.replies.last.get_by_role("alert")).to_have_count(0)
    await expect(choices).to_be_hidden()

    await chat.button("New conversation").click()
    await press(chat.popup, "Start again")
    await chat.button("한국어").click()
    await chat.page.reload()
    await expect(chat.chips).to_contain_text("새우")
    await expect(chat.own).to_have_count(0)
    await chat.button("새우 지우기").click()
    await expect(chat.button("그대로 두기")).to_be_focused()
    await press(chat.popup, "알레르기 지우기")
    await expect(chat.chips).to_have_count(0)


async def test_on_a_bad_connection_each_tap_counts_once_and_help_still_shows(visit):
    chat = await visit(color_scheme="dark")
    await chat.open("menu")
    released = asyncio.Event()

    async def lose_the_reply(route):
        await released.wait()
        await route.fetch()
        await route.abort()

    await chat.page.route(RUNS, lose_the_reply, times=1)
    await chat.button("Add Potato Pancake").dblclick()
    await chat.button("Add Japchae").dblclick()
    released.set()
    await expect(chat.status).to_contain_text(re.compile("Potato Pancake.*Japchae.*connection was lost"))
    await chat.check_screen()
    await press(chat.status, "Try again")
    await has_ordered(chat, 2, "25,000")
    for _ in range(3):
        await press(chat.sheet, "One more: Japchae")
    await has_ordered(chat, 5, "64,000")

    await chat.open("needs")
    await chat.page.context.set_offline(True)
    await press(chat.sheet, "sesame")
    await expect(chat.status).to_contain_text("connection was lost")
    await expect(chat.button("sesame")).to_have_attribute("aria-pressed", "false")
    await press(chat.sheet, "Help")
    for number in ("119", "911", "112"):
        await expect(chat.sheet.locator(f"a[href='tel:{number}']")).to_be_in_viewport(ratio=1)
    await chat.check_screen()

    await chat.page.context.set_offline(False)
    await chat.page.reload()
    await expect(chat.own.last).to_contain_text(re.compile("sesame.*Not answered"))
    await chat.open("menu")
    await expect(chat.sheet.locator(".notice")).to_contain_text("sesame")
    await press(chat.sheet, "Add Steamed Egg")
    await expect(chat.status).to_contain_text(re.compile("may not have reached.*sesame"))
    await chat.open("needs")
    await press(chat.sheet, "sesame")
    await expect(chat.popup).to_contain_text("Japchae off the order")
    await press(chat.popup, "Close")
    await chat.open("menu")
    await expect(card(chat, "Japchae").locator(".tag")).to_contain_text("sesame")
    await expect(chat.sheet.locator(".notice")).to_be_hidden()


async def test_the_keyboard_alone_orders_from_a_huge_menu_that_failed_to_load_at_first(visit):
    async def huge(route):
        view = await (await route.fetch()).json()
        view["sections"] = [{"name": f"Part {n}", "dishes": view["sections"][0]["dishes"][:5] * 100} for n in range(10)]
        await route.fulfill(json=view)

    async def tab_to(target):
        await expect(target).to_be_visible()
        for _ in range(12):
            await chat.page.keyboard.press("Tab")
            if await target.evaluate("element => element === document.activeElement"):
                return await chat.page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reached {target}")

    chat = await visit(device=DESKTOP)
    await chat.page.route(TABLE, lambda route: route.abort())
    await chat.page.reload()
    await tab_to(chat.button("Menu"))
    await expect(chat.sheet).to_contain_text("connection was lost")
    await chat.page.route(TABLE, huge)
    await tab_to(chat.button("Try again"))
    await expect(chat.sheet.locator("summary")).to_have_count(10)
    await expect(chat.sheet.locator(".dish")).to_have_count(40)

    await tab_to(chat.button("Add Potato Pancake").first)
    await has_ordered(chat, 1, "12,000")
    await expect(chat.status).to_contain_text("Potato Pancake")
    await expect(card(chat, "Potato Pancake").first).to_be_focused()
    await chat.button("Show more").press("Enter")
    await expect(chat.sheet.locator(".dish")).to_have_count(80)
    await chat.page.keyboard.press("Escape")
    await expect(chat.sheet).to_be_hidden()
    await expect(chat.button("Menu")).to_be_focused()
