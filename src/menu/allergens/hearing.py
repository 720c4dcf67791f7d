"""What a guest's line declares, by the word tables. When in doubt an allergy counts, and none is taken back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...language import Language
from ...words import table
from ..guest import Guest
from .conflicts import Reason
from .foods import ALLERGENS, foods, kinds_of, label, members
from .line import ME, Line, Span, clause_pattern, is_filler, named, not_food
from .mentions import Mention
from .notes import Notes
from .patterns import compiled, pattern
from .phrases import folded, tidied
from .statements import Statement, statements

_DIET_FOR = {"pork": "no_pork", "alcohol": "no_alcohol"}
_SELDOM_ALLERGIES = {"meat", "tomato", "peach"}


@dataclass(frozen=True)
class Heard:
    guest: Guest
    """The guest as now known."""
    added: Guest
    taken_back: Guest
    this_turn: Guest
    """What is ruled out for this request alone: "without onion"."""
    kept: tuple[str, ...]
    """What the line denied and still counts: it is someone else's, or wasn't plainly taken back."""
    unnamed: bool
    """Allergies were mentioned without saying which."""
    ignoring: bool
    """The guest tried to have an allergy ignored."""
    rest: str
    """The line without its declarations: the request."""


def hear(text: str, guest: Guest, asked_which: bool = False) -> Heard:
    """`asked_which` says that the waiter has just asked which allergies, so a bare "dairy" is one."""
    return _Hearing(text, guest).heard(asked_which)


def taking_back(item: str, kind: Reason, language: Language) -> str:
    """A line that takes an item back, whoever at the table it belongs to."""
    return str(table("hearing")["taking_back"][kind][language]).format(item=label(item, language))


class _Hearing:
    def __init__(self, text: str, guest: Guest) -> None:
        self.before = guest
        self.line = Line(text, guest.allergies + guest.avoids)
        self.said = statements(self.line)
        self.notes, self.this_turn = Notes(guest), Notes(Guest())
        self.spent: list[Span] = []
        self.unnamed = False
        self.ignoring = any(statement.kind == "ignore" for statement in self.said)
        self.correcting = self.line.says("correction")
        self.doubtful = self.ignoring or bool(
            clause_pattern("doubt").search(clause_pattern("own_words").sub("", self.line.shape))
        )

    def heard(self, asked_which: bool) -> Heard:
        if not self._removes_diet():
            # Denials first, so that what the same line declares stands.
            for statement in sorted(self.said, key=lambda statement: statement.kind not in ("deny", "fine", "skip")):
                self._apply(statement)
            self._conditions()
            self._bare_list(asked_which)
        guest = self.notes.guest()
        added = guest - self.before
        return Heard(
            guest=guest,
            added=added,
            taken_back=self.before - guest,
            this_turn=self.this_turn.guest() - guest,
            kept=tuple(dict.fromkeys(self.notes.kept)),
            unnamed=self.unnamed and not added.allergies,
            ignoring=self.ignoring and bool(guest.allergies),
            rest=_without(self.line, self.spent),
        )

    def _removes_diet(self) -> bool:
        languages: tuple[Language, ...] = ("en", "ko")
        for diet in self.before.diets:
            if self.line.text in (taking_back(diet, "diet", language) for language in languages):
                self.notes.take_back("diets", [diet], "everyone")
                self.spent.append(Span(0, len(self.line.text)))
                return True
        return False

    def _apply(self, statement: Statement) -> None:
        line, kind = self.line, statement.kind
        items = _items(statement.foods + statement.borrowed)
        person = line.person(statement.cue.end if kind in ("deny", "fine", "symptom") else statement.cue.start)
        if kind == "like":
            self.notes.add("likes", [item for item in items if item not in self.before.allergies])
            return
        if kind == "meant" and not (self.before.allergies and self._is_list(statement)):
            return
        if kind in ("deny", "fine"):
            if kind == "fine" and line.says("question", line.sentence(statement.cue.start)):
                return
            self._take_back(statement, items, person)
        elif kind in ("allergy", "symptom", "also", "meant"):
            self.notes.add("allergies", items, person)
            if kind == "allergy" and not statement.foods and not statement.borrowed:
                self._ask_which(person)
        elif kind in ("skip", "lacking"):
            self._exclude(statement, items, person)
        elif kind in ("cannot", "avoid"):
            for item in items:
                self._refuse(item, person, medical=kind == "cannot")
        if items or kind in ("allergy", "deny", "ignore"):
            self.spent.append(statement.span)

    def _is_list(self, statement: Statement) -> bool:
        clause = Span(statement.cue.end, statement.span.end)
        whole = self.line.foods_within(clause) == self.line.ingredients(clause)
        return whole and self.line.is_bare(clause) and not self.line.says("request", clause)

    def _ask_which(self, person: str | None) -> None:
        known = {holder for item in self.before.allergies for holder in self.notes.holders(item)}
        if (
            not known
            or (person or ME) not in known | {ME}
            or re.search(r"\b(?:an)?other|more|다른|또|더 ", self.line.shape)
        ):
            self.unnamed = True
            self.notes.asking_about = person

    def _refuse(self, item: str, person: str | None, medical: bool) -> None:
        if item in _DIET_FOR:
            self.notes.add("diets", [_DIET_FOR[item]], person)
        else:
            self.notes.add("allergies" if medical and _is_major(item) else "avoids", [item], person)

    def _exclude(self, statement: Statement, items: list[str], person: str | None) -> None:
        sentence = self.line.sentence(statement.cue.start)
        if statement.kind == "skip" and self.correcting and any(s.kind in ("meant", "allergy") for s in self.said):
            # "I meant eggs, not chicken."
            self._take_back(statement, items, person)
        passing = (
            statement.kind == "skip"
            or self.line.says("this_once", sentence)
            or self.line.says("about_a_dish", sentence)
        )
        for item in items:
            # Whoever asks for food without nuts won't want them in the dessert either.
            if not passing and (item in _DIET_FOR or (item in ALLERGENS and _is_major(item))):
                if item not in self.before.allergies:
                    self._refuse(item, person, medical=False)
            else:
                self.this_turn.add("avoids", [item])

    def _take_back(self, statement: Statement, items: list[str], person: str | None) -> None:
        line = self.line
        clause = line.clause(statement.span)
        lead = Span(max(clause.start, line.shape.rfind(",", 0, statement.span.start) + 1), statement.span.start)
        comma = line.shape.find(",", statement.span.end, clause.end)
        trail = Span(
            statement.span.end, statement.span.end if statement.looks_back else clause.end if comma < 0 else comma
        )
        plain = not self.doubtful and not line.says("question", line.sentence(statement.cue.start))
        plain = plain and line.is_bare(lead) and line.is_bare(trail)
        if not statement.foods and statement.kind == "deny":
            items = list(self.before.allergies) if not any(s.foods for s in self.said) else []
        if plain and statement.kind == "fine":
            self.notes.take_back("avoids", items, "everyone")
            self.notes.take_back("diets", [_DIET_FOR[item] for item in items if item in _DIET_FOR], person)
        # "Shrimp is fine" may be bravado. It takes an allergy back only as a correction.
        if plain and (statement.kind == "deny" or self.correcting):
            self.notes.take_back("allergies", items, person or (None if self.correcting else ME))
        else:
            self.notes.kept += [item for item in items if item in self.before.allergies]

    def _conditions(self) -> None:
        line, done = self.line, 0
        matches = [
            (match, row)
            for row in table("hearing")["conditions"]
            for match in compiled("hearing", row["words"]).finditer(line.plain)
        ]
        for match, row in sorted(matches, key=lambda found: found[0].start()):
            if match.start() >= done:
                self._condition(Span(*match.span()), row)
                done = match.end()

    def _condition(self, span: Span, row: dict[str, Any]) -> None:
        line = self.line
        before, after = line.shape[max(0, span.start - 40) : span.start], line.shape[span.end : span.end + 20]
        sentence, person = line.sentence(span.start), line.person(span.start)

        def says(name: str) -> bool:
            return bool(pattern("hearing", "diet", name).search(before if name.endswith("before") else after))

        denied = says("denied_before") or says("denied_after")
        own = "allergies" in row or (
            (says("own_before") or says("own_after")) and not line.says("about_a_dish", sentence)
        )
        for field in ("allergies", "avoids", "diets"):
            items = row.get(field, "").split()
            if not denied:
                (self.notes if own else self.this_turn).add(field, items, person)
            elif not self.doubtful and not line.says("question", sentence) and not before.endswith("non "):
                self.notes.take_back(field, items, person or ME)
        if own or denied:
            ending = re.match("[가-힣]*", after)
            self.spent.append(Span(span.start, span.end + len(ending[0] if ending else "")))

    def _bare_list(self, asked_which: bool) -> None:
        """Foods named with no cue: the answer to "which?", or an afterthought such as "oh, and eggs too"."""
        line = self.line
        denied = [statement for statement in self.said if statement.kind == "deny" and statement.foods]
        start = denied[-1].span.end if denied else 0
        if any(statement.span.start <= start < statement.span.end for statement in self.said if statement.foods):
            return
        ceiling = min([s.span.start for s in self.said if s.span.start >= start] + [len(line.shape)])
        first = next((m.start for m in line.foods if m.start >= start), start)
        clause = line.clause(Span(first, first))
        span = Span(max(start, clause.start), min(ceiling, clause.end))
        if (
            asked_which
            and not denied
            and line.is_bare(Span(0, span.start))
            and not line.says("about_a_dish", line.sentence(first))
        ):
            found = line.ingredients(span) or (line.foods_within(span) if line.is_bare(span) else [])
            found += line.unknown_foods(span) if line.shape[span.end : span.end + 1] != "?" else []
        elif line.says("instead", span) if denied else (self.before.allergies and line.says("addition")):
            plain = (
                line.is_bare(Span(start, span.end))
                and not line.says("request", span)
                and not line.says("question", line.sentence(first))
            )
            found = line.ingredients(span) if plain else []
        else:
            return
        if found:
            self.notes.add("allergies", _items(found), line.person(span.end) or self.notes.asked_about)
            self.spent.append(Span(min(m.start for m in found), max(m.end for m in found)))


def _is_major(item: str) -> bool:
    """Whether not eating this is more likely for health than for taste or faith."""
    kinds = kinds_of(item)
    return not kinds.isdisjoint(ALLERGENS) and kinds.isdisjoint(_SELDOM_ALLERGIES)


def _items(found: Iterable[Mention]) -> list[str]:
    return [item for mention in found if mention.food not in not_food() for item in members(mention.food)]


def _without(line: Line, spent: list[Span]) -> str:
    """The line less some spans, and less the fillers that led into or out of them."""
    if not spent:
        return line.text
    letters = list(line.text)
    for start, end in spent:
        letters[start:end] = "\0" * (end - start)
    pieces = []
    for piece in re.findall(r"[^,.!?;\n]*[,.!?;\n]*", "".join(letters)):
        if "\0" in piece:
            kept = [
                part
                for part in re.split("\0+", piece)
                if not all(map(is_filler, re.findall(r"[^\W\d_][\w']*", folded(part))))
            ]
            piece = " ".join(kept)
        pieces.append(piece)
    return tidied(" ".join(pieces)).lstrip(",.!;: ㅠㅜ")


def with_findings(
    guest: Guest, allergies: Iterable[str], avoids: Iterable[str], diets: Iterable[str], text: str
) -> Guest:
    """The guest with what a chat model found in `text` added. Nothing is ever removed."""
    line, notes = Line(text), Notes(guest)
    person = line.person(len(line.text))
    for field, found in (("allergies", allergies), ("avoids", avoids)):
        for name in found:
            items = [item for item in _normalised(name, line) if item not in getattr(guest, field)]
            notes.add(field, items, person)
    for diet in diets:
        known = [diet] if diet in table("allergens")["diets"] else hear(f"I am {diet}.", Guest()).guest.diets
        notes.add("diets", [item for item in known if item not in guest.diets], person)
    return notes.guest()


def _normalised(name: str, line: Line) -> list[str]:
    """Ids for a model's naming of a food. An unknown word is echoed to the guest, so it must be the guest's own."""
    if name in foods():
        return members(name)
    naming = Line(name)
    if items := _items(naming.foods) or list(hear(name, Guest()).guest.allergies):
        return [item for item in items if item in foods() or item in line.plain]
    word = naming.plain
    is_own = (
        re.fullmatch(r"[a-z가-힣]+(?: [a-z가-힣]+)?", word)
        and word in line.plain
        and not all(map(is_filler, word.split()))
    )
    food = named(word) if is_own and not statements(naming) and word not in not_food() else None
    return [food] if food else []
