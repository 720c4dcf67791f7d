"""Collects what the owner has written about the restaurant: the facts in menu.toml, and the menu's own notes."""

import re

from ..model import Menu

_TITLED = re.compile(r"([^:：\d]{1,30})[:：](?!//)\s*(.+)", re.DOTALL)


def facts_of(menu: Menu) -> dict[str, dict[str, str]]:
    """Returns the facts by topic and language. A note's topic is its title, as in "원산지: …", or else its number."""
    notes = {}
    for number, note in enumerate(menu.notes, 1):
        titled = _TITLED.fullmatch(note)
        is_new = titled and titled[1].strip() not in menu.facts and titled[1].strip() not in notes
        topic, text = (titled[1].strip(), titled[2]) if titled and is_new else (f"note {number}", note)
        notes[topic] = {"": text}
    return menu.facts | notes
