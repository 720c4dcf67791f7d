"""What a guest's line declares, by the word tables. When in doubt an allergy counts, and none is taken back."""

from dataclasses import dataclass

from ... import words
from ...text.language import Language
from ..guest import ME, Guest
from .conditions import conditions
from .conflicts import Reason
from .foods import ALLERGENS, is_major, label
from .line import EVERYONE, Line, Span, clause_pattern, items_of
from .notes import Notes
from .other_languages import OtherLanguage, allergens_in, names_an_allergy, other_language_of
from .statements import Statement, statements
from .strays import bare_list, strays

_DIET_FOR = {"pork": "no_pork", "alcohol": "no_alcohol", "meat": "vegetarian"}
_DENYING = ("deny", "fine")
_LONGEST_SWAP = 200  # letters; a correction comes early, and the pattern is slow on a long list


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
    if language := other_language_of(text):
        return _heard_in(language, text, guest)
    return _Hearing(text, guest).heard(asked_which)


def taking_back(item: str, kind: Reason, language: Language) -> str:
    """A line that takes an item back, whoever at the table it belongs to."""
    return str(words.load("hearing")["taking_back"][kind][language]).format(item=label(item, language))


def _heard_in(language: OtherLanguage, text: str, guest: Guest) -> Heard:
    """Without the grammar, every allergen beside a word for allergy counts, and a denial can't be told apart."""
    declares = names_an_allergy(text, language)
    allergies = allergens_in(text, language) if declares else ()
    now = guest | Guest(allergies=allergies)
    return Heard(
        guest=now,
        added=now - guest,
        taken_back=Guest(),
        this_turn=Guest(),
        kept=(),
        unnamed=declares and not allergies,
        ignoring=False,
        rest=text,
    )


class _Hearing:
    def __init__(self, text: str, guest: Guest) -> None:
        self.before = guest
        self.line = Line(text, guest.allergies + guest.avoids)
        self.said = statements(self.line)
        self.said += strays(self.line, self.said)
        self.notes, self.this_turn = Notes(guest), Notes(Guest())
        self.spent: list[Span] = []
        self.unnamed = False
        self.ignoring = any(statement.kind == "ignore" for statement in self.said)
        self.correcting = self.line.says("correction")
        self.doubtful = self.ignoring or self.line.says("doubt")

    def heard(self, asked_which: bool) -> Heard:
        if not self._is_set_phrase():
            self._apply_swap()
            # Denials first, so that what the same line declares stands.
            for statement in sorted(self.said, key=lambda statement: statement.kind not in (*_DENYING, "skip")):
                self._apply(statement)
            self._keep_as_dislikes()
            self._apply_conditions()
            if found := bare_list(self.line, self.said, asked_which, bool(self.before.allergies)):
                self.notes.add("allergies", found.items, self.line.person(found.span.end) or self.notes.asked_about)
                self.spent.append(found.span)
        guest = self.notes.guest()
        added = guest - self.before
        return Heard(
            guest=guest,
            added=added,
            taken_back=self.before - guest,
            this_turn=self.this_turn.guest() - guest - Guest(avoids=self.before.allergies + guest.allergies),
            kept=tuple(dict.fromkeys(self.notes.kept)),
            unnamed=self.unnamed
            and not any(s.kind == "allergy" and s.foods for s in self.said)
            and not added.allergies,
            ignoring=self.ignoring and bool(guest.allergies),
            rest=self.line.without(self.spent),
        )

    def _is_set_phrase(self) -> bool:
        """Act on a line from `taking_back`, which must work whatever words the item's name is made of."""
        held: dict[Reason, str] = {"allergy": "allergies", "avoid": "avoids", "diet": "diets"}
        for kind, field in held.items():
            for item in getattr(self.before, field):
                if self.line.text in (
                    Line(taking_back(item, kind, "en")).text,
                    Line(taking_back(item, kind, "ko")).text,
                ):
                    self.notes.remove(field, item)
                    self.spent.append(Span(0, len(self.line.text)))
                    return True
        return False

    def _apply_swap(self) -> None:
        """A line such as "sorry, not milk, eggs" corrects an allergy, though it doesn't say the word."""
        line = self.line
        found = clause_pattern("swap").search(line.shape, 0, _LONGEST_SWAP) if self.before.allergies else None
        if not found or found.end() == _LONGEST_SWAP or self.doubtful:
            return
        span = Span(*found.span())
        old = items_of(line.foods_within(Span(*found.span(found.lastindex or 0))))
        new = [item for item in items_of(line.ingredients(span)) if item not in old]
        # "Sorry, not shrimp, chicken" may be an order.
        is_plain = self.correcting or (line.says("apology") and all(map(is_major, new)))
        if not (old and new and is_plain and set(old) <= set(self.before.allergies)):
            return
        person = line.person(span.start)
        holder = self.notes.holders(old[0])[0]
        self.notes.take_back("allergies", old, None if person in (None, ME) else person)
        self.notes.add("allergies", new, holder if person in (None, ME) else person)
        self.said = [said for said in self.said if said.span.end <= span.start or said.span.start >= span.end]
        self.spent.append(span)

    def _keep_as_dislikes(self) -> None:
        """After "I'm not allergic, I just don't like it", the food is still left out."""
        if any(statement.kind in ("avoid", "cannot") and not statement.foods for statement in self.said):
            self.notes.add("avoids", (self.before - self.notes.guest()).allergies)

    def _apply(self, statement: Statement) -> None:
        kind, items = statement.kind, statement.items
        # "It makes my son ill" names the person inside the cue.
        person = self.line.person(statement.cue.end if kind == "symptom" else statement.cue.start)
        if kind in _DENYING:
            # A denial speaks only for someone named in its own sentence.
            self._take_back(
                statement, self.line.person(statement.cue.end, self.line.sentence(statement.cue.start).start)
            )
        elif kind in ("allergy", "symptom", "also") or (kind == "meant" and self.before.allergies):
            self.notes.add("allergies", items, person)
            if kind == "allergy" and not statement.foods and not statement.borrowed:
                self._ask_which(person)
        elif kind in ("skip", "lacking"):
            self._exclude(statement, person)
        elif kind in ("cannot", "avoid"):
            self._refuse(items, person, medical=kind == "cannot")
        else:
            if kind == "like":
                self.notes.take_back("avoids", [item for item in items if not _is_lasting(item)], EVERYONE)
                self.notes.add("likes", [item for item in items if item not in self.before.allergies])
            if kind != "ignore":
                return
        is_question = kind == "fine" and self.line.says("question", self.line.sentence(statement.cue.start))
        # An option's name stays in the request, for the order to find.
        if (items and not is_question and not self.line.names_an_option(statement.cue)) or kind in (
            "allergy",
            "deny",
            "ignore",
        ):
            self.spent.append(statement.span)

    def _ask_which(self, person: str | None) -> None:
        known = {holder for item in self.before.allergies for holder in self.notes.holders(item)}
        if not known or (person or ME) not in known | {ME} or self.line.says("another"):
            self.unnamed = True
            self.notes.asking_about = person

    def _refuse(self, items: list[str], person: str | None, medical: bool) -> None:
        for item in items:
            if item in _DIET_FOR:
                self.notes.add("diets", self._loosened([_DIET_FOR[item]]), person)
            else:
                self.notes.add("allergies" if medical and is_major(item) else "avoids", [item], person)

    def _loosened(self, items: list[str]) -> list[str]:
        """A vegetarian who eats fish is a pescatarian."""
        eats_fish = any(statement.kind == "fine" and "fish" in statement.items for statement in self.said)
        return ["pescatarian" if item == "vegetarian" and eats_fish else item for item in items]

    def _exclude(self, statement: Statement, person: str | None) -> None:
        line, sentence = self.line, self.line.sentence(statement.cue.start)
        # "I meant eggs, not chicken."
        is_correction = self.correcting and line.says("plain_not", statement.cue) and not line.says("addition")
        if is_correction and any(other.kind in ("meant", "allergy") and other.foods for other in self.said):
            self._take_back(statement, person)
        passing = statement.kind == "skip" or line.says("this_once", sentence) or line.says("about_a_dish", sentence)
        passing = passing or line.names_an_option(statement.cue)
        # Whoever asks for a main without nuts won't want them in the dessert either. A question starts no diet.
        lasting = [item for item in statement.items if not passing and _is_lasting(item)]
        lasting = [item for item in lasting if not (item in _DIET_FOR and line.asks(statement.cue))]
        self._refuse(lasting, person, medical=False)
        self.this_turn.add("avoids", [item for item in statement.items if item not in lasting])

    def _take_back(self, statement: Statement, person: str | None) -> None:
        line, items = self.line, statement.items
        asking = line.says("question", line.sentence(statement.cue.start))
        plain = not self.doubtful and not asking and all(map(line.is_bare, statement.sides(line)))
        plain = plain and not any(line.says("negation", side) for side in statement.sides(line))
        # "I have no allergies", but not "I'm not allergic to that".
        if (
            statement.kind == "deny"
            and not any(s.foods for s in self.said)
            and not line.says("pronoun", statement.sides(line)[1])
        ):
            items = list(self.before.allergies)
        if plain and statement.kind == "fine":
            self.notes.take_back("avoids", items, EVERYONE)
            self.notes.take_back("diets", [_DIET_FOR[item] for item in items if item in _DIET_FOR], person or ME)
        # "Shrimp is fine" may be bravado. It takes an allergy back only as a correction.
        if plain and (statement.kind == "deny" or self.correcting):
            self.notes.take_back("allergies", items, person or (None if self.correcting and statement.foods else ME))
        elif statement.foods:
            self.notes.kept += [item for item in items if item in self.before.allergies]

    def _apply_conditions(self) -> None:
        for span, stance, meaning in conditions(self.line):
            person = self.line.person(span.start)
            for field, items in meaning.items():
                if stance != "denied":
                    (self.notes if stance == "own" else self.this_turn).add(field, self._loosened(items), person)
                elif not self.doubtful and not self.line.says("question", self.line.sentence(span.start)):
                    self.notes.take_back(field, items, person or ME)
            if stance != "asked":
                self.spent.append(span)


def _is_lasting(item: str) -> bool:
    """Whether asking for food without this points to more than a passing wish."""
    return item in (*_DIET_FOR, "beef") or (item in ALLERGENS and is_major(item))
