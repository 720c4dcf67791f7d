"""Which tool runs which of the waiter's commands."""

from functools import singledispatch

from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies.draft import Draft


@singledispatch
def tool(command: object, turn: TurnContext) -> Draft:
    """Run the function that `@tool.register` gave for this type of command."""
    raise NotImplementedError(f"No tool is registered for {type(command).__name__}.")
