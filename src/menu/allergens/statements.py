"""What a line says of which foods: each cue ("allergic to", "못 먹어요") with the foods in its reach."""

import re
from dataclasses import dataclass, field
from functools import cache

from ...words import table
from .foods import is_major, kinds_of
from .line import Line, Span, clause_pattern, items_of
from .mentions import Mention
from .patterns import compiled
from .phrases import is_hangul

_NEEDING_FOODS = ("allergy", "symptom", "cannot", "also")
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
        spans = [self.cue, *self.foods]
        return Span(min(span.start for span in spans), max(span.end for span in spans))

    def surroundings(self, line: Line) -> Span:
        """The statement with the words around it, up to a comma or a break."""
        piece = line.piece(self.span)
        # A Korean cue ends its clause.
        return Span(piece.start, self.span.end) if is_hangul(line.shape[self.cue.end - 1]) else piece


@cache
def _cues() -> re.Pattern[str]:
    patterns = (compiled("hearing", cue["words"]).pattern for cue in table("hearing")["cues"])
    return re.compile("|".join(f"(?P<cue{index}>{words})" for index, words in enumerate(patterns)), re.ASCII)


def statements(line: Line) -> list[Statement]:
    found: list[Statement] = []
    for match in _cues().finditer(line.shape):
        cue, span = table("hearing")["cues"][int(str(match.lastgroup).removeprefix("cue"))], Span(*match.span())
        if cue["kind"] != "also" or (found and found[-1].kind in ("deny", "fine")):
            inside = line.foods_within(span) if cue.get("side") == "inside" else []
            found.append(Statement(cue["kind"], span, cue.get("side") == "before", inside))
    neighbours = [None, *found, None]
    for previous, statement, following in zip(neighbours, found, neighbours[2:], strict=False):
        if not statement.foods and statement.kind not in ("nothing", "ignore"):
            _find_foods(line, statement, previous, following)
    for statement, before, after in zip(found, neighbours, neighbours[2:], strict=False):
        # "No allergies except peanuts", "땅콩 말고는 알레르기 없어요".
        denial = after if statement.looks_back else before
        if (
            statement.kind == "skip"
            and denial
            and denial.kind == "deny"
            and not denial.foods
            and line.says("exception")
        ):
            statement.kind = "allergy"
    return found + _strays(line, found)


def _strays(line: Line, said: list[Statement]) -> list[Statement]:
    """Foods that no cue reaches, in a line about allergies: "I'm allergic to shrimp, and my wife to peanuts"."""
    allergies = [statement for statement in said if statement.kind == "allergy"]
    claimed = {mention for statement in said for mention in statement.foods + statement.borrowed}
    unnamed = any(not statement.foods and not statement.borrowed for statement in allergies)
    strays = []
    for mention in line.ingredients(Span(0, len(line.shape))) if allergies else ():
        span = Span(mention.start, mention.end)
        piece = line.piece(span)
        if mention in claimed or line.says("question", line.clause_with_break(mention.start)):
            continue
        # A meat named by itself is more likely an order.
        is_entry = _is_only_a_list(line, piece) and (unnamed or "meat" not in kinds_of(mention.food))
        is_answer = unnamed and is_major(mention.food) and not line.says("request", line.clause_with_break(span.start))
        if is_entry or is_answer:
            strays.append(Statement("allergy", span, foods=[mention]))
    return strays


def bare_list(line: Line, said: list[Statement], asked_which: bool, has_allergies: bool) -> Statement | None:
    """Allergies named with no cue: the answer to "which?", "not fish, just crab", or "oh, and eggs too"."""
    denials = [statement for statement in said if statement.kind == "deny" and statement.foods]
    start = denials[-1].span.end if denials else 0
    later = [statement.span.start for statement in said if statement.span.end > start and statement.foods]
    first = next((mention.start for mention in line.foods if mention.start >= start), start)
    opening = Span(start, first)
    reach = _reach_on(line, Statement("allergy", Span(first, first)), min(later, default=len(line.shape)), None)
    if reach.end <= reach.start or line.says("about_a_dish", line.sentence(first)):
        return None
    if asked_which and not denials:
        found = _answer(line, opening, reach)
    elif line.says("instead", Span(start, reach.end)) if denials else has_allergies and line.says("addition"):
        # "Chicken too" is more likely an order than an afterthought.
        plain = _is_only_a_list(line, Span(start, reach.end)) and not line.says("question", line.sentence(first))
        found = [m for m in line.ingredients(reach) if plain and (denials or "meat" not in kinds_of(m.food))]
    else:
        return None
    return Statement("allergy", Span(found[0].start, found[0].end), foods=found) if found else None


def _answer(line: Line, opening: Span, reach: Span) -> list[Mention]:
    if line.says("ordering", Span(opening.start, reach.end)):
        return []
    found = line.ingredients(reach) or (line.foods_within(reach) if line.is_bare(reach) else [])
    if not line.says("request", reach) and not line.says("question", line.clause_with_break(reach.start)):
        found += line.unknown_foods(
            Span(line.clause(reach).start if line.is_bare(opening) else reach.start, reach.end), 1
        )
    return sorted(found)


def _find_foods(line: Line, statement: Statement, previous: Statement | None, following: Statement | None) -> None:
    ceiling = following.cue.start if following else len(line.shape)
    before = _reach_back(line, statement, previous.span.end if previous else 0)
    after = _reach_on(line, statement, ceiling, following)
    near, far = (before, after) if statement.looks_back else (after, before)
    statement.foods = _foods(line, statement, near)
    if statement.kind in ("meant", "fine") and not _is_only_a_list(line, near):
        statement.foods = []
    if statement.foods or statement.kind not in _NEEDING_FOODS:
        return
    if statement.kind == "symptom" or not statement.looks_back or _is_only_a_list(line, far):
        statement.foods = _foods(line, statement, far) if statement.looks_back else line.ingredients(far)
    if not statement.foods:
        statement.borrowed = _named_earlier(line, statement, previous)


def _is_only_a_list(line: Line, span: Span) -> bool:
    return line.is_bare(span) and not line.shape.startswith("?", span.end) and not line.says("request", span)


def _named_earlier(line: Line, statement: Statement, previous: Statement | None) -> list[Mention]:
    if previous and previous.foods and (previous.kind not in ("deny", "fine") or statement.kind == "also"):
        return previous.foods
    earlier = Span(previous.span.end if previous else 0, statement.cue.start)
    # "I want chicken but I have allergies" doesn't say to what.
    is_noun = statement.kind == "allergy" and statement.looks_back
    if is_noun and not line.says("contents", Span(earlier.start, line.clause(statement.cue).start)):
        return []
    return [mention for mention in line.ingredients(earlier) if not line.shape.endswith("the ", 0, mention.start)]


def _reach_on(line: Line, statement: Statement, ceiling: int, following: Statement | None) -> Span:
    """From the cue to the end of its list."""
    start, clause_end = statement.cue.end, line.clause(statement.cue).end
    pieces = line.pieces(Span(start, min(clause_end, ceiling)))
    if following and following.looks_back and ceiling <= clause_end:
        # "Allergic to nuts, shrimp is fine": the next cue has the last piece, or else the last food.
        within = line.foods_within(pieces[-1])
        if len(pieces) > 1 and len(within) < 2:
            pieces.pop()
        elif len(within) > 1 or (within and statement.looks_back):
            pieces[-1] = Span(pieces[-1].start, within[-1].start)
    end = pieces[0].end
    for piece in pieces[1:]:
        # "Not allergic to fish, just shellfish."
        if not _continues(line, piece) or (statement.kind in ("deny", "fine") and line.says("instead", piece)):
            return Span(start, end)
        end = piece.end
    # "Allergic to nuts. And eggs too."
    while end == clause_end and (more := line.clause_after(end)) and more.end <= ceiling:
        if not (line.foods_within(more) and line.says("addition", more) and _is_only_a_list(line, more)):
            break
        end = clause_end = more.end
    return Span(start, end)


def _reach_back(line: Line, statement: Statement, floor: int) -> Span:
    """From the start of the cue's list to the cue."""
    end = statement.cue.start
    start = min(end, max(line.clause(statement.cue).start, floor))
    if statement.kind != "symptom":
        start = max([start, *(cut.end() for cut in clause_pattern("breaks_before").finditer(line.shape, start, end))])
    pieces = line.pieces(Span(start, end))
    start = pieces[-1].start
    for piece in reversed(pieces[:-1]):
        if not _continues(line, piece):
            break
        start = piece.start
    return Span(start, end)


def _continues(line: Line, piece: Span) -> bool:
    """Whether what lies past a comma is more of the list. When in doubt it is."""
    if line.shape.startswith("?", piece.end) or line.says("request", piece):
        return False
    return len(line.other_words(piece)) <= (3 if line.ingredients(piece) else 1)


def _foods(line: Line, statement: Statement, reach: Span) -> list[Mention]:
    ingredients = line.ingredients(reach)
    dishes = []
    for mention in set(line.foods_within(reach)).difference(ingredients):
        # A dish counts where it is an entry of the list ("allergic to nuts and mayo"), or the only food.
        trail = line.shape[mention.end : reach.end].lstrip()
        if statement.looks_back:
            is_entry = bool(clause_pattern("joiners").match(trail))
        else:
            is_entry = not line.shape.endswith(("§", "§ ", "the "), 0, mention.start)
        if not trail.startswith("§") and (is_entry or not ingredients):
            dishes.append(mention)
    return sorted(ingredients + dishes + line.unknown_foods(reach, _LONGEST_UNKNOWN.get(statement.kind, 0)))
