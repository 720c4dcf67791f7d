from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from ..shared.documents import ask_again, by_answer, generate
from ..shared.state import Question, Reply
from ..shared.turn import listen
from .nodes import by_message, by_route, casual_talk, grade, retrieve, route
from .state import State

builder = StateGraph(State, input_schema=Question, output_schema=Reply, context_schema=Context)
builder.add_node(listen).add_node(ask_again).add_node(route).add_node(casual_talk)
builder.add_sequence([retrieve, grade, generate])
builder.add_edge(START, "listen")
builder.add_conditional_edges("listen", by_message, ["ask_again", "route"])
builder.add_conditional_edges("route", by_route, ["casual_talk", "retrieve"])
builder.add_conditional_edges("generate", by_answer, ["retrieve", END])
builder.add_edge("ask_again", END).add_edge("casual_talk", END)

graph = builder.compile(name="router_rag")
