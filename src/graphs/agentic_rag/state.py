from ..shared.documents import RetrievalState


class State(RetrievalState):
    tried: list[str]
    """This turn's searches: the query, then its rewrites. Their count is what ends the loop."""
    relevant: bool
    """Whether the last search found anything that passed grading."""
    exhausted: bool
    """The reasoner could think of no other query."""
