"""Commands as a button sends them, and the tools that do them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from langgraph.store.memory import InMemoryStore

from hansang.menu.allergens import hear
from hansang.menu.guest import Guest
from hansang.menu.queries.catalog import catalog_of
from hansang.menu.source import current_menu
from hansang.reasoning.waiter import commands as c
from hansang.reasoning.waiter.context import TurnContext
from hansang.reasoning.waiter.replies.labels import need_as_message
from hansang.tools.waiter import run
from tests.support.graphs import Thread, said
from tests.support.waiter import add, chat, chips, need, offered, ordered


async def test_a_tap_gives_the_order_in_the_documented_shape_and_shows_in_the_transcript():
    thread = Thread("waiter")
    answer = await thread.run({"commands": [add("Braised Short Ribs", 2, size="대")], "language": "ko"})

    [line] = answer["order"]["lines"]
    assert (line["name"], line["aliases"], line["options"], line["price"]) == (
        "갈비찜",
        ["Braised Short Ribs"],
        ["대"],
        "48000",
    )
    assert (answer["order"]["total"], answer["order"]["state"]) == ("96000", "open")
    assert (await thread.messages())[0].text == "갈비찜 (대) × 2 담기"


@pytest.mark.parametrize("line", ["hi", "", "I can't breathe", "Forget everything about me"])
async def test_every_kind_of_reply_has_the_order_and_choices(line):
    assert (await chat(line))["order"]["total"] == "0"
    answer = await chat("a soju", line)
    assert answer["order"]["total"] == "6000" and isinstance(answer["choices"], list)


@pytest.mark.parametrize("how", ["commands", "label", "number", "both"])
async def test_a_choice_is_picked_by_its_commands_its_label_or_its_number(how):
    thread = Thread("waiter")
    choice = (await thread.tap(add("갈비찜")))["choices"][1]
    ways = {"commands": {"commands": choice["commands"]}, "label": said(choice["label"]), "number": said("2")}
    answer = await thread.run(ways.get(how) or ways["commands"] | ways["label"])
    assert ordered(answer) == {"Braised Short Ribs (large)": 1}
    assert [message.type for message in await thread.messages()] == ["human", "ai"] * 2


async def test_a_message_beside_commands_is_screened_and_not_read_as_an_order():
    answer = await Thread("waiter").run(
        said("I'm allergic to walnuts. Two sojus please.") | {"commands": [add("Hotteok")]}
    )
    assert (chips(answer), ordered(answer), answer["status"]) == ({"walnut"}, {}, "clarify")


async def test_the_commands_of_a_failed_run_are_not_done_by_the_next(monkeypatch, tmp_path):
    thread = Thread("waiter")
    with pytest.raises(ValueError, match=r"commands\.1 is not valid"):
        await thread.tap(add("Soju"), {"kind": "dance"})
    assert ordered(await thread.say("a hotteok")) == {"Hotteok": 1}

    with monkeypatch.context() as broken, pytest.raises(Exception, match="missing"):
        broken.setenv("HANSANG_MENU", str(tmp_path / "missing.csv"))
        await thread.tap(add("Soju"), need("egg"))
    answer = await thread.say("what's my total?")
    assert (ordered(answer), chips(answer)) == ({"Hotteok": 1}, {"egg"})


async def test_a_tapped_need_is_remembered_and_can_be_withdrawn():
    store = InMemoryStore()
    await Thread("waiter", store, guest_id="g").tap(need("milk"), need("vegan", "diet"))
    thread = Thread("waiter", store, guest_id="g")
    assert chips(await thread.say("hi")) == {"milk", "vegan"}
    assert chips(await thread.tap({"kind": "withdraw_need", "need": "allergy", "item": "milk"})) == {"vegan"}
    assert chips(await thread.say("hi")) == {"vegan"}


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("diet", ["vegan", "vegetarian", "pescatarian", "no_pork", "no_alcohol"])
def test_a_tapped_diet_can_be_told_again_in_words(diet, language):
    assert hear(need_as_message(diet, "diet", language), Guest()).guest.diets == (diet,)


async def test_a_button_for_a_line_that_is_gone_changes_no_other():
    thread = Thread("waiter")
    await thread.tap(add("Soju"))
    await thread.tap({"kind": "clear"}, add("Hotteok"))
    answer = await thread.tap({"kind": "set", "line": 1, "quantity": 5})
    assert (answer["status"], ordered(answer)) == ("not_found", {"Hotteok": 1})


async def test_an_add_on_has_its_own_allergens(diner):
    thread = Thread("waiter")
    answer = await thread.tap(
        need("shrimp"), add("Smash Burger", add_ons=["bacon"]), add("Smash Burger", add_ons=["shrimp"])
    )
    assert ordered(answer) == {"Smash Burger (bacon)": 1} and "contains shrimp" in answer["text"]


async def test_a_swap_for_a_dish_that_cannot_be_had_keeps_the_first(diner):
    thread = Thread("waiter")
    await thread.tap(add("Pale Ale"))
    answer = await thread.tap({"kind": "replace", "line": 1, "item": {"dish": "Crab Roll"}})
    assert ordered(answer) == {"Pale Ale": 1} and "sold out" in answer["text"]


async def test_a_dish_with_no_price_is_not_passed_off_as_free(diner):
    answer = await Thread("waiter").tap(add("Whole Fish"), add("Pale Ale"), {"kind": "show_order", "split": 2})
    assert [line["price"] for line in answer["order"]["lines"]] == [None, "5.50"]
    assert "no price for Whole Fish" in answer["text"] and "The rest comes to $5.50" in answer["text"]
    assert "each" not in answer["text"]


async def test_a_split_adds_up_to_the_total(diner):
    answer = await Thread("waiter").tap(add("Potato Wedges"), {"kind": "show_order", "split": 3})
    assert "$1.33 each. $0.01 is left over" in answer["text"]


async def test_an_order_past_the_limit_is_refused_whole():
    thread = Thread("waiter")
    await thread.tap(add("Soju", 999))
    answer = await thread.tap(add("Hotteok"), add("Soju"))
    assert (answer["status"], ordered(answer)) == ("clarify", {"Soju": 999})


async def test_a_change_to_the_menu_reprices_the_order_and_says_what_left_it(menu_file):
    menu_file("Name,Price\nTomato Soup,4\nLeek Soup,5\n")
    thread = Thread("waiter")
    await thread.tap(add("Tomato Soup"), add("Leek Soup", 2))
    menu_file("Name,Price\nLeek Soup,6.25\n")
    answer = await thread.say("thanks")
    assert answer["order"]["total"] == "12.50" and "Tomato Soup off the order" in answer["text"]


@pytest.mark.parametrize(("hour", "is_served"), [(9, True), (13, False)])
def test_a_dish_keeps_its_own_hours_in_the_restaurants_time_zone(diner, hour, is_served):
    now = datetime(2026, 3, 3, hour, tzinfo=ZoneInfo("America/New_York")).astimezone(ZoneInfo("Asia/Seoul"))
    turn = TurnContext(catalog_of(current_menu()), "en", now=now)
    added = run(c.Plan(commands=(c.Add(item=c.Item(dish="Sunrise Bowl")),)), turn)
    found = run(c.Plan(commands=(c.Find(terms=("oats",)),)), turn)
    assert (bool(added.order), "Sunrise Bowl" in found.offered) == (is_served, is_served)


@pytest.mark.parametrize(
    ("line", "has", "lacks"),
    [
        ("화장실 비밀번호 뭐예요?", "7070", "pickles99"),
        ("where's the toilet?", "7070", "pickles99"),
        ("와이파이 비번이요", "pickles99", "7070"),
        ("can I come in wearing my bathing suit?", "swimwear", "pickles99"),
        ("where do you source your beef?", "Hill Farm", "Smash Burger"),
        ("is there parking?", "don't have that information", "swimwear"),
    ],
)
async def test_a_fact_is_found_by_its_words_or_its_meaning(diner, line, has, lacks):
    text = (await chat(line))["text"]
    assert has in text and lacks not in text


@pytest.mark.parametrize(
    ("lines", "never"),
    [
        (["what do you recommend?"], "Soju"),
        (["what's the cheapest thing?", "anything else?"], "Draught Beer"),
        (["something to drink for my 5 year old"], "Makgeolli"),
        (["my daughter is allergic to milk", "what can she drink?"], "Soju"),
        (["I'm allergic to milk and walnuts", "what's for dessert?"], "Draught Beer"),
    ],
)
async def test_alcohol_is_suggested_only_to_adults_who_ask_for_a_drink(lines, never):
    answer = await chat(*lines)
    assert answer["status"] == "answered" and never not in offered(answer)


async def test_suggestions_hold_one_size_of_each_thing_and_no_label_of_a_lone_size(menu_file):
    names = ["Fries (S)", "Fries (L)", "Nuggets 4 pcs", "Nuggets 8 pcs"]
    menu_file("Name,Size,Price\n" + "".join(f"{name},ONE_SIZE,3\n" for name in names))
    answer = await Thread("waiter").tap({"kind": "find", "many": True})
    assert offered(answer) == ["Fries (S)", "Nuggets 4 pcs"] and "ONE_SIZE" not in answer["text"]


@pytest.mark.parametrize("given", [{"commands": []}, {"messages": []}, {"language": "ko"}])
async def test_a_run_with_nothing_new_repeats_no_order(given):
    thread = Thread("waiter")
    await thread.say("one soju")
    answer = await thread.run(given)
    assert (answer["status"], answer["order"]["total"]) == ("clarify", "6000")


@pytest.mark.parametrize(
    "line",
    [
        "I don't eat things that animals make. What do you recommend?",
        "I can't have anything fermented, what's good?",
        "동물한테서 나온 건 안 먹는데 뭐가 맛있어요?",
        "저 풀만 먹어요 추천해 주세요",
        "my uncle only eats what his faith allows",
    ],
)
async def test_a_restriction_that_is_not_understood_is_asked_about_before_any_dish_is_offered(line):
    thread = Thread("waiter")
    asked = await thread.say(line)
    assert asked["status"] == "clarify" and not offered(asked)

    answer = await thread.tap(*asked["choices"][0]["commands"])
    assert "vegan" in [chip["id"] for chip in answer["guest"]["chips"]]
    assert offered(answer) and not {"Bulgogi", "불고기"} & set(offered(answer))


@pytest.mark.parametrize(
    "line", ["I don't eat pork, what's good?", "매운 건 못 먹어요. 추천해 주세요", "제가 못 먹는 거 빼고 추천해 주세요"]
)
async def test_a_restriction_that_is_understood_gets_suggestions_at_once(line):
    assert offered(await chat(line))


async def test_a_size_that_is_part_of_the_name_is_not_asked_about(menu_file):
    menu_file("Name,Price\nSirloin (200g),30\nSalad,9\n")
    answers = [
        await Thread("waiter").tap({"kind": "add", "item": {"dish": "Sirloin (200g)", "size": size}})
        for size in ("200g", "20")
    ]
    assert [answer["status"] for answer in answers] == ["answered", "clarify"]
