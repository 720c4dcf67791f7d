"""Parses a user's message with no chat model. Both reasoners start with this."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ... import words
from ...documents.sentences import sentences
from ...search.keywords import keywords
from ...search.lookup import Search, Want, look_up
from ...search.query import shortened
from ...search.results import Earlier, File, Hit
from ...search.terms import terms
from ..probabilities import Probabilities
from .followups import followed_question, last_question
from .intents import FILE_MARK, intents_of
from .protocol import Inquiry

CHAT = ("greeting", "thanks", "goodbye", "about_you", "remark", "contents")
SURE, LIKELY = 0.95, 0.5
MOST_NAMED, MOST_SENTENCES = 5, 4
_HIDDEN = "\ue000"
"""This replaces a file's name in a message. `FILE_MARK` can't, since the message may have an @ of its own."""


@dataclass(frozen=True)
class ParsedQuestion:
    search: Search
    """What to search for, if it is a question."""
    intents: Probabilities[str]
    named: tuple[str, ...]
    """The files that the message names."""

    def limited(self, searches: Sequence[Search]) -> list[Search]:
        """Limit a model's searches to the files that the user named."""
        return [
            replace(one, files=self.named, language=None) if self.named and not one.files else one for one in searches
        ]

    @property
    def chat(self) -> float:
        """The probability that it needs no search."""
        return 0 if self.named else _chat_chance(self.intents)

    @property
    def chat_intent(self) -> str:
        return max(CHAT, key=self.intents.__getitem__)


def parse_question(inquiry: Inquiry) -> ParsedQuestion:
    """Find the message's intents, the files that it names and the search that it needs. This blocks."""
    files, message = inquiry.collection.files(), _without_pleasantries(shortened(inquiry.question))
    named, masked = _named_files(message, files)
    has_words = named or any(map(str.isalnum, masked))
    intents = intents_of(masked.replace(_HIDDEN, FILE_MARK)) if has_words else Probabilities(remark=1.0)
    query = re.sub(rf"{_HIDDEN}\w*", "", masked).strip() if named else message
    earlier = None if named else followed_question(inquiry, message)
    search = Search(
        query or message, files=_files_named_earlier(inquiry, earlier, files) if earlier else named, earlier=earlier
    )
    want = _wanted(message, intents)
    if want in ("overview", "opening") and not named:
        if meant := _described_files(inquiry, message, files):
            search = Search(message, files=meant)
        elif want == "overview":
            want = "matches"  # It is a subject that is to be summarised, and an ordinary search finds that.
    return ParsedQuestion(replace(search, want=want), intents, named)


def first_hits(inquiry: Inquiry, parsed: ParsedQuestion) -> list[Hit]:
    """Search for the user's own words. This blocks. The collection caches the hits for the search tool."""
    return look_up(inquiry.collection, parsed.search, inquiry.top_k)


def _chat_chance(intents: Probabilities[str]) -> float:
    return sum(intents[intent] for intent in CHAT)


def _without_pleasantries(message: str) -> str:
    """Remove sentences of small talk, which would make a question look like small talk too."""
    parts = sentences(message)
    if not 1 < len(parts) <= MOST_SENTENCES:
        return message
    return " ".join(part for part in parts if _chat_chance(intents_of(part)) < SURE) or message


def _wanted(message: str, intents: Probabilities[str]) -> Want:
    if intents["summary"] >= LIKELY:
        return "overview"
    if intents["origin"] >= LIKELY:
        return "opening"
    return "totals" if intents["totals"] >= LIKELY or has_cue(message, "sums", "extremes") else "matches"


def has_cue(message: str, *kinds: str) -> bool:
    return any(cue in message.casefold() for kind in kinds for cue in words.load("questions")[kind])


def _named_files(message: str, files: Sequence[File]) -> tuple[tuple[str, ...], str]:
    """Return the files that the message names, and the message with `_HIDDEN` in place of each name."""
    named: dict[str, list[str]] = {}
    lowered = message.lower()
    for file in files:
        path = PurePosixPath(file.source.lower())
        # A name with no suffix may be an ordinary word, unless it is joined up as only a file's is.
        stems = [path.stem] if "_" in path.stem or path.stem.count("-") > 1 else []
        for spelling in (str(path), path.name, *stems):
            if spelling in lowered:
                named.setdefault(spelling, []).append(file.source)
    sources: list[str] = []
    for spelling in sorted(named, key=len, reverse=True)[: MOST_NAMED * 3]:
        alone = rf"(?<![\w.-]){re.escape(spelling)}(?![a-z0-9_-])"
        message, count = re.subn(alone, _HIDDEN, message, flags=re.IGNORECASE)
        if count:
            sources += named[spelling]
    return tuple(dict.fromkeys(sources)), message


def _files_named_earlier(inquiry: Inquiry, earlier: Earlier, files: Sequence[File]) -> tuple[str, ...]:
    """Return the files that were named in the question which a follow-up continues."""
    for past in inquiry.history:
        if (query := past.answer.get("query")) and earlier.query.startswith(query):
            return _named_files(shortened(past.question), files)[0]
    return ()


def _described_files(inquiry: Inquiry, message: str, files: Sequence[File]) -> tuple[str, ...]:
    """Return the files whose names or titles best match the message, or else the file that was last cited."""
    about_files = set(terms(words.load("questions")["about_files"]))
    wanted = [word.terms for word in keywords(message) if not word.terms & about_files]
    if not wanted:
        earlier = last_question(inquiry)
        return tuple(file.source for file in files if len(files) == 1 or (earlier and file.source == earlier.source))
    titles = {file.source: set(terms(f"{file.source} {file.title}")) for file in files}
    shares = {source: sum(word <= title for word in wanted) / len(wanted) for source, title in titles.items()}
    most = max(shares.values(), default=0)
    return tuple(source for source, share in shares.items() if share == most > 0.5)[:MOST_NAMED]
