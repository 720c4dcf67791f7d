"""The staff screen and the owner's Tables tab, with tickets from real turns."""

import asyncio
import io
import re

import pypdfium2
import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE, Chat
from tests.support.deployment import KEY
from tests.support.tickets import restaurant_on

pytestmark = pytest.mark.integration

MARKUP = "<img src=x onerror=alert(1)>"
COUNT_LOOPS = """
const { start, stop } = AudioBufferSourceNode.prototype;
window.loops = 0;
AudioBufferSourceNode.prototype.start = function () { loops += this.loop; start.call(this); };
AudioBufferSourceNode.prototype.stop = function () { loops -= this.loop; stop.call(this); };
"""


@pytest.fixture
def restaurant(locked):
    with restaurant_on(locked) as restaurant:
        yield restaurant


@pytest.fixture
async def open_page(browser, locked):
    contexts, faults = [], []

    async def open_page(path, device, locale="en-US", **options):
        contexts.append(await browser.new_context(**device, locale=locale, reduced_motion="reduce", **options))
        page = await contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        await page.add_init_script(COUNT_LOOPS)
        await page.goto(f"{locked.urls[1]}/{path}")
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


async def talk(restaurant, *args, **options):
    return await asyncio.to_thread(restaurant.talk, *args, **options)


def scanned(image):
    return [code.text for code in zxingcpp.read_barcodes(image)]


async def test_staff_handle_an_order_a_late_allergy_a_call_and_an_emergency(open_page, restaurant):
    page = await open_page(f"staff#token={restaurant.staff_token()}", PHONE)
    desk = await open_page(f"staff#token={restaurant.staff_token()}", DESKTOP, "ko-KR", color_scheme="dark")
    told = await talk(restaurant, "7", "My son is allergic to peanuts", "Two japchae, please", "Send the order", "Yes")
    order = page.locator(".ticket.order")
    await expect(order).to_contain_text(re.compile(r"Table 7.*Allergy: peanuts? \(son\).*2 ×Japchae.*26,000"))
    await expect(desk.locator(".ticket.order")).to_contain_text(re.compile(r"7번 테이블.*땅콩 \(아들\).*잡채"))

    # The button stays under a finger that is already down when a call comes in above it.
    accept = button(order, "Accept")
    await accept.hover()
    place = await accept.bounding_box()
    await page.mouse.down()
    called = await talk(restaurant, MARKUP, "Call a waiter")
    await expect(page.locator(".ticket.call")).to_contain_text(re.compile(f"{re.escape(MARKUP)}.*No allergy told"))
    assert "I've called our staff" in called["messages"][-1]["content"]
    assert await accept.bounding_box() == pytest.approx(place, abs=1)
    await page.mouse.up()
    await expect(desk.locator(".ticket.order")).to_contain_text("처리 중")

    await talk(restaurant, "7", "I'm allergic to sesame", thread=told["thread"])
    await expect(page.locator(".ticket.allergy")).to_contain_text(re.compile("Hold these dishes.*Japchae"))
    await expect(order).to_contain_text("sesame (told after ordering)")
    await button(page, "Got it").click()
    await page.wait_for_function("() => loops === 0")
    await page.evaluate("scrollTo(0, 0)")
    await Chat(page).check_screen()
    await Chat(desk).check_screen()

    await talk(restaurant, "3", "My friend can't breathe and her lips are swelling")
    await expect(page.get_by_role("alertdialog")).to_contain_text("Table 3")
    await page.keyboard.press("Escape")
    await Chat(page).check_screen()
    assert await page.evaluate("loops") == 1
    await button(desk, "지금 갈게요").click()
    await expect(page.get_by_role("alertdialog")).to_be_hidden()
    assert await page.evaluate("loops") == 0
    await expect(page.locator(".ticket .kind")).to_have_text(["Emergency", "Allergy", "Call", "Order"])

    await button(order, "Refuse").click()
    await button(page, "Cancel").click()
    assert restaurant.orders()[0]["state"] == "accepted"
    await button(order, "Refuse").click()
    await button(page.get_by_role("dialog"), "Refuse").click()
    await button(page, "Done").click()
    await expect(desk.locator(".ticket .kind")).to_have_text(["응급", "알레르기"])
    assert restaurant.orders()[0]["state"] == "refused"


async def test_the_screen_keeps_its_token_marks_dishes_and_says_when_it_cannot_be_trusted(open_page, restaurant):
    page = await open_page(f"staff#token={restaurant.staff_token()}", PHONE)
    status = page.locator("#status")
    await expect(status).to_contain_text(re.compile("sound", re.IGNORECASE))
    await page.reload()
    assert "token" not in page.url
    await button(page, "Sold out").click()
    await expect(status).to_have_text("Connected. Sound is on.")
    await expect(page.locator(".dishes li").first).to_contain_text("Sold out on the menu itself")
    await page.get_by_label("Find a dish").fill("잡 채")
    await button(page, "Mark sold out: Japchae").click()
    await expect(button(page, "Bring back: Japchae")).to_be_visible()
    await Chat(page).check_screen()

    hanging = []
    await page.route("**/tickets?*", lambda route: hanging.append(route))
    asked = await talk(restaurant, "7", "One japchae, please")
    assert "sold out" in asked["messages"][-1]["content"] and asked["answer"]["order"]["lines"] == []
    await expect(status).to_contain_text("NO CONNECTION")
    assert await page.evaluate("loops") == 1
    await page.unroute_all(behavior="ignoreErrors")
    await expect(status).to_contain_text("Connected")

    # A screen that was left on the list of dishes turns to a call by itself.
    await page.evaluate("() => { const later = performance.now() + 60_000; performance.now = () => later; }")
    await talk(restaurant, "7", "Call a waiter")
    await expect(button(page, "Done")).to_be_in_viewport()

    token = restaurant.staff_token(replace=True)
    await expect(status).to_contain_text("NO LONGER WORKS")
    await page.goto(f"{page.url}#token={token}")
    await button(page, "Done").click()
    await expect(page.get_by_text("Nothing is waiting.")).to_be_visible()


async def test_the_owner_makes_tables_and_prints_cards_that_scan(open_page, restaurant, locked):
    page = await open_page("owner#tables", DESKTOP)
    await page.get_by_label("Owner's key").fill(KEY)
    await button(page, "Sign in").click()
    await expect(page.get_by_role("combobox")).to_have_value(restaurant.assistant)
    await expect(page.get_by_text("phones can't open these QR codes")).to_be_visible()
    for role, typed, count in (("spinbutton", "4", 4), ("textbox", f"창가 1, 2, {MARKUP},", 6)):
        await page.get_by_role(role).fill(typed)
        await page.keyboard.press("Enter")
        await expect(page.locator(".table-list li")).to_have_count(count)

    async def printed(name):
        await page.evaluate("() => { window.isPrinting = false; window.print = () => (isPrinting = true); }")
        await button(page, name).click()
        assert await page.evaluate("isPrinting")
        pages = pypdfium2.PdfDocument(await page.pdf(format="A4"))
        links = [link for each in pages for link in scanned(each.render(2).to_pil())]
        return links, " ".join(each.get_textpage().get_text_range() for each in pages)

    def table_at(link):
        address, code = link.split("#table=")
        assert address == f"{locked.urls[1]}/chat?assistant={restaurant.assistant}"
        return locked.http().post("/guests/token", json={"table": code}).json().get("table")

    links, text = await printed("Print all")
    assert sorted(map(table_at, links)) == ["1", "2", "3", "4", MARKUP, "창가 1"]
    assert "Moonlit Porch" in text and "달빛마루" in text and "Staff" not in text

    for action in ("New code: Table 2", "Remove: Table 3"):
        await button(page, action).click()
        await button(page.get_by_role("dialog"), action.split(":")[0]).click()
        await expect(page.locator("#notice")).to_contain_text(action.split(": ")[1])
    assert set(map(table_at, links)) == {None, "1", "4", MARKUP, "창가 1"}
    assert [table_at(link) for link in (await printed("Print: Table 2"))[0]] == ["2"]

    await button(page, "Replace the link").click()
    await button(page.get_by_role("dialog"), "Replace the link").click()
    await expect(page.locator("#notice")).to_contain_text("The link was replaced")
    picture = Image.open(io.BytesIO(await page.locator(".staff-link .qr").screenshot()))
    assert scanned(picture) == [f"{locked.urls[1]}/staff#token={restaurant.staff_token()}"]

    await talk(restaurant, "1", "One japchae, please", "Send the order", "Yes")
    await button(page, "Refresh").click()
    await expect(page.locator(".latest-orders")).to_contain_text("Japchae × 1")
    await Chat(page).check_screen()
    await page.set_viewport_size(PHONE["viewport"])
    await button(page, "한국어").click()
    await expect(page.locator(".latest-orders")).to_contain_text("잡채 × 1")
    await Chat(page).check_screen()
