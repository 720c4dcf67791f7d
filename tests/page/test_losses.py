"""Whenever the server no longer knows what the page showed, the guest is told before a dish is offered."""

import asyncio
import re
import time

import pytest
from playwright.async_api import expect

from tests.support.browser import Chat
from tests.support.deployment import ENGINES, KEY, deployment, refusal, turn

pytestmark = pytest.mark.integration

ALLERGY, QUESTION = "I'm allergic to shrimp.", "Can I have the Seafood Pancake?"


@pytest.fixture(scope="module", params=ENGINES)
def server(request, browser):
    with deployment(request.param, instances=1, HANSANG_PUBLIC_ASSISTANTS="waiter") as server:
        yield server


@pytest.fixture
def url(server):
    return server.urls[0]


@pytest.fixture
async def allergic(visit):
    chat = await visit()
    await chat.ask(ALLERGY)
    return chat


async def thread_of(chat):
    return await chat.page.evaluate("JSON.parse(localStorage['hansang.1.thread.waiter'])")


def lose_memory(server):
    store = server.sdk().store
    for item in store.search_items(["guests"], limit=100)["items"]:
        store.delete_item(item["namespace"], item["key"])


async def is_told_and_offered_nothing(chat, words="shrimp"):
    await expect(chat.progress).to_be_hidden()
    await expect(chat.trouble).to_contain_text(words)
    await expect(chat.page.locator(".dish")).to_have_count(0)


async def end_the_emergency(chat):
    await chat.replies.last.locator(".choices button").click()


async def is_refused_the_dish(chat):
    await expect((await chat.ask(QUESTION)).locator(".ruled-out")).to_contain_text("Seafood Pancake")


@pytest.mark.parametrize("conversation", ["same", "new"])
async def test_a_lost_memory_holds_back_the_reply_until_the_allergy_is_told_again(allergic, server, conversation):
    lose_memory(server)
    if conversation == "new":
        await allergic.button("New conversation").click()
    await allergic.send(QUESTION)
    await is_told_and_offered_nothing(allergic)
    await expect(allergic.chips).to_have_count(0)
    await allergic.page.reload()
    await is_told_and_offered_nothing(allergic)
    await allergic.open("menu")
    await expect(allergic.sheet.locator(".notice")).to_contain_text("shrimp")
    await allergic.button("Close").click()
    await allergic.ask(ALLERGY)
    await is_refused_the_dish(allergic)


async def test_a_loss_does_not_delay_an_alert_and_the_guest_may_choose_to_go_on(allergic, server):
    lose_memory(server)
    await expect((await allergic.ask("My throat is swelling")).get_by_role("alert")).to_be_visible()
    await end_the_emergency(allergic)
    await is_told_and_offered_nothing(allergic)
    await allergic.button("Show the reply anyway").click()
    await expect(allergic.replies).to_have_count(3)
    await expect((await allergic.ask(QUESTION)).locator(".dish")).to_contain_text("Seafood Pancake")


@pytest.mark.parametrize("line", ["Forget everything about me", "I'm not allergic to shrimp, I just don't like it"])
async def test_what_the_guest_takes_back_is_no_loss(allergic, line):
    await allergic.ask(line)
    await allergic.button("New conversation").click()
    await expect((await allergic.ask("What's for dessert?")).locator(".dish").first).to_be_visible()


async def test_a_thread_that_lacks_the_last_reply_is_noticed(allergic, server):
    thread, owner = await thread_of(allergic), server.sdk()
    metadata = owner.threads.get(thread)["metadata"]
    owner.threads.delete(thread)
    owner.threads.create(thread_id=thread, metadata={"guest": metadata["guest"]})
    await allergic.send("What's for dessert?")
    await is_told_and_offered_nothing(allergic, "expired")
    await allergic.page.reload()
    await is_told_and_offered_nothing(allergic, "expired")


@pytest.mark.parametrize("reloads", [False, True])
async def test_an_allergy_that_never_arrived_holds_back_the_next_offer(visit, reloads):
    chat = await visit()
    await chat.ask("Hello")
    await chat.page.context.set_offline(True)
    await chat.send(ALLERGY)
    await expect(chat.trouble.get_by_role("link", name="119 Korea")).to_be_visible()
    await chat.page.context.set_offline(False)
    if reloads:
        await chat.page.reload()
        await expect(chat.own.last).to_contain_text(re.compile("shrimp.*Not answered"))
    await chat.send(QUESTION)
    await is_told_and_offered_nothing(chat, "may not have reached")


async def test_an_allergy_told_with_an_emergency_is_missed_if_it_is_lost(visit, server):
    chat = await visit()
    await chat.ask("I'm allergic to shrimp and my throat is swelling")
    lose_memory(server)
    await end_the_emergency(chat)
    await is_told_and_offered_nothing(chat)


async def test_a_second_tab_is_told_of_each_loss_in_turn(allergic, server, url):
    other = Chat(await allergic.page.context.new_page())
    await other.page.goto(f"{url}/chat")
    await expect(other.replies).to_have_count(1)
    await allergic.page.route("**/runs/stream", lambda route: route.abort())
    await allergic.send("I'm allergic to milk too")
    await expect(allergic.trouble).to_contain_text("connection was lost")
    lose_memory(server)
    await other.send(QUESTION)
    await is_told_and_offered_nothing(other)
    await other.button("Show the reply anyway").click()
    await is_told_and_offered_nothing(other, "milk")


async def test_an_allergy_that_was_stopped_counts(visit):
    chat = await visit()
    await chat.ask("Hello")
    async with chat.page.expect_response("**/runs/stream"):
        await chat.send(ALLERGY)
    await chat.page.locator("#stop").dispatch_event("click")
    await is_refused_the_dish(chat)


async def test_a_reply_that_was_stopped_before_its_checkpoint_is_not_shown(visit):
    async def as_if_unsaved(route):
        state = await (await route.fetch()).json()
        task = {"name": "respond", "result": {"messages": state["values"]["messages"][-1:]}}
        await route.fulfill(json={**state, "tasks": [task]})

    chat = await visit()
    await chat.ask("Hello")
    # A real Stop hits this moment only now and then.
    await chat.page.route("**/state", as_if_unsaved)
    await chat.send("Two beers")
    await expect(chat.trouble).not_to_be_empty()
    await expect(chat.replies.filter(has_text="Draught Beer")).to_have_count(0)


async def test_the_next_party_on_a_shared_tablet_is_not_shown_the_last_ones_allergy(allergic, server, url):
    async with allergic.page.expect_event("load"):
        await allergic.page.goto(f"{url}/chat?assistant=waiter#token={server.token()}")
    await expect((await allergic.ask(QUESTION)).locator(".dish")).to_contain_text("Seafood Pancake")
    await expect(allergic.own).to_have_count(1)


async def test_a_member_whose_token_ran_out_keeps_the_conversation_with_a_new_link(visit, server, url):
    chat = await visit(f"?assistant=waiter#token={server.token('regular')}")
    await chat.ask(ALLERGY)
    await chat.page.route("**/runs/stream", lambda route: route.fulfill(status=401), times=1)
    await chat.send("I'm allergic to milk too")
    await is_told_and_offered_nothing(chat, "expired")
    async with chat.page.expect_event("load"):
        await chat.page.goto(f"{url}/chat?assistant=waiter#token={server.token('regular')}")
    await expect(chat.own).to_contain_text([ALLERGY, "milk"])


async def test_after_kill_9_the_allergy_is_kept_or_the_guest_is_told(visit, server):
    staying, reloading = await visit(), await visit()
    for chat in (staying, reloading):
        await chat.ask(ALLERGY)
    await asyncio.to_thread(server.crash)
    await reloading.page.reload()
    for chat in (staying, reloading):
        await expect(chat.progress).to_be_hidden()
        await chat.send(QUESTION)
        refused = chat.replies.last.locator(".ruled-out", has_text="Seafood Pancake")
        # Whether the development server had saved the allergy depends on its timer.
        await expect(
            refused.or_(chat.trouble.filter(has_text="shrimp")) if server.engine == "dev" else refused
        ).to_be_visible()
        await expect(chat.page.locator(".dish:not(.ruled-out)", has_text="Seafood Pancake")).to_have_count(0)


def test_a_program_is_refused_a_thread_that_a_crash_emptied(server):
    if server.engine != "dev":
        pytest.skip("Postgres keeps a thread and its messages together")
    thread = server.new_thread(KEY)
    reply = server.say(KEY, thread, ALLERGY)["messages"][-1]["id"]
    saved = server.logs / ".langgraph_api"
    while reply.encode() not in b"".join(file.read_bytes() for file in saved.glob(".langgraph_ops.pckl")):
        time.sleep(0.2)
    for file in saved.glob(".langgraph_checkpoint*"):
        file.unlink()
    server.crash()
    assert refusal(server.http(KEY).post(f"/threads/{thread}/runs/wait", json=turn(QUESTION))) == (404, "not_found")


async def test_after_a_new_key_and_a_reload_the_guest_is_told_until_they_answer(allergic, server):
    await asyncio.to_thread(server.crash, HANSANG_API_KEY=f"{KEY}-new")
    await allergic.page.reload()
    await is_told_and_offered_nothing(allergic)
    await allergic.page.reload()
    await allergic.send(QUESTION)
    await is_told_and_offered_nothing(allergic)
    await allergic.ask(ALLERGY)
    await is_refused_the_dish(allergic)
