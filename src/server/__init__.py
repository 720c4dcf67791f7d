"""What Hansang adds to a LangGraph server: auth, routes and the chat page."""
