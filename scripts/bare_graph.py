"""Five nodes that do nothing. The benchmarks run this graph beside ours, to show what LangGraph itself costs."""

from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph


class State(MessagesState):
    answer: dict


async def step(state: State) -> dict:
    return {}


async def reply(state: State) -> dict:
    return {"messages": [AIMessage("Hello.")], "answer": {"status": "chat"}}


builder = StateGraph(State).add_sequence([*((name, step) for name in "abcd"), reply]).add_edge(START, "a")
graph = builder.compile()
