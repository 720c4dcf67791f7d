"""A ReAct agent with one search tool for each language."""
