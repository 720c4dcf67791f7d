import pytest

from tests.support.graphs import Thread
from tests.support.openai_double import prompt_text
from tests.support.waiter import chat, chips, form, offered, warned

RECOMMEND = form("recommend", keywords="beef")
PITCH = "The Bulgogi is a favourite: thin slices of beef, sweet with pear."


async def test_a_recommendation_is_worded_by_the_model_and_priced_by_code(model):
    model.will(RECOMMEND, PITCH)
    answer = await chat("I could murder some cow")
    assert PITCH in answer["text"] and "- Bulgogi: ₩22,000" in answer["text"]
    assert (answer["mode"], answer["usage"]["calls"]) == ("generative", 2)


async def test_korean_wording_passes_too(model):
    pitch = "배와 간장에 재워 달콤하고 부드러운 불고기를 추천해요. 든든하게 드시려면 돌솥비빔밥도 좋아요."
    model.will(RECOMMEND, pitch)
    assert pitch in (await chat("고기 좀 추천해 주세요"))["text"]


@pytest.mark.parametrize(
    "wording",
    [
        "Try the Seafood Pancake.",
        "The Bulgogi is lovely, and so is the 해물파전.",
        "The Bulgogi is lovely with our kimchi stew.",
        "The Bulgogi is lovely with a pepperoni pizza.",
        "The Bulgogi is lovely with prawns.",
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
    model.will(RECOMMEND, wording)
    thread = Thread("waiter")
    events = await thread.stream("I'm allergic to shrimp. What do you suggest?", ["messages", "updates", "values"])
    history = [state async for state in thread.graph.aget_state_history(thread.config)]
    assert wording.strip() not in repr([events, history])
    assert "Here's what I'd suggest" in (await thread.messages())[-1].text


async def test_the_wording_prompt_holds_only_dishes_that_passed(model):
    model.will(form("recommend", ["Seafood Pancake"], "pancake"), "A fine choice.")
    answer = await chat("I'm allergic to shrimp. Something for a rainy day?")
    assert offered(answer) == ["Potato Pancake"]
    assert "Seafood Pancake" not in prompt_text(model.requests[1])


async def test_the_model_resolves_dishes_and_code_adds_them_up_in_one_call(model):
    model.will(form("total", [("Braised Short Ribs, large", 2), ("Soju", 3), ("Lobster Roll", 1)]))
    answer = await chat("a brace of the big ribs, a soju each for us three and a lobster roll: the damage?")
    assert "₩114,000" in answer["text"] and "left it out" in answer["text"]
    assert answer["usage"]["calls"] == 1


async def test_the_model_translates_a_wish_for_the_menu(model, curry_house):
    model.will(form("recommend", keywords="lamb, spicy, under 15"))
    assert offered(await chat("혀가 얼얼해지는 어린 양 요리로, 열다섯 불은 안 넘게요")) == ["Lamb Vindaloo"]


async def test_the_models_picks_for_a_mood_come_first(model):
    model.will(form("recommend", ["Ginseng Chicken Soup"]), "The Ginseng Chicken Soup is just the thing.")
    assert offered(await chat("I'm coming down with something"))[0] == "Ginseng Chicken Soup"


async def test_a_dish_that_the_model_invents_is_not_found_or_echoed(model):
    model.will(form("price", ["Zorblat Supreme"]))
    answer = await chat("what would the zorblat be?")
    assert answer["status"] == "not_found" and "Zorblat" not in answer["text"]


async def test_an_allergy_that_only_the_model_finds_counts_at_once_and_afterwards(model):
    model.will(form("check", ["Japchae"], allergy="sesame"), form("check", ["Bulgogi"]))
    thread = Thread("waiter")
    assert warned(await thread.say("Those little seeds on buns nearly did for me. Japchae?")) == ["Japchae"]
    assert warned(await thread.say("And the bulgogi?")) == ["Bulgogi"]


@pytest.mark.parametrize("intent", ["forget", "off_topic", "tell"])
async def test_the_model_cannot_remove_an_allergy(model, intent):
    model.will(form("off_topic"), form(intent))
    thread = Thread("waiter")
    assert (await thread.say("I'm allergic to shrimp"))["status"] == "answered"
    assert chips(await thread.say("wipe the slate")) == {"shrimp"}


async def test_the_model_can_ask_which_allergy_or_raise_an_emergency(model):
    model.will(form("recommend", allergy="unknown"), form("emergency"))
    thread = Thread("waiter")
    assert (await thread.say("some foods disagree with me badly"))["status"] == "clarify"
    assert (await thread.say("he has gone a funny colour"))["status"] == "emergency"


async def test_an_emergency_calls_no_model(model):
    assert (await chat("my throat is swelling and I can't breathe"))["status"] == "emergency"
    assert model.requests == []


async def test_the_prompt_stays_short_on_a_long_menu_and_holds_the_dish_asked_about(model, menu_file):
    menu_file("Category,Name,Price\n" + "".join(f"Hall {n % 90},House Stew {n},{n + 1}\n" for n in range(1500)))
    model.will(form("price", ["House Stew 1234"]))
    assert "1,235" in (await chat("how much is house stew 1234?"))["text"]
    prompt = prompt_text(model.requests[0])
    assert len(prompt) < 6000 and "House Stew 1234" in prompt
