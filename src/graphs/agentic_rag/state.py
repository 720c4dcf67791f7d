from langchain_core.messages import ToolCall

from ..shared.documents import RetrievalState


class State(RetrievalState):
    rewrites: list[ToolCall]
    """This turn's searches after the first. Their count is what ends the loop."""
    relevant: bool
    """Whether the last search found anything that passed grading."""
    exhausted: bool
    """True if the reasoner has no other query to try."""
