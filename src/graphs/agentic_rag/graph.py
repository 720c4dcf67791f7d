from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from ..shared.documents import ask_again, by_answer, generate
from ..shared.state import Question, Reply
from ..shared.turn import listen
from .nodes import agent, by_grade, by_message, by_rewrite, grade, not_found, retrieve, rewrite
from .state import State

builder = StateGraph(State, input_schema=Question, output_schema=Reply, context_schema=Context)
builder.add_node(listen).add_node(ask_again).add_node(agent)
builder.add_sequence([retrieve, grade])
builder.add_node(rewrite).add_node(generate).add_node(not_found)
builder.add_edge(START, "listen")
builder.add_conditional_edges("listen", by_message, ["ask_again", "agent"])
builder.add_conditional_edges("agent", by_answer, ["retrieve", END])
builder.add_conditional_edges("grade", by_grade, ["generate", "rewrite", "not_found"])
builder.add_conditional_edges("rewrite", by_rewrite, ["retrieve", "not_found"])
builder.add_conditional_edges("generate", by_answer, ["retrieve", END])
builder.add_edge("ask_again", END).add_edge("not_found", END)

graph = builder.compile(name="agentic_rag")
