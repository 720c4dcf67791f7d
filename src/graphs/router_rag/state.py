from ..shared.documents import RetrievalState


class State(RetrievalState):
    """The router needs nothing beyond a query and its hits."""
