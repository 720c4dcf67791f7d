"""Ordering in words, with no model."""

import pytest

from tests.support.graphs import Thread
from tests.support.waiter import chat, offered, ordered


@pytest.mark.parametrize(
    ("lines", "order"),
    [
        (["We're a table of three. I'll have the bulgogi"], {"Bulgogi": 1}),
        (
            ["a bulgogi", "my wife will have the japchae", "swap the japchae for the tteokbokki"],
            {"Bulgogi": 1, "Tteokbokki": 1},
        ),
        (["소주 두 병 주세요", "소주 한 병 더"], {"소주": 3}),
        (["김치전 하나랑 소주 한 병", "한 병 더 주세요"], {"김치전": 1, "소주": 2}),
        (["three beers please", "cancel one beer"], {"Draught Beer": 2}),
        (["three beers please", "just two beers actually"], {"Draught Beer": 2}),
        (["five beers and a hotteok", "drop the hotteok and we only want three beers"], {"Draught Beer": 3}),
        (["a kimchi stew each and three beers"], {}),
        (["two hotteok each"], {}),
        (["the four of us will each take a beer"], {}),
        (["김치찌개랑 된장찌개 하나씩"], {"김치찌개": 1, "된장찌개": 1}),
        (["two beers", "Can we split the bill 3 ways?"], {"Draught Beer": 2}),
        (["spicy pork and rice"], {"Spicy Pork": 1, "Steamed Rice": 1}),
        (["갈비찜 소자 하나요", "대자로 바꿔 주세요"], {"갈비찜 (대)": 1}),
        (["김치찌개 두 개요", "하나는 순두부로 바꿔 주세요"], {"김치찌개": 1, "순두부찌개": 1}),
        (["소주 둘 생맥주 둘", "소주 하나 줄이고 생맥주 하나 더 주세요"], {"소주": 1, "생맥주": 3}),
        (["one kimchi jjigae and a gamjajeon"], {"Kimchi Stew": 1, "Potato Pancake": 1}),
        (["how much is the hotteok?", "ok, two of those"], {"Hotteok": 2}),
        (["what's for dessert?", "I'll take the second one"], {"Red Bean Shaved Ice": 1}),
        (["불고기 2인분이랑 맥주 두 잔", "불고기 하나 더 추가하고 맥주 하나 취소"], {"불고기": 3, "생맥주": 1}),
        (["how much is one japchae and two sojus please"], {}),
        (["two beers and three sojus", "cancel one beer and two sojus please"], {"Draught Beer": 1, "Soju": 1}),
        (["two beers", "cancel one beer and add a soju"], {"Draught Beer": 1, "Soju": 1}),
        (["two beers", "where are my two beers?"], {"Draught Beer": 2}),
        (["a bulgogi", "Cancel the soju, I'm tired. A japchae instead"], {"Bulgogi": 1}),
        (["table 5 wants a soju"], {"Soju": 1}),
        (["김치찌개 된장찌개 각각 두 개"], {"김치찌개": 2, "된장찌개": 2}),
        (["소주잔 두 개 주세요"], {}),
        (["two sojus and a bulgogi", "cancel everything"], {}),
        (["two pork dumplings", "no pork dumplings after all", "a spicy pork then"], {"Spicy Pork": 1}),
        (["간장게장이랑 소주 한 병 주세요"], {"소주": 1}),
        (["호떡 얼마예요", "소주 한 병 추가하면요?"], {}),
    ],
)
async def test_the_order_follows_the_conversation(lines, order):
    answer = await chat(*lines)
    assert {name.replace(" (for your partner)", ""): count for name, count in ordered(answer).items()} == order


@pytest.mark.parametrize(
    ("lines", "order", "total"),
    [
        (["a smash burger with bacon", "same for me"], {"Smash Burger (bacon)": 2}, "28.00"),
        (["burger w bacon"], {"Smash Burger (bacon)": 1}, "14.00"),
        (["a burger", "add bacon to the burger"], {"Smash Burger (bacon)": 1}, "14.00"),
        (["a burger with bacon", "take the bacon off the burger"], {"Smash Burger": 1}, "12.00"),
        (["three burgers, one with bacon"], {"Smash Burger": 2, "Smash Burger (bacon)": 1}, "38.00"),
        (["a burger with no onions"], {"Smash Burger (no onion)": 1}, "12.00"),
        (
            ["three flatbreads, one large and two small"],
            {"Veggie Flatbread (Large)": 1, "Veggie Flatbread (Small)": 2},
            "31.50",
        ),
        (["a flatbread please", "the large one"], {"Veggie Flatbread (Large)": 1}, "13.50"),
        (["one lamb skewer", "yes"], {"Lamb Skewers": 3}, "12.75"),
        (
            ["two cokes and a lemonade", "cancel one coke"],
            {"Fizzy Drink (Cola)": 1, "Fizzy Drink (lemonade)": 1},
            "6.00",
        ),
        (["the crab roll please", "ah, a burger then"], {"Smash Burger": 1}, "12.00"),
    ],
)
async def test_sizes_add_ons_and_minimums_are_priced(diner, lines, order, total):
    answer = await chat(*lines)
    assert (ordered(answer), answer["order"]["total"]) == (order, total)


@pytest.mark.parametrize(
    "line",
    [
        "a bulgogi and a zorblat",
        "2 bulgogi and 3 zorblats",
        "a bibimbap please",
        "the short ribs please",
        "a large bulgogi",
        "80 sojus",
        "make it three",
        "don't cancel the hotteok",
        "cancel everything except the hotteok",
        "호떡 빼고 다 취소",
        "if the kimchi stew isn't spicy I'll take one",
        "소주 두세 병 주세요",
        "swap the soju for two beers",
    ],
)
async def test_what_is_not_understood_whole_is_asked_about_and_changes_nothing(line):
    answer = await chat("a hotteok and a japchae", line)
    quantities = {line["dish"]: line["quantity"] for line in answer["order"]["lines"]}
    assert (answer["status"], quantities, offered(answer)) == ("clarify", {"호떡": 1, "잡채": 1}, [])
    assert answer["choices"] and all(choice["label"] in answer["text"] for choice in answer["choices"])


async def test_a_long_order_in_one_message_loses_no_line():
    dishes = [
        "bulgogi",
        "japchae",
        "tteokbokki",
        "hotteok",
        "soju",
        "makgeolli",
        "kimchi stew",
        "soft tofu stew",
        "steamed egg",
    ]
    dishes += ["spicy pork", "grilled mackerel", "potato pancake", "citron tea", "cinnamon punch", "steamed rice"]
    answer = await chat("I'll have " + ", ".join(f"2 {dish}" for dish in dishes))
    assert {name.lower(): count for name, count in ordered(answer).items()} == dict.fromkeys(dishes, 2)


async def test_a_dish_that_conflicts_is_ordered_only_for_someone_else_and_each_time_anew():
    thread = Thread("waiter")
    asked = await thread.say("My son is allergic to shrimp. One kimchi stew please.")
    assert (asked["status"], ordered(asked)) == ("clarify", {})

    confirmed = await thread.say("it's for my wife")
    assert ordered(confirmed) == {"Kimchi Stew": 1} and confirmed["order"]["lines"][0]["warnings"]
    assert not offered(confirmed)

    assert ordered(await thread.say("one more kimchi stew")) == {"Kimchi Stew": 1}
    assert ordered(await thread.say("no")) == {"Kimchi Stew": 1}


async def test_an_allergy_told_late_takes_a_dish_off_until_it_is_confirmed_for_someone_else():
    thread = Thread("waiter")
    await thread.say("a hotteok and a soju")
    answer = await thread.say("oh, my friend is allergic to walnuts")
    assert (ordered(answer), answer["order"]["total"]) == ({"Soju": 1}, "6000")
    assert ordered(await thread.say("yes")) == {"Soju": 1, "Hotteok": 1}


async def test_a_diet_told_late_only_marks_the_line():
    answer = await chat("two beers", "I'm driving by the way")
    assert ordered(answer) == {"Draught Beer": 2} and answer["order"]["lines"][0]["warnings"]


async def test_a_change_that_is_not_understood_is_asked_about_beside_a_need():
    answer = await chat("a bulgogi", "Take the soju off, I'm driving. A japchae instead")
    assert answer["status"] == "clarify"
    assert ordered(answer) == {"Bulgogi": 1}


@pytest.mark.parametrize(
    ("line", "question"),
    [("a soju each", "how many of each dish"), ("호떡 두 개씩 주세요", "모두 몇 개")],
)
async def test_an_order_by_the_person_gets_a_question_about_the_total(line, question):
    answer = await chat("a hotteok and a japchae", line)
    quantities = {line["dish"]: line["quantity"] for line in answer["order"]["lines"]}
    assert (answer["status"], quantities, offered(answer)) == ("clarify", {"호떡": 1, "잡채": 1}, [])
    assert question in answer["text"]
    assert not answer["choices"]
