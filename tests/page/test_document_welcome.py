"""A document assistant's welcome, and that nothing around it speaks of allergies."""

import json
import re

import pytest
from playwright.async_api import expect

from hansang.server.access import tokens

pytestmark = pytest.mark.integration

READER, WELCOME = "?assistant=router_rag", "**/chat/welcome"
ALLERGIES = re.compile("allerg|알레르기", re.IGNORECASE)
REFUSALS = ["not_found", "too_long", "guest_limit", "server_limit", "unavailable", "not_public", "failed"]


@pytest.fixture(scope="module")
def url(browser, open_server):
    return open_server.urls[0]


async def test_it_names_the_files_and_offers_questions_in_the_pages_language(visit):
    chat = await visit(READER)
    coverage, examples = chat.page.locator(".coverage"), chat.page.locator(".examples button")
    await expect(coverage).to_contain_text("The Maru Lounge")
    await expect(examples).to_have_text([re.compile("^[^가-힣]+$")] * 3)
    await chat.check_screen()
    await chat.button("한국어").click()
    await expect(examples).to_have_text([re.compile("[가-힣]")] * 3)
    question = await examples.first.inner_text()
    await examples.first.click()
    await expect(chat.own).to_contain_text(question)
    await expect(chat.replies.locator(".passage")).to_be_visible()
    await chat.button("새 대화").click()
    await expect(coverage).to_be_visible()


@pytest.mark.parametrize("answer", [{"status": 503, "json": {"code": "unavailable"}}, {"body": "<html>"}])
async def test_if_its_route_fails_it_is_plain_and_the_chat_works(visit, answer):
    chat = await visit(READER)
    await chat.page.route(WELCOME, lambda route: route.fulfill(**answer))
    await chat.page.reload(wait_until="networkidle")
    await expect(chat.page.locator("#welcome h2")).to_have_text("Ask the documents")
    await expect(chat.page.locator(".coverage, .examples")).to_have_count(0)
    await expect(await chat.ask("When do miles expire?")).to_contain_text("seven years")


async def test_a_late_answer_does_not_replace_another_assistants_welcome(visit):
    chat, held = await visit(""), []
    await chat.page.route(WELCOME, lambda route: held.append(route))
    async with chat.page.expect_request(WELCOME):
        await chat.page.get_by_label("Assistant").select_option("router_rag")
    await chat.page.get_by_label("Assistant").select_option("waiter")
    async with chat.page.expect_event("requestfinished", lambda request: "welcome" in request.url):
        await held[0].fulfill(json={"coverage": "Boats.", "examples": []})
    await chat.page.wait_for_timeout(200)
    await expect(chat.page.locator("#welcome h2")).to_have_text("Welcome to the table")


async def test_it_does_not_replace_an_expired_guest_unannounced(visit):
    guest = json.dumps(dict.fromkeys(["token", "renewal"], f"{tokens.GUEST_PREFIX}old"))
    chat = await visit(READER, before=f"localStorage['hansang.1.guest'] ??= '{guest}'")
    await chat.page.wait_for_load_state("networkidle")
    await chat.send("When do miles expire?")
    await expect(chat.trouble).to_contain_text("expired")


@pytest.mark.parametrize("locale", ["en-US", "ko-KR"])
async def test_nothing_speaks_of_allergies_even_after_a_talk_with_the_waiter(visit, locale):
    chat = await visit("", locale=locale)

    async def check():
        assert not ALLERGIES.search(await chat.page.locator("body").aria_snapshot())
        assert not ALLERGIES.search(await chat.box.get_attribute("placeholder"))

    await chat.ask("I'm allergic to shrimp.")
    await chat.page.locator("#assistants").select_option("router_rag")
    await expect(chat.page.locator(".coverage")).to_be_visible()
    await check()
    for code in REFUSALS:
        refusal = {"status": 400, "json": {"code": code}}
        await chat.page.route("**/runs/stream", lambda route, _, sent=refusal: route.fulfill(**sent), times=1)
        await chat.send("Hello")
        await expect(chat.trouble.get_by_role("button")).to_be_visible()
        await check()
