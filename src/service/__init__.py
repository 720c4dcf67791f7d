"""What passes between a restaurant's tables and its staff, kept in the LangGraph store.

A restaurant is known by its menu's name.
"""
