"""What the word tables find in one message, before the conversation is taken into account."""

from collections.abc import Iterable

from ...menu.allergens import foods_in
from ...menu.queries.catalog import Catalog
from ...menu.queries.choosing import Wish
from ...menu.queries.money import currency_marks
from ...menu.queries.naming import Mention, mentions_in
from ...menu.queries.scanning import Word, scan
from ...menu.queries.vocabulary import vocabulary
from ...menu.spelling import is_hangul
from .cues import cue_list, cues
from .figures import Figures
from .protocol import Item

MOST_MENTIONS = 12
LISTED = 6
"""Dishes in reply to "which do you have?", as against "what do you recommend?"."""


class Reading:
    def __init__(self, catalog: Catalog, message: str) -> None:
        self.catalog = catalog
        self._scan = scan(catalog, message, cues())
        self._words = self._scan.words
        self.cues = list(dict.fromkeys(cue for word in self._words if word.kind == "cue" for cue in word.meanings))
        self.unknown = [word.meanings[0] for word in self._words if word.kind == "unknown"]
        self.found = mentions_in(catalog, self._scan)
        found = self.found[:MOST_MENTIONS]
        self.sizes = tuple(term for mention in found for term in mention.terms if vocabulary().is_a(term, "size"))
        found = [mention for mention in found if mention.exact or not set(mention.terms) <= set(self.sizes)]
        if self.says("open", "recommend"):
            # In an open question, a word that only resembles a food that we lack is some other word.
            found = [m for m in found if not self.is_guess(m) or any(term in catalog.having for term in m.terms)]
        self.refused = [mention for mention in found if self._is_refused(mention)]
        self.mentions = [mention for mention in found if mention not in self.refused]
        self._figures = Figures(self._scan)
        self.quantities = self._figures.quantities([mention for mention in self.mentions if mention.entries])
        self.quantity = next(iter(self._figures.counts.values()), None)

    def says(self, *cues: str) -> bool:
        return any(cue in self.cues for cue in cues)

    def values(self, section: str) -> list[str]:
        return [cue.partition(":")[2] for cue in self.cues if cue.startswith(f"{section}:")]

    @property
    def strangers(self) -> list[str]:
        """Unknown words that could be a dish that we don't have."""
        return [
            word
            for word in self.unknown
            if len(word) > 1 and word not in self.catalog.having and not currency_marks().fullmatch(word)
            if not word.endswith(cue_list("", "verb_endings"))
        ]

    def lists_a_stranger(self) -> bool:
        """As in "two bulgogi and one foobar"."""
        strangers = self.strangers
        unknown = [p for p, word in enumerate(self._words) if word.kind == "unknown" and word.meanings[0] in strangers]
        return any(map(self._figures.is_listed, unknown))

    def is_guess(self, mention: Mention) -> bool:
        return all(word.guessed for word in self._words[mention.first : mention.last + 1])

    def is_definite(self, mention: Mention) -> bool:
        """As a dish is in "is there sesame in the salmon?" and "연어에 참깨 들어가요?"."""
        start, end = self._words[mention.first].start, self._words[mention.last].end
        text = self._scan.text
        return text.endswith((" the ", " your "), 0, start) or text.startswith(("에 ", "에는", "엔 ", "에도"), end)

    def foods(self, mention: Mention) -> frozenset[str]:
        """As the allergen rules know them."""
        return foods_in(self._scan.text[self._words[mention.first].start : self._words[mention.last].end])

    def drop(self, mentions: Iterable[Mention]) -> None:
        dropped = set(mentions)
        self.mentions = [mention for mention in self.mentions if mention not in dropped]

    def asked(self, mentions: list[Mention]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The foods, and the aspects of a dish, that these words ask about."""
        named = [mention for mention in mentions if not all(map(vocabulary().is_taste, mention.terms))]
        foods = [food for mention in named for food in sorted(self.foods(mention)) or mention.terms]
        spicy = ["spicy"] if any({"spicy", "mild"} & set(mention.terms) for mention in mentions) else []
        return tuple(dict.fromkeys(foods)), (*self.values("aspects"), *spicy)

    def wish(self) -> Wish:
        wanted = [term for mention in self.mentions for term in self._split(mention)[0]]
        without = [term for mention in self.mentions for term in self._split(mention)[1]]
        without += [term for mention in self.refused if not mention.exact for term in mention.terms]
        if "mild" in wanted:
            without.append("spicy")
        if self.says("drinking") and not any(vocabulary().is_a(term, "dish") for term in wanted):
            wanted.append("drink")
        if self.says("dining") and self.says("cheapest") and not wanted and "main" in self.catalog.being:
            without += ["drink", "condiment"]
        # Diets are the allergen rules' to apply.
        terms = [t for t in wanted if t != "mild" and t not in self.sizes and not vocabulary().is_a(t, "diet")]
        at_least, at_most = self._figures.budget()
        is_list = self.says("browse", "have", "price") and not self.says("recommend", "more")
        return Wish(
            terms=tuple(dict.fromkeys(terms)),
            without=tuple(dict.fromkeys(without)),
            hints=tuple(word for word in self.unknown if word in self.catalog.having)[:MOST_MENTIONS],
            at_least=at_least,
            at_most=at_most,
            order="cheapest" if self.says("cheapest") else "dearest" if self.says("dearest") else None,
            besides=tuple(entry.key for mention in self.refused if mention.exact for entry in mention.entries),
            count=LISTED if is_list else Wish().count,
        )

    def item(self, mention: Mention) -> Item:
        entries = [e for e in mention.entries if any(n in e.terms for n in self._figures.pieces)] or mention.entries
        has_own_size = any(term in self.sizes for term in mention.terms)
        size = (*mention.terms, *(() if has_own_size else self.sizes), *self.unknown[:MOST_MENTIONS])
        return Item(keys=tuple(entry.key for entry in entries), quantity=self.quantities.get(mention, 1), size=size)

    def _is_refused(self, mention: Mention) -> bool:
        """As in "no noodles" or "국물 말고". Of "not spicy soup" only the taste is, which `_split` sees to."""
        return self._refused_after(mention) or (self._refused_before(mention) and not self._split(mention)[1])

    def _split(self, mention: Mention) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The terms that are wanted, and those that are not."""
        first, *others = mention.terms or ("",)
        if others and self._refused_before(mention) and vocabulary().is_taste(first):
            return tuple(others), (first,)
        return mention.terms, ()

    def _refused_before(self, mention: Mention) -> bool:
        start = self._words[mention.first]
        for word in reversed(self._words[max(0, mention.first - 4) : mention.first]):
            if word.kind != "cue" or self._pauses(word, start):
                return False
            if "not_before" in word.meanings:
                # Korean 안 denies only the next word.
                return not is_hangul(self._scan.text[word.start]) or start.start <= word.end + 1
        return False

    def _refused_after(self, mention: Mention) -> bool:
        end = self._words[mention.last]
        for word in self._words[mention.last + 1 : mention.last + 4]:
            if word.kind != "cue" or self._pauses(end, word):
                return False
            if "not_after" in word.meanings:
                return True
            if {"filler", "open", "dining"}.isdisjoint(word.meanings):
                return False
        return False

    def _pauses(self, first: Word, second: Word) -> bool:
        return any(pause in self._scan.between(first, second) for pause in ",.!?")
