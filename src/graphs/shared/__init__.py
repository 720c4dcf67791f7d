"""State, context and the start and end of a turn, which the chat graphs have in common."""
