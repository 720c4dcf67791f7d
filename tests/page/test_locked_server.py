"""The page as it is deployed: guest tokens and a model, on `langgraph dev` and on the Postgres stack."""

import asyncio
import json
import re
import threading
from contextlib import contextmanager

import pytest
from playwright.async_api import expect

from hansang.server.access import tokens
from tests.support.browser import DESKTOP
from tests.support.cli import hansang
from tests.support.deployment import ENGINES, KEY, deployment
from tests.support.openai_double import Failure, OpenAIDouble, Reply, prompt_text, schema_name

pytestmark = pytest.mark.integration

READER = "?assistant=router_rag"
MILES = "When do miles expire?"
TURNS_A_DAY = 5
MARKUP = "<img src=/seen onerror=alert(1)><b>bold</b> ![x](/seen) [link](javascript:alert(1))"
STORED_GUEST = "hansang.1.guest"


class Model(OpenAIDouble):
    """Finds and cites the rule on miles. `will` scripts what it writes; `writing` holds it back while cleared."""

    def __init__(self):
        super().__init__()
        self.writing = threading.Event()

    def respond(self, request):
        passages = re.findall(r'<passage number="(\d+)"(.*?)</passage>', prompt_text(request), re.DOTALL)
        number = next((int(number) for number, text in passages if "seven years" in text), 1)
        if schema_name(request) == "Route":
            return {"searches": [{"query": MILES}]}
        if schema_name(request) == "Grades":
            return {"relevant": [number]}
        self.writing.wait()
        return self.script.pop(0) if self.script else f"Miles expire after **seven years** [{number}]."


@pytest.fixture(scope="module")
def double():
    with Model() as double:
        yield double


@pytest.fixture(autouse=True)
def model(double):
    double.script.clear()
    double.requests.clear()
    double.writing.set()
    yield double
    double.writing.set()


@pytest.fixture(scope="module", params=ENGINES)
def server(request, browser, double):
    settings = {
        "OPENAI_BASE_URL": double.url,
        "HANSANG_PUBLIC_ASSISTANTS": "waiter,router_rag",
        "HANSANG_GUEST_TURNS_A_DAY": str(TURNS_A_DAY),
    }
    with deployment(request.param, instances=1, **settings) as server:
        yield server


@pytest.fixture
def url(server):
    return server.urls[0]


def endless():
    return Reply("Miles expire after seven years [1]. " * 500, seconds_a_token=0.1)


async def stored_guest(chat):
    return json.loads(await chat.page.evaluate("key => localStorage[key]", STORED_GUEST))


async def store_guest(chat, guest):
    await chat.page.evaluate("([key, value]) => localStorage[key] = value", [STORED_GUEST, json.dumps(guest)])


async def test_only_public_assistants_are_offered(visit):
    chat = await visit("")
    await expect(chat.page.locator("option")).to_have_count(2)
    await expect((await visit("?assistant=react_agent")).trouble).to_contain_text("isn’t here")


async def test_a_turn_shows_its_step_then_streams_checked_sentences_then_gives_their_sources(visit, model):
    model.writing.clear()
    text = "Miles expire after **seven years** [1][9]. Expired miles cannot be restored [1]."
    model.will(Reply(text, seconds_a_token=0.3))
    chat = await visit(READER)
    await chat.send(MILES)
    await expect(chat.progress).to_have_text("Writing…")
    # Holding the stored reply back leaves the whole draft on the screen.
    held = asyncio.get_running_loop().create_future()
    await chat.page.route("**/state", lambda route: held.set_result(route), times=1)
    model.writing.set()
    await expect(chat.progress).to_have_text("Miles expire after seven years1.")
    state = await asyncio.wait_for(held, 30)
    draft = await chat.progress.text_content()
    await state.continue_()
    await expect(chat.replies.locator(".text strong")).to_have_text("seven years")
    assert draft == await chat.replies.locator(".text").text_content()
    assert draft == "Miles expire after seven years1. Expired miles cannot be restored2."


async def test_the_keyboard_opens_a_source_to_its_passage(visit):
    reply = await (await visit(READER, device=DESKTOP)).ask(MILES)
    await reply.get_by_role("button", name="Open source 1").press("Enter")
    await expect(reply.locator("summary")).to_be_focused()
    await expect(reply.locator(".heading:visible")).to_contain_text("Expiry")
    await expect(reply.locator("mark:visible")).to_contain_text("seven years")


async def test_stop_ends_the_run_on_the_server_and_the_thread_goes_on(visit, model, server):
    model.will(endless())
    chat = await visit(READER)
    await chat.send(MILES)
    await expect(chat.progress).to_contain_text("seven years")
    await chat.button("Stop").click()
    await expect(chat.trouble).to_contain_text("Stopped")
    await expect(chat.own.get_by_text("Not answered")).to_be_visible()
    guest = server.sdk((await stored_guest(chat))["token"])
    assert [run["status"] for run in guest.runs.list(guest.threads.search()[0]["thread_id"])] == ["interrupted"]
    await expect(await chat.ask("And when do my miles expire?")).to_contain_text("seven years")


async def test_a_reload_keeps_the_conversation_and_the_turn_in_progress(visit, model):
    chat = await visit(READER)
    await chat.ask(MILES)
    model.writing.clear()
    await chat.send("Tell me again")
    await expect(chat.progress).to_have_text("Writing…")
    await chat.page.reload()
    await expect(chat.replies.locator("summary")).to_have_count(1)
    await expect(chat.button("Stop")).to_be_visible()
    model.writing.set()
    await expect(chat.replies.locator("summary")).to_have_count(2)
    await expect(chat.own).to_have_count(2)


@pytest.mark.parametrize("failure", [Failure(401, "invalid_api_key"), Reply("Half a reply", dies_midway=True)])
async def test_a_failed_turn_can_be_tried_again_and_its_question_shows_once(visit, model, failure):
    model.will(failure)
    chat = await visit(READER)
    await chat.send(MILES)
    await expect(chat.trouble).to_contain_text("Something went wrong")
    await expect(chat.page.locator("main")).not_to_contain_text(re.compile("Half|OPENAI_|model"))
    await chat.button("Try again").click()
    await expect(chat.replies).to_contain_text("seven years")
    await chat.page.reload()
    await expect(chat.replies).to_have_count(1)
    await expect(chat.own).to_have_count(1)


async def test_a_message_that_never_arrived_stays_marked_as_unanswered(visit):
    chat = await visit(READER)
    await expect(chat.box).to_be_visible()
    await chat.page.context.set_offline(True)
    await chat.send("I'm allergic to shrimp.")
    await expect(chat.trouble).to_contain_text("connection was lost")
    await chat.page.context.set_offline(False)
    await chat.ask(MILES)
    await expect(chat.own.first.get_by_text("Not answered")).to_be_visible()
    await expect(chat.own.last.get_by_text("Not answered")).to_be_hidden()


async def test_trying_again_after_a_lost_connection_fetches_the_reply_without_asking_twice(visit, model):
    chat = await visit(READER)
    await chat.page.route("**/state", lambda route: route.abort(), times=1)
    await chat.send(MILES)
    await expect(chat.trouble).to_contain_text("connection was lost")
    calls = len(model.requests)
    await chat.button("Try again").click()
    await expect(chat.replies).to_contain_text("seven years")
    assert len(model.requests) == calls


async def test_an_expired_token_is_renewed_unnoticed(visit, monkeypatch):
    chat = await visit(READER)
    await chat.ask(MILES)
    monkeypatch.setenv("HANSANG_API_KEY", KEY)
    guest = await stored_guest(chat)
    expired, _ = tokens.for_guest(tokens.claims_of(guest["token"], "access")["sub"], "access", seconds=-60)
    await store_guest(chat, guest | {"token": expired})
    await chat.ask("Tell me again")
    await chat.page.reload()
    await expect(chat.replies).to_have_count(2)


@pytest.mark.parametrize("loss", ["token", "thread"])
async def test_a_guest_who_was_forgotten_is_told_and_can_start_again(visit, server, loss):
    chat = await visit(READER)
    await chat.ask(MILES)
    if loss == "token":
        await store_guest(chat, {"token": f"{tokens.GUEST_PREFIX}old", "renewal": f"{tokens.GUEST_PREFIX}old"})
    else:
        guest = server.sdk((await stored_guest(chat))["token"])
        guest.threads.delete(guest.threads.search()[0]["thread_id"])
    await chat.send("Tell me again")
    await expect(chat.trouble).to_contain_text("This conversation has expired. Please start a new one.")
    await chat.button("Start a new conversation").click()
    await expect(chat.box).to_have_value("Tell me again")
    await chat.button("Send").click()
    await expect(chat.replies).to_have_count(1)


async def test_a_link_with_the_owners_token_signs_that_guest_in_and_hides_the_token(visit, server):
    token = server.token()
    chat = await visit(f"{READER}#token={token}")
    await chat.ask(MILES)
    assert token not in chat.page.url
    assert len(server.sdk(token).threads.search()) == 1


async def test_a_message_that_is_too_long_comes_back_to_be_edited(visit):
    chat = await visit(READER)
    await chat.send("miles " * 2000 + "?")
    await chat.button("Edit the message").click()
    await expect(chat.box).to_have_value("miles " * 2000 + "?")
    await expect(chat.own).to_have_count(0)


async def test_a_guest_over_the_limit_is_told_in_their_language(visit):
    chat = await visit(READER, locale="ko-KR")
    for turn in range(TURNS_A_DAY):
        await chat.ask(f"{MILES} {turn}")
    await chat.send(MILES)
    await expect(chat.trouble).to_contain_text("지금은 메시지를 더 보낼 수 없어요")


async def test_markup_from_a_guest_a_model_or_a_document_stays_text(visit, model, server, tmp_path):
    (tmp_path / "<i>rules.txt").write_text(f"Miles expire after seven years {MARKUP}", "utf-8")
    hansang("ingest", tmp_path / "<i>rules.txt", "--collection", "markup")
    with public_assistant(server, "router_rag", collection="markup") as link:
        model.will(f"Miles expire after seven years {MARKUP} [1].")
        chat = await visit(link)
        reply = await chat.ask(f"{MILES} {MARKUP}")
    await expect(chat.page.locator("h1")).to_have_text(MARKUP)
    await expect(reply.locator(".text")).to_contain_text("<b>bold</b>")
    await expect(reply.locator("details")).to_contain_text(re.compile(r"<i>rules\.txt.*<b>bold</b>"))
    await expect(chat.page.locator(":is(h1, #messages) :is(img, b, i, a)")).to_have_count(0)


async def test_markup_from_a_menu_stays_text_and_its_add_on_is_ordered_with_no_model_call(
    visit, model, server, tmp_path
):
    (tmp_path / "menu.csv").write_text(f"Name,Price,Description\nNoodles,9.50,{MARKUP}. Add egg 1.25\n", "utf-8")
    hansang("menu", "publish", tmp_path / "menu.csv", "--url", server.urls[0], "--name", "markup", HANSANG_API_KEY=KEY)
    with public_assistant(server, "waiter", menu="markup") as link:
        chat = await visit(link)
        await chat.open("menu")
        await chat.button("Add Noodles").click()
        await chat.popup.get_by_label("egg").check()
        await chat.button("Add to the order").click()
        await expect(chat.status).to_contain_text("10.75")
    await expect(chat.page.locator(".dish")).to_contain_text(["<img src=/seen onerror=alert(1)>"] * 2)
    await expect(chat.page.locator(":is(#messages, #pane, #status) :is(img, b, a)")).to_have_count(0)
    assert model.requests == []


async def test_a_failed_turn_is_explained_in_the_pages_language_with_no_setting_or_path(visit, server):
    with public_assistant(server, "router_rag", collection="missing") as link:
        chat = await visit(link, locale="ko-KR")
        await chat.send("환불 되나요?")
        await expect(chat.trouble).to_contain_text("문제가 생겨")
    assert not re.search("[A-Za-z]", await chat.trouble.inner_text())


async def test_the_page_says_when_a_sample_answers_and_only_then(visit, server, tmp_path):
    (tmp_path / "menu.csv").write_text("Name,Price\nNoodles,9.50\n", "utf-8")
    hansang("menu", "publish", tmp_path / "menu.csv", "--url", server.urls[0], "--name", "own", HANSANG_API_KEY=KEY)
    hansang("ingest", tmp_path / "menu.csv", "--collection", "own")
    for graph, option, notice in (("waiter", "menu", "Sample menu"), ("router_rag", "collection", "Sample documents")):
        await expect((await visit(f"?assistant={graph}")).page.locator("#sample")).to_contain_text(notice)
        for name in ("sample", "own"):
            with public_assistant(server, graph, **{option: name}) as link:
                assert server.http().get(f"/chat/sample{link}").json() == {"in_use": name == "sample"}
                await expect((await visit(link)).page.locator("#sample")).to_be_visible(visible=name == "sample")


@contextmanager
def public_assistant(server, graph, **context):
    """Gives the link to an assistant whose name is markup."""
    assistants = server.sdk().assistants
    made = assistants.create(graph, name=MARKUP, context=context, metadata={"public": True})
    try:
        yield f"?assistant={made['assistant_id']}"
    finally:
        assistants.delete(made["assistant_id"])
