"""prepare → simulated user ⇄ assistant → verdict."""

from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from .nodes import after_customer, assistant, goes_on, prepare, simulated_user, verdict
from .state import Request, State, Verdict

builder = StateGraph(State, input_schema=Request, output_schema=Verdict, context_schema=Context)
builder.add_node(prepare).add_node(simulated_user).add_node(assistant).add_node(verdict)
builder.add_edge(START, "prepare")
builder.add_conditional_edges("prepare", goes_on)
builder.add_conditional_edges("simulated_user", after_customer)
builder.add_conditional_edges("assistant", goes_on)
builder.add_edge("verdict", END)
graph = builder.compile(name="user_simulator").with_config(metadata={"graph": "user_simulator"})
