"""Graphs that other people might write, as source, and scenarios for them."""

SOURCE = """
import operator
from dataclasses import dataclass
from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic import BaseModel


def single(node, state, **schemas):
    return StateGraph(state, **schemas).add_node("only", node).set_entry_point("only")


class Desk(TypedDict):
    question: str
    asked: Annotated[list[str], operator.add]
    answer: str


@dataclass
class Options:
    greeting: str = "Hello"


def at_the_desk(state: Desk, runtime: Runtime[Options]):
    if state["question"] == "break":
        raise KeyError("no such shelf")
    if state["question"] == "wait":
        interrupt("Really?")
    if state["question"] == "hush":
        return {"asked": ["hush"]}
    number = len(state["asked"]) + 1
    return {"asked": [state["question"]], "answer": f"{runtime.context.greeting} {number}: {state['question']}"}


builder = single(at_the_desk, Desk, context_schema=Options)
desk = builder.compile()
saver = InMemorySaver()
desk_with_a_saver = builder.compile(checkpointer=saver)


def make_desk(config):
    return desk


class Query(BaseModel):
    query: str


class Found(BaseModel):
    found: str = ""


class Search(Query, Found):
    pass


narrow = single(lambda state: {"found": state.query.upper()}, Search, input_schema=Query, output_schema=Found).compile()


class Ticket(TypedDict):
    text: str
    tier: str
    result: dict


nested = single(lambda state: {"result": {"reply": f"{state['tier']} {state['text']}"}}, Ticket).compile()


class Log(TypedDict):
    history: Annotated[list[AnyMessage], operator.add]


logged = single(lambda state: {"history": [AIMessage(f"heard {state['history'][-1].content}")]}, Log).compile()


class OneMessage(TypedDict):
    message: HumanMessage
    reply: str


one_message = single(lambda state: {"reply": f"heard {state['message'].content}"}, OneMessage).compile()


class TextOrMessages(TypedDict):
    prompt: str | list[AnyMessage]
    reply: str


text_or_messages = single(lambda state: {"reply": f"heard {state['prompt']}"}, TextOrMessages).compile()


class Chat(MessagesState):
    answer: dict


def chatting(answer):
    return single(lambda state: {"messages": [("ai", "Have a Hotteok.")], "answer": answer}, Chat).compile()


other_answer = chatting({"text": "Have a Hotteok.", "language": "English", "dishes": ["Hotteok"]})
partial_answer = chatting({"status": "answered"})
"""

TWO_TURNS = """
target: desk
input_key: question
output_key: answer
context: {greeting: Hi}
turns:
  - {say: maps, expect: {says: "Hi 1: maps"}}
  - {say: books, expect: {says: "Hi 2: books"}}
"""
