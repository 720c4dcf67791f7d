"""Which assistants a link opens, whose conversations it shows, and the thumbs under replies."""

import uuid

import pytest
from playwright.async_api import expect

from hansang.server.access import tokens
from hansang.service.feedback import FEEDBACK
from tests.support.browser import DESKTOP, Chat
from tests.support.deployment import KEY

pytestmark = pytest.mark.integration


@pytest.fixture
def url(browser, locked):
    return locked.urls[0]


@pytest.fixture
def team(locked):
    """The name of a group, and of an assistant that is open to it alone."""
    name, assistants = f"team-{uuid.uuid4().hex[:8]}", locked.sdk().assistants
    made = assistants.create("waiter", name=name, metadata={"groups": [name]})
    yield name
    assistants.delete(made["assistant_id"])


async def test_a_member_is_offered_their_teams_assistant_and_the_next_person_sees_nothing_of_it(
    visit, locked, url, team, monkeypatch
):
    monkeypatch.setenv("HANSANG_API_KEY", KEY)
    token, _ = tokens.for_guest(team, "access", 600, groups=[team])
    chat = await visit(f"#token={token}", device=DESKTOP)
    await chat.page.get_by_label("Assistant").select_option(label=team)
    await chat.ask("I'm allergic to shrimp.")

    other = Chat(await chat.page.context.new_page())
    await other.page.goto(f"{url}/chat#token={locked.token()}")
    for tab in (other, chat):
        await expect(tab.page.locator("#welcome")).to_be_visible()
        await expect(tab.page.locator("option", has_text=team).or_(tab.chips).or_(tab.own)).to_have_count(0)

    expired, _ = tokens.for_guest(team, "access", -60, groups=[team])
    await other.page.goto(f"{url}/chat#token={expired}")
    await expect(other.trouble).to_contain_text("Your personal link has expired")
    await other.button("Go on as a new guest").click()
    await expect(other.page.locator("#welcome")).to_be_visible()


async def test_a_thumb_shows_once_the_server_has_it_and_a_tap_gets_none(visit, locked):
    def ratings():
        found = locked.sdk().store.search_items(FEEDBACK, filter={"thread": thread})["items"]
        return [item["value"]["rating"] for item in found]

    chat = await visit()
    await expect(chat.page.locator("#welcome")).to_contain_text("can read conversations")
    await chat.ask("What's for dessert?")
    thread = await chat.page.evaluate("JSON.parse(localStorage['hansang.1.thread.waiter'])")
    up, down = chat.button("Helpful"), chat.button("Not helpful")
    await chat.page.route("**/chat/feedback", lambda route: route.abort(), times=1)
    await down.click()
    await expect(chat.replies).to_contain_text("Not saved")
    await expect(down).to_have_attribute("aria-pressed", "false")
    await up.click()
    await down.dblclick()
    await expect(down).to_have_attribute("aria-pressed", "true")
    assert ratings() == ["down"]
    await chat.replies.locator(".add").first.click()
    await expect(chat.replies).to_have_count(2)

    async with chat.page.expect_response("**/guests/assistants*") as listing:
        await chat.page.reload()
    assert [each["id"] for each in (await (await listing.value).json())["assistants"]] == ["waiter"]
    await expect(chat.replies).to_have_count(2)
    await expect(down).to_have_attribute("aria-pressed", "true")
    await expect(up).to_have_attribute("aria-pressed", "false")
    await down.click()
    await expect(down).to_have_attribute("aria-pressed", "false")
    assert ratings() == []
