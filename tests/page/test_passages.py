"""How cited passages are shown. The threads are written here, so that the search's choices don't matter."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE

pytestmark = pytest.mark.integration

SURE, CLOSEST = "The documents say:", "I'm not sure that this answers it, but the closest passage says:"
RULE = "Kayaks must be back by sunset."
PROSE = f"Boats go out from 9 a.m. {RULE} Late returns cost extra.\n- Bring a hat"
ROWS = [
    "Boat: Kayak | Hour: 12,000 | Deposit: 30,000",
    "Boat: Canoe | Hour: 15,000 | Half day: 40,000 | Deposit: 50,000",
    "Boat: Raft",
]
WIDE = [
    " | ".join([f"선박: {boat}", *(f"{month}월 요금: {month * 11_000:,}원" for month in range(1, 10))])
    + " | 비고: 구명조끼를 입지 않으면 탈 수 없고, 해가 지기 전에 돌아와야 합니다"
    for boat in ("카약", "카누", "돛단배")
]
TOTAL = "Hour, over 2 rows: largest 15,000 (Canoe); smallest 12,000 (Kayak); sum 27,000; average 13,500."


@pytest.fixture(scope="module")
def url(browser, open_server):
    return open_server.urls[0]


def cite(passage, quote, heading="Marina > Boat hire", **more):
    return {"source": "marina.pdf", "page": 3, "heading": heading, "passage": passage, "quote": quote, **more}


def old_cite(quote):
    return {"source": "marina.pdf", "page": 3, "quote": quote}


def reply(text, *citations, mode="generative", closest=False):
    answer = {"status": "answered", "language": "en", "mode": mode, "closest": closest, "citations": citations}
    markers = "".join(f"[{number + 1}]" for number in range(len(citations)))
    content = f"{text}\n\nSources:\n{markers} marina.pdf, p. 3"
    return {"type": "ai", "content": content, "response_metadata": {"answer": answer}}


def quoted(citation, opening=SURE):
    text = f"{opening}\n\n{citation['heading']}\n“**{citation['quote']}**” [1]"
    return reply(text, citation, mode="extractive", closest=opening != SURE)


@pytest.fixture
def stored(visit):
    """Opens the page on a thread that has these replies."""

    async def stored(*replies, **options):
        chat = await visit("?assistant=router_rag", **options)
        messages = [each for answer in replies for each in ({"type": "human", "content": "And the boats?"}, answer)]
        state = {"values": {"messages": [{**message, "id": f"m{at}"} for at, message in enumerate(messages)]}}
        await chat.page.route("**/threads/kept/state", lambda route: route.fulfill(json=state))
        await chat.page.route("**/threads/kept/runs", lambda route: route.fulfill(json=[]))
        await chat.page.evaluate("""localStorage["hansang.1.thread.router_rag"] = '"kept"'""")
        await chat.page.reload()
        await expect(chat.replies).to_have_count(len(replies))
        await chat.settled()
        return chat

    return stored


async def tables(element):
    cells = "all => all.map(({rows}) => [...rows].map(({cells}) => [...cells].map(cell => cell.textContent)))"
    return await element.locator("table").evaluate_all(cells)


async def test_with_no_model_the_passage_shows_once_under_its_heading_with_a_sentence_marked(stored):
    shown = (await stored(quoted(cite(PROSE, RULE)))).replies
    await expect(shown.locator(".heading")).to_have_text("Marina › Boat hire")
    await expect(shown.locator("blockquote p")).to_have_text(PROSE.splitlines())
    await expect(shown.locator("mark")).to_have_text(RULE)
    await expect(shown.locator(".place")).to_have_text(re.compile(r"marina\.pdf\s*p\. 3"))
    text = await shown.text_content()
    assert text.count(RULE) == 1 and not re.search(r"\*\*|\[1]|Sources", text)


async def test_sure_and_closest_differ_in_words_and_shape(stored):
    openings = [SURE, CLOSEST, "I can't write a summary, but this is how the document begins:"]
    chat = await stored(*(quoted(cite(PROSE, RULE, heading=""), opening) for opening in openings))
    await expect(chat.replies.locator(".label")).to_have_text(openings)
    await expect(chat.replies.locator(".heading")).to_have_count(0)
    for at, (border, icon) in enumerate([("solid", "#icon-quote"), ("dashed", "#icon-unsure")]):
        await expect(chat.replies.nth(at).locator(".quoted")).to_have_css("border-top-style", border)
        await expect(chat.replies.nth(at).locator(".label use")).to_have_attribute("href", icon)


async def test_a_number_opens_its_source_to_the_heading_and_the_marked_passage(stored):
    citations = cite(PROSE, RULE), cite("\n".join(ROWS), ROWS[1], "Prices")
    chat = await stored(reply("Return by sunset [1]. A canoe is 15,000 [2].", *citations))
    await expect(chat.replies.locator(".passage:visible")).to_have_count(0)
    await chat.button("Open source 1").click()
    await expect(chat.replies.locator("mark:visible")).to_have_text(RULE)
    await expect(chat.replies.locator(".passage:visible")).to_contain_text(re.compile("Boat hire.*Late returns"))
    await chat.button("Open source 2").click()
    await expect(chat.replies.get_by_role("columnheader")).to_have_text(["Boat", "Hour", "Half day", "Deposit"])
    await expect(chat.replies.locator("tr.marked mark")).to_have_text(["Canoe", "15,000", "40,000", "50,000"])


async def test_each_cell_is_under_its_own_heading(stored):
    cases = {
        "\n".join(["Prices, in won:", *ROWS, "Tax is included."]): [
            [
                ["Boat", "Hour", "Half day", "Deposit"],
                ["Kayak", "12,000", "", "30,000"],
                ["Canoe", "15,000", "40,000", "50,000"],
                ["Raft", "", "", ""],
            ]
        ],
        "Kayak | Opens: 9:00 | Note: Rule: no dogs | new\nOpens: 10:00 | staff only": [
            [["", "Opens", "Note", ""], ["Kayak", "9:00", "Rule: no dogs", "new"], ["", "10:00", "", "staff only"]]
        ],
        "Boat: Kayak | Fee: 1 | Fee: 2\nPier: East | Depth: 3 m": [
            [["Boat", "Fee", "Fee"], ["Kayak", "1", "2"]],
            [["Pier", "Depth"], ["East", "3 m"]],
        ],
        "Phone | 555-0100\nPier | East": [[["Phone", "555-0100"], ["Pier", "East"]]],
        "Home | Prices | Contact\nNote: closed in winter.\nNote: no dogs.": [],
    }
    chat = await stored(*(quoted(cite(passage, passage.splitlines()[0])) for passage in cases))
    assert [await tables(each) for each in await chat.replies.all()] == list(cases.values())
    await expect(chat.replies.first.locator("blockquote p")).to_have_text(["Prices, in won:", "Tax is included."])


async def test_the_quote_is_marked_and_not_a_longer_line_that_holds_it(stored):
    chat = await stored(quoted(cite("Boat: Kayak | Hour: 120\nBoat: Kayak | Hour: 12", "Boat: Kayak | Hour: 12")))
    await expect(chat.replies.locator("tr.marked td")).to_have_text(["Kayak", "12"])


async def test_a_computed_passage_says_that_it_is_not_in_the_file(stored):
    computed = cite(TOTAL, TOTAL, computed=True)
    chat = await stored(quoted(computed), reply("It is 27,000 [1].", computed), quoted(cite(PROSE, RULE)))
    await chat.button("Open source 1").click()
    await expect(chat.replies.locator(".computed:visible")).to_contain_text(["Calculated from the table"] * 2)


async def test_a_scanned_passage_says_so_before_and_after_it_is_opened(stored):
    scanned = cite(PROSE, RULE, scanned=True)
    chat = await stored(quoted(scanned), reply("By sunset [1].", scanned), quoted(cite(PROSE, RULE)))
    await expect(chat.replies.locator(".page").filter(has_text="scan")).to_have_count(2)
    await chat.button("Open source 1").click()
    await expect(chat.replies.locator(".scanned:visible")).to_contain_text(["Read from a scan"] * 2)


async def test_a_documents_own_marks_and_markup_stay_text(stored):
    line = "Jackets are required [1] for **all** <b>boats</b>."
    own = cite(f"{line}\nBoat: <i>Kayak</i> [1] | <img src=x>: 2", line, "<u>Rules</u> [1]")
    old = reply(f"{SURE}\n“{line}” [1]", old_cite(line), mode="extractive")
    chat = await stored(quoted(own), old, reply("Wear a jacket [1].", own))
    await chat.button("Open source 1").click()
    await expect(chat.replies.locator("blockquote > p")).to_have_text([line] * 3)
    await expect(chat.replies.locator("button:not(.rating *)")).to_have_count(1)
    await expect(chat.replies.locator("b, i, u, img")).to_have_count(0)


async def test_a_thread_whose_citations_have_only_quotes_still_reads_well(stored):
    text = f"{CLOSEST}\n“…back by sunset…” [1]\n“{ROWS[0]}” [2]"
    extractive = reply(text, old_cite("back by sunset"), old_cite(ROWS[0]), mode="extractive", closest=True)
    chat = await stored(extractive, reply("Be back by sunset [1].\n\nEnjoy!", old_cite(PROSE)))
    await expect(chat.replies.first.locator(".label")).to_have_text(CLOSEST)
    await expect(chat.replies.first.locator("blockquote p")).to_have_text("…back by sunset…")
    assert await tables(chat.replies.first) == [[["Boat", "Hour", "Deposit"], ["Kayak", "12,000", "30,000"]]]
    await chat.button("Open source 1").click()
    await expect(chat.replies.last).to_contain_text(re.compile("Enjoy!.*Bring a hat", re.DOTALL))
    await expect(chat.replies.locator("mark, .heading")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("device", "width"), [(PHONE, 320), (DESKTOP, 1280)], ids=["phone", "desktop"])
async def test_a_wide_table_scrolls_by_itself_and_every_passage_passes_the_scan(stored, device, width, scheme):
    wide, computed = cite("\n".join(WIDE), WIDE[1], "선착장 안내 > 월별 요금"), cite(TOTAL, TOTAL, computed=True)
    cornered = cite("Kayak | Hour: 1\nCanoe | Hour: 2", "Canoe | Hour: 2")
    replies = quoted(wide), quoted(cornered, CLOSEST), quoted(computed), reply("See [1][2].", wide, cite(PROSE, RULE))
    tall = {**device, "viewport": {"width": width, "height": 3000}}
    chat = await stored(*replies, device=tall, color_scheme=scheme)
    for number in (1, 2):
        await chat.button(f"Open source {number}").click()
    await chat.scan()
    rows = chat.replies.locator(".rows").first
    await rows.press("ArrowRight")
    await expect(rows).not_to_have_js_property("scrollLeft", 0)
