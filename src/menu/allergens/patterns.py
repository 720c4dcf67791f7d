"""Compiles the regular expressions in the word files."""

import re
from functools import cache

from ... import words
from ...text.phrases import replaced
from .mentions import Mention


@cache
def compiled(topic: str, lines: str) -> re.Pattern[str]:
    """Compiles an entry's lines as one pattern, with its {terms} filled in."""
    source = "|".join(lines.strip("\n").splitlines())
    while (filled := re.sub(r"\{([a-z_]+)\}", lambda name: words.load(topic)["terms"][name[1]], source)) != source:
        source = filled
    # ASCII, so that \b falls between "nut" and 알레르기.
    return re.compile(source, re.ASCII)


@cache
def pattern(topic: str, section: str, name: str) -> re.Pattern[str]:
    return compiled(topic, words.load(topic)[section][name])


def masked(text: str, found: list[Mention]) -> str:
    """Returns the text with § for each letter of a food's name, so that one pattern fits every food."""
    return replaced(text.replace("§", " "), found, "§")
