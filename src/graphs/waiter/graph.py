from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from ..shared.state import Reply
from .nodes import (
    act,
    after_screen,
    after_understanding,
    ask_again,
    emergency,
    forget,
    notify_staff,
    respond,
    stop,
    understand,
)
from .screening import listen, remember, screen
from .state import Input, State

builder = StateGraph(State, input_schema=Input, output_schema=Reply, context_schema=Context)
builder.add_node(listen).add_node(remember).add_node(screen).add_node(understand)
builder.add_sequence([notify_staff, act, respond])
for ending in (emergency, forget, stop, ask_again):
    builder.add_node(ending).add_edge(ending.__name__, END)
builder.add_edge(START, "listen").add_edge("listen", "remember").add_edge("remember", "screen")
builder.add_edge("respond", END)
builder.add_conditional_edges(
    "screen", after_screen, ["emergency", "forget", "stop", "ask_again", "understand", "notify_staff", "act"]
)
builder.add_conditional_edges("understand", after_understanding, ["emergency", "forget", "notify_staff", "act"])
graph = builder.compile(name="waiter")
