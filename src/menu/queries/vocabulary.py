"""Knows what the words on menus mean. A *term* is a word's English name, so 만두 and "dumplings" are one term."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ... import words
from ...text.korean import is_hangul, particles
from ...text.language import Language
from ...text.normalizing import folded
from ...text.phrases import WORD, Match, Phrases, key_of, longest, singular, uncovered
from ...words import listed
from ..allergens.foods import foods
from .lookalikes import Lookalikes

COURSES = ("main", "starter", "side", "dessert", "drink", "condiment")


class Vocabulary:
    def __init__(self) -> None:
        file = words.load("menu_terms")
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._words: dict[str, list[str]] = defaultdict(list)
        synonyms = {key_of(group[0]): group for food in foods().values() for group in food.synonyms}
        for parent, children in file["terms"].items():
            for term, others in children.items():
                self._parents[term].add(parent)
                self._words[term] += [term, *synonyms.pop(key_of(term), ()), *listed(others)]
        self.phrases = Phrases((word, term) for term, known in self._words.items() for word in known)
        self.lookalikes = Lookalikes(self.phrases.meanings, across_scripts=False)
        self._korean_labels: dict[str, str] = file["korean_labels"]
        self.fillers = {key_of(word) for word in listed(file["fillers"])}
        self.option_words = set(listed(file["option_words"]))
        self.compound_only = set(listed(file["compound_only"]))
        self.after_a_noun = re.compile(file["after_a_noun"])
        endings = "|".join(sorted([*particles("basic", "other"), *listed(file["noun_endings"])], key=len, reverse=True))
        self.particles = re.compile(f"(?:{endings}){{0,3}}(?![가-힣])")
        self.kinds = {term: frozenset(self._ancestors(term)) for term in self._words}

    def _ancestors(self, term: str) -> Iterator[str]:
        yield term
        for parent in self._parents.get(term, ()):
            yield from self._ancestors(parent)

    def above(self, term: str) -> frozenset[str]:
        """Returns the term and all that it is a kind of: a latte is a coffee, a drink and a dish."""
        return self.kinds.get(term) or frozenset([term])

    def is_a(self, term: str, *kinds: str) -> bool:
        return not self.above(term).isdisjoint(kinds)

    def is_food(self, term: str) -> bool:
        return self.is_a(term, "dish", "ingredient")

    def is_taste(self, term: str) -> bool:
        return self.is_a(term, "quality", "diet") and not self.is_food(term)

    def knows(self, term: str) -> bool:
        return term in self._words

    def label(self, term: str, language: Language) -> str:
        if language == "en":
            return term
        return self._korean_labels.get(term) or next(filter(is_hangul, self._words.get(term, ())), term)

    def share_known(self, text: str) -> float:
        found = [singular(word) for word in WORD.findall(text)]
        return sum(word in self.phrases.meanings or word in self.fillers for word in found) / max(1, len(found))

    def stems(self, word: str) -> list[str]:
        """Returns the word, and then what is left as more and more particles are removed."""
        cuts = range(len(word), 1, -1) if is_hangul(word) else ()
        return [word[:cut] for cut in cuts if self.particles.fullmatch(word, cut)] or [singular(word)]

    def terms_in(self, text: str, *, is_name: bool = True) -> list[str]:
        """Returns the terms of folded text from a menu, in order. An unknown word is its own term."""
        matches = self.phrases.find_all(text)
        known = longest(match for match in matches if self._is_a_word(text, match, is_name))
        terms = [(match.start, term) for match in known for term in match.meanings]
        for start, word in uncovered(text, known):
            stem = singular(word) if is_name else self.stems(word)[-1]
            # Without its last syllable, 치즈볼 would be cheese.
            if stem not in self.fillers and (is_name or len(stem) > 1 or not is_hangul(stem)):
                terms.append((start, stem))
        return [term for _, term in sorted(terms)]

    def option_terms(self, name: str) -> list[str]:
        """Returns the terms of a size or an add-on."""
        terms = self.terms_in(folded(name))
        return [term for term in terms if term not in self.option_words] or terms or [folded(name)]

    def _is_a_word(self, text: str, match: Match[str], is_name: bool) -> bool:
        """Whether a match is a word here. One syllable is so only at the end of a name, as in 감자탕, or on its own."""
        if match.end - match.start > 1 or not is_hangul(text[match.start]):
            return True
        if is_name:
            return not is_hangul(text[match.end :][:1])
        return not is_hangul(text[match.start - 1 : match.start]) and bool(self.particles.match(text, match.end))


vocabulary = cache(Vocabulary)
