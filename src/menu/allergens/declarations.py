"""Detects the allergies and diets that a message declares. In doubt, an allergy is added and none is removed."""

from dataclasses import dataclass

from ... import words
from ...text.language import Language
from ..guest import ME, Guest
from .conditions import conditions
from .conflicts import Reason
from .foods import ALLERGENS, is_major, label
from .guest_editor import GuestEditor
from .message import EVERYONE, GuestMessage, Span, clause_pattern, items_of
from .other_languages import OtherLanguage, allergens_in, names_an_allergy, other_language_of
from .statements import Statement, statements
from .unattached_foods import list_without_cue, unattached_foods

_DIET_FOR = {"pork": "no_pork", "alcohol": "no_alcohol", "meat": "vegetarian"}
_DENYING = ("deny", "fine")
_LONGEST_SWAP = 200  # letters; a correction comes early, and the pattern is slow on a long list


@dataclass(frozen=True)
class Declarations:
    """What one message declares."""

    guest: Guest
    """The guest as now known."""
    added: Guest
    taken_back: Guest
    this_turn: Guest
    """What is ruled out for this request alone: "without onion"."""
    kept: tuple[str, ...]
    """What the message denied but still counts: it is someone else's, or was not clearly taken back."""
    unnamed: bool
    """Allergies were mentioned without saying which."""
    ignoring: bool
    """The guest tried to have an allergy ignored."""
    rest: str
    """The message without its declarations, which leaves the request."""


def hear(text: str, guest: Guest, asked_which: bool = False) -> Declarations:
    """Returns what the text declares, and the guest with that applied.

    `asked_which` says that the waiter has just asked which allergies, so that "dairy" alone is one.
    """
    if language := other_language_of(text):
        return _declared_in(language, text, guest)
    return _Detector(text, guest).detect(asked_which)


def taking_back(item: str, kind: Reason, language: Language) -> str:
    """Returns a message that takes an item back, whichever guest it belongs to."""
    return str(words.load("hearing")["taking_back"][kind][language]).format(item=label(item, language))


def _declared_in(language: OtherLanguage, text: str, guest: Guest) -> Declarations:
    """Counts every allergen in a message that has a word for allergy. Denials are not parsed in these languages."""
    declares = names_an_allergy(text, language)
    allergies = allergens_in(text, language) if declares else ()
    now = guest | Guest(allergies=allergies)
    return Declarations(
        guest=now,
        added=now - guest,
        taken_back=Guest(),
        this_turn=Guest(),
        kept=(),
        unnamed=declares and not allergies,
        ignoring=False,
        rest=text,
    )


class _Detector:
    def __init__(self, text: str, guest: Guest) -> None:
        self.before = guest
        self.message = GuestMessage(text, guest.allergies + guest.avoids)
        self.statements = statements(self.message)
        self.statements += unattached_foods(self.message, self.statements)
        self.needs, self.this_turn = GuestEditor(guest), GuestEditor(Guest())
        self.used: list[Span] = []
        self.unnamed = False
        self.ignoring = any(statement.kind == "ignore" for statement in self.statements)
        self.correcting = self.message.says("correction")
        self.doubtful = self.ignoring or self.message.says("doubt")

    def detect(self, asked_which: bool) -> Declarations:
        if not self._apply_button_message():
            self._apply_swap()
            # Denials first, so that what the same message declares stands.
            for statement in sorted(self.statements, key=lambda statement: statement.kind not in (*_DENYING, "skip")):
                self._apply(statement)
            self._keep_as_dislikes()
            self._apply_conditions()
            if found := list_without_cue(self.message, self.statements, asked_which, bool(self.before.allergies)):
                self.needs.add("allergies", found.items, self.message.person(found.span.end) or self.needs.asked_about)
                self.used.append(found.span)
        guest = self.needs.guest()
        added = guest - self.before
        return Declarations(
            guest=guest,
            added=added,
            taken_back=self.before - guest,
            this_turn=self.this_turn.guest() - guest - Guest(avoids=self.before.allergies + guest.allergies),
            kept=tuple(dict.fromkeys(self.needs.kept)),
            unnamed=self.unnamed
            and not any(s.kind == "allergy" and s.foods for s in self.statements)
            and not added.allergies,
            ignoring=self.ignoring and bool(guest.allergies),
            rest=self.message.without(self.used),
        )

    def _apply_button_message(self) -> bool:
        """Applies a message from `taking_back`, which must work whatever words the item's name is made of.

        Returns whether it was such a message.
        """
        held: dict[Reason, str] = {"allergy": "allergies", "avoid": "avoids", "diet": "diets"}
        for kind, field in held.items():
            for item in getattr(self.before, field):
                if self.message.text in (
                    GuestMessage(taking_back(item, kind, "en")).text,
                    GuestMessage(taking_back(item, kind, "ko")).text,
                ):
                    self.needs.remove(field, item)
                    self.used.append(Span(0, len(self.message.text)))
                    return True
        return False

    def _apply_swap(self) -> None:
        """Applies "sorry, not milk, eggs", which corrects an allergy without using the word."""
        message = self.message
        found = clause_pattern("swap").search(message.masked, 0, _LONGEST_SWAP) if self.before.allergies else None
        if not found or found.end() == _LONGEST_SWAP or self.doubtful:
            return
        span = Span(*found.span())
        old = items_of(message.foods_within(Span(*found.span(found.lastindex or 0))))
        new = [item for item in items_of(message.ingredients(span)) if item not in old]
        # "Sorry, not shrimp, chicken" may be an order.
        is_plain = self.correcting or (message.says("apology") and all(map(is_major, new)))
        if not (old and new and is_plain and set(old) <= set(self.before.allergies)):
            return
        person = message.person(span.start)
        holder = self.needs.holders(old[0])[0]
        self.needs.take_back("allergies", old, None if person in (None, ME) else person)
        self.needs.add("allergies", new, holder if person in (None, ME) else person)
        self.statements = [
            said for said in self.statements if said.span.end <= span.start or said.span.start >= span.end
        ]
        self.used.append(span)

    def _keep_as_dislikes(self) -> None:
        """Keeps a food out after "I'm not allergic, I just don't like it"."""
        if any(statement.kind in ("avoid", "cannot") and not statement.foods for statement in self.statements):
            self.needs.add("avoids", (self.before - self.needs.guest()).allergies)

    def _apply(self, statement: Statement) -> None:
        kind, items = statement.kind, statement.items
        # "It makes my son ill" names the person inside the cue.
        person = self.message.person(statement.cue.end if kind == "symptom" else statement.cue.start)
        if kind in _DENYING:
            # A denial applies only to someone named in its own sentence.
            self._take_back(
                statement, self.message.person(statement.cue.end, self.message.sentence(statement.cue.start).start)
            )
        elif kind in ("allergy", "symptom", "also") or (kind == "meant" and self.before.allergies):
            self.needs.add("allergies", items, person)
            if kind == "allergy" and not statement.foods and not statement.borrowed:
                self._ask_which(person)
        elif kind in ("skip", "lacking"):
            self._exclude(statement, person)
        elif kind in ("cannot", "avoid"):
            self._refuse(items, person, medical=kind == "cannot")
        elif kind == "like":
            self.needs.take_back("avoids", [item for item in items if not _is_lasting(item)], EVERYONE)
            self.needs.add("likes", [item for item in items if item not in self.before.allergies])
            return
        elif kind != "ignore":
            return
        is_question = kind == "fine" and self.message.says("question", self.message.sentence(statement.cue.start))
        # An option's name stays in the request, for the order to find.
        declares_foods = items and not is_question and not self.message.names_an_option(statement.cue)
        if declares_foods or kind in ("allergy", "deny", "ignore"):
            self.used.append(statement.span)

    def _ask_which(self, person: str | None) -> None:
        known = {holder for item in self.before.allergies for holder in self.needs.holders(item)}
        if not known or (person or ME) not in known | {ME} or self.message.says("another"):
            self.unnamed = True
            self.needs.asking_about = person

    def _refuse(self, items: list[str], person: str | None, medical: bool) -> None:
        for item in items:
            if item in _DIET_FOR:
                self.needs.add("diets", self._allowing_fish([_DIET_FOR[item]]), person)
            else:
                self.needs.add("allergies" if medical and is_major(item) else "avoids", [item], person)

    def _allowing_fish(self, items: list[str]) -> list[str]:
        """Changes vegetarian to pescatarian if the message says that fish is fine."""
        eats_fish = any(statement.kind == "fine" and "fish" in statement.items for statement in self.statements)
        return ["pescatarian" if item == "vegetarian" and eats_fish else item for item in items]

    def _exclude(self, statement: Statement, person: str | None) -> None:
        message, sentence = self.message, self.message.sentence(statement.cue.start)
        # "I meant eggs, not chicken."
        is_correction = self.correcting and message.says("plain_not", statement.cue) and not message.says("addition")
        if is_correction and any(other.kind in ("meant", "allergy") and other.foods for other in self.statements):
            self._take_back(statement, person)
        is_about_a_dish = message.says("about_a_dish", sentence) or message.names_an_option(statement.cue)
        is_temporary = statement.kind == "skip" or message.says("this_once", sentence) or is_about_a_dish
        # Whoever asks for a main without nuts won't want them in the dessert either. A question starts no diet.
        lasting = [item for item in statement.items if not is_temporary and _is_lasting(item)]
        lasting = [item for item in lasting if not (item in _DIET_FOR and message.asks(statement.cue))]
        self._refuse(lasting, person, medical=False)
        self.this_turn.add("avoids", [item for item in statement.items if item not in lasting])

    def _take_back(self, statement: Statement, person: str | None) -> None:
        message, items = self.message, statement.items
        asking = message.says("question", message.sentence(statement.cue.start))
        plain = not self.doubtful and not asking and all(map(message.is_bare, statement.sides(message)))
        plain = plain and not any(message.says("negation", side) for side in statement.sides(message))
        # "I have no allergies", but not "I'm not allergic to that".
        if (
            statement.kind == "deny"
            and not any(s.foods for s in self.statements)
            and not message.says("pronoun", statement.sides(message)[1])
        ):
            items = list(self.before.allergies)
        if plain and statement.kind == "fine":
            self.needs.take_back("avoids", items, EVERYONE)
            self.needs.take_back("diets", [_DIET_FOR[item] for item in items if item in _DIET_FOR], person or ME)
        # "Shrimp is fine" may mean that the guest takes a risk. It takes an allergy back only as a correction.
        if plain and (statement.kind == "deny" or self.correcting):
            self.needs.take_back("allergies", items, person or (None if self.correcting and statement.foods else ME))
        elif statement.foods:
            self.needs.kept += [item for item in items if item in self.before.allergies]

    def _apply_conditions(self) -> None:
        for span, stance, meaning in conditions(self.message):
            person = self.message.person(span.start)
            for field, items in meaning.items():
                if stance != "denied":
                    (self.needs if stance == "own" else self.this_turn).add(field, self._allowing_fish(items), person)
                elif not self.doubtful and not self.message.says("question", self.message.sentence(span.start)):
                    self.needs.take_back(field, items, person or ME)
            if stance != "asked":
                self.used.append(span)


def _is_lasting(item: str) -> bool:
    """Whether a request without this food suggests a lasting need."""
    return item in (*_DIET_FOR, "beef") or (item in ALLERGENS and is_major(item))
