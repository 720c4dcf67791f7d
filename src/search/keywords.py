"""The words of a question that say what it is about."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from .. import words
from ..text.korean import final_consonant, particles
from .terms import terms

_WORD = re.compile(r"(?P<latin>[^\W\d_가-힣ㄱ-ㅣ]+\d*|\d+(?:[.,]\d+)*)[가-힣]*|[가-힣]+")
_LONGEST_KOREAN_WORD = 30
"""Syllables. A longer run is text with no spaces, and only its end is searched for particles."""
_PAST_TENSE = "ㅆ"


@dataclass(frozen=True)
class Keyword:
    text: str
    """The word as it was typed, without any Korean particle or ending."""
    terms: frozenset[str]
    is_verb: bool = False
    is_name: bool = False
    """True for a number, or a word whose capitals show that it is a name."""


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(words.load("questions")[name].split())


@lru_cache(maxsize=256)
def keywords(question: str) -> tuple[Keyword, ...]:
    """Return each keyword once, in order. It is cached, since a question is compared with many sentences."""
    found: dict[frozenset[str], Keyword] = {}
    question = re.sub(words.load("questions")["interrogatives"], " ", question)
    in_sentence = {gap.end() for gap in re.finditer(r"(?<=[^\W_])\s*", question)}
    for match in _WORD.finditer(question):
        if latin := match["latin"]:
            opens_sentence = match.start() not in in_sentence and latin == match[0]
            is_name = not (latin.islower() or (opens_sentence and latin.istitle() and latin.isalpha()))
            keyword = Keyword(latin, frozenset(terms(latin)), is_name=is_name)
            is_stop_word = latin.lower() in _listed("empty") and not (len(latin) > 1 and latin.isupper())
        else:
            keyword = _korean(match[0])
            is_stop_word = len(keyword.text) < 2 or _is_stop_word(match[0]) or keyword.text in _listed("empty")
        if keyword.terms and not is_stop_word:
            found.setdefault(keyword.terms, keyword)
    return tuple(found.values())


def _korean(word: str) -> Keyword:
    for at, syllable in enumerate(word):
        if final_consonant(syllable) == _PAST_TENSE:
            stem = word[:at].removesuffix("하").removesuffix("되").removesuffix("이")
            if at == 1 and syllable not in "었았였했됐겠":  # The tense is fused with the stem, as in 세웠다.
                stem = word[:2]
            return Keyword(stem, frozenset(terms(stem)), is_verb=True)
    for at in range(max(1, len(word) - _LONGEST_KOREAN_WORD), len(word)):
        # Two syllables are kept whole, since the last of a noun often looks like a particle: 국가, 휴가.
        if word[at:] in _listed("endings") and len(word) > 2:
            return Keyword(word[:at], frozenset(terms(word[:at])), is_verb=True)
        if _is_particles(word[at:]) and (len(word) > 2 or word[at:] in "은는을를에"):
            return Keyword(word[:at], frozenset(terms(word[:at])))
    return Keyword(word, frozenset(terms(word)))


def _is_particles(tail: str) -> bool:
    known = particles("basic", "other", "ambiguous")
    return tail in known or any(
        tail[:at] in particles("stackable") and tail[at:] in known for at in range(1, len(tail))
    )


def _is_stop_word(word: str) -> bool:
    if len(word) > _LONGEST_KOREAN_WORD:
        return False
    return word in _listed("empty") or any(
        word[:at] in _listed("empty") and (_is_particles(word[at:]) or word[at:] in _listed("endings"))
        for at in range(2, len(word))
    )
