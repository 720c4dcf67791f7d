"""The parts of a reply that are the same with a model and without."""

from collections.abc import Sequence

from ... import words
from ...language import Language
from .protocol import Citation, Written


def not_found(language: Language, message_id: str | None = None) -> Written:
    return Written(words.table("citations")["not_found"][language], "not_found", message_id=message_id)


def with_sources(text: str, citations: Sequence[Citation], language: Language) -> str:
    """The text, and as its last paragraph a list of the places cited."""
    phrases = words.table("citations")
    markers: dict[str, str] = {}
    for number, citation in enumerate(citations, 1):
        place = phrases["page"][language].format_map(citation) if citation["page"] else citation["source"]
        markers[place] = markers.get(place, "") + f"[{number}]"
    return "\n".join([text, "", phrases["sources"][language], *(f"{n} {place}" for place, n in markers.items())])
