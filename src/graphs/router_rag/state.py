from ..shared.documents import RetrievalState


class State(RetrievalState):
    """The router needs nothing beyond its searches and their hits."""
