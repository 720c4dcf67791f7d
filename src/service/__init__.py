"""Records that tables, staff and the owner share. They are kept in the LangGraph store.

A restaurant is known by its menu's name.
"""
