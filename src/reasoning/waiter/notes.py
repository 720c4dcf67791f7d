"""Hearing what guests tell us of themselves, and saying it back."""

from collections.abc import Iterator, Sequence

from ...menu.allergens import hear, is_emergency, taking_back
from ...menu.allergens.conflicts import Reason
from ...menu.allergens.foods import foods
from ...menu.guest import Guest
from ...menu.model import Frozen
from .cues import asks_to_forget, cue_list
from .speech import Voice

LONGEST_PIECE = 8000
MOST_PIECES = 6
"""Of a longer message only its ends are heard, and pieces that speak of allergies, so that its refusal is quick."""
MOST_UNLISTED = 100
"""Foods that the tables lack. Every turn looks for each of them in the message and in every dish."""
_OVERLAP = 200
_FIELDS = ("allergies", "avoids", "diets", "likes")


class News(Frozen):
    """What this turn's messages changed, or tried to."""

    added: Guest = Guest()
    taken_back: Guest = Guest()
    this_turn: Guest = Guest()
    kept: tuple[str, ...] = ()
    unnamed: bool = False
    ignoring: bool = False
    forget: bool = False
    too_many: bool = False
    emergency: bool = False
    rest: str = ""


def news_in(answered: Sequence[str], unanswered: Sequence[str], guest: Guest, *, asked_which: bool) -> News:
    """From the messages not heard yet. All but the latest can only add: no reply confirmed what they took back."""
    if asks_to_forget(unanswered[-1]):
        return News(forget=True, taken_back=guest)
    told, unnamed = Guest(), False
    for text in (piece for message in answered for piece in _pieces(message)):
        heard = hear(text, told, asked_which)
        told, asked_which = heard.guest, heard.unnamed or (asked_which and not heard.added)
    *earlier, latest = (piece for message in unanswered for piece in _pieces(message))
    for text in earlier:
        heard = hear(text, told, asked_which)
        told, asked_which = heard.guest, asked_which and not heard.added
        # With no reply, the guest has yet to be asked which.
        unnamed = heard.unnamed or (unnamed and not heard.added.allergies)
    heard = hear(latest, guest | told, asked_which)
    added = heard.guest - guest
    kept = added - _past_the_limit(heard.guest)
    return News(
        added=kept,
        too_many=kept != added,
        taken_back=guest - heard.guest,
        this_turn=heard.this_turn,
        kept=heard.kept,
        unnamed=heard.unnamed or (unnamed and not heard.added.allergies),
        ignoring=heard.ignoring,
        rest=heard.rest,
    )


def _past_the_limit(guest: Guest) -> Guest:
    """All the unlisted foods, if there are too many."""
    unlisted = {item for item in guest.allergies + guest.avoids + guest.likes if item not in foods()}
    if len(unlisted) <= MOST_UNLISTED:
        return Guest()
    items = tuple(unlisted)
    return Guest(allergies=items, avoids=items, likes=items, whose=tuple(p for p in guest.whose if p[0] in unlisted))


def sounds_urgent(messages: Sequence[str]) -> bool:
    return any(is_emergency(piece) for message in messages for piece in _pieces(message))


def _pieces(text: str) -> list[str]:
    """A message too long to answer is still heard, a piece at a time. Pieces overlap, so no sentence is cut."""
    starts = range(0, max(1, len(text) - _OVERLAP), LONGEST_PIECE - _OVERLAP)
    pieces = [text[start : start + LONGEST_PIECE] for start in starts]
    if len(pieces) <= MOST_PIECES:
        return pieces
    telling = [piece for piece in pieces[1:-1] if any(word in piece.lower() for word in cue_list("", "allergy_words"))]
    return [pieces[0], *telling[: MOST_PIECES - 2], pieces[-1]]


def acknowledged(say: Voice, news: News, guest: Guest, message: str) -> Iterator[str]:
    if news.forget:
        return
    for field in _FIELDS[:-1]:
        if items := getattr(news.taken_back, field):
            yield say(f"removed_{field}", items=say.foods(items))
    for field in _FIELDS:
        if items := getattr(news.added, field):
            is_intolerance = field == "allergies" and _speaks_only_of_intolerance(message.lower())
            yield say("noted_intolerance" if is_intolerance else f"noted_{field}", items=say.foods(items))
    if news.ignoring:
        yield say("ignoring")
    elif news.kept:
        item = news.kept[0]
        kind: Reason = "allergy" if item in guest.allergies else "diet" if item in guest.diets else "avoid"
        yield say("kept", items=say.foods(news.kept), line=taking_back(item, kind, say.language))


def _speaks_only_of_intolerance(text: str) -> bool:
    found = {word for word in cue_list("", "allergy_words") if word in text}
    return bool(found) and found <= set(cue_list("", "intolerance_words"))


def recalled(say: Voice, guest: Guest) -> str:
    told = [say(f"recall_{field}", items=say.foods(items)) for field in _FIELDS if (items := getattr(guest, field))]
    return " ".join([say("recall"), *told, say("how_to_forget")]) if told else say("recall_nothing")
