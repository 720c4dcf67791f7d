"""What a line says of which foods: each cue ("allergic to", "못 먹어요") with the foods in its reach."""

import re
from dataclasses import dataclass, field
from functools import cache

from ...words import table
from .foods import foods
from .line import Line, Span, clause_pattern
from .mentions import Mention
from .patterns import compiled

_BORROWING = ("allergy", "symptom", "cannot", "also")
_NAMING_ANY_FOOD = ("allergy", "deny", "cannot", "avoid")


@dataclass
class Statement:
    kind: str
    """One of the kinds of cue in hearing.toml."""
    cue: Span
    looks_back: bool
    foods: list[Mention] = field(default_factory=list)
    borrowed: list[Mention] = field(default_factory=list)
    """Foods that another clause named: "does it have peanuts? I'm allergic"."""

    @property
    def span(self) -> Span:
        return Span(
            min([self.cue.start, *(m.start for m in self.foods)]), max([self.cue.end, *(m.end for m in self.foods)])
        )


@cache
def _cues() -> re.Pattern[str]:
    groups = (
        f"(?P<c{i}>{compiled('hearing', cue['words']).pattern})" for i, cue in enumerate(table("hearing")["cues"])
    )
    return re.compile("|".join(groups), re.ASCII)


def statements(line: Line) -> list[Statement]:
    found: list[Statement] = []
    for match in _cues().finditer(line.shape):
        cue = table("hearing")["cues"][int(str(match.lastgroup)[1:])]
        previous = found[-1] if found else None
        if cue["kind"] == "also" and not (previous and previous.kind in ("deny", "fine")):
            continue
        # "Don't have a nut allergy" is one statement, with its foods inside.
        if (
            previous
            and previous.kind == "deny"
            and _is_list(line.shape[previous.cue.end : match.start()])
            and previous_opens(line, previous)
        ):
            previous.foods = line.foods_within(Span(previous.cue.end, match.start()))
            previous.cue = Span(previous.cue.start, match.end())
            continue
        found.append(Statement(cue["kind"], Span(*match.span()), cue.get("side") == "before"))
    for index, statement in enumerate(found):
        if not statement.foods and statement.kind not in ("nothing", "ignore"):
            _fill(
                line,
                statement,
                found[index - 1] if index else None,
                found[index + 1] if index + 1 < len(found) else None,
            )
    return found


def previous_opens(line: Line, denial: Statement) -> bool:
    return line.shape[denial.cue.end - 1] == " "


def _is_list(shape: str) -> bool:
    return bool(compiled("hearing", "{foods} ").fullmatch(shape))


def _fill(line: Line, statement: Statement, previous: Statement | None, following: Statement | None) -> None:
    floor = previous.span.end if previous else 0
    ceiling = following.cue.start if following else len(line.shape)
    before, after = _reach_back(line, statement, floor), _reach_on(line, statement, ceiling, following)
    near, far = (before, after) if statement.looks_back else (after, before)
    statement.foods = _foods(line, statement, near)
    if statement.foods or statement.kind not in (*_BORROWING, "deny"):
        return
    if statement.kind == "symptom" or not statement.looks_back or _is_only_a_list(line, far):
        statement.foods = _foods(line, statement, far)
    if statement.foods or statement.kind == "deny":
        return
    if (
        (next_clause := line.clause_after(statement.cue.end - 2))
        and next_clause.end <= ceiling
        and _is_only_a_list(line, next_clause)
    ):
        statement.foods = line.foods_within(next_clause)
    if not statement.foods:
        statement.borrowed = _named_earlier(line, statement, previous)


def _is_only_a_list(line: Line, span: Span) -> bool:
    return line.is_bare(span) and not line.shape.startswith("?", span.end) and not line.says("request", span)


def _named_earlier(line: Line, statement: Statement, previous: Statement | None) -> list[Mention]:
    if previous and previous.foods and (previous.kind not in ("deny", "fine") or statement.kind == "also"):
        return previous.foods
    earlier = Span(previous.span.end if previous else 0, statement.cue.start)
    # "I want chicken but I have allergies" doesn't say to what.
    if (
        statement.kind == "allergy"
        and statement.looks_back
        and not line.says("contents", Span(earlier.start, line.clause(statement.cue).start))
    ):
        return []
    return [m for m in line.ingredients(earlier) if not line.shape.endswith("the ", 0, m.start)]


def _reach_on(line: Line, statement: Statement, ceiling: int, following: Statement | None) -> Span:
    """From the cue to the end of its list."""
    start, clause_end = statement.cue.end, line.clause(statement.cue).end
    end = min(clause_end, ceiling)
    pieces = _pieces(line, Span(start, end))
    if following and following.looks_back and ceiling <= clause_end:
        # "Allergic to nuts, shrimp is fine": the next cue has the last piece, or else the last food.
        within = line.foods_within(Span(start, end))
        if len(pieces) > 1:
            pieces.pop()
        elif len(within) > 1 or (within and statement.looks_back):
            pieces = [Span(start, within[-1].start)]
    end = pieces[0].end
    for piece in pieces[1:]:
        if not _continues(line, piece):
            return Span(start, end)
        end = piece.end
    # "Allergic to nuts. And eggs too."
    while (more := line.clause_after(end)) and end == clause_end and more.end <= ceiling:
        if not (line.says("addition", more) and _is_only_a_list(line, more)):
            break
        end = clause_end = more.end
    return Span(start, end)


def _reach_back(line: Line, statement: Statement, floor: int) -> Span:
    """From the start of the cue's list to the cue."""
    end = statement.cue.start
    start = min(end, max(line.clause(statement.cue).start, floor))
    if statement.kind != "symptom":
        start = max(
            [start, *(found.end() for found in clause_pattern("breaks_before").finditer(line.shape, start, end))]
        )
    pieces = _pieces(line, Span(start, end))
    start = pieces[-1].start
    for piece in reversed(pieces[:-1]):
        if not _continues(line, piece):
            break
        start = piece.start
    return Span(start, end)


def _pieces(line: Line, span: Span) -> list[Span]:
    commas = [span.start + found.start() for found in re.finditer(",", line.shape[slice(*span)])]
    return list(map(Span, [span.start, *(comma + 1 for comma in commas)], [*commas, span.end]))


def _continues(line: Line, piece: Span) -> bool:
    """Whether what lies past a comma is more of the list. When in doubt it is."""
    if line.shape.startswith("?", piece.end) or line.says("request", piece):
        return False
    return len(line.other_words(piece)) <= (3 if line.ingredients(piece) else 1)


def _foods(line: Line, statement: Statement, reach: Span) -> list[Mention]:
    found = line.ingredients(reach)
    # A dish counts where it is an entry of the list ("allergic to nuts and mayo"), or the only food.
    for mention in line.foods_within(reach):
        lead, trail = line.shape[reach.start : mention.start], line.shape[mention.end : reach.end]
        joined = (
            clause_pattern("joiners").match(trail.lstrip())
            if statement.looks_back
            else not lead.endswith(("§", "§ ", "the "))
        )
        if (
            mention not in found
            and mention.food in foods()
            and not trail.lstrip().startswith("§")
            and (joined or not line.ingredients(reach))
        ):
            found.append(mention)
    if statement.kind in _NAMING_ANY_FOOD:
        found += line.unknown_foods(reach)
    return sorted(found)
