"""Decides whether the best passage is worth showing, and whether it surely answers. See docs/answers.md."""

from collections.abc import Sequence

from ....search.keywords import keywords
from ....search.lookup import Search
from ....search.mentions import mentions
from ....search.reranking import strength
from ....search.results import Hit
from ..followups import follow_up_chance
from ..intents import intents_of
from ..parsing import LIKELY, has_cue
from ..protocol import Inquiry
from ..replies import with_source

# A passage is shown if its strength, plus these, reaches `CLOSE`.
MISSING_NOUN, MOST_MISSING = -2, 4
OTHER_LANGUAGE = -4
"""This replaces `MISSING_NOUN` for a passage in the other language, where nouns can't be matched."""
FOLLOW_UP = 6
"""This is multiplied by the probability that it is a follow-up, which has few words of its own to match."""
NAMED_FILE = 3
CLOSE = -1.5

SURE_RELEVANCE, SURE_LEAD = 3, 3


def is_close(inquiry: Inquiry, search: Search, hits: Sequence[Hit]) -> bool:
    if not hits or search.reads_a_file:
        return bool(hits)
    best = hits[0]
    if asks_for_totals(search, best):
        return True
    if best["language"] == inquiry.language:
        doubt = MISSING_NOUN * min(_missing_nouns(search, best), MOST_MISSING)
    else:
        doubt = OTHER_LANGUAGE
    allowance = FOLLOW_UP * follow_up_chance(search.query) if search.earlier else NAMED_FILE * bool(search.files)
    return strength(best) + doubt + allowance >= CLOSE


def is_sure(inquiry: Inquiry, search: Search, hits: Sequence[Hit]) -> bool:
    """Tell whether the question stands alone, and the best passage has all its nouns and is clearly the best."""
    best, *others = hits
    if search.earlier or search.want not in ("matches", "totals") or best.get("computed"):
        return False
    return (
        best["language"] == inquiry.language
        and not _missing_nouns(search, best)
        and best.get("relevance", 0) >= SURE_RELEVANCE
        and all(strength(best) - strength(other) >= SURE_LEAD for other in others)
    )


def asks_for_totals(search: Search, hit: Hit) -> bool:
    """Tell whether the question asks for this computed hit.

    It must name the column, since words such as "most" usually mean a limit that the table itself states.
    """
    if not hit.get("computed"):
        return False
    is_meant = intents_of(search.query)["totals"] >= LIKELY or has_cue(search.query, "sums")
    return is_meant and any(mentions(search.query, hit.get("column", "")))


def _missing_nouns(search: Search, hit: Hit) -> int:
    held = mentions(search.query, with_source(hit))
    return sum(not word.is_verb and not found for word, found in zip(keywords(search.query), held, strict=True))
