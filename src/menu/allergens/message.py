"""Splits a guest's message into clauses, and finds the foods and the people in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from ... import words
from ...text.normalizing import folded_by_letter, tidied
from ..guest import ME
from .foods import foods, label, members
from .mentions import Mention, mentions
from .other_words import is_filler, named, not_food, starts_with_a_person, stem
from .patterns import masked, pattern

EVERYONE, COMPANION = "everyone", "companion"

_WORD = re.compile(r"[a-z][a-z']*|[가-힣]+")
_REACH = 400  # Letters searched on each side, so that the time for a long message stays linear.
_STEP = 200  # A search ends on a multiple of this, so that neighbouring foods share their searches.


class Span(NamedTuple):
    start: int
    end: int


def clause_pattern(name: str) -> re.Pattern[str]:
    return pattern("hearing", "clauses", name)


def items_of(found: Iterable[Mention]) -> list[str]:
    """Returns the ids to save for some foods: a group word as its members, and nothing for pollen or cats."""
    return [item for mention in found if mention.food not in not_food() for item in members(mention.food)]


class GuestMessage:
    """A message in three forms with the same positions: `text`, `plain` (folded) and `masked` (with foods as §)."""

    def __init__(self, text: str, known: Iterable[str] = ()) -> None:
        """`known` are the guest's own words for ingredients that are not in the word files."""
        self.text = pattern("hearing", "words", "missing_space").sub(" ", tidied(text))
        self.text = pattern("hearing", "words", "girlfriend").sub(_girlfriend_spelt_out, self.text)
        self.text = clause_pattern("numbered").sub(_numbers_spelt_out, self.text)
        self.plain = folded_by_letter(self.text)
        own = [
            Mention(*found.span(), word)
            for word in known
            if word and word not in foods()
            for found in re.finditer(rf"(?<![a-z]){re.escape(folded_by_letter(word))}(?![a-z])", self.plain)
        ]
        # "Vegan" and the like are diets here, not foods.
        self.foods = sorted(own + [m for m in mentions(masked(self.plain, own)) if m.food != "vegetarian"])
        self.masked = masked(self.plain, self.foods)
        self._searched: dict[tuple[str, str], bool] = {}
        self._bare: dict[Span, bool] = {}
        self._breaks = [Span(*found.span()) for found in clause_pattern("breaks").finditer(self.masked)]
        self._stops = [0, *(found.end() for found in re.finditer(r"[.!?\n]+", self.masked)), len(self.masked)]
        self._people: list[tuple[int, str]] = sorted(
            (found.start(), person)
            for person in words.load("hearing")["people"]
            for found in pattern("hearing", "people", person).finditer(self.masked)
        )

    def says(self, name: str, span: Span | None = None) -> bool:
        """Whether the message, or a span of it, matches a pattern under [clauses] in hearing.toml."""
        return self._finds(clause_pattern(name), self.masked[slice(*span)] if span else self.masked)

    def names_a_symptom(self, span: Span) -> bool:
        return self._finds(pattern("alarms", "emergency", "signs"), self.plain[slice(*span)])

    def names_an_option(self, span: Span) -> bool:
        """Whether a span is part of "on the gluten free base" or the like."""
        options = clause_pattern("option").finditer(self.plain, max(0, span.start - 40), span.end + 20)
        return any(option.start() < span.end <= option.end() for option in options)

    def asks(self, span: Span) -> bool:
        """Whether the words between the commas around a span are a question."""
        piece, clause = self.piece(span), self.clause_with_break(span.start)
        is_first, is_last = (ours == theirs for ours, theirs in zip(piece, self.clause(span), strict=True))
        return self.says(
            "question", Span(clause.start if is_first else piece.start, clause.end if is_last else piece.end)
        )

    def _finds(self, wanted: re.Pattern[str], text: str) -> bool:
        if (wanted.pattern, text) not in self._searched:
            self._searched[wanted.pattern, text] = bool(wanted.search(text))
        return self._searched[wanted.pattern, text]

    def clause(self, span: Span) -> Span:
        """Returns the clause that a span is in."""
        before = bisect_right(self._breaks, span.start, key=lambda found: found.end)
        after = bisect_left(self._breaks, span.end, key=lambda found: found.start)
        start = self._breaks[before - 1].end if before else 0
        end = self._breaks[after].start if after < len(self._breaks) else len(self.masked)
        return _within_reach(Span(start, end), span)

    def clause_with_break(self, at: int) -> Span:
        """Returns the clause with the words that open it ("is the") and the mark that ends it."""
        before = bisect_right(self._breaks, at, key=lambda found: found.end)
        start = max(self._breaks[before - 1].start if before else 0, self.sentence(at).start)
        return Span(start, self.clause(Span(at, at)).end + 3)

    def clause_after(self, end: int) -> Span | None:
        """Returns the next clause that has any words."""
        for found in self._breaks[bisect_left(self._breaks, end, key=lambda found: found.start) :][:3]:
            clause = Span(found.end, self.clause(Span(found.end, found.end)).end)
            if self.masked[slice(*clause)].strip(" ,"):
                return clause
        return None

    def sentence(self, at: int) -> Span:
        index = min(bisect_right(self._stops, at), len(self._stops) - 1)
        return _within_reach(Span(self._stops[index - 1], self._stops[index]), Span(at, at))

    def pieces(self, span: Span) -> list[Span]:
        """Splits a span at its commas."""
        commas = [span.start + found.start() for found in re.finditer(",", self.masked[slice(*span)])]
        return list(map(Span, [span.start, *(comma + 1 for comma in commas)], [*commas, span.end]))

    def piece(self, span: Span) -> Span:
        """Returns the part of a clause that a span is in, between commas."""
        clause = self.clause(span)
        before, after = self.masked.rfind(",", clause.start, span.start), self.masked.find(",", span.end, clause.end)
        return Span(max(clause.start, before + 1), clause.end if after < 0 else after)

    def person(self, at: int, since: int = 0) -> str | None:
        """Returns the last person mentioned before a position. "He" is the last companion named."""
        index = bisect_left(self._people, (at, ""))
        latest = [person for _, person in reversed(self._people[max(0, index - 10) : index])]
        if not latest or self._people[index - 1][0] < since:
            return None
        if latest[0] == COMPANION:
            return next((person for person in latest if person not in (ME, EVERYONE, COMPANION)), COMPANION)
        return latest[0]

    def other_words(self, span: Span) -> list[re.Match[str]]:
        """Returns the words in a span that are neither foods nor fillers."""
        return [word for word in _WORD.finditer(self.masked, *span) if not is_filler(word[0])]

    def is_bare(self, span: Span) -> bool:
        """Whether a span has nothing but foods and fillers."""
        if span not in self._bare:
            self._bare[span] = not self.other_words(span)
        return self._bare[span]

    def is_only_a_list(self, span: Span) -> bool:
        """Whether a span is bare, and neither asks for its foods nor about them."""
        return self.is_bare(span) and not self.masked.startswith("?", span.end) and not self.says("request", span)

    def foods_within(self, span: Span) -> list[Mention]:
        first, last = (bisect_left(self.foods, at, key=lambda mention: mention.start) for at in span)
        return self.foods[first:last]

    def phrases(self, span: Span) -> list[list[Mention]]:
        """Returns the foods in a span, with adjacent ones grouped. A dish ends its group: "chicken burger"."""
        found: list[list[Mention]] = []
        for mention in self.foods_within(span):
            last = found[-1][-1] if found else None
            if last and not _is_dish(last) and self.masked[last.end : mention.start] in ("", " "):
                found[-1].append(mention)
            else:
                found.append([mention])
        return found

    def ingredients(self, span: Span) -> list[Mention]:
        """Returns the foods in a span, except in names of dishes: "chicken burger" is no allergy to chicken."""
        return [mention for phrase in self.phrases(span) if not _is_dish(phrase[-1]) for mention in phrase]

    def unknown_foods(self, span: Span, most_words: int) -> list[Mention]:
        """Returns the entries of a list that name no known food: "jackfruit", or a misspelling."""
        joiners = clause_pattern("joiners").finditer(self.masked, *span)
        cuts = [span.start, *(at for joiner in joiners for at in joiner.span()), span.end]
        found = []
        for entry in map(Span, cuts[::2], cuts[1::2]):
            words = self.other_words(entry)
            if not 0 < len(words) <= most_words:
                continue
            start, end = words[0].start(), words[-1].end()
            name = stem(self.masked[start:end])
            food = named(name) if name and "§" not in name and len(name.split()) == len(words) else None
            # Beside a known food, an unknown word describes it ("tiger prawns"), unless it is a food misspelt.
            if food and (food in foods() or not self.foods_within(entry)):
                found.append(Mention(start, end, food))
        return found

    def without(self, spans: list[Span]) -> str:
        """Returns the text without some spans, and without the fillers next to them."""
        letters = list(self.text)
        for start, end in spans:
            letters[start:end] = "\0" * (end - start)
        pieces = []
        for piece in re.findall(r"[^,.!?;\n]*[,.!?;\n]*", "".join(letters)):
            parts = piece.split("\0")
            words = (re.findall(r"[^\W_][\w']*", folded_by_letter(part)) for part in parts)
            pieces += [
                part
                for part, found in zip(parts, words, strict=True)
                if len(parts) == 1 or not all(map(is_filler, found))
            ]
        return tidied(" ".join(pieces)).lstrip(",.!;: ㅠㅜ") if spans else self.text


def _within_reach(whole: Span, near: Span) -> Span:
    start, end = near.start - _REACH, near.end + _REACH
    return Span(max(whole.start, start - start % _STEP), min(whole.end, ceil(end / _STEP) * _STEP))


def _girlfriend_spelt_out(gf: re.Match[str]) -> str:
    after = folded_by_letter(gf.string[gf.end() : gf.end() + 40]).lstrip(" ")
    describes = starts_with_a_person(after) or any(food.start == 0 for food in mentions(after))
    return gf[0] if describes else "girlfriend"


def _numbers_spelt_out(numbers: re.Match[str]) -> str:
    statutory = dict(enumerate(words.load("menu_marks")["numberings"]["korea"], 1))
    return ", ".join(label(statutory.get(int(number), number), "ko") for number in re.findall(r"\d+", numbers[0]))


def _is_dish(mention: Mention) -> bool:
    return mention.food in foods() and foods()[mention.food].prepared
