"""A guest at a table, from the scan to the staff's answer. Each test is a whole visit."""

import json
import re
import uuid
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from hansang.menu import published
from hansang.menu.source import sample_menu
from hansang.service import tickets
from tests.support.browser import DESKTOP, PHONE
from tests.support.deployment import KEY

pytestmark = pytest.mark.integration

SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}
RUNS = "**/runs/stream"
on_one_engine = pytest.mark.parametrize("locked", ["dev"], indirect=True)


class Restaurant:
    """What its owner and its staff do."""

    def __init__(self, server):
        self.server, self.name, self.http, self.sdk = server, f"page-{uuid.uuid4().hex}", server.http(KEY), server.sdk()
        for namespace, value in published.items_holding(published.contents_of(sample_menu())):
            self.sdk.store.put_item(namespace, self.name, value, index=False)
        made = self.sdk.assistants.create("waiter", name="Maru", context={"menu": self.name}, metadata={"public": True})
        self.assistant = made["assistant_id"]
        self.link = f"?assistant={self.assistant}"

    def code(self, table):
        """The link in the table's QR code."""
        tables = self._post(f"/owner/restaurants/{self.name}/tables", names=[table]).json()
        return f"{self.link}#table={next(each['code'] for each in tables if each['name'] == table)}"

    def replace_code(self, table):
        self._post(f"/owner/restaurants/{self.name}/table-code", name=table)

    def tickets(self, kind=None):
        items = self.sdk.store.search_items(tickets.TICKETS, filter={"restaurant": self.name}, limit=100)["items"]
        return sorted((each["value"] for each in items if kind in (None, each["value"]["kind"])), key=lambda t: t["at"])

    def receive(self):
        self._post(f"/staff/restaurants/{self.name}/received", ids=[ticket["id"] for ticket in self.tickets()])

    def mark(self, ticket, state):
        self._post(f"/staff/restaurants/{self.name}/tickets/{ticket['id']}", state=state)

    def let_a_minute_pass(self, ticket):
        at = (datetime.now(UTC) - timedelta(minutes=1)).isoformat()
        self.sdk.store.put_item(tickets.TICKETS, ticket["id"], ticket | {"at": at}, index=False)

    def close(self):
        self.sdk.assistants.delete(self.assistant)
        for ticket in self.tickets():
            self.sdk.store.delete_item(tickets.TICKETS, ticket["id"])
        for namespace in (published.STAMPS, published.CONTENTS):
            self.sdk.store.delete_item(namespace, self.name)

    def _post(self, path, **body):
        return self.http.post(path, json=body).raise_for_status()


@pytest.fixture
def url(browser, locked):
    return locked.urls[0]


@pytest.fixture
def restaurant(locked):
    restaurant = Restaurant(locked)
    yield restaurant
    restaurant.close()


def ticket(chat, title):
    return chat.page.locator(".ticket", has_text=title).locator("visible=true").last


async def add(chat, dish, label="Add {}"):
    await chat.open("menu")
    await chat.button(label.format(dish)).last.click()
    await expect(chat.status.locator(".text")).to_contain_text(dish)


async def scan(chat, url, link):
    async with chat.page.expect_event("load"):
        await chat.page.goto(f"{url}/chat{link}")


async def change_stored(chat, key, change):
    key = f"hansang.1.{key}"
    value = change(json.loads(await chat.page.evaluate("key => localStorage[key]", key)))
    await chat.page.evaluate("([key, value]) => localStorage[key] = value", [key, json.dumps(value)])


async def test_an_order_is_confirmed_sent_once_and_followed_to_its_end(visit, restaurant):
    chat = await visit(restaurant.code("7"), device=SMALL_PHONE)
    await expect(chat.seat).to_contain_text("Table 7")
    assert "#" not in chat.page.url
    await chat.ask("I'm allergic to shrimp.")
    await add(chat, "Potato Pancake")
    await chat.open("order")
    await chat.sheet.get_by_role("button", name="Send the order").dblclick()
    confirmation = chat.replies.last.locator(".confirmation")
    await expect(confirmation).to_contain_text(re.compile("Potato Pancake.*12,000.*shrimp", re.DOTALL))
    await expect(chat.sheet).to_be_hidden()
    await chat.check_screen()
    assert restaurant.tickets() == []

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await chat.page.route(RUNS, lose_the_reply, times=1)
    await chat.page.locator(".confirm").dblclick()
    await expect(chat.trouble).to_contain_text("may not have been sent")
    await expect(chat.page.locator(".ticket")).to_have_count(0)
    await chat.button("Try again").click()
    await expect(ticket(chat, "Order 1")).to_contain_text("Waiting for the staff")
    await expect(chat.page.locator("#dock [data-pane=order]")).to_have_text("Order")
    [first] = restaurant.tickets()
    restaurant.let_a_minute_pass(first)
    await expect(ticket(chat, "Order 1")).to_contain_text("tell the staff")
    restaurant.mark(first, "accepted")

    await chat.open("order")
    await expect(chat.sheet.locator(".sent")).to_contain_text(re.compile("Accepted.*1 × Potato Pancake.*12,000"))
    await expect(chat.sheet.locator(".stepper")).to_have_count(0)
    await chat.check_screen()
    await chat.button("Order more").click()
    await add(chat, "Japchae")
    await chat.open("order")
    await expect(chat.sheet.locator(".lines li")).to_have_count(1)
    await chat.sheet.get_by_role("button", name="Send the order").click()
    await chat.page.locator(".confirm:visible").click()
    await expect(ticket(chat, "Order 2")).to_be_visible()

    await chat.button("New conversation").click()
    restaurant.mark(restaurant.tickets()[1], "refused")
    await chat.page.reload()
    await expect(ticket(chat, "Order 2")).to_contain_text("Refused")
    await chat.check_screen()
    await chat.button("Hide: Order 2").click()
    await expect(chat.page.locator("#tickets .ticket")).to_have_text([re.compile("Order 1.*Accepted")])


@on_one_engine
async def test_a_call_and_an_alert_count_as_made_only_once_a_staff_screen_has_them(visit, restaurant):
    chat = await visit(restaurant.code("창가"), device=DESKTOP, locale="ko-KR", color_scheme="dark")
    await chat.button("직원 호출").dblclick()
    await expect(ticket(chat, "직원 호출")).to_contain_text("기다리고")
    restaurant.receive()
    await expect(ticket(chat, "직원 호출")).to_contain_text("전달됐어요")

    await chat.page.context.set_offline(True)
    await chat.button("도움").click()
    await expect(chat.sheet.locator("a[href='tel:119']")).to_be_in_viewport(ratio=1)
    await chat.button("응급 상황: 직원에게 알리기").click()
    await expect(chat.status).to_contain_text("직원이 모를 수 있어요")
    await expect(chat.sheet.locator(".tickets")).to_contain_text("상태를 확인할 수 없어요")
    await chat.check_screen()
    await chat.page.context.set_offline(False)
    await chat.status.get_by_role("button").click()
    await expect(chat.replies.last.get_by_role("alert")).to_be_focused()
    await expect(chat.replies.locator(".rating")).to_have_count(0)
    await expect(ticket(chat, "응급 알림")).to_contain_text("아직 직원에게 전달되지 않았어요")
    await chat.check_screen()
    restaurant.receive()
    await expect(ticket(chat, "응급 알림")).to_contain_text("전달됐어요")
    assert [(each["kind"], each["table"]) for each in restaurant.tickets()] == [("call", "창가"), ("emergency", "창가")]


async def test_a_table_lasts_through_renewals_until_its_code_is_replaced_or_the_meal_is_over(visit, restaurant, url):
    chat = await visit(restaurant.code("1"))
    await chat.ask("I'm allergic to shrimp.")
    await add(chat, "Potato Pancake")
    await change_stored(chat, "guest", lambda guest: guest | {"seated": guest["seated"] | {"token": "guest1_old"}})
    async with chat.page.expect_response(lambda response: "chat/tickets" in response.url and response.ok) as answer:
        await chat.page.reload()
    assert (await (await answer.value).json())["table"] == "1"

    restaurant.replace_code("1")
    await chat.page.reload()
    await expect(chat.seat).to_contain_text("no longer works")
    await chat.open("order")
    await expect(chat.sheet).to_contain_text("show this to the staff")
    await expect(chat.sheet.get_by_role("button", name="Send the order").or_(chat.button("Call staff"))).to_have_count(
        0
    )
    await scan(chat, url, restaurant.code("1"))
    await expect(chat.seat).to_have_text(re.compile("Table 1.*Call staff$"))
    await expect(chat.own).to_have_count(2)

    await scan(chat, url, restaurant.code("2"))
    await expect(chat.popup).to_contain_text("1 × Potato Pancake")
    await chat.check_screen()
    await chat.button("Keep them").click()
    await expect(chat.seat).to_contain_text("Table 2")
    await expect(chat.page.locator("#dock")).to_contain_text("12,000")

    for key in ("seat", f"visit.{restaurant.assistant}"):
        await change_stored(chat, key, lambda kept: kept | {"at": kept["at"] - 7 * 3600 * 1000})
    await chat.page.reload()
    await expect(chat.seat).to_have_text(re.compile("^To order or call the staff, scan"))
    await scan(chat, url, restaurant.code("2"))
    await chat.button("Start a new order").click()
    await expect(chat.seat).to_contain_text(re.compile("Table 2.*new conversation"))
    await expect(chat.chips).to_contain_text("shrimp")
    await expect(chat.own).to_have_count(0)


@on_one_engine
async def test_a_wrong_code_leaves_a_working_page_with_no_table(visit, restaurant):
    chat = await visit(f"{restaurant.link}#table={'x' * 500}")
    await expect(chat.seat).to_contain_text("scan the one on your table again")
    await expect((await chat.ask("What's for dessert?")).locator(".dish").first).to_be_visible()


@on_one_engine
async def test_a_member_who_scans_stays_who_they_are_until_they_choose_otherwise(visit, restaurant, locked, url):
    chat = await visit(f"{restaurant.link}#token={locked.token()}")
    await chat.ask("I'm allergic to shrimp.")
    await scan(chat, url, restaurant.code("3"))
    await expect(chat.seat).to_contain_text("personal link")
    await expect(chat.own).to_have_count(1)
    await chat.check_screen()
    await chat.button("Go on as a new guest").click()
    await expect(chat.seat).to_contain_text("Table 3")
    await chat.send("Can I have the Seafood Pancake?")
    await expect(chat.trouble).to_contain_text(re.compile("no longer remembers.*shrimp"))
