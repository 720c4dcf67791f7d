"""Finds the statements in a message: each cue ("allergic to", "못 먹어요") with the foods that it is about."""

import re
from dataclasses import dataclass, field
from functools import cache

from ... import words
from ...text.korean import is_hangul
from .mentions import Mention
from .message import GuestMessage, Span, clause_pattern, items_of
from .patterns import compiled

_NEEDING_FOODS = ("allergy", "symptom", "cannot", "avoid", "also")
"""The kinds of cue that look further when no food is beside them."""
_LONGEST_UNKNOWN = {"allergy": 2, "deny": 2, "cannot": 1, "avoid": 1}
"""The kinds of cue that take an unknown word for a food, and in how many words at most."""


@dataclass
class Statement:
    kind: str
    """One of the kinds of cue in hearing.toml."""
    cue: Span
    looks_back: bool = False
    foods: list[Mention] = field(default_factory=list)
    borrowed: list[Mention] = field(default_factory=list)
    """Foods that an earlier clause named: "does it have peanuts? I'm allergic"."""

    @property
    def items(self) -> list[str]:
        return items_of(self.foods + self.borrowed)

    @property
    def span(self) -> Span:
        spans = [self.cue, *(Span(start, end) for start, end, _ in self.foods)]
        return Span(min(span.start for span in spans), max(span.end for span in spans))

    def sides(self, message: GuestMessage) -> tuple[Span, Span]:
        """Returns the words before and after the statement, up to a comma or a break. A Korean cue ends its clause."""
        span = self.span
        piece = message.piece(span)
        is_last = is_hangul(message.masked[self.cue.end - 1])
        return Span(piece.start, span.start), Span(span.end, span.end if is_last else piece.end)


@cache
def _cues() -> re.Pattern[str]:
    patterns = (compiled("hearing", cue["words"]).pattern for cue in words.load("hearing")["cues"])
    return re.compile("|".join(f"(?P<cue{index}>{words})" for index, words in enumerate(patterns)), re.ASCII)


def statements(message: GuestMessage) -> list[Statement]:
    found: list[Statement] = []
    for match in _cues().finditer(message.masked):
        cue, span = words.load("hearing")["cues"][int(str(match.lastgroup).removeprefix("cue"))], Span(*match.span())
        if cue["kind"] != "also" or (found and found[-1].kind in ("deny", "fine")):
            inside = message.foods_within(span) if cue.get("side") == "inside" else []
            found.append(Statement(cue["kind"], span, cue.get("side") == "before", inside))
    neighbours = [None, *found, None]
    for previous, statement, following in zip(neighbours, found, neighbours[2:], strict=False):
        if not statement.foods and statement.kind not in ("nothing", "ignore"):
            _find_foods(message, statement, previous, following)
    for statement, before, after in zip(found, neighbours, neighbours[2:], strict=False):
        # "No allergies except peanuts", "땅콩 말고는 알레르기 없어요".
        denial = after if statement.looks_back else before
        if (
            statement.kind in ("skip", "lacking")
            and denial
            and denial.kind == "deny"
            and not denial.foods
            and message.says("exception")
        ):
            statement.kind = "allergy"
    return found


def _find_foods(
    message: GuestMessage, statement: Statement, previous: Statement | None, following: Statement | None
) -> None:
    ceiling = following.cue.start if following else len(message.masked)
    before = _span_before(message, statement, previous.span.end if previous else 0)
    after = span_after(message, statement, ceiling, following)
    near, far = (before, after) if statement.looks_back else (after, before)
    statement.foods = _foods(message, statement, near)
    if statement.kind in ("meant", "fine") and not statement.looks_back and not message.is_only_a_list(near):
        statement.foods = []
    if statement.foods or statement.kind not in _NEEDING_FOODS:
        return
    if not statement.looks_back:
        statement.foods = message.ingredients(far)
    elif statement.kind == "symptom" or message.is_only_a_list(far):
        statement.foods = _foods(message, statement, far)
    if not statement.foods:
        statement.borrowed = _named_earlier(message, statement, previous)


def _named_earlier(message: GuestMessage, statement: Statement, previous: Statement | None) -> list[Mention]:
    if previous and previous.foods and (previous.kind not in ("deny", "fine") or statement.kind != "allergy"):
        return previous.foods
    if statement.kind == "avoid":
        return []
    earlier = Span(previous.span.end if previous else 0, statement.cue.start)
    # "I want chicken but I have allergies" doesn't say to what.
    is_noun = statement.kind == "allergy" and statement.looks_back
    if is_noun and not message.says("contents", Span(earlier.start, message.clause(statement.cue).start)):
        return []
    # In "are there peanuts in the chicken?", the chicken is the dish.
    found = message.ingredients(earlier)
    return [mention for mention in found if not message.masked.endswith("the ", 0, mention.start)] or found


def span_after(message: GuestMessage, statement: Statement, ceiling: int, following: Statement | None) -> Span:
    """Returns the span from the cue to the end of its list."""
    start, clause_end = statement.cue.end, message.clause(statement.cue).end
    pieces = message.pieces(Span(start, min(clause_end, ceiling)))
    if following and following.looks_back and ceiling <= clause_end:
        # "Allergic to nuts, shrimp is fine": the next cue has the last piece, or else the last food.
        within = message.foods_within(pieces[-1])
        if len(pieces) > 1 and len(within) < 2:
            pieces.pop()
        elif len(within) > 1 or (within and (statement.looks_back or statement.kind not in ("allergy", "cannot"))):
            pieces[-1] = Span(pieces[-1].start, within[-1].start)
    end = pieces[0].end
    for piece in pieces[1:]:
        if not _continues(message, statement, piece):
            return Span(start, end)
        end = piece.end
    # "Allergic to nuts. And eggs too."
    while end == clause_end and (more := message.clause_after(end)) and more.end <= ceiling:
        if not (message.foods_within(more) and message.says("addition", more) and message.is_only_a_list(more)):
            break
        end = clause_end = more.end
    return Span(start, end)


def _span_before(message: GuestMessage, statement: Statement, floor: int) -> Span:
    """Returns the span from the start of the cue's list to the cue."""
    end = statement.cue.start
    start = min(end, max(message.clause(statement.cue).start, floor))
    if statement.kind != "symptom":
        start = max(
            [start, *(cut.end() for cut in clause_pattern("breaks_before").finditer(message.masked, start, end))]
        )
    pieces = message.pieces(Span(start, end))
    start = pieces[-1].start
    for piece in reversed(pieces[:-1]):
        if not _continues(message, statement, piece):
            break
        start = piece.start
    return Span(start, end)


def _continues(message: GuestMessage, statement: Statement, piece: Span) -> bool:
    """Whether the words after a comma continue the list. In doubt, they do."""
    if message.masked.startswith("?", piece.end) or message.says("request", piece):
        return False
    # "Not allergic to fish, just shellfish."
    if statement.kind in ("deny", "fine") and message.says("instead", piece):
        return False
    if message.ingredients(piece):
        return len(message.other_words(piece)) <= 3
    return message.is_bare(piece) or len(clause_pattern("joiners").sub(" ", message.masked[slice(*piece)]).split()) <= 2


def _says_a_dish_is_free(message: GuestMessage, statement: Statement) -> bool:
    is_free = statement.kind == "lacking" and statement.looks_back and message.masked[slice(*statement.cue)].isascii()
    about_a_dish = message.says("about_a_dish", message.clause_with_break(statement.cue.start))
    return is_free and (about_a_dish or message.names_an_option(statement.cue))


def _foods(message: GuestMessage, statement: Statement, reach: Span) -> list[Mention]:
    ingredients, dishes = message.ingredients(reach), []
    if ingredients and _says_a_dish_is_free(message, statement):
        free_from = words.load("hearing")["words"]["free_from"].split()
        return [mention for mention in ingredients if mention.food in free_from or mention == ingredients[-1]]
    for phrase in message.phrases(reach):
        if statement.kind == "skip" and not statement.looks_back and phrase[0].food == "spicy_food":
            return phrase[:1]  # "안 매운 치킨" asks for chicken
        if phrase[-1] in ingredients:
            continue
        # A dish counts where it is an entry of the list ("allergic to nuts and mayo"), or the only food.
        if statement.looks_back:
            is_entry = bool(clause_pattern("joiners").match(message.masked[phrase[-1].end : reach.end].lstrip()))
        else:
            is_entry = not message.masked.endswith("the ", 0, phrase[0].start)
        if is_entry or not ingredients:
            dishes += phrase[:-1] or phrase  # An allergy to shrimp tempura is one to shrimp.
    # The word before "allergies" is seldom a food, and taking it for one would keep the waiter from asking which.
    is_vague = statement.looks_back and not ingredients and message.masked.endswith("ies", *statement.cue)
    unknown = message.unknown_foods(reach, 0 if is_vague else _LONGEST_UNKNOWN.get(statement.kind, 0))
    return sorted(ingredients + dishes + unknown)
