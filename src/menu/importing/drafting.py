"""The menu that goes into the sheet, with all that the owner should look at."""

from collections.abc import Sequence

from ...errors import MenuError
from ..model import Menu
from ..reading.files import UnreadMenu
from .checking import checked_menu
from .doubts import CHECK, doubt, left_over, remark, signs_of_misreading, with_doubts, with_odd_cells_marked
from .printed import Printed
from .sources import Source, own_reading
from .transcript import Part, Transcript

MANY = 0.1


def without_model(sources: Sequence[Source]) -> Menu:
    if unread := next((source for source in sources if not source.pages), None):
        raise UnreadMenu(unread.warnings[0], "A model can read pictures too: see docs/models.md.")
    menu = own_reading(sources)
    scanned = Printed("\n".join(source.text for source in sources if not source.exact))
    capitals = sum(dish.name[0].isupper() for dish in menu.dishes) > len(menu.dishes) / 4
    laid_out = [source for source in sources if not source.is_read_directly]
    are_whole = all(source.keeps_lists_whole for source in sources)
    dishes = []
    for dish in menu.dishes:
        doubts = list(signs_of_misreading(dish, capitals)) if laid_out or menu.doubts else []
        if any(map(scanned.has, (dish.name, *dish.aliases))):
            doubts += [doubt("scanned", column="Name"), doubt("scanned", column="Price")]
        dishes.append(with_doubts(dish if are_whole else dish.model_copy(update={"covers": frozenset()}), *doubts))
    # The other problems are about the dishes themselves, and `menu check` finds them again in the sheet.
    problems = [problem for problem in menu.problems if problem.startswith(tuple(source.name for source in sources))]
    problems = [*menu.doubts, *(remark("guessed_layout", file=source.name) for source in laid_out), *problems]
    draft = _finished(menu.model_copy(update={"dishes": tuple(dishes), "problems": problems}), sources, laid_out)
    return _all_doubted_if_many_are(draft, len(draft.problems) - len(problems)) if laid_out else draft


def _all_doubted_if_many_are(menu: Menu, unread_lines: int) -> Menu:
    """Where a layout was misread in many places, the rows that look right can't be trusted either."""
    is_marked = [CHECK in dict(dish.details) for dish in menu.dishes]
    if sum(is_marked) + unread_lines <= max(MANY * len(is_marked), 1):
        return menu
    pairs = zip(menu.dishes, is_marked, strict=True)
    dishes = tuple(dish if marked else with_doubts(dish, doubt("misread_elsewhere")) for dish, marked in pairs)
    return menu.model_copy(update={"dishes": dishes})


def from_transcripts(sources: Sequence[Source], read: Sequence[tuple[Part, Transcript]]) -> Menu:
    try:
        own = own_reading([source for source in sources if source.pages])
    except MenuError:
        own = None  # That is what the model is for.
    menu = checked_menu([(source, [t for part, t in read if part.source is source]) for source in sources], own)
    if not menu.dishes:
        raise MenuError(f"{', '.join(source.name for source in sources)}: the model found no dishes.")
    return _finished(menu, sources, [source for source in sources if source.exact])


def _finished(menu: Menu, sources: Sequence[Source], searched: Sequence[Source]) -> Menu:
    problems = [*(warning for source in sources for warning in source.warnings), *menu.problems]
    return with_odd_cells_marked(menu.model_copy(update={"problems": (*problems, *left_over(menu, searched))}))
