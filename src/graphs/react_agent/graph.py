from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from ..shared.documents import ask_again
from ..shared.state import Question, Reply
from .nodes import begin, by_message, by_step, reason, tools
from .state import State

builder = StateGraph(State, input_schema=Question, output_schema=Reply, context_schema=Context)
builder.add_node("listen", begin).add_node(ask_again).add_node(reason).add_node(tools)
builder.add_edge(START, "listen")
builder.add_conditional_edges("listen", by_message, ["ask_again", "reason"])
builder.add_conditional_edges("reason", by_step, ["tools", END])
builder.add_edge("tools", "reason").add_edge("ask_again", END)

graph = builder.compile(name="react_agent")
