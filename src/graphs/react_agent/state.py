from ..shared.state import ChatState


class State(ChatState):
    steps: int
    """How often the agent has called tools this turn. The calls and their results are in `messages`."""
