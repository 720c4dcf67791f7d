"""The page as a newcomer meets it: `langgraph dev`, with no key and no model."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE

pytestmark = pytest.mark.integration

SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}


@pytest.fixture(scope="module")
def url(browser, open_server):
    return open_server.urls[0]


async def test_dishes_are_cards_and_are_not_also_listed_as_text(visit):
    chat = await visit()
    reply = await chat.ask("What do you recommend?")
    await expect(reply.locator(".dish", has_text="Bulgogi")).to_contain_text("22,000")
    assert (await reply.inner_text()).count("22,000") == 1


async def test_a_dish_that_conflicts_carries_its_warning(visit):
    chat = await visit()
    reply = await chat.ask("I'm allergic to shrimp. Can I have the Seafood Pancake?")
    await expect(reply.locator(".ruled-out .dish-name")).to_have_text("Seafood Pancake")
    await expect(reply.locator(".ruled-out .tag")).to_contain_text("shrimp")


@pytest.mark.parametrize(
    ("locale", "message", "button", "left"),
    [
        ("en-US", "I'm allergic to shrimp and peanuts.", "Remove: shrimp", "peanut"),
        ("ko-KR", "새우랑 땅콩 알레르기가 있어요", "새우 지우기", "땅콩"),
    ],
)
async def test_removing_a_chip_tells_the_waiter_and_leaves_the_others(visit, locale, message, button, left):
    chat = await visit(locale=locale)
    await chat.ask(message)
    await expect(chat.chips).to_have_count(2)
    await chat.button(button).click()
    await chat.popup.locator(".danger").click()
    await expect(chat.chips).to_have_text([re.compile(left)])
    await expect(chat.own).to_have_count(2)


async def test_a_new_conversation_is_empty_and_the_waiter_still_knows_the_allergy(visit):
    chat = await visit()
    await chat.ask("I'm allergic to shrimp.")
    await chat.button("New conversation").click()
    await chat.page.reload()
    await chat.button("What do you recommend?").click()
    await expect(chat.chips).to_contain_text("shrimp")
    await expect(chat.own).to_have_count(1)


async def test_an_emergency_takes_the_screen_and_the_focus(visit):
    chat = await visit(device=SMALL_PHONE)
    await chat.ask("What do you recommend?")
    alert = (await chat.ask("My friend can't breathe")).get_by_role("alert")
    await expect(alert).to_be_focused()
    await expect(alert.get_by_role("link", name="119 Korea")).to_be_in_viewport(ratio=1)
    await expect(alert.get_by_role("link", name="119 Korea")).to_have_attribute("href", "tel:119")


async def test_a_quoted_answer_is_the_passage_with_its_sentence_or_row_marked(visit):
    chat = await visit("?assistant=react_agent")
    reply = await chat.ask("When do miles expire?")
    await expect(chat.replies).to_have_count(1)
    await expect(reply.locator(".label")).to_have_text("The documents say:")
    await expect(reply.locator("mark")).to_contain_text("seven years")
    await expect(reply.locator(".place")).to_contain_text(re.compile(r"programme\.pdf\s*p\. 2"))
    assert "Sources:" not in await reply.inner_text()
    await expect((await chat.ask("아시아 출장 숙박비 한도는?")).locator("tr.marked")).to_contain_text("180,000원")


@pytest.mark.parametrize("locale", ["en-US", "ko-KR"])
@pytest.mark.parametrize(("assistant", "count"), [("waiter", 4), ("router_rag", 3)])
async def test_every_example_question_gets_a_proper_answer(visit, assistant, count, locale):
    chat = await visit(f"?assistant={assistant}", locale=locale)
    examples = chat.page.locator(".examples button")
    await expect(examples).to_have_count(count)
    answered = 0
    for example in await examples.all_inner_texts():
        reply = await chat.ask(example)
        answered += await reply.locator(".dishes, .passage").count() > 0
        await chat.page.locator("#restart").click()
    # The waiter's fourth has it ask which allergy.
    assert answered == 3


async def test_each_assistant_keeps_its_own_conversation(visit):
    chat = await visit("")
    await chat.ask("What's for dessert?")
    await chat.page.get_by_label("Assistant").select_option("agentic_rag")
    await chat.ask("When do miles expire?")
    await expect(chat.own).to_have_count(1)
    await chat.page.get_by_label("Assistant").select_option("waiter")
    await expect(chat.own).to_contain_text("dessert")


async def test_enter_does_not_send_while_hangul_is_being_composed(visit):
    chat = await visit(device=DESKTOP)
    await chat.box.fill("안")
    input_method = await chat.page.context.new_cdp_session(chat.page)
    await input_method.send("Input.imeSetComposition", {"text": "녕", "selectionStart": 1, "selectionEnd": 1})
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    await input_method.send("Input.dispatchKeyEvent", enter)
    await input_method.send("Input.insertText", {"text": "녕"})
    # Safari's order: the composition has ended, and only the key's code tells.
    await input_method.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 229})
    await expect(chat.box).to_have_value("안녕")
    await chat.box.press("Shift+Enter")
    await chat.box.press_sequentially("hi")
    await chat.box.press("Enter")
    await expect(chat.own).to_have_count(1)
    assert await chat.own.locator(".text").inner_text() == "안녕\nhi"


async def test_the_keyboard_alone_asks_an_example_and_its_reply_is_read_out(visit):
    chat = await visit("?assistant=router_rag", device=DESKTOP)
    example = chat.page.locator(".examples button").first
    await expect(example).to_be_visible()
    for _ in range(3):  # The language, the conversation, the example.
        await chat.page.keyboard.press("Tab")
    await expect(example).to_be_focused()
    await chat.page.keyboard.press("Enter")
    await expect(chat.page.get_by_role("status")).to_contain_text(await chat.replies.locator(".label").inner_text())
    await expect(chat.box).to_be_focused()


async def test_the_language_follows_the_browser_then_the_link_then_the_guests_choice(visit):
    await expect((await visit(locale="ko-KR")).button("보내기")).to_be_visible()
    await expect((await visit(locale="fr-FR")).button("Send")).to_be_visible()
    chat = await visit("?lang=ko")
    await chat.button("English").click()
    await chat.page.reload()
    await expect(chat.button("Send")).to_be_visible()
    await expect(chat.page.locator("html")).to_have_attribute("lang", "en")


async def test_it_works_where_the_browser_refuses_storage(visit):
    chat = await visit(before="Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})")
    await chat.ask("I'm allergic to shrimp.")
    await expect((await chat.ask("Can I have the Seafood Pancake?")).locator(".ruled-out")).to_be_visible()


async def test_a_link_to_an_unknown_assistant_says_so(visit):
    chat = await visit("?assistant=nobody")
    await expect(chat.trouble).to_contain_text("isn’t here")
    await expect(chat.box).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("device", "locale"), [(SMALL_PHONE, "ko-KR"), (DESKTOP, "en-US")], ids=["phone", "desktop"])
async def test_every_kind_of_screen_passes_the_accessibility_scan_and_fits_the_width(visit, device, locale, scheme):
    # Tall, because the scan can't judge the contrast of what is scrolled out of view.
    tall = {**device, "viewport": {**device["viewport"], "height": 3000}}
    chat = await visit("", device=tall, locale=locale, color_scheme=scheme)

    await expect(chat.page.locator("#welcome")).to_be_visible()
    await chat.check_screen()
    await chat.ask("I'm vegan and allergic to peanuts. Can I have the Chilled Soy Noodles or the Soy-Marinated Crab?")
    await chat.ask("숨을 못 쉬겠어요 " + "아" * 100)
    await chat.check_screen()
    await chat.page.locator("#assistants").select_option("router_rag")
    await chat.ask("When do miles expire?")
    await chat.page.context.set_offline(True)
    await chat.send("Hello")
    await expect(chat.trouble.get_by_role("button")).to_be_visible()
    await chat.scan()
