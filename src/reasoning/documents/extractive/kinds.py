"""The kind of answer that a question asks for: an amount, a price, a date."""

import re
from functools import lru_cache
from typing import Any

from .... import words


def wrong_kind(query: str, sentence: str) -> float:
    """The share of the kinds asked for that the sentence doesn't hold; 0 if the question names none."""
    table = words.table("questions")
    if not (asked := _asked(query)):
        return 0
    # A number that the question gives is not the one that it asks for.
    given = set(re.findall(r"\d+", query))
    sentence = re.sub(
        r"\d+", lambda number: "" if number[0] in given else number[0], re.sub(table["labels"], "", sentence)
    )
    missing = sum(
        not re.search(
            kind["given"].replace("<unit>", match.groupdict().get("unit") or ""),
            sentence if kind.get("dates") else re.sub(table["dates"], "", sentence),
        )
        for kind, match in asked
    )
    return missing / len(asked)


@lru_cache(maxsize=64)
def _asked(query: str) -> list[tuple[dict[str, Any], re.Match[str]]]:
    return [(kind, match) for kind in words.table("questions")["kinds"] if (match := re.search(kind["asked"], query))]
