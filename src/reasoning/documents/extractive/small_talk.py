"""Telling greetings, thanks and the like from questions."""

import re

from .... import words
from ....search.keywords import keywords
from ..protocol import Inquiry, Written

LONGEST_HOLDINGS = 300
MATCHING_SCORE = 0.55


def is_small_talk(inquiry: Inquiry) -> bool:
    """A greeting followed by a question is a question."""
    rest = inquiry.question
    for kind in words.table("answers")["small_talk"]:
        rest = re.sub(kind["phrases"], " ", rest, flags=re.IGNORECASE)
    patterns = words.table("questions")
    if re.search(patterns["asking"], rest):
        return False
    is_sociable = rest != inquiry.question or re.search(patterns["remarks"], rest)
    if not keywords(rest):
        return bool(is_sociable) or not any(map(str.isalnum, rest))
    if not is_sociable or "?" in re.sub(patterns["asked_back"], "", rest):
        return False
    # "Hi, refund deadline" asks with no question word. "Thanks, lovely stuff" matches no passage.
    return not any(hit["score"] >= MATCHING_SCORE for hit in inquiry.collection.search(rest, 1))


def small_talk_reply(inquiry: Inquiry) -> Written:
    kinds = words.table("answers")["small_talk"]
    kind = next((kind for kind in kinds if re.search(kind["phrases"], inquiry.question, re.IGNORECASE)), kinds[-1])
    holdings = "; ".join(inquiry.collection.summary().descriptions.values())
    if len(holdings) > LONGEST_HOLDINGS:
        holdings = holdings[:LONGEST_HOLDINGS].rsplit(";", 1)[0] + "; …"
    return Written(kind[inquiry.language].format(holdings=holdings), "chat")
