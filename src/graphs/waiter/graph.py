from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from ..shared.state import Question, Reply
from ..shared.turn import listen
from .nodes import (
    ask_again,
    ask_which,
    by_message,
    by_request,
    decline,
    emergency,
    forget,
    greet,
    look_up,
    remember,
    respond,
    stop,
    understand,
)
from .state import State

builder = StateGraph(State, input_schema=Question, output_schema=Reply, context_schema=Context)
builder.add_node(listen).add_node(remember).add_node(greet).add_node(understand).add_node(look_up).add_node(respond)
for ending in (emergency, forget, stop, ask_again, ask_which, decline):
    builder.add_node(ending).add_edge(ending.__name__, END)
builder.add_edge(START, "listen").add_edge("listen", "remember").add_edge("greet", "understand")
builder.add_edge("look_up", "respond").add_edge("respond", END)
builder.add_conditional_edges(
    "remember", by_message, ["emergency", "forget", "stop", "ask_again", "greet", "understand"]
)
builder.add_conditional_edges("understand", by_request, ["emergency", "ask_which", "decline", "look_up"])

graph = builder.compile(name="waiter")
