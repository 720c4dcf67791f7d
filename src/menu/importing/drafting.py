"""Builds the draft menu for the sheet, with remarks on everything that the owner should check."""

from collections.abc import Sequence

from ...errors import MenuError
from ..model import Menu
from ..reading.files import UnreadableMenu
from .remarks import (
    CHECK,
    check_detail,
    remark,
    remarks_on_unused_lines,
    signs_of_misreading,
    with_odd_cells_marked,
    with_remarks,
)
from .sources import Source, read_by_rules
from .text_search import SearchableText
from .transcript import MenuPart, Transcript
from .verification import verified_menu

MAX_MARKED_SHARE = 0.1


def without_model(sources: Sequence[Source]) -> Menu:
    if unread := next((source for source in sources if not source.pages), None):
        raise UnreadableMenu(unread.warnings[0], "A model can read pictures too: see docs/models.md.")
    menu = read_by_rules(sources)
    scanned = SearchableText("\n".join(source.text for source in sources if not source.exact))
    capitals = sum(dish.name[0].isupper() for dish in menu.dishes) > len(menu.dishes) / 4
    converted = [source for source in sources if not source.is_read_directly]
    has_complete_lists = all(source.has_complete_lists for source in sources)
    dishes = []
    for dish in menu.dishes:
        doubts = list(signs_of_misreading(dish, capitals)) if converted or menu.doubts else []
        if any(map(scanned.has, (dish.name, *dish.aliases))):
            doubts += [check_detail("scanned", column="Name"), check_detail("scanned", column="Price")]
        dishes.append(
            with_remarks(dish if has_complete_lists else dish.model_copy(update={"covers": frozenset()}), *doubts)
        )
    # The other problems are about the dishes themselves, and `menu check` finds them again in the sheet.
    problems = [problem for problem in menu.problems if problem.startswith(tuple(source.name for source in sources))]
    problems = [*menu.doubts, *(remark("guessed_layout", file=source.name) for source in converted), *problems]
    draft = _finished(menu.model_copy(update={"dishes": tuple(dishes), "problems": problems}), sources, converted)
    return _mark_all_if_many_are_marked(draft, len(draft.problems) - len(problems)) if converted else draft


def _mark_all_if_many_are_marked(menu: Menu, unread_lines: int) -> Menu:
    """Mark every dish if many look misread, since the rows that look right can't be trusted either."""
    is_marked = [CHECK in dict(dish.details) for dish in menu.dishes]
    if sum(is_marked) + unread_lines <= max(MAX_MARKED_SHARE * len(is_marked), 1):
        return menu
    pairs = zip(menu.dishes, is_marked, strict=True)
    dishes = tuple(dish if marked else with_remarks(dish, check_detail("misread_elsewhere")) for dish, marked in pairs)
    return menu.model_copy(update={"dishes": dishes})


def from_transcripts(sources: Sequence[Source], transcripts: Sequence[tuple[MenuPart, Transcript]]) -> Menu:
    try:
        by_rules = read_by_rules([source for source in sources if source.pages])
    except MenuError:
        by_rules = None  # The model may still have read what our rules can't.
    menu = verified_menu(
        [(source, [t for part, t in transcripts if part.source is source]) for source in sources], by_rules
    )
    if not menu.dishes:
        raise MenuError(f"{', '.join(source.name for source in sources)}: the model found no dishes.")
    return _finished(menu, sources, [source for source in sources if source.exact])


def _finished(menu: Menu, sources: Sequence[Source], searched: Sequence[Source]) -> Menu:
    problems = [*(warning for source in sources for warning in source.warnings), *menu.problems]
    return with_odd_cells_marked(
        menu.model_copy(update={"problems": (*problems, *remarks_on_unused_lines(menu, searched))})
    )
