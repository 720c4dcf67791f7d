"""The parts of a reply that are the same with a model and without."""

import re
from collections.abc import Sequence

from ... import words
from ...search.results import Hit
from ...search.structure import body_lines
from ...text.language import Language
from .protocol import Citation, FinalReply


class ToolHit(Hit):
    """A tool's result as a passage."""

    tool: str
    """The tool's description."""


def not_found(language: Language) -> FinalReply:
    return FinalReply(words.load("citations")["not_found"][language], "not_found")


def body_of(hit: Hit) -> str:
    """Return the passage's text without its headings, unless it has nothing else."""
    return "\n".join(body_lines(hit)) or hit["text"]


def with_source(hit: Hit) -> str:
    """Return the passage's text, after its file's name and its heading."""
    return f"{hit['source']}\n{hit['heading']}\n{hit['text']}"


def citation(hit: Hit, quote: str) -> Citation:
    made = Citation(source=hit["source"], page=hit["page"], heading=hit["heading"], quote=quote, passage=body_of(hit))
    if hit.get("computed"):
        made["computed"] = True
    if hit.get("scanned"):
        made["scanned"] = True
    if "tool" in hit:
        made["tool"] = True
    return made


def without_brackets(text: str) -> str:
    """Change a document's own [1] to (1), so that it does not look like a citation."""
    return re.sub(r"[\[【](\d[\d, ]*)[\]】]", r"(\1)", text)


def source_list(citations: Sequence[Citation], language: Language) -> str:
    """Return the reply's last paragraph, with the line breaks before it."""
    phrases = words.load("citations")
    markers: dict[str, str] = {}
    for number, cited in enumerate(citations, 1):
        place = phrases["page"][language].format_map(cited) if cited["page"] else cited["source"]
        if cited.get("scanned"):
            place = phrases["scanned"][language].format(place=place)
        markers[place] = markers.get(place, "") + f"[{number}]"
    return "\n".join(["\n", phrases["sources"][language], *(f"{n} {place}" for place, n in markers.items())])
