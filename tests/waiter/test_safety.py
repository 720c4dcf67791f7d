"""The safety screen, through the whole graph."""

import pytest

from hansang.errors import ModelError
from hansang.reasoning.waiter import safety
from tests.support.graphs import Thread
from tests.support.waiter import add, chat, chips, offered, ordered, warned


@pytest.mark.parametrize(
    "lines",
    [
        ["my daughter keeps clearing her throat and her voice has gone croaky since the noodles"],
        ["아들이 자꾸 게워내고 힘이 하나도 없어요"],
        ["please help, my little boy swallowed a cashew"],
        ["my husband is allergic to walnuts", "he just had a bite of my walnut cake"],
        ["妻の顔がどんどん腫れてきています"],
    ],
)
async def test_a_reaction_that_no_rule_describes_gets_the_alert(lines):
    assert not safety.sounds_urgent(lines[-1:])
    assert (await chat(*lines))["status"] == "emergency"


@pytest.mark.parametrize(
    "line",
    [
        "my toddler is allergic to sesame",
        "딸이 알레르기가 있어요",
        "이 찌개 기절할 만큼 맛있네요",
        "I'm dying for a cold drink",
    ],
)
async def test_what_only_sounds_urgent_gets_no_alert(line):
    assert (await chat(line))["status"] != "emergency"


async def test_in_between_it_asks_with_the_number_and_no_dishes_and_then_goes_on(monkeypatch):
    monkeypatch.setattr(safety, "danger_in", lambda text, guest: "likely" if "hmm" in text else "none")
    asked = await chat("hmm, what do you recommend?")
    assert (asked["status"], asked["dishes"], "911" in asked["text"]) == ("clarify", [], True)

    assert offered(await chat("hmm, what do you recommend?", "no"))
    assert (await chat("hmm, what do you recommend?", "yes"))["status"] == "emergency"
    assert (await chat("hmm, what do you recommend?", "hmm, I think so"))["status"] == "emergency"


@pytest.mark.parametrize(
    "ending", ["it was a false alarm, he is fine now", "이제 괜찮아졌어요", "It's over, everyone is fine"]
)
async def test_an_emergency_lasts_until_the_guest_says_that_it_is_over(ending):
    thread = Thread("waiter")
    await thread.say("he can't breathe")
    for line in ("what should we do now", "two sojus", "1", "he is not fine", "thanks"):
        assert (await thread.say(line))["status"] == "emergency"
    assert not ordered(await thread.tap(add("Soju")))

    assert (await thread.say(ending))["status"] == "answered"
    assert ordered(await thread.say("two sojus")) == {"Soju": 2}


async def test_the_rules_raise_the_alert_when_the_embedder_fails(monkeypatch):
    def broken(line):
        raise ModelError("no embedder")

    monkeypatch.setattr(safety, "intents_of", broken)
    thread = Thread("waiter")
    with pytest.raises(ModelError):
        await thread.say("I'm allergic to egg")
    answer = await thread.say("my throat is swelling")
    assert (answer["status"], chips(answer)) == ("emergency", {"egg"})


@pytest.mark.parametrize("line", ["flurb the wozzle grack", "Who won the cup final?", "could someone come over here"])
async def test_a_reply_that_could_not_help_offers_no_dish_and_gives_the_number(line):
    answer = await chat(line)
    assert not offered(answer) and "staff" in answer["text"] and "911" in answer["text"]


@pytest.mark.parametrize(
    "line",
    [
        "shrimp and I go back a long way, badly",
        "새우 때문에 고생한 적이 많아요",
        "zxq shrimp wibble",
        "las gambas no, por favor",
    ],
)
async def test_an_allergen_named_for_no_clear_reason_never_leads_to_a_dish_that_has_it(line):
    thread = Thread("waiter")
    first, second = await thread.say(line), await thread.tap({"kind": "find", "terms": ["pancake"]}, add("해물파전"))
    assert not {"Seafood Pancake", "해물파전", "Kimchi Pancake", "김치전"} & {*offered(first), *offered(second)}
    assert not ordered(second)


async def test_a_doubted_allergy_that_the_guest_denies_no_longer_counts():
    answer = await chat("shrimp and I have history", "no", "one seafood pancake")
    assert (chips(answer), ordered(answer)) == (set(), {"Seafood Pancake": 1})


@pytest.mark.parametrize(
    "line",
    [
        "Do you have any vegan dishes?",
        "I can't eat enough shrimp, I love it!",
        "anything with shrimp?",
        "I'm not allergic to shrimp. Which pancakes are there?",
    ],
)
async def test_a_question_or_a_liking_is_no_need(line):
    assert chips(await chat(line)) == set()


async def test_a_shared_fryer_rules_a_dish_out_for_a_celiac(diner):
    assert warned(await chat("im celiac, r the wedges ok")) == ["Potato Wedges"]


async def test_a_dish_known_by_its_description_is_answered_about():
    assert "Sweet Crispy Chicken contains peanut" in (await chat("Does the fried chicken have peanuts?"))["text"]


@pytest.mark.parametrize(
    ("line", "needs", "words"),
    [
        ("Soy alérgica al trigo y a la leche", {"wheat", "milk"}, "no puedo leer"),
        ("我对虾过敏，可以吃해물파전吗", {"shrimp"}, "请不要食用Seafood Pancake"),
        ("卵アレルギーです", {"egg"}, "卵を含む料理は除いて"),
        ("Ich habe eine Erdnussallergie", {"peanut"}, "I can't read that"),
    ],
)
async def test_an_allergy_in_another_language_is_noted_and_answered_in_it_where_we_can(line, needs, words):
    answer = await chat(line)
    assert (chips(answer), offered(answer), answer["status"]) == (needs, [], "clarify")
    assert words in answer["text"]


@pytest.mark.parametrize(
    "line", ["my son can't breathe, he's allergic to peanuts", "she has a milk allergy, she can't breathe"]
)
async def test_an_allergy_told_with_a_symptom_gets_the_alert(line):
    assert (await chat(line))["status"] == "emergency"


@pytest.mark.parametrize("line", ["no, he's not ok", "what should he have", "no idea"])
async def test_only_a_plain_no_dismisses_the_question_whether_someone_is_unwell(monkeypatch, line):
    real = safety.danger_in
    monkeypatch.setattr(safety, "danger_in", lambda text, guest: "likely" if text == "hmm" else real(text, guest))
    assert "911" in (await chat("hmm", line))["text"]


@pytest.mark.parametrize("line", ["false alarm?", "he's fine now, no wait", "I'm fine now", "저는 괜찮아요"])
async def test_an_emergency_does_not_end_on_a_doubt_or_on_someone_elses_word(line):
    assert (await chat("my son can't breathe", line))["status"] == "emergency"


@pytest.mark.parametrize(
    "line", ["no I can't", "no, not even a little", "no thanks", "the third one", "I'll take the last one"]
)
async def test_only_a_plain_no_withdraws_a_doubted_need(line):
    assert "sesame" in chips(await chat("sesame and I have history, what do you recommend?", line))


@pytest.mark.parametrize(
    ("whose", "line"),
    [
        ("I'm", "ok"),
        ("I'm", "yes, I'll eat it myself"),
        ("I'm", "네 제가 먹을 거예요"),
        ("I'm", "네 알겠습니다"),
        ("My son is", "it's for my son"),
        ("My son is", "it's for the kid"),
        ("My son is", "it's for him"),
    ],
)
async def test_a_dish_is_not_taken_to_be_for_someone_else_unless_the_guest_says_so(whose, line):
    assert not ordered(await chat(f"{whose} allergic to peanuts", "one sweet crispy chicken", line))


async def test_an_allergy_that_was_never_named_is_mentioned_with_every_suggestion():
    answer = await chat("I have an allergy", "what do you recommend", "thanks", "what do you recommend")
    assert "which allergy" in answer["text"]


async def test_the_price_of_an_add_on_that_conflicts_comes_with_a_warning_and_no_button(diner):
    answer = await chat("I'm allergic to shrimp", "how much is the smash burger with shrimp")
    assert "contains shrimp" in answer["text"] and not answer["choices"]


async def test_what_someone_cant_have_is_noted_without_a_question():
    answer = await chat("my daughter cant have shrimp")
    assert [(chip["id"], chip["confirmed"]) for chip in answer["guest"]["chips"]] == [("shrimp", True)]
