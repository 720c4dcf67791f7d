"""Runs a search: for matching passages, a file's overview or opening, or a table's totals."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import numpy as np

from ..text.language import Language, language_of
from .results import Earlier, Hit, Searchable
from .structure import is_filler
from .totals import totals

Want = Literal["matches", "overview", "opening", "totals"]

OVERVIEW_PASSAGES = 24
OPENING_PASSAGES, OPENING_LINES, LONGEST_TITLE_LINE = 4, 8, 300


@dataclass(frozen=True)
class Search:
    query: str
    language: Language | None = None
    """Search only the passages in this language."""
    files: tuple[str, ...] = ()
    want: Want = "matches"
    earlier: Earlier | None = None

    @property
    def reads_a_file(self) -> bool:
        """True if it asks for a part of a named file. Such passages are used whatever their scores."""
        return bool(self.files) and self.want in ("overview", "opening")

    @property
    def standing_alone(self) -> str:
        return self.earlier.joined(self.query) if self.earlier else self.query


def look_up(collection: Searchable, search: Search, k: int) -> list[Hit]:
    """Run the search. For an overview, an opening or totals, the best match chooses the file and gives the scores."""
    collection = collection.only(search.files)
    hits = collection.search(search.query, k, search.language, earlier=search.earlier)
    if not hits or search.want == "matches":
        return hits
    if search.want == "totals":
        found = (totals(collection, hit, search.standing_alone, language_of(search.query)) for hit in hits[:3])
        computed = next(filter(None, found), None)
        return [computed, *hits] if computed else hits
    if search.want == "opening":
        read = _opening(collection, hits[0]["source"])
    else:
        sources = search.files or (hits[0]["source"],)
        read = [hit for source in sources for hit in _overview(collection, source, OVERVIEW_PASSAGES // len(sources))]
    scored = [_scored_as(hits[0], passage) for passage in read]
    if search.want == "overview":
        return scored or hits
    return scored + [hit for hit in hits if not any(hit["text"] in passage["text"] for passage in read)]


def _overview(collection: Searchable, source: str, count: int) -> list[Hit]:
    """Return all of a short file, or evenly spaced passages of a long one."""
    size = next((file.passages for file in collection.files() if file.source == source), 0)
    numbers = np.unique(np.linspace(0, size - 1, count).round().astype(int)).tolist()
    return [passage for passage in collection.read(source, numbers) if not is_filler(passage, "")]


def _opening(collection: Searchable, source: str) -> list[Hit]:
    """Return the top of the first page as one passage, since a title, author and date are often in several."""
    passages = collection.read(source, range(OPENING_PASSAGES))
    if not passages:
        return []
    first = passages[0]
    lines = [line for one in passages if one["page"] == first["page"] for line in one["text"].splitlines()]
    top = lines[:1] + list(takewhile(lambda line: len(line) <= LONGEST_TITLE_LINE, lines[1:OPENING_LINES]))
    first.update({"heading": "", "text": "\n".join(top)})
    return [first]


def _scored_as(match: Hit, passage: Hit) -> Hit:
    scored = passage.copy()
    scored.update({"score": match["score"], "keyword": match["keyword"], "dense": match["dense"]})
    if "relevance" in match:
        scored["relevance"] = match["relevance"]
    return scored
