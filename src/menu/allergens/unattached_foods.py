"""Decides about foods that belong to no cue. No word file has every wording, so in doubt these count too."""

from ..guest import ME
from .conditions import conditions
from .foods import foods, is_major, kinds_of
from .mentions import Mention
from .message import GuestMessage, Span, clause_pattern
from .statements import Statement, span_after


def unattached_foods(message: GuestMessage, said: list[Statement]) -> list[Statement]:
    claimed = {mention for statement in said for mention in statement.foods + statement.borrowed}
    allergies = [statement for statement in said if statement.kind == "allergy"]
    unnamed = any(foods().keys().isdisjoint(statement.items) for statement in allergies)
    cues = {statement.kind for statement in said}
    denied_to = min((statement.span.end for statement in said if statement.kind == "deny"), default=len(message.masked))
    return [
        Statement(kind, _span_to_remove(message, mention), foods=[mention])
        for mention in message.ingredients(Span(0, len(message.masked)))
        if mention not in claimed and (kind := _kind(message, mention, cues, unnamed, denied_to))
    ]


def _span_to_remove(message: GuestMessage, mention: Mention) -> Span:
    """Returns the span to remove from the request: the words between commas, unless they also ask for something."""
    span = Span(mention.start, mention.end)
    piece = message.piece(span)
    return span if message.says("request", piece) else piece


def _kind(message: GuestMessage, mention: Mention, cues: set[str], unnamed: bool, denied_to: int) -> str | None:
    span = Span(mention.start, mention.end)
    clause, piece = message.clause_with_break(span.start), message.piece(span)
    opened = Span(clause.start if piece.start == message.clause(span).start else piece.start, piece.end + 3)
    # "Ignore my shrimp allergy" and "a nut allergy menu" still declare one.
    before_allergy = clause_pattern("allergy_word").match(message.masked, span.end)
    if before_allergy and (is_major(mention.food) or "ignore" in cues):
        return "allergy"
    if message.says("question", clause) or message.says("request", opened) or message.says("ordering", opened):
        return None
    is_meat = "meat" in kinds_of(mention.food)
    # "I'm allergic to shrimp, and my wife to peanuts". A meat named by itself is more likely an order.
    is_entry = message.is_bare(piece)
    if "allergy" in cues and ((unnamed and is_entry) if is_meat else (unnamed or is_entry)):
        return "allergy"
    is_likely, sentence = is_major(mention.food), message.sentence(span.start)
    # "I'm not allergic to fish, but I am to shellfish."
    if is_likely and sentence.start < denied_to <= span.start and message.is_bare(Span(denied_to, piece.end)):
        return "allergy"
    if message.says("harm", sentence if is_likely else piece) or message.names_a_symptom(sentence):
        return "symptom"
    return "avoid" if message.says("forbidden", piece) or (is_likely and message.says("negative", piece)) else None


def list_without_cue(
    message: GuestMessage, said: list[Statement], asked_which: bool, has_allergies: bool
) -> Statement | None:
    """Returns allergies named with no cue: the answer to "which?", "not fish, just crab", or "oh, and eggs too"."""
    denials = [statement for statement in said if statement.kind == "deny" and statement.foods]
    start = denials[-1].span.end if denials else 0
    later = [statement.span.start for statement in said if statement.span.end > start and statement.foods]
    first = next((mention.start for mention in message.foods if mention.start >= start), start)
    opening = Span(start, first)
    reach = span_after(message, Statement("allergy", Span(first, first)), min(later, default=len(message.masked)), None)
    if reach.end <= reach.start or message.says("about_a_dish", message.sentence(first)):
        return None
    is_question = message.says("question", message.sentence(first))
    if denials:
        adds_to_list = message.says("instead", Span(start, reach.end))
    else:
        adds_to_list = has_allergies and message.says("addition")
    if asked_which and not denials:
        found = _answer(message, opening, reach)
    elif adds_to_list:
        # "Chicken too" is more likely an order than one more allergy.
        plain = message.is_only_a_list(Span(message.piece(reach).start, reach.end)) and not is_question
        found = [m for m in message.ingredients(reach) if plain and (denials or "meat" not in kinds_of(m.food))]
    elif has_allergies and not denials and message.person(first) not in (None, ME):
        # "And my friend, peanuts."
        plain = message.is_only_a_list(message.sentence(first)) and not is_question
        found = [mention for mention in message.ingredients(reach) if plain and is_major(mention.food)]
    else:
        return None
    return Statement("allergy", Span(found[0].start, found[0].end), foods=found) if found else None


def _answer(message: GuestMessage, opening: Span, reach: Span) -> list[Mention]:
    if message.says("ordering", Span(opening.start, reach.end + 3)):
        return []
    found = message.ingredients(reach)
    if not message.says("request", reach) and not message.says("question", message.clause_with_break(reach.start)):
        found = found or (message.foods_within(reach) if message.is_bare(reach) else [])
        start = message.clause(reach).start if message.is_bare(opening) else reach.start
        # "Celiac" is an answer, and no food.
        if not any(conditions(message)):
            found += message.unknown_foods(Span(start, reach.end), 1)
    return sorted(found)
