"""Filling reply templates, with the right Korean particles."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import Formatter
from typing import Any

from .... import words
from ....menu.allergens import label
from ....text.korean import final_consonant, is_hangul
from ....text.language import Language

_AFTER_A_VOWEL = {"은": "는", "이": "가", "을": "를", "과": "와", "이에요": "예요", "으로": "로"}
_UNSPOKEN = re.compile(r"(?<=\S)\s*\([^()]*\)$|[\W_]+$")
# Digits and Latin words as Korean reads them.
_ENDS_IN_L = re.compile(r"(?:[178]|le?)$")
_ENDS_CLOSED = re.compile(r"(?:[036]|[mn]e?|ng|ck|(?<![aeiou])[aeiou][kptb])$")


def with_particle(word: str, particle: str) -> str:
    spoken = (_UNSPOKEN.sub("", word) or word).lower()
    if is_hangul(spoken[-1:]):
        final = final_consonant(spoken[-1])
        closed, in_l = final != "", final == "ㄹ"
    else:
        in_l = bool(_ENDS_IN_L.search(spoken))
        closed = in_l or bool(_ENDS_CLOSED.search(spoken))
    return word + (particle if closed and not (in_l and particle == "으로") else _AFTER_A_VOWEL[particle])


class _Particles(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return with_particle(str(value), format_spec) if format_spec else str(value)


@dataclass(frozen=True)
class Templates:
    language: Language

    def __call__(self, template: str, /, **values: object) -> str:
        return _Particles().format(words.load("waiter_replies")[template][self.language], **values)

    def joined(self, parts: Iterable[str], joint: str = "and") -> str:
        *others, last = dict.fromkeys(parts)
        return self(joint, first=", ".join(others), last=last) if others else last

    def foods(self, items: Iterable[str], joint: str = "and") -> str:
        return self.joined((label(item, self.language).replace("_", " ") for item in items), joint)


def in_other_language(template: str, language: str | None, **values: object) -> str:
    """Nothing, unless the template has been translated."""
    return str(words.load("waiter_replies")[template].get(language, "")).format(**values)


def paragraph(*parts: str, lines: Iterable[str] = (), after: Iterable[str] = ()) -> str:
    """Sentences, then a list, then more sentences."""
    opening, closing = " ".join(filter(None, parts)), " ".join(filter(None, after))
    listed = "".join(f"\n- {line}" for line in lines)
    return f"{opening}{listed}\n\n{closing}" if listed else f"{opening} {closing}".strip()


def sentence(text: str) -> str:
    """An owner's words, ended so that ours can follow."""
    return text if text.endswith((".", "!", "?", "~", "…")) else text + "."
