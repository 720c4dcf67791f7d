"""The patterns in the word tables."""

import re
from functools import cache

from ... import words
from ...text.phrases import replaced
from .mentions import Mention


@cache
def compiled(topic: str, lines: str) -> re.Pattern[str]:
    """One pattern from a table's lines, with its {terms} filled in."""
    source = "|".join(lines.strip("\n").splitlines())
    while (filled := re.sub(r"\{([a-z_]+)\}", lambda name: words.load(topic)["terms"][name[1]], source)) != source:
        source = filled
    # ASCII, so that \b falls between "nut" and 알레르기.
    return re.compile(source, re.ASCII)


@cache
def pattern(topic: str, section: str, name: str) -> re.Pattern[str]:
    return compiled(topic, words.load(topic)[section][name])


def masked(text: str, found: list[Mention]) -> str:
    """The text with each letter of a food's name as §, so that one pattern fits every food."""
    return replaced(text.replace("§", " "), found, "§")
