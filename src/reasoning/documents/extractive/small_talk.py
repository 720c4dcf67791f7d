"""Telling greetings, thanks and the like from questions."""

import re

from .... import words
from ....search.keywords import keywords
from ..protocol import Inquiry, Written

LONGEST_HOLDINGS = 300


def is_small_talk(inquiry: Inquiry) -> bool:
    """A greeting followed by a question is a question."""
    rest = inquiry.question
    for kind in words.table("answers")["small_talk"]:
        rest = re.sub(kind["phrases"], " ", rest, flags=re.IGNORECASE)
    asks = re.search(words.table("questions")["asking"], rest.replace("?", ""))
    if not keywords(rest):
        return not (asks and inquiry.history and rest == inquiry.question)
    return rest != inquiry.question and not asks and "?" not in rest


def small_talk_reply(inquiry: Inquiry) -> Written:
    kinds = words.table("answers")["small_talk"]
    kind = next((kind for kind in kinds if re.search(kind["phrases"], inquiry.question, re.IGNORECASE)), kinds[-1])
    holdings = "; ".join(inquiry.collection.summary().descriptions.values())
    if len(holdings) > LONGEST_HOLDINGS:
        holdings = holdings[:LONGEST_HOLDINGS].rsplit(";", 1)[0] + "; …"
    return Written(kind[inquiry.language].format(holdings=holdings), "chat")
