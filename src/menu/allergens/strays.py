"""Foods that no cue reaches. Guests have more ways to put things than any table, so in doubt these count too."""

from ..guest import ME
from .conditions import conditions
from .foods import foods, is_major, kinds_of
from .line import Line, Span, clause_pattern
from .mentions import Mention
from .statements import Statement, reach_on


def strays(line: Line, said: list[Statement]) -> list[Statement]:
    claimed = {mention for statement in said for mention in statement.foods + statement.borrowed}
    allergies = [statement for statement in said if statement.kind == "allergy"]
    unnamed = any(foods().keys().isdisjoint(statement.items) for statement in allergies)
    cues = {statement.kind for statement in said}
    denied_to = min((statement.span.end for statement in said if statement.kind == "deny"), default=len(line.shape))
    return [
        Statement(kind, _spent(line, mention), foods=[mention])
        for mention in line.ingredients(Span(0, len(line.shape)))
        if mention not in claimed and (kind := _kind(line, mention, cues, unnamed, denied_to))
    ]


def _spent(line: Line, mention: Mention) -> Span:
    """A stray takes its piece of the line out of the request, unless that piece also asks for something."""
    span = Span(mention.start, mention.end)
    piece = line.piece(span)
    return span if line.says("request", piece) else piece


def _kind(line: Line, mention: Mention, cues: set[str], unnamed: bool, denied_to: int) -> str | None:
    span = Span(mention.start, mention.end)
    clause, piece = line.clause_with_break(span.start), line.piece(span)
    opened = Span(clause.start if piece.start == line.clause(span).start else piece.start, piece.end + 3)
    # "Ignore my shrimp allergy" and "a nut allergy menu" tell of one all the same.
    before_allergy = clause_pattern("allergy_word").match(line.shape, span.end)
    if before_allergy and (is_major(mention.food) or "ignore" in cues):
        return "allergy"
    if line.says("question", clause) or line.says("request", opened) or line.says("ordering", opened):
        return None
    is_meat = "meat" in kinds_of(mention.food)
    # "I'm allergic to shrimp, and my wife to peanuts". A meat named by itself is more likely an order.
    is_entry = line.is_bare(piece)
    if "allergy" in cues and ((unnamed and is_entry) if is_meat else (unnamed or is_entry)):
        return "allergy"
    is_likely, sentence = is_major(mention.food), line.sentence(span.start)
    # "I'm not allergic to fish, but I am to shellfish."
    if is_likely and sentence.start < denied_to <= span.start and line.is_bare(Span(denied_to, piece.end)):
        return "allergy"
    if line.says("harm", sentence if is_likely else piece) or line.names_a_symptom(sentence):
        return "symptom"
    return "avoid" if line.says("forbidden", piece) or (is_likely and line.says("negative", piece)) else None


def bare_list(line: Line, said: list[Statement], asked_which: bool, has_allergies: bool) -> Statement | None:
    """Allergies named with no cue: the answer to "which?", "not fish, just crab", or "oh, and eggs too"."""
    denials = [statement for statement in said if statement.kind == "deny" and statement.foods]
    start = denials[-1].span.end if denials else 0
    later = [statement.span.start for statement in said if statement.span.end > start and statement.foods]
    first = next((mention.start for mention in line.foods if mention.start >= start), start)
    opening = Span(start, first)
    reach = reach_on(line, Statement("allergy", Span(first, first)), min(later, default=len(line.shape)), None)
    if reach.end <= reach.start or line.says("about_a_dish", line.sentence(first)):
        return None
    if asked_which and not denials:
        found = _answer(line, opening, reach)
    elif line.says("instead", Span(start, reach.end)) if denials else (has_allergies and line.says("addition")):
        # "Chicken too" is more likely an order than an afterthought.
        plain = line.is_only_a_list(Span(line.piece(reach).start, reach.end)) and not line.says(
            "question", line.sentence(first)
        )
        found = [m for m in line.ingredients(reach) if plain and (denials or "meat" not in kinds_of(m.food))]
    elif has_allergies and not denials and line.person(first) not in (None, ME):
        # "And my friend, peanuts."
        plain = line.is_only_a_list(line.sentence(first)) and not line.says("question", line.sentence(first))
        found = [mention for mention in line.ingredients(reach) if plain and is_major(mention.food)]
    else:
        return None
    return Statement("allergy", Span(found[0].start, found[0].end), foods=found) if found else None


def _answer(line: Line, opening: Span, reach: Span) -> list[Mention]:
    if line.says("ordering", Span(opening.start, reach.end + 3)):
        return []
    found = line.ingredients(reach)
    if not line.says("request", reach) and not line.says("question", line.clause_with_break(reach.start)):
        found = found or (line.foods_within(reach) if line.is_bare(reach) else [])
        start = line.clause(reach).start if line.is_bare(opening) else reach.start
        # "Celiac" is an answer, and no food.
        found += [] if any(conditions(line)) else line.unknown_foods(Span(start, reach.end), 1)
    return sorted(found)
