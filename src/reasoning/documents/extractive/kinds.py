"""The kind of answer that a question asks for: an amount, a price, a date."""

import re

from .... import words


def wrong_kind(query: str, sentence: str) -> float:
    """The share of the kinds asked for that the sentence doesn't hold; 0 if the question names none."""
    table = words.table("questions")
    asked = [(kind, match) for kind in table["kinds"] if (match := re.search(kind["asked"], query))]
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
    return missing / len(asked) if asked else 0
