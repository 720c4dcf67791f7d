"""prepare → simulated user ⇄ assistant → verdict."""

from langgraph.graph import END, START, StateGraph

from ..shared.context import Context
from .nodes import after_customer, assistant, continue_or_end, prepare, simulated_user, verdict
from .state import SimulatorInput, SimulatorOutput, State

builder = StateGraph(State, input_schema=SimulatorInput, output_schema=SimulatorOutput, context_schema=Context)
builder.add_node(prepare).add_node(simulated_user).add_node(assistant).add_node(verdict)
builder.add_edge(START, "prepare")
builder.add_conditional_edges("prepare", continue_or_end)
builder.add_conditional_edges("simulated_user", after_customer)
builder.add_conditional_edges("assistant", continue_or_end)
builder.add_edge("verdict", END)
graph = builder.compile(name="user_simulator").with_config(metadata={"graph": "user_simulator"})
