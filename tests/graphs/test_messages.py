import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from hansang.graphs.shared.messages import merged
from tests.support.graphs import Thread

IDS, TEXTS = st.sampled_from("abc"), st.sampled_from(["x", "y"])
WRITES = st.lists(
    st.lists(
        st.builds(lambda text, id_: AIMessage(text, id=id_), TEXTS, IDS)
        | (IDS | st.just(REMOVE_ALL_MESSAGES)).map(RemoveMessage)
        | st.tuples(st.just("user"), TEXTS)
        | TEXTS
    )
)


@given(WRITES, WRITES)
def test_replaying_writes_together_gives_what_they_gave_one_after_another(first, second):
    assert merged(merged([], first), second) == merged([], first + second)


def test_messages_are_added_replaced_in_place_and_removed():
    thread = merged([], [[HumanMessage("1", id="a"), AIMessage("2", id="b")], "3", ("user", "3")])
    changed = merged(thread, [[HumanMessage("one", id="a"), RemoveMessage("b"), RemoveMessage("unknown")]])
    assert [message.text for message in changed] == ["one", "3", "3"]
    assert [message.text for message in merged(changed, [[RemoveMessage(REMOVE_ALL_MESSAGES), "4"]])] == ["4"]


@pytest.mark.parametrize("form", [str, lambda text: ("user", text), lambda text: {"type": "user", "content": text}])
async def test_a_message_in_any_form_keeps_one_id_and_is_heard_once(form):
    thread = Thread("waiter")
    for line in ("I'm allergic to shrimp", "I'm not allergic to shrimp after all", "Hello"):
        output = await thread.graph.ainvoke({"messages": [form(line)]}, thread.config)
    assert [message.id for message in await thread.messages()] == [message.id for message in output["messages"]]
    assert len({message.id for message in output["messages"]} - {None}) == 6
    assert output["answer"]["guest"]["chips"] == []
