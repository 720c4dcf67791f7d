"""A table sends its order and calls the staff."""

import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.store.memory import InMemoryStore

from hansang.errors import FormatError
from hansang.graphs.waiter import service
from hansang.graphs.waiter.graph import graph
from hansang.service import sold_out, tickets
from tests.support.graphs import Thread, said
from tests.support.waiter import add, decision, need, ordered, talk

SEND, CALL = {"kind": "send"}, {"kind": "call_staff"}


class FailingStore(InMemoryStore):
    """Loses its connection `before` or `after` it writes a ticket."""

    fails = None

    async def abatch(self, ops):
        is_a_ticket = any(getattr(op, "value", None) and op.namespace == tickets.TICKETS for op in ops)
        if is_a_ticket and self.fails == "before":
            raise ConnectionError
        results = await super().abatch(ops)
        if is_a_ticket and self.fails == "after":
            raise ConnectionError
        return results


class Table(Thread):
    def __init__(self, table="7", **context):
        self.store = FailingStore()
        super().__init__("waiter", self.store, table=table, **context)

    async def stored(self, kind="order"):
        return await tickets.all_tickets(self.store, kind=kind)

    async def quantities(self):
        return [[line.quantity for line in order.lines] for order in await self.stored()]

    async def confirmation(self, *commands):
        """The command of the button that sends."""
        return (await self.tap(*commands, SEND))["choices"][0]["commands"][0]

    async def order(self, *commands):
        return await self.tap(await self.confirmation(*commands))

    @asynccontextmanager
    async def staff_screen(self):
        async def watch():
            while True:
                await tickets.mark_received(self.store, await tickets.in_queue(self.store, "default"))
                await asyncio.sleep(0.01)

        watching = asyncio.create_task(watch())
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(service, "RECEIPT_WAIT", 30)
            yield
        watching.cancel()


@pytest.fixture(autouse=True)
def no_wait_for_a_screen(monkeypatch):
    monkeypatch.setattr(service, "RECEIPT_WAIT", 0)


async def test_an_order_is_stored_after_one_confirmation_that_shows_its_lines_total_and_allergies():
    table = Table()
    await table.say("My son is allergic to peanuts. Two bulgogi, please.")

    asked = await table.say("Send the order")
    assert asked["order"]["state"] == "confirming" and not await table.stored()
    assert all(part in asked["text"] for part in ("table 7", "2 × Bulgogi", "₩44,000", "peanut", "your son"))

    answer = await table.say("Yes")
    [order] = await table.stored()
    assert (answer["order"]["state"], answer["order"]["total"], ordered(answer)) == ("sent", "44000", {"Bulgogi": 2})
    assert (order.table, order.needs.allergies, order.bills["ko"].lines[0]["name"]) == ("7", ("peanut",), "불고기")


@pytest.mark.parametrize("reply", ["Someone has an allergy", "yes we do", "네 있어요"])
async def test_the_confirmation_asks_about_allergies_and_comes_back_with_the_answer(reply):
    table = Table()
    asked = await table.tap(add("Bulgogi"), SEND)
    assert "allerg" in asked["text"]

    await table.say(reply)
    again = await table.say("peanuts")

    assert again["order"]["state"] == "confirming" and "peanut" in again["text"]


@pytest.mark.parametrize(
    "reply",
    [
        "yes",
        "Yes please!",
        "ok send it",
        "1",
        "no allergies, go ahead",
        "네",
        "네 보내주세요",
        "알레르기 없어요 넣어 주세요",
    ],
)
async def test_a_plain_yes_sends(reply):
    table = Table()
    await table.tap(add("Bulgogi"), SEND)
    assert (await table.say(reply))["order"]["state"] == "sent"


@pytest.mark.parametrize(
    "reply",
    [
        *("no", "not yet", "don't send it", "yes?", "no, send it", "No allergies", "thanks", "yes, and a soju"),
        *("yes but make it two", "yes, my wife is allergic to crab", "I suppose that could be everything"),
        *(
            "아니요",
            "음 잠깐만요",
            "없어요",
            "아직 보내지 마세요",
            "안 보내 주세요",
            "네 근데 소주도 주세요",
            "네?",
            "はい",
        ),
    ],
)
async def test_anything_else_sends_nothing_and_says_so(reply):
    table = Table()
    await table.tap(add("Bulgogi"), SEND)
    answer = await table.say(reply)
    assert not await table.stored()
    assert answer["order"]["state"] == "confirming" or any(s in answer["text"] for s in ("isn't sent", "보내지 않았"))


async def test_a_yes_to_nothing_and_a_request_sent_twice_are_no_confirmation():
    table = Table()
    await table.tap(add("Bulgogi"))
    for line in ("Yes", "Send the order", "Send the order", "Is the bulgogi spicy?", "Yes"):
        await table.say(line)
    await table.tap({"kind": "confirm_send", "check": "a guess"})
    assert not await table.stored()


async def test_a_question_about_a_size_comes_before_the_confirmation():
    answer = await Table().tap(add("Bulgogi"), add("Braised Short Ribs"), SEND)
    assert answer["order"]["state"] == "open" and "size" in answer["text"]


@pytest.mark.parametrize(
    "commands", [[SEND], [{"kind": "choose", "number": 1}], [SEND, {"kind": "choose", "number": 1}], [talk("agree")]]
)
async def test_no_model_can_send(model, commands):
    table = Table()
    await table.tap(add("Bulgogi"), SEND)
    model.will(decision(*commands))
    answer = await table.say("hmm, let me think")
    assert answer["order"]["state"] == "confirming" and not await table.stored()


@pytest.mark.parametrize("claim", ["I've called the staff for you.", "Your order is on its way.", "직원을 불렀어요."])
async def test_a_model_cannot_claim_that_anything_reached_the_staff(model, claim):
    model.will(decision(talk("small_talk")), claim)
    answer = await Thread("waiter").say("날씨 좋네요" if "직원" in claim else "Lovely evening")
    assert len(model.requests) == 2 and claim not in answer["text"]


async def test_a_price_that_changed_is_confirmed_again(menu_file):
    menu_file("Dish,Price\nLeek Soup,$4\nRye Bread,$2\n")
    table = Table()
    yes = await table.confirmation(add("Leek Soup"))
    menu_file("Dish,Price\nLeek Soup,$15\nRye Bread,$2\n")

    answer = await table.tap(yes)

    assert not await table.stored() and answer["order"]["state"] == "confirming" and "$15" in answer["text"]
    assert (await table.say("yes"))["order"]["total"] == "15"


async def test_a_dish_that_sold_out_meanwhile_is_taken_off_and_the_rest_confirmed_again():
    table = Table()
    yes = await table.confirmation(add("Bulgogi"), add("Soju"))
    await sold_out.mark(table.store, "default", "불고기", is_sold_out=True)

    answer = await table.tap(yes)
    assert not await table.stored() and ordered(answer) == {"Soju": 1} and "sold out" in answer["text"]

    await sold_out.mark(table.store, "default", "불고기", is_sold_out=False)
    assert ordered(await table.tap(add("Bulgogi"))) == {"Soju": 1, "Bulgogi": 1}


async def test_an_allergy_told_in_another_thread_meanwhile_stops_the_order():
    table = Table(guest_id="a")
    yes = await table.confirmation(add("Kimchi Stew"), add("Soju"))
    await Thread("waiter", table.store, guest_id="a").tap(need("shrimp"))

    answer = await table.tap(yes)

    assert not await table.stored() and ordered(answer) == {"Soju": 1}


async def test_a_double_tap_sends_once_and_an_old_button_never_sends_a_later_order():
    table = Table()
    yes = await table.confirmation(add("Bulgogi"))
    await table.tap(yes)
    assert (await table.tap(yes))["order"]["state"] == "sent"

    assert ordered(await table.tap(add("Bulgogi"))) == {"Bulgogi": 1}
    await table.tap(yes)
    assert await table.quantities() == [[1]]

    await table.say("yes")
    assert await table.quantities() == [[1], [1]]
    assert "₩44,000" in (await table.say("Can we have the bill?"))["text"]


async def test_an_order_that_could_not_be_stored_is_not_called_sent():
    table = Table()
    yes = await table.confirmation(add("Bulgogi"))
    table.store.fails = "before"
    with pytest.raises(ConnectionError):
        await table.tap(yes)
    table.store.fails = None

    assert (await table.tap({"kind": "show_order"}))["order"]["state"] == "open"


async def test_an_order_that_was_stored_by_a_turn_that_then_failed_is_announced_and_never_sent_again():
    table = Table()
    yes = await table.confirmation(add("Bulgogi", 2))
    table.store.fails = "after"
    with pytest.raises(ConnectionError):
        await table.tap(yes)
    table.store.fails = None

    answer = await table.tap(add("Soju"))
    assert "I've sent" in answer["text"] and ordered(answer) == {"Soju": 1}
    await table.order()
    assert await table.quantities() == [[2], [1]]


STEPS = st.lists(st.sampled_from(["add", "send", "yes", "old yes", "before", "after", "other"]), max_size=12)


@settings(max_examples=25)
@given(STEPS)
async def test_every_dish_is_either_stored_once_or_still_in_the_order(steps):
    table, added, buttons = Table(), 0, []
    for step in ["add", "send", *steps]:
        table.store.fails = step
        if step in ("add", "send", "other"):
            answer = await table.tap({"add": add("Soju"), "send": SEND, "other": talk("thanks")}[step])
            added += step == "add"
            buttons += answer["choices"][0]["commands"] if answer["order"]["state"] == "confirming" else []
        else:
            await asyncio.gather(table.tap(buttons[0 if step == "old yes" else -1]), return_exceptions=True)
    answer = await table.tap(talk("thanks"))
    waiting = ordered(answer)["Soju"] if answer["order"]["state"] == "open" else 0
    assert sum(sum(order) for order in await table.quantities()) + waiting == added
    assert len(answer["order"]["sent"]) == len(await table.stored())


async def test_a_guest_is_told_once_that_an_order_was_refused_and_does_not_pay_for_it():
    table = Table()
    await table.order(add("Bulgogi"))
    await tickets.set_state(table.store, (await table.stored())[0], "refused")

    answer = await table.tap(add("Soju"))
    assert "couldn't take" in answer["text"] and [sent["state"] for sent in answer["order"]["sent"]] == ["refused"]
    bill = (await table.tap({"kind": "show_order"}))["text"]
    assert "couldn't take" not in bill and "Bulgogi" not in bill


@pytest.mark.parametrize("line", ["Cancel the bulgogi", "Cancel my order", "Make it two", "불고기 취소해 주세요"])
async def test_only_the_staff_can_change_a_sent_order(line):
    table = Table()
    await table.order(add("Bulgogi"))
    answer = await table.say(line)
    assert ordered(answer) in ({"Bulgogi": 1}, {"불고기": 1}) and answer["order"]["state"] == "sent"
    assert [CALL] in [choice["commands"] for choice in answer["choices"]]


async def test_a_minimum_that_was_met_need_not_be_met_again(diner):
    table = Table()
    await table.order(add("Lamb Skewers", 3))
    assert ordered(await table.tap(add("Lamb Skewers"))) == {"Lamb Skewers": 1}


async def test_an_allergy_told_after_the_order_warns_the_guest_and_the_staff_once():
    table = Table()
    await table.order(add("Kimchi Stew"), add("Soju"))

    answer = await table.say("Oh, I'm allergic to shrimp")
    await table.say("thanks")

    [notice] = await table.stored("allergy")
    assert "Kimchi Stew has already been ordered" in answer["text"] and "tell our staff now" in answer["text"]
    assert (notice.needs.allergies, [line.dish for line in notice.lines]) == (("shrimp",), ["김치찌개"])


async def test_an_allergy_that_is_not_named_yet_reaches_the_staff_and_so_does_its_name():
    table = Table()
    await table.order(add("Kimchi Stew"))
    for line in ("My son has an allergy", "shrimp", "thanks"):
        await table.say(line)
    assert [notice.allergies for notice in await table.stored("allergy")] == [(tickets.UNNAMED,), ("shrimp",)]


async def test_an_allergy_told_on_another_phone_reaches_the_staff_while_that_tables_order_is_open():
    table = Table()
    await table.order(add("Kimchi Stew"))
    await Thread("waiter", table.store, table="8").tap(need("shrimp"))
    friend = Thread("waiter", table.store, table="7")

    answer = await friend.tap(need("shrimp"))
    await friend.tap(talk("thanks"))
    await tickets.set_state(table.store, (await table.stored())[0], "finished")
    await Thread("waiter", table.store, table="7").tap(need("peanut"))

    [notice] = await table.stored("allergy")
    assert (notice.table, [line.dish for line in notice.lines]) == ("7", ["김치찌개"])
    assert "Kimchi Stew has already been ordered" in answer["text"] and answer["order"]["lines"] == []


@pytest.mark.parametrize(("command", "kind"), [(CALL, "call"), ({"kind": "emergency"}, "emergency")])
async def test_a_ticket_that_nobody_answers_is_sent_again_when_the_guest_repeats_it_later(monkeypatch, command, kind):
    table = Table()
    await table.tap(command)
    await table.tap(command)
    assert len(await table.stored(kind)) == 1
    monkeypatch.setattr(service, "REPEAT_AFTER", timedelta(0))
    await table.tap(command)
    assert len(await table.stored(kind)) == 2


async def test_an_allergy_told_during_an_emergency_reaches_the_staff_once():
    table = Table()
    for line in ("My friend can't breathe", "she is allergic to peanuts", "what do I do"):
        await table.say(line)
    assert [alert.allergies for alert in await table.stored("emergency")] == [(), ("peanut",)]


async def test_a_second_emergency_alerts_again_although_the_first_was_never_closed():
    table = Table()
    await table.tap({"kind": "emergency"})
    await tickets.set_state(table.store, (await table.stored("emergency"))[0], "accepted")
    await table.say("she can't breathe")
    assert len(await table.stored("emergency")) == 1

    await table.tap({"kind": "end_emergency"})
    answer = await table.say("she can't breathe")
    assert len(await table.stored("emergency")) == 2 and "alerted" not in answer["text"]


async def test_staff_count_as_called_only_once_a_screen_has_the_call():
    table = Table()
    assert "couldn't reach" in (await table.say("Could we get some napkins?"))["text"]
    async with table.staff_screen():
        assert "I've called" in (await table.tap(CALL))["text"]
    assert [call.note for call in await table.stored("call")] == ["Could we get some napkins?"]


@pytest.mark.parametrize(
    "line", ["Please call the staff", "Can someone come over, quickly please", "직원 좀 빨리 불러 주세요"]
)
async def test_whoever_calls_the_staff_is_told_the_outcome(line):
    table = Table()
    async with table.staff_screen():
        answer = await table.say(line)
    assert len(await table.stored("call")) == 1 and any(s in answer["text"] for s in ("I've called", "불렀어요"))


@pytest.mark.parametrize(
    "line", ["don't call the staff", "직원 안 불러도 돼요", "don't send it yet", "아직 주문 넣지 마세요"]
)
async def test_a_guest_who_says_not_to_call_or_send_is_obeyed(line):
    table = Table()
    await table.tap(add("Bulgogi"))
    answer = await table.say(line)
    assert not await table.stored("call") and (answer["status"], answer["order"]["state"]) == ("chat", "open")


@pytest.mark.parametrize(
    "line",
    [
        "Are the staff friendly?",
        "How many staff work here?",
        "Is the manager nice?",
        "직원들 친절해요?",
        "직원 구하세요?",
    ],
)
async def test_a_question_about_the_staff_is_not_a_call(line):
    table = Table()
    answer = await table.say(line)
    assert not await table.stored("call") and answer["status"] in ("not_found", "chat")


@pytest.mark.parametrize("line", ["저기요", "여기요!", "Excuse me!"])
async def test_a_guest_who_asks_for_attention_is_offered_a_call(line):
    table = Table()
    await table.tap(add("Bulgogi"))
    assert [CALL] in [list(choice["commands"]) for choice in (await table.say(line))["choices"]]
    assert not await table.stored("call")


@pytest.mark.parametrize("line", ["저기요, 불고기 하나 주세요", "Excuse me, one bulgogi please"])
async def test_asking_for_attention_before_an_order_is_not_a_call(line):
    table = Table()
    assert list(ordered(await table.say(line)).values()) == [1] and not await table.stored("call")


@pytest.mark.parametrize("line", ["did you send my order?", "can we get the check", "주문 들어갔나요?"])
async def test_a_guest_who_asks_about_the_order_is_told_whether_it_was_sent(line):
    table = Table()
    await table.tap(add("Bulgogi"))
    before = (await table.say(line))["text"]
    await table.order()
    after = (await table.say(line))["text"]
    assert any(s in before for s in ("isn't sent", "보내지 않았")) and any(s in after for s in ("Sent,", "보냈지만"))


async def test_an_emergency_alerts_the_staff_once_and_claims_it_only_when_they_have_it():
    table = Table()
    first = await table.say("My friend ate shrimp and her throat is closing")
    await tickets.mark_received(table.store, await table.stored("emergency"))
    second = await table.say("she can't breathe")

    assert len(await table.stored("emergency")) == 1
    assert "alerted" not in first["text"] and "alerted" in second["text"]


async def test_an_emergency_is_answered_without_the_store_and_alerts_when_it_is_back():
    table = Table()
    table.store.fails = "before"
    assert (await table.say("My friend ate shrimp and her throat is closing"))["status"] == "emergency"
    table.store.fails = None
    await table.say("what do I do")
    assert len(await table.stored("emergency")) == 1


async def test_with_no_table_or_no_store_the_guest_shows_the_order_to_the_staff():
    table = Table(None)
    without_a_store = await graph.ainvoke({"commands": [add("Bulgogi"), SEND]}, context={"table": 7})
    for text in ((await table.tap(add("Bulgogi"), SEND))["text"], without_a_store["messages"][-1].text):
        assert "show this to our staff" in text
    assert "can't call" in (await table.run(said("Please call the waiter")))["text"]
    assert not await tickets.all_tickets(table.store)


async def test_another_days_orders_are_not_on_the_bill(monkeypatch):
    table = Table()
    await table.order(add("Bulgogi"))
    monkeypatch.setattr(service, "LONGEST_VISIT", timedelta(0))
    order = (await table.tap({"kind": "show_order"}))["order"]
    assert (order["lines"], order["sent"], order["state"]) == ([], [], "open")


async def test_a_ticket_of_a_later_format_is_refused():
    table = Table()
    await table.order(add("Bulgogi"))
    [order] = await table.stored()
    await table.store.aput(tickets.TICKETS, order.id, {**order.stored(), "format": 99})
    with pytest.raises(FormatError, match="later release"):
        await table.stored()
