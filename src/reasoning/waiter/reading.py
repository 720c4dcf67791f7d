"""What the word tables find in one message, before the conversation is taken into account."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from ...menu.allergens import foods_in
from ...menu.queries.catalog import Catalog
from ...menu.queries.choosing import Wish
from ...menu.queries.money import currency_marks
from ...menu.queries.naming import Mention, mentions_in
from ...menu.queries.phrases import is_hangul, key_of
from ...menu.queries.scanning import Word, scan
from ...menu.queries.vocabulary import vocabulary
from .cues import cue_list, cues
from .protocol import Item

MOST_OF_A_DISH = 999
MOST_MENTIONS = 12
_CENT = Decimal("0.01")


class Reading:
    def __init__(self, catalog: Catalog, message: str) -> None:
        self.catalog = catalog
        self._scan = scan(catalog, message, cues())
        self._words = self._scan.words
        self.cues = {cue for word in self._words if word.kind == "cue" for cue in word.meanings}
        found = mentions_in(catalog, self._scan)[:MOST_MENTIONS]
        self.sizes = tuple(t for m in found for t in m.terms if vocabulary().is_a(t, "size"))
        found = [m for m in found if m.exact or not set(m.terms) <= set(self.sizes)]
        self.refused = [mention for mention in found if self._is_refused(mention)]
        self.mentions = [mention for mention in found if mention not in self.refused]

    def says(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def values(self, section: str) -> list[str]:
        found = (cue for word in self._words if word.kind == "cue" for cue in word.meanings)
        return list(dict.fromkeys(cue.partition(":")[2] for cue in found if cue.startswith(f"{section}:")))

    @cached_property
    def unknown(self) -> list[str]:
        return [word.meanings[0] for word in self._words if word.kind == "unknown"]

    @cached_property
    def strangers(self) -> list[str]:
        """Unknown words that could be a dish that we don't have."""
        return [
            word.meanings[0]
            for word in self._words
            if word.kind == "unknown" and word.meanings[0] not in self.catalog.having and len(word.meanings[0]) > 1
            if not word.meanings[0].endswith(cue_list("", "verb_endings"))
            if not currency_marks().fullmatch(word.meanings[0])
        ]

    def asked(self, mentions: list[Mention]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The foods, and the aspects of a dish, that these words ask about."""
        foods: list[str] = []
        for mention in mentions:
            span = self._scan.text[self._words[mention.first].start : self._words[mention.last].end]
            if not all(map(vocabulary().is_taste, mention.terms)):
                foods += sorted(foods_in(span)) or mention.terms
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
        # Diets are the allergen rules' to apply.
        terms = [t for t in wanted if t != "mild" and t not in self.sizes and not vocabulary().is_a(t, "diet")]
        at_least, at_most = self._budget()
        return Wish(
            terms=tuple(dict.fromkeys(terms)),
            without=tuple(dict.fromkeys(without)),
            hints=tuple(word for word in self.unknown if word in self.catalog.having)[:MOST_MENTIONS],
            at_least=at_least,
            at_most=at_most,
            order="cheapest" if self.says("cheapest") else "dearest" if self.says("dearest") else None,
            besides=tuple(entry.key for mention in self.refused if mention.exact for entry in mention.entries),
            count=6 if self.says("browse", "have", "price") and not self.says("recommend") else 3,
        )

    def item(self, mention: Mention) -> Item:
        entries = mention.entries
        pieces = [str(n) for position, n in self._numbers() if self._is_followed_by(position, "pieces")]
        entries = tuple(e for e in entries if any(n in e.terms for n in pieces)) or entries
        own_size = [term for term in mention.terms if term in self.sizes]
        size = (*mention.terms, *(() if own_size else self.sizes), *self.unknown[:MOST_MENTIONS])
        return Item(keys=tuple(entry.key for entry in entries), quantity=self.quantity(mention) or 1, size=size)

    def quantity(self, mention: Mention | None = None) -> int | None:
        """The number that goes with a mention, or with none: "two of those"."""
        counts = {position: int(number) for position, number in self._numbers() if self._counts(position, number)}
        if mention is None:
            return next(iter(counts.values()), None)
        dishes = [m for m in self.mentions if m.entries]
        # English counts before the dish and Korean after it, but "bulgogi x2" and "2인분 불고기" are said too.
        counted_first = bool(counts and dishes) and min(counts) < dishes[0].first
        if counted_first or (not is_hangul(self._scan.text.rstrip(" ?.!~")[-1:]) and not self._has_times()):
            start = max((m.last for m in dishes if m.last < mention.first), default=-1)
            near = [position for position in counts if start < position < mention.first][-1:]
        else:
            end = min((m.first for m in dishes if m.first > mention.last), default=len(self._words))
            near = [position for position in counts if mention.last < position < end][:1]
        only = list(counts) if len(dishes) == 1 or "씩" in self._scan.text else []
        return next((counts[position] for position in [*near, *only]), None)

    def _has_times(self) -> bool:
        return any(
            self._scan.text[: self._words[p].start].rstrip().endswith((" x", "×", "*")) for p, _ in self._numbers()
        )

    def _numbers(self) -> Iterator[tuple[int, Decimal]]:
        for position, word in enumerate(self._words):
            spelt = [cue.partition(":")[2] for cue in word.meanings if cue.startswith("numbers:")]
            if word.kind == "number" or (word.kind == "cue" and spelt):
                yield position, Decimal((spelt or word.meanings)[0])

    def _counts(self, position: int, number: Decimal) -> bool:
        is_other = self._is_money(position) or self._is_followed_by(position, "not_counters", "pieces")
        return number == int(number) and 1 <= number <= MOST_OF_A_DISH and not is_other

    def _is_followed_by(self, position: int, *lists: str) -> bool:
        after = key_of(self._scan.text[self._words[position].end :][:12])
        return any(
            after.startswith(key_of(word))
            for name in lists
            for word in cue_list("counting", name)
            if len(word) > 2 or is_hangul(word) or after == word
        )

    def _cues_around(self, position: int) -> set[str]:
        near = self._words[max(0, position - 3) : position + 3]
        return {cue for word in near if word.kind == "cue" for cue in word.meanings}

    def _is_money(self, position: int) -> bool:
        word, text = self._words[position], self._scan.text
        before = [mark.end() for mark in currency_marks().finditer(text, max(0, word.start - 5), word.start)]
        if currency_marks().match(text[word.end :][:12].lstrip()) or (
            before and not text[before[-1] : word.start].strip(" .")
        ):
            return True
        after = self._words[position + 1 : position + 2]
        counts_dishes = any(w.kind in ("name", "term") and not self._scan.between(word, w).strip() for w in after)
        bounded = not self._cues_around(position).isdisjoint(("at_most", "at_least"))
        is_one = word.kind == "cue" and (is_hangul(text[word.start]) or "numbers:1" in word.meanings)
        return bounded and not (
            is_one or counts_dishes or self._is_followed_by(position, "not_counters", "pieces", "counters")
        )

    def _budget(self) -> tuple[Decimal | None, Decimal | None]:
        amounts = [(position, number) for position, number in self._numbers() if self._is_money(position)]
        if len(amounts) != 1:
            return (min(n for _, n in amounts), max(n for _, n in amounts)) if amounts else (None, None)
        position, amount = amounts[0]
        if self._scan.text[self._words[position].end :].lstrip(" 원").startswith("대"):
            return amount, amount + 10 ** amount.adjusted() - 1  # 2만 원대 runs to 29,999.
        around = self._cues_around(position)
        if "at_least" in around and not self.says("not_before"):
            return amount, None
        return None, amount - _CENT if "below" in around else amount

    def _is_refused(self, mention: Mention) -> bool:
        """ "No noodles", "국물 말고". Of "not spicy soup" only the taste is refused, which `_split` sees to."""
        return self._refused_after(mention.last) or (self._refused_before(mention) and not self._split(mention)[1])

    def _split(self, mention: Mention) -> tuple[tuple[str, ...], tuple[str, ...]]:
        first, *others = mention.terms or ("",)
        if others and self._refused_before(mention) and vocabulary().is_a(first, "quality"):
            return tuple(others), (first,)
        return mention.terms, ()

    def _refused_before(self, mention: Mention) -> bool:
        start = self._words[mention.first]
        for word in reversed(self._words[max(0, mention.first - 3) : mention.first]):
            if word.kind != "cue" or any(pause in self._scan.between(word, start) for pause in ",.!?"):
                return False
            if "not_before" in word.meanings:
                return not is_hangul(self._text(word)) or self._scan.between(word, start) in ("", " ")
        return False

    def _refused_after(self, position: int) -> bool:
        end = self._words[position]
        for word in self._words[position + 1 : position + 4]:
            if word.kind != "cue" or any(pause in self._scan.between(end, word) for pause in ",.!?"):
                return False
            if "not_after" in word.meanings:
                return True
            if {"filler", "open", "dining"}.isdisjoint(word.meanings):
                return False
        return False

    def _text(self, word: Word) -> str:
        return self._scan.text[word.start : word.end]
