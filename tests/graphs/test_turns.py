"""What every chat graph does with odd input, and how it stores a thread."""

import unicodedata
from importlib import import_module

import pytest

from hansang.errors import FormatError
from tests.support.graphs import CHAT_GRAPHS, Thread, said, stored_bytes

pytestmark = pytest.mark.parametrize("name", CHAT_GRAPHS)
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def question(name):
    return "추천 메뉴 알려주세요" if name == "waiter" else "급여는 매달 언제 지급하나요?"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "empty"), (" \n", "empty"), ([], "empty"), ([IMAGE], "only read text"), ("word " * 200_000, "too long")],
    ids=["empty", "blank", "no blocks", "image", "1 MB"],
)
async def test_an_unreadable_message_gets_a_clear_reply_and_the_thread_goes_on(name, content, cause):
    thread = Thread(name)

    assert cause in (await thread.say(content))["text"]
    assert (await thread.say(question(name)))["status"] == "answered"
    assert max(len(message.text) for message in await thread.messages()) < 10_000


async def test_blocks_and_decomposed_hangul_read_as_plain_text(name):
    plain = await Thread(name).say(question(name))
    blocks = [IMAGE, {"type": "text", "text": unicodedata.normalize("NFD", question(name))}]

    assert await Thread(name).say(blocks) == plain


async def test_a_malformed_message_is_an_error_and_the_thread_goes_on(name):
    thread = Thread(name)
    await thread.say("hello")
    with pytest.raises(ValueError, match="role"):
        await thread.graph.ainvoke({"messages": [{"role": "alien", "content": "x"}]}, thread.config)

    assert (await thread.say(question(name)))["status"] == "answered"


async def test_a_run_with_no_messages_asks_for_one(name):
    output = await import_module(f"hansang.graphs.{name}.graph").graph.ainvoke({"messages": []})

    assert "empty" in output["messages"][-1].text


async def test_the_graph_runs_with_no_checkpointer_store_or_context(name):
    output = await import_module(f"hansang.graphs.{name}.graph").graph.ainvoke(said(question(name)))

    assert set(output) == {"messages", "answer"}
    assert output["answer"]["status"] == "answered"


async def test_a_threads_stored_bytes_grow_in_step_with_its_turns(name):
    thread, sizes = Thread(name), []
    for _ in range(30):
        await thread.say(question(name))
        sizes.append(stored_bytes(thread.graph.checkpointer))

    assert sizes[29] - sizes[19] < 1.2 * sizes[9]


async def test_a_thread_from_a_later_release_is_refused(name):
    thread = Thread(name)
    await thread.say("hello")
    await thread.graph.aupdate_state(thread.config, {"format": 99})

    with pytest.raises(FormatError):
        await thread.say("hello")


def test_studio_is_told_that_the_input_is_messages(name):
    schema = import_module(f"hansang.graphs.{name}.graph").graph.get_input_jsonschema()

    assert list(schema["properties"]) == ["messages", *["commands", "language"] * (name == "waiter")]
    assert "HumanMessage" in str(schema["properties"]["messages"]["items"])
