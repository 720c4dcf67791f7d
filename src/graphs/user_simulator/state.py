"""One run is one whole conversation. The customer writes the human messages, and the assistant the AI messages."""

from typing import Annotated, Any

from langgraph.channels import EphemeralValue
from typing_extensions import TypedDict

from ...simulation.results import SimulationResult
from ...simulation.targets import TargetThread
from ..shared.messages import Messages


class SimulatorInput(TypedDict, total=False):
    # Ephemeral, or `{}` on a used thread would run the last scenario again instead of the default one.
    scenario: Annotated[str | dict[str, Any] | None, EphemeralValue]
    """A bundled scenario's name, or a whole scenario. The airline refund if not given."""


class SimulatorOutput(TypedDict):
    messages: Messages
    result: SimulationResult | None


class State(SimulatorInput, SimulatorOutput):
    format: int
    plan: dict[str, Any] | None
    """The validated scenario, as JSON."""
    thread: TargetThread
    """The assistant's side of the conversation."""
    finished: bool
    error: str | None
    """Why the simulator could not continue."""
    crash: str | None
    """How the assistant failed."""
