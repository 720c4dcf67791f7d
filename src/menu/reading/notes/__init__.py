"""Parses notes about ordering: add-ons, a minimum quantity, serving hours, and "sold out".

A note counts only if a whole clause of it is understood: a wrong price or a wrong refusal is worse than none.
"""

from .dishes import is_only_a_note, with_parsed_notes
from .hours import hours_in
from .sold_out import says_sold_out, without_future_selling_out

__all__ = ["hours_in", "is_only_a_note", "says_sold_out", "with_parsed_notes", "without_future_selling_out"]
