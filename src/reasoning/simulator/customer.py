"""Chooses the customer's next message: first from the script, then from a model that follows the goal."""

from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ...errors import ModelError, ScenarioError
from ...simulation.results import TranscriptTurn
from ...simulation.scenario import Customer, Scenario
from ...text.language import language_of
from ..model import ChatModel
from . import prompts


class CustomerMessage(BaseModel):
    """The customer's next message."""

    message: str = Field(description="What you say to the assistant.")
    finished: bool = Field(description="True if this is your last message.")


@dataclass(frozen=True)
class NextMessage:
    text: str | None
    """`None` if the customer leaves without a message."""
    last: bool


async def next_message(scenario: Scenario, turns: Sequence[TranscriptTurn], model: ChatModel | None) -> NextMessage:
    script = scenario.script(with_model=model is not None)
    if len(turns) < len(script):
        model_continues = model and scenario.customer.goal
        return NextMessage(script[len(turns)].say, last=len(turns) + 1 == len(script) and not model_continues)
    if model is None:
        raise ScenarioError(
            "This customer needs a model. Set OPENAI_API_KEY or HANSANG_MODEL, or give it `without_model` turns."
        )
    said = await model.decide(CustomerMessage, customer_prompt(scenario.customer, turns))
    if not said.message.strip() and not (said.finished and turns):
        raise ModelError("The customer's model wrote an empty message.")
    return NextMessage(said.message.strip() or None, said.finished)


def customer_prompt(customer: Customer, turns: Sequence[TranscriptTurn]) -> list[BaseMessage]:
    """Build the prompt with the roles swapped, so that the customer's messages are the model's own."""
    part = prompts.CUSTOMER.format(
        name=customer.name,
        language=prompts.LANGUAGES[customer.language or language_of(customer.goal or "")],
        goal=customer.goal,
        manner=customer.manner or prompts.USUAL_MANNER,
        facts="".join(f"\n- {fact}" for fact in customer.facts) or prompts.NO_FACTS,
    )
    # Many chat templates refuse a history that opens with the model's own message.
    prompt: list[BaseMessage] = [SystemMessage(part), HumanMessage(prompts.OPENING)]
    for turn in turns:
        prompt += [AIMessage(turn["customer"]), HumanMessage(turn["assistant"] or "")]
    return prompt
