"""A guest's needs (allergies, diets and dislikes): detecting them by the rules, and confirming them in the reply."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...menu.allergens import hear, taking_back, with_model_findings
from ...menu.allergens.foods import foods
from ...menu.allergens.guest_editor import GuestEditor
from ...menu.allergens.message import GuestMessage
from ...menu.guest import Guest
from ...menu.model import Frozen
from .commands import Command, Forget, Need, NoteNeed, WithdrawNeed
from .replies.templates import Templates
from .understanding.cues import word_list

LONGEST_PIECE = 8000
MOST_PIECES = 6
"""Of a longer message, only the two ends and pieces that mention allergies are checked. That is quick."""
MOST_UNLISTED = 100
"""Foods that the word files lack. Every turn looks for each of them in the message and in every dish."""
FIELDS: dict[Need, str] = {"allergy": "allergies", "diet": "diets", "avoid": "avoids"}
"""Where a `Guest` keeps each kind of need."""
_OVERLAP = 200
_RESTRICTIONS = ("allergies", "avoids", "diets")
_TOLD = (*_RESTRICTIONS, "likes")


class NeedsChange(Frozen):
    """What this turn changed in the guest's needs, or tried to."""

    added: Guest = Guest()
    doubted: Guest = Guest()
    """To apply at once, and to ask about before it is saved."""
    taken_back: Guest = Guest()
    this_turn: Guest = Guest()
    kept: tuple[str, ...] = ()
    """Needs that the guest may have tried to withdraw, but not clearly enough."""
    unnamed: bool = False
    """The guest has an allergy, and did not say to what."""
    ignoring: bool = False
    """The guest asked us to ignore a need, which does not withdraw it."""
    forget: bool = False
    too_many: bool = False
    rest: str = ""
    """The message without the parts that tell needs."""

    @property
    def is_told(self) -> bool:
        return bool(self.added or self.doubted or self.taken_back or self.kept or self.unnamed or self.ignoring)

    def followed_by(self, later: "NeedsChange") -> "NeedsChange":
        added = (self.added - later.taken_back) | later.added
        return NeedsChange(
            added=added,
            doubted=(self.doubted | later.doubted) - added - later.taken_back,
            taken_back=self.taken_back | later.taken_back,
            this_turn=self.this_turn | later.this_turn,
            kept=self.kept + later.kept,
            unnamed=(self.unnamed or later.unnamed) and not (later.added | later.doubted).allergies,
            ignoring=self.ignoring or later.ignoring,
            forget=self.forget or later.forget,
            too_many=self.too_many or later.too_many,
            rest=self.rest or later.rest,
        )


def needs_detected_in(
    answered: Sequence[str],
    unanswered: Sequence[str],
    guest: Guest,
    unconfirmed: Guest,
    ordered: Sequence[str],
    *,
    asked_which: bool,
) -> NeedsChange:
    """The needs in new messages. Only the latest may withdraw one, since the others got no reply to confirm that."""
    told, unnamed = Guest(), False
    for text in pieces(answered):
        heard = hear(text, told, asked_which)
        told, asked_which = heard.guest, heard.unnamed or (asked_which and not heard.added)
    *earlier, latest = pieces(unanswered)
    for text in earlier:
        heard = hear(text, told, asked_which)
        told, asked_which = heard.guest, asked_which and not heard.added
        # With no reply, the guest has yet to be asked which.
        unnamed = heard.unnamed or (unnamed and not heard.added.allergies)
    heard = hear(latest, guest | told, asked_which)
    added = heard.guest - guest - _only_in_names(latest, ordered)
    kept = within_limit(added, heard.guest | unconfirmed)
    # The rules take "I have a garlic problem" for an allergy too, so one with no such word needs a second opinion.
    is_plain = asked_which or bool(heard.taken_back) or names_an_allergy(latest)
    doubted = Guest() if is_plain else _only_allergies(kept, heard.added.allergies)
    return NeedsChange(
        added=kept - doubted,
        doubted=doubted,
        too_many=kept != added,
        taken_back=(guest - heard.guest) | (hear(latest, unconfirmed).taken_back - added if unconfirmed else Guest()),
        this_turn=heard.this_turn - Guest(avoids=tuple(id_ for id_ in heard.this_turn.avoids if _is_a_dish(id_))),
        kept=heard.kept,
        unnamed=heard.unnamed or (unnamed and not heard.added.allergies),
        ignoring=heard.ignoring,
        rest=heard.rest,
    )


def _is_a_dish(item: str) -> bool:
    return item in foods() and foods()[item].prepared


def names_an_allergy(text: str) -> bool:
    return any(word in text.lower() for word in word_list("allergy_words"))


def has_unclear_restriction(text: str) -> bool:
    """Whether the text limits what the guest eats, and names no allergy, diet or food that we can check."""
    if not GuestMessage(text).says("restriction"):
        return False
    heard = hear(text, Guest())
    told = heard.guest | heard.this_turn
    return not (told.allergies or told.diets or any(item in foods() for item in told.avoids))


def _only_in_names(text: str, ordered: Sequence[str]) -> Guest:
    """The dislikes and diets that come only from an ordered dish's name, as in "no pork bao after all"."""
    names = [name for name in ordered if name.lower() in text.lower() and len(name) > 3]
    if not names:
        return Guest()
    unnamed = re.sub("|".join(map(re.escape, names)), "…", text, flags=re.IGNORECASE)
    in_names = hear(text, Guest()).added - hear(unnamed, Guest()).added
    return Guest(avoids=in_names.avoids, diets=in_names.diets)


def commanded(commands: Iterable[Command], guest: Guest, text: str | None = None) -> NeedsChange:
    """The needs in commands. If `text` is given, an unknown food must be in it: the reply repeats its name."""
    notes, withdrawn, unnamed = GuestEditor(Guest()), Guest(), False
    for command in commands:
        if isinstance(command, Forget):
            return NeedsChange(forget=True, taken_back=guest)
        if isinstance(command, WithdrawNeed) and command.item in getattr(guest, FIELDS[command.need]):
            whose = [pair for pair in guest.whose if pair[0] == command.item]
            withdrawn |= Guest.model_validate({FIELDS[command.need]: [command.item], "whose": whose})
        elif isinstance(command, NoteNeed) and command.item == "unknown":
            unnamed = unnamed or command.need == "allergy"
        elif isinstance(command, NoteNeed):
            allergies = [command.item] if command.need == "allergy" else []
            avoids = [command.item] if command.need == "avoid" else []
            diets = [command.item] if command.need == "diet" else []
            found = with_model_findings(Guest(), allergies, avoids, diets, command.item if text is None else text)
            notes.add(FIELDS[command.need], getattr(found, FIELDS[command.need]), command.diner or None)
    added = within_limit(notes.guest(), guest | notes.guest())
    return NeedsChange(added=added, taken_back=withdrawn - added, unnamed=unnamed, too_many=added != notes.guest())


def checked_by_screen(found: NeedsChange, known: Guest, waiting: Guest, *, is_expected: bool) -> NeedsChange:
    """Of the needs that a model found, those that the screen also suspects are saved, and the others asked about."""
    new = found.added - known - Guest(avoids=known.allergies)
    if is_expected:
        return found.model_copy(update={"added": new})
    unnamed = found.unnamed and not waiting.allergies
    return NeedsChange(
        added=_only_allergies(found.added, waiting.allergies), doubted=new, unnamed=unnamed, too_many=found.too_many
    )


def _only_allergies(guest: Guest, allergies: Iterable[str]) -> Guest:
    """Those of the allergies that the guest has, with whose they are."""
    kept = tuple(item for item in guest.allergies if item in set(allergies))
    return Guest(allergies=kept, whose=tuple(pair for pair in guest.whose if pair[0] in kept))


def within_limit(added: Guest, guest: Guest) -> Guest:
    """Leave out all the unknown foods if the guest would have too many."""
    unlisted = tuple({item for item in guest.allergies + guest.avoids + guest.likes if item not in foods()})
    if len(unlisted) <= MOST_UNLISTED:
        return added
    whose = tuple(pair for pair in added.whose if pair[0] in unlisted)
    return added - Guest(allergies=unlisted, avoids=unlisted, likes=unlisted, whose=whose)


def pieces(messages: Iterable[str]) -> Iterator[str]:
    """Cut long messages, which are still checked for allergies. Pieces overlap, so no sentence is cut."""
    for text in messages:
        starts = range(0, max(1, len(text) - _OVERLAP), LONGEST_PIECE - _OVERLAP)
        cut = [text[start : start + LONGEST_PIECE] for start in starts]
        if len(cut) > MOST_PIECES:
            telling = [piece for piece in cut[1:-1] if names_an_allergy(piece)]
            cut = [cut[0], *telling[: MOST_PIECES - 2], cut[-1]]
        yield from cut


def acknowledged(say: Templates, change: NeedsChange, guest: Guest, message: str) -> Iterator[str]:
    """The sentences that confirm a change of needs."""
    if change.forget:
        return
    for field in _RESTRICTIONS:
        if items := [item for item in getattr(change.taken_back, field) if item not in guest.allergies + guest.avoids]:
            yield say(f"removed_{field}", items=say.foods(items))
    for field in _TOLD:
        if items := getattr(change.added, field):
            is_intolerance = field == "allergies" and _speaks_only_of_intolerance(message.lower())
            yield say("noted_intolerance" if is_intolerance else f"noted_{field}", items=say.foods(items))
    if doubted := change.doubted.allergies + change.doubted.avoids + change.doubted.diets:
        yield say("noted_for_now", items=say.foods(doubted))
    if change.ignoring:
        yield say("ignoring")
    elif change.kept:
        item = change.kept[0]
        kind: Need = "allergy" if item in guest.allergies else "diet" if item in guest.diets else "avoid"
        yield say("kept", items=say.foods(change.kept), line=taking_back(item, kind, say.language))


def _speaks_only_of_intolerance(text: str) -> bool:
    found = {word for word in word_list("allergy_words") if word in text}
    return bool(found) and found <= set(word_list("intolerance_words"))


def recalled(say: Templates, guest: Guest) -> str:
    told = [say(f"recall_{field}", items=say.foods(items)) for field in _TOLD if (items := getattr(guest, field))]
    return " ".join([say("recall"), *told, say("how_to_forget")]) if told else say("recall_nothing")
