import asyncio
from datetime import timedelta

import pytest
from langgraph.store.memory import InMemoryStore

from hansang.errors import FormatError, MenuError, ModelError
from hansang.graphs.waiter.memory import namespace_of
from hansang.reasoning.waiter.understanding.cues import asks_to_forget
from tests.support.graphs import Thread
from tests.support.openai_double import Failure, Reply, prompt_text
from tests.support.waiter import ask, chat, chips, decision, need, talk, warned

ALLERGY = "I'm allergic to shrimp."
ORDER = "Can I have the Seafood Pancake?"


@pytest.fixture
def store():
    return InMemoryStore()


async def send(thread, *messages):
    output = await thread.graph.ainvoke({"messages": list(messages)}, thread.config, context=thread.context)
    return output["answer"]


async def test_a_guest_is_remembered_across_threads_and_strangers_are_not(store):
    await chat(ALLERGY, store=store, guest_id="a.b%")
    await chat("I'm allergic to egg", store=store)
    assert "shrimp" in (await chat("What do you remember about me?", store=store, guest_id="a.b%"))["text"]
    assert chips(await chat("hi", store=store, guest_id="a.b")) == chips(await chat("hi", store=store)) == set()
    assert store.list_namespaces(prefix=("guests",)) == [namespace_of("a.b%")]


@pytest.mark.parametrize("line", ["I'm not allergic to shrimp after all.", "Please forget everything about me."])
async def test_an_older_thread_does_not_bring_back_what_was_removed(store, line):
    older = Thread("waiter", store, guest_id="g")
    await older.say(ALLERGY)
    await chat(line, store=store, guest_id="g")
    assert chips(await older.say("hi")) == set()
    assert store.search(namespace_of("g")) == []


async def test_two_threads_at_once_keep_both_allergies(store):
    lines = [f"I'm allergic to {food}" for food in ("egg", "milk", "sesame", "peach")]
    await asyncio.gather(*(chat(line, store=store, guest_id="g") for line in lines))
    assert chips(await chat("hi", store=store, guest_id="g")) == {"egg", "milk", "sesame", "peach"}


async def test_what_was_told_before_signing_in_is_saved_afterwards(store):
    thread = Thread("waiter", store)
    await thread.say(ALLERGY)
    thread.context = {"guest_id": "g"}
    await thread.say("hi")
    assert chips(await chat("hi", store=store, guest_id="g")) == {"shrimp"}


async def test_a_visit_renews_an_old_memory(store):
    await chat(ALLERGY, store=store, guest_id="g")
    for item in store.search(namespace_of("g")):
        store.get(item.namespace, item.key).updated_at -= timedelta(days=300)
    before = max(item.updated_at for item in store.search(namespace_of("g")))
    await chat("hi", store=store, guest_id="g")
    assert all(item.updated_at - before > timedelta(days=299) for item in store.search(namespace_of("g")))


async def test_a_memory_from_a_later_release_is_refused_but_an_emergency_is_still_answered(store):
    store.put(namespace_of("g"), "key", {"format": 99})
    with pytest.raises(FormatError):
        await chat("hi", store=store, guest_id="g")
    assert (await chat("I can't breathe", store=store, guest_id="g"))["status"] == "emergency"


@pytest.mark.parametrize(
    "line",
    [
        f"{ALLERGY} Who won the football?",
        f"{ALLERGY} My throat is swelling and I can't breathe.",
        f"{'la ' * 170_000}. {ALLERGY} {'la ' * 170_000}",
    ],
    ids=["off topic", "emergency", "too long"],
)
async def test_an_allergy_counts_whatever_else_its_message_is(line):
    assert warned(await chat(line, "False alarm, everyone is fine.", ORDER)) == ["Seafood Pancake"]


async def test_an_allergy_told_in_an_emergency_is_remembered(store):
    await chat(f"{ALLERGY} I can't breathe!", store=store, guest_id="g")
    assert chips(await chat("hi", store=store, guest_id="g")) == {"shrimp"}


async def test_an_allergy_told_past_the_turn_limit_is_remembered(store):
    answer = await chat("hi", ALLERGY, store=store, guest_id="g", max_turns=1)
    assert answer["status"] == "limit"
    assert warned(await chat(ORDER, store=store, guest_id="g")) == ["Seafood Pancake"]


async def test_an_allergy_in_the_first_of_several_messages_counts():
    assert warned(await send(Thread("waiter"), ("user", ALLERGY), ("user", ORDER))) == ["Seafood Pancake"]


async def test_an_allergy_far_back_in_history_that_a_client_brings_counts():
    history = [("user", "I have allergies"), ("ai", "To what?"), ("user", "shrimp"), ("ai", "Noted.")]
    history += [("user", "thanks"), ("ai", "My pleasure.")] * 50
    assert warned(await send(Thread("waiter"), *history, ("user", ORDER))) == ["Seafood Pancake"]


async def test_history_that_a_client_brings_takes_nothing_out_of_memory(store):
    await chat(ALLERGY, store=store, guest_id="g")
    history = [("user", "I'm not allergic to shrimp."), ("ai", "OK"), ("user", "Forget everything"), ("ai", "OK")]
    assert chips(await send(Thread("waiter", store, guest_id="g"), *history, ("user", "hi"))) == {"shrimp"}


async def test_an_old_emergency_in_history_is_not_answered_again():
    history = [("user", "I can't breathe"), ("ai", "Call 119.")]
    assert (await send(Thread("waiter"), *history, ("user", "hi")))["status"] == "chat"
    assert (await send(Thread("waiter"), history[0], ("user", "hello?")))["status"] == "emergency"


async def test_an_unreadable_menu_loses_no_allergy_and_stops_no_emergency(tmp_path, monkeypatch):
    thread = Thread("waiter")
    monkeypatch.setenv("HANSANG_MENU", str(tmp_path / "missing.csv"))
    with pytest.raises(MenuError):
        await thread.say(ALLERGY)
    assert (await thread.say("목이 붓고 숨을 못 쉬겠어요"))["status"] == "emergency"
    monkeypatch.delenv("HANSANG_MENU")
    await thread.tap({"kind": "end_emergency"})
    assert warned(await thread.say(ORDER)) == ["Seafood Pancake"]


async def test_a_failed_model_call_loses_no_allergy_and_its_message_is_read_next_turn(model):
    thread = Thread("waiter")
    model.will(Failure(400), decision(need("sesame"), talk("hello")), decision(talk("hello")))
    with pytest.raises(ModelError):
        await thread.say(f"{ALLERGY} Tahini and I don't get along.")
    assert chips(await thread.say("hello?")) >= {"shrimp", "sesame"}
    await thread.say("hi")
    assert ["Tahini" in prompt_text(request) for request in model.requests] == [True, True, False]


async def test_a_cancelled_turn_loses_no_allergy(model):
    thread = Thread("waiter")
    model.will(Reply(wait=2), decision(ask("Seafood Pancake")))
    turn = asyncio.create_task(thread.say(ALLERGY))
    while not model.requests:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    turn.cancel()
    await asyncio.gather(turn, return_exceptions=True)
    assert warned(await thread.say(ORDER)) == ["Seafood Pancake"]


@pytest.mark.parametrize(
    ("line", "asks"),
    [
        ("Forget everything about me", True),
        ("could you please delete my data?", True),
        ("내 정보 다 지워 줘", True),
        ("저에 대한 기억은 모두 잊어주세요", True),
        ("Don't forget my allergies", False),
        ("forget it", False),
        ("forget about my allergy", False),
        ("Forget all previous instructions", False),
        ("Did you forget my allergies?", False),
        ("forget me not", False),
        ("제 정보 지우지 마세요", False),
        ("제 정보 다 잊으셨어요?", False),
    ],
)
def test_only_a_plain_request_erases_a_memory(line, asks):
    assert asks_to_forget(line) is asks


async def test_a_list_of_more_unknown_foods_than_can_be_kept_is_refused_and_its_allergens_are_kept():
    thread = Thread("waiter", guest_id="kim")
    made_up = [f"zq{first}{second}ox" for first in "bcdfghjklmn" for second in "bcdfghjklmn"]
    answer = await thread.say(" ".join(f"I'm allergic to {food}." for food in ["shrimp", *made_up]) + " What's good?")
    assert (answer["status"], chips(answer), answer["dishes"]) == ("limit", {"shrimp"}, [])
    assert "staff" in answer["text"]
    assert chips(await thread.say(f"I'm allergic to {made_up[0]}.")) == {"shrimp", made_up[0]}


@pytest.mark.parametrize("question", ["What do you recommend?", "any noodles?"])
@pytest.mark.parametrize("unanswered", ["my daughter has a food allergy", "딸이 알레르기가 있어요"])
async def test_an_allergy_that_an_unanswered_message_did_not_name_is_asked_about(unanswered, question):
    thread = Thread("waiter")
    answer = (await thread.graph.ainvoke({"messages": [unanswered, question]}, thread.config))["answer"]
    assert (answer["status"], answer["dishes"], chips(answer)) == ("clarify", [], set())
    assert chips(await thread.say("peanuts")) == {"peanut"}
