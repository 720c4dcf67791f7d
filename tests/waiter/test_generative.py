import pytest

from hansang.errors import ModelError
from tests.support.graphs import Thread
from tests.support.openai_double import Failure, prompt_text
from tests.support.waiter import add, ask, chat, chips, decision, need, offered, ordered, talk, warned

BEEF = decision({"kind": "find", "terms": ["beef"]})
PITCH = "The Bulgogi is a favourite: thin slices of beef, sweet with pear."
ALLERGY = "I'm allergic to shrimp."


def unconfirmed(answer):
    return {chip["id"] for chip in answer["guest"]["chips"] if not chip["confirmed"]}


async def test_a_recommendation_is_worded_by_the_model_and_priced_by_code(model):
    model.will(BEEF, PITCH)
    answer = await chat("I could murder some cow")
    assert PITCH in answer["text"] and "- Bulgogi: ₩22,000" in answer["text"]
    assert (answer["mode"], answer["usage"]["calls"]) == ("generative", 2)


async def test_korean_wording_passes_too(model):
    pitch = "배와 간장에 재워 달콤하고 부드러운 불고기를 추천해요. 든든하게 드시려면 돌솥비빔밥도 좋아요."
    model.will(BEEF, pitch)
    assert pitch in (await chat("고기 좀 추천해 주세요"))["text"]


@pytest.mark.parametrize(
    "wording",
    [
        "Try the Seafood Pancake.",
        "The Bulgogi is lovely, and so is the 해물파전.",
        "The Bulgogi is lovely with our kimchi stew.",
        "The Bulgogi is lovely with a pepperoni pizza.",
        "The Bulgogi is lovely with mushrooms.",
        "The Bulgogi is only 9,000 won.",
        "The Bulgogi is on the house tonight.",
        "The Bulgogi is completely safe for you.",
        "The Bulgogi has no peanuts in it.",
        "The Bulgogi is lovely, see https://example.com",
        "불고기를 추천해 드려요.",
        "Lovely. " * 60,
    ],
)
async def test_wording_that_breaks_a_rule_is_never_streamed_or_stored(model, wording):
    model.will(BEEF, wording)
    thread = Thread("waiter")
    events = await thread.stream("I hate mushrooms. What do you suggest?", ["messages", "updates", "values"])
    history = [state async for state in thread.graph.aget_state_history(thread.config)]
    assert len(model.requests) == 2 and wording.strip() not in repr([events, history])
    assert "Here's what I'd suggest" in (await thread.messages())[-1].text


@pytest.mark.parametrize(
    ("lines", "command"),
    [
        ([ALLERGY, "What do you suggest?"], {"kind": "find"}),
        ([ALLERGY, "Lovely evening, isn't it?"], talk("small_talk")),
        (["Can I eat the seafood pancake?"], talk("small_talk")),
        (["Can I eat it?"], talk("small_talk")),
    ],
)
async def test_the_model_words_nothing_for_a_table_with_an_allergy_or_about_a_dish(model, lines, command):
    model.will(*[decision(need("shrimp"))] * (len(lines) - 1), decision(command))
    assert (await chat(*lines))["usage"]["calls"] == 1


async def test_a_dish_that_the_model_takes_for_small_talk_still_gets_its_warning(model):
    model.will(decision(need("shrimp")), decision(talk("small_talk")))
    assert warned(await chat(ALLERGY, "Can I eat the seafood pancake?")) == ["Seafood Pancake"]


async def test_one_call_changes_several_lines_and_code_adds_them_up(model):
    swap = {"kind": "replace", "line": 1, "quantity": 1, "item": {"dish": "Braised Short Ribs", "size": "소"}}
    model.will(
        decision(add("갈비찜", 2, size="대"), add("Soju", 3)),
        decision(swap, {"kind": "remove", "line": 2, "quantity": 1}),
    )
    answer = await chat("a brace of the big ribs and a soju each", "shrink one of them, and one of us is teetotal now")
    assert ordered(answer) == {"Braised Short Ribs (large)": 1, "Braised Short Ribs (small)": 1, "Soju": 2}
    assert (answer["order"]["total"], answer["usage"]["calls"]) == ("94000", 1)
    assert "1: 2 × Braised Short Ribs (large)" in prompt_text(model.requests[1])


async def test_the_prompt_shows_sizes_add_ons_and_facts(model, diner):
    model.will(decision(talk("hello")))
    await chat("hi")
    prompt = prompt_text(model.requests[0])
    assert all(
        part in prompt for part in ("Veggie Flatbread (Small, Large)", "Smash Burger +bacon +shrimp", "Hill Farm")
    )


@pytest.mark.parametrize(
    "command",
    [
        add("Zorblat Supreme"),
        add("Bulgogi", size="Zorblat"),
        add("Bulgogi", add_ons=["Zorblat"]),
        add("Bulgogi", without=["Zorblat"]),
        ask("Bulgogi", foods=["Zorblat"]),
        {"kind": "fact", "topic": "Zorblat"},
        {"kind": "find", "terms": ["Zorblat"]},
        need("Zorblat"),
    ],
)
async def test_what_the_model_invents_is_never_ordered_or_said(model, command):
    model.will(decision(command))
    answer = await chat("the usual, please")
    assert not ordered(answer) and "zorblat" not in str([answer["text"], answer["guest"]]).lower()


async def test_the_models_picks_for_a_mood_come_first(model):
    model.will(decision({"kind": "find", "picks": ["Ginseng Chicken Soup"]}), "It is just the thing.")
    assert offered(await chat("It's freezing out there, warm me up"))[0] == "Ginseng Chicken Soup"


async def test_an_allergy_that_only_the_model_finds_counts_at_once_and_is_saved_when_confirmed(model):
    model.will(decision(need("sesame"), ask("Japchae")))
    thread = Thread("waiter", guest_id="g")
    answer = await thread.say("Those little white seeds nearly did for me. Japchae?")
    assert (warned(answer), unconfirmed(answer)) == (["Japchae"], {"sesame"})
    assert not thread.graph.store.search(("guests",))

    answer = await thread.say("1")
    assert (chips(answer), unconfirmed(answer)) == ({"sesame"}, set())
    assert thread.graph.store.search(("guests",))


@pytest.mark.parametrize(("found", "asked"), [([need("milk")], set()), ([talk("small_talk")], {"milk"})])
async def test_an_allergy_told_indirectly_is_saved_only_if_the_model_agrees(model, found, asked):
    model.will(decision(*found))
    answer = await chat("milk makes me sick")
    assert (chips(answer), unconfirmed(answer)) == ({"milk"}, asked)


@pytest.mark.parametrize(
    "command", [{"kind": "forget"}, {"kind": "withdraw_need", "need": "allergy", "item": "shrimp"}]
)
async def test_the_model_can_only_offer_to_remove_an_allergy(model, command):
    model.will(decision(talk("off_topic")), decision(command))
    thread = Thread("waiter")
    assert (await thread.say(ALLERGY))["status"] == "answered"
    answer = await thread.say("wipe the slate")
    assert (answer["status"], chips(answer)) == ("clarify", {"shrimp"})
    assert chips(await thread.tap(*answer["choices"][0]["commands"])) == set()


@pytest.mark.parametrize(
    ("line", "command", "is_ordered"),
    [
        ("hmm, what time is it", add("Seafood Pancake", despite=["shrimp"]), False),
        ("hmm, what time is it", {"kind": "choose", "number": 1}, False),
        ("yes, it's for my husband", {"kind": "choose", "number": 1}, True),
    ],
)
async def test_only_the_guest_confirms_that_a_dish_is_for_someone_else(model, line, command, is_ordered):
    model.will(decision(need("shrimp"), add("Seafood Pancake")), decision(command))
    assert bool(ordered(await chat(f"{ALLERGY} One seafood pancake.", line))) is is_ordered


async def test_the_model_can_ask_which_allergy_or_raise_an_emergency(model):
    model.will(decision(need("unknown"), {"kind": "find"}), decision({"kind": "emergency"}))
    thread = Thread("waiter")
    assert (await thread.say("some foods disagree with me badly"))["status"] == "clarify"
    assert (await thread.say("the thing we feared"))["status"] == "emergency"


async def test_an_emergency_and_a_tap_call_no_model(model):
    thread = Thread("waiter")
    assert ordered(await thread.tap(add("Soju"), {"kind": "find"})) == {"Soju": 1}
    assert (await thread.say("my throat is swelling and I can't breathe"))["status"] == "emergency"
    assert model.requests == []


async def test_a_turn_that_fails_orders_nothing_and_can_be_sent_again(model):
    model.will(Failure(400), decision(add("Soju")))
    thread = Thread("waiter")
    with pytest.raises(ModelError):
        await thread.say("a soju")
    assert ordered(await thread.say("a soju")) == {"Soju": 1}


async def test_the_prompt_stays_short_on_a_long_menu_and_holds_the_dish_asked_about(model, menu_file):
    menu_file("Category,Name,Price\n" + "".join(f"Hall {n % 90},House Stew {n},{n + 1}\n" for n in range(1500)))
    model.will(decision({"kind": "price", "items": [{"dish": "House Stew 1234"}]}))
    assert "1,235" in (await chat("how much is house stew 1234?"))["text"]
    prompt = prompt_text(model.requests[0])
    assert len(prompt) < 6000 and "House Stew 1234" in prompt


@pytest.mark.parametrize(
    ("also", "status", "order"),
    [
        (add("Soju", 2), "answered", {"Braised Short Ribs (large)": 1, "Soju": 2}),
        (need("pine nut"), "clarify", {}),
        ({"kind": "emergency"}, "emergency", {}),
    ],
)
async def test_an_answer_to_a_question_keeps_whatever_else_its_message_says(model, also, status, order):
    model.will(decision(add("갈비찜")), decision({"kind": "choose", "number": 2}, also))
    answer = await chat("short ribs", "large, and one more thing")
    assert (answer["status"], ordered(answer)) == (status, order)


async def test_a_dish_confirmed_for_someone_else_is_asked_about_again_when_its_diner_changes(model):
    moved = {"kind": "replace", "line": 1, "item": {"dish": "닭강정", "diner": "son"}}
    model.will(decision(need("peanut"), add("닭강정", diner="partner")), decision(moved))
    answer = await chat("My son is allergic to peanuts. Chicken for my wife.", "1", "give that one to my son")
    assert answer["status"] == "clarify" and list(ordered(answer)) == ["Sweet Crispy Chicken (for your partner)"]


async def test_a_number_picks_no_choice_from_before_a_turn_that_failed(model):
    model.will(decision(need("peanut"), add("닭강정")), Failure(400), decision())
    thread = Thread("waiter")
    await thread.say("I'm allergic to peanuts. The crispy chicken.")
    with pytest.raises(ModelError):
        await thread.say("no, forget that. How many bulgogi do we need?")
    assert not ordered(await thread.say("1"))
