"""Reads all the files of one menu."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...documents.spreadsheets import is_workbook
from ...errors import DocumentError, MenuError
from ...text.decoding import decoded
from ...text.language import normalized
from ..allergens import undeclared, with_inferred_marks
from ..model import Menu
from .columns import resolve_columns
from .currency import keep_one_currency
from .entries import ReadResults, quoted
from .files import DELIMITED, KINDS, TEXTS, WORKBOOKS, UnreadableMenu, contents, menu_files, options_file, unread_files
from .headings import ALLERGEN_ROLES, Column, column_for
from .layout import MenuTable, tables_in
from .legend import find_legend, numbering
from .merging import merge_entries
from .names import are_numbered
from .notes.ignored import ignored_notes
from .options import Options, read_options
from .phrases import AMBIGUOUS_MARKS, is_heading_word, mark_kind, name_key
from .plain_sheet import HEADER, is_plain, read_plain
from .rows import RowReader
from .sheet_context import SheetContext, is_sentence, title_in
from .sheets import Sheet, delimited_sheet
from .text import text_sheets
from .validation import check_have_rows, doubts_about, doubts_about_unread, unknown_allergens
from .workbooks import workbook_sheets

NEEDS_A_TIME_ZONE = (
    "has its own hours, but can be ordered at any time until menu.toml gives your time zone, as in "
    'timezone = "Asia/Seoul".'
)
_MOST_PROBLEMS = 200

SheetLoader = Callable[[Path], Sequence[Sheet]]


def read_menu(paths: Sequence[Path], load_sheets: SheetLoader | None = None) -> Menu:
    """Read one menu from files and folders, with the menu.toml beside them. Raises `MenuError` rather than guess.

    A caller that has loaded the files already, or can load other formats, passes `load_sheets` to replace `sheets_in`.
    """
    options = read_options(options_file(paths))
    results = ReadResults()
    results.problems += [
        f"{file.name}: not read. Convert it with `hansang menu import`." for file in unread_files(paths)
    ]
    sheets = _sheets_to_read(paths, options.skip, load_sheets or sheets_in)
    check_have_rows(sheets, results.problems)
    _read_sheets(sheets, options, results)
    currency = keep_one_currency(results, options.currency)
    dishes = with_inferred_marks(merge_entries(results, currency), results.notes)
    if not dishes:
        raise UnreadableMenu(
            f"{', '.join(path.name or str(path) for path in paths)}: found no dishes. A menu has names with prices or "
            "allergens. If it has them under other headings, name those under [columns] in menu.toml.",
            f"Or turn it into a plain sheet: {import_command(paths)}",
        )
    problems = results.problems + [
        f"{quoted(dish.name)} names {', '.join(sorted(missing))} in its name or description, but doesn't declare it."
        for dish in dishes
        if (missing := undeclared(dish))
    ]
    if not options.timezone and (timed := next((dish for dish in dishes if dish.hours), None)):
        problems.insert(0, f"{quoted(timed.name)} {NEEDS_A_TIME_ZONE}")
    return Menu(
        dishes=dishes,
        currency=currency,
        facts=options.facts,
        notes=tuple(dict.fromkeys(results.notes)),
        timezone=options.timezone,
        problems=(*_shortened(problems), *_shortened(unknown_allergens(results.entries))),
        doubts=_shortened(results.doubts),
        ignored_notes=ignored_notes(dishes, dict.fromkeys(results.notes), currency),
    )


def import_command(paths: Sequence[Path]) -> str:
    """Return the command that turns these files into a plain sheet, for a menu that may be misread."""
    sheet = "plain-menu.csv" if any(path.name == "menu.csv" for path in paths) else "menu.csv"
    return f"hansang menu import {shlex.join(map(str, paths))} -o {sheet}"


def _shortened(remarks: Iterable[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(remarks))
    if len(distinct) > _MOST_PROBLEMS:
        distinct[_MOST_PROBLEMS:] = [f"And {len(distinct) - _MOST_PROBLEMS:,} more."]
    return tuple(distinct)


def sheets_in(file: Path) -> list[Sheet]:
    name, suffix = normalized(file.name), file.suffix.lower()
    if suffix not in WORKBOOKS + DELIMITED + TEXTS:
        raise MenuError(f"{name}: the waiter reads {KINDS}. Turn it into a plain sheet: {import_command([file])}")
    data = contents(file)
    if not data:
        raise MenuError(f"{name} is empty.")
    try:
        return list(workbook_sheets(name, data)) if is_workbook(data) else _text_sheets(name, suffix, data)
    except DocumentError as error:
        raise MenuError(f"{name}: {error}") from None


def _text_sheets(name: str, suffix: str, data: bytes) -> list[Sheet]:
    try:
        text = decoded(data)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or (suffix in WORKBOOKS and text.lstrip().startswith("<")):
        raise MenuError(f"{name} is neither text nor a workbook. Open it and save it again, as xlsx or CSV.")
    if text.startswith(",".join(HEADER[:3])):
        return [delimited_sheet(name, text, ",")]  # The plain sheet always uses commas.
    return text_sheets(name, text, is_csv=suffix not in TEXTS)


def _sheets_to_read(paths: Sequence[Path], skip: Sequence[str], load_sheets: SheetLoader) -> list[Sheet]:
    skipped = {name.casefold() for name in skip}
    files = {file: normalized(file.name).casefold() for file in menu_files(paths)}
    sheets = [sheet for file, name in files.items() if name not in skipped for sheet in load_sheets(file)]
    known = {*files.values(), *(sheet.title.casefold() for sheet in sheets)}
    # Where files are named one by one, menu.toml may also list other files in their folder.
    if all(path.is_dir() for path in paths) and (missing := [name for name in skip if name.casefold() not in known]):
        raise MenuError(f"menu.toml, skip: no file or sheet is called {quoted(missing[0])}.")
    return [sheet for sheet in sheets if sheet.title.casefold() not in skipped]


def _read_sheets(sheets: Sequence[Sheet], options: Options, results: ReadResults) -> None:
    results.problems += (problem for sheet in sheets for problem in sheet.problems)
    hidden, several = {sheet.place for sheet in sheets if sheet.hidden}, len(sheets) > 1
    sheets = [*sheets, *(sheet.unhidden for sheet in sheets if sheet.unhidden)]
    legends = [find_legend([] if is_plain(sheet) else sheet.rows) for sheet in sheets]
    # Legends apply to all files, except for a mark that means "none": in another file, X may mean "contains".
    shared = [
        (None if meaning != "none" or len(legend_rows) >= len(sheet.rows) - 1 else sheet.file, mark, meaning)
        for sheet, (legend, legend_rows) in zip(sheets, legends, strict=True)
        for mark, meaning in legend.items()
    ]
    given = {**(numbering(options.numbering) if options.numbering else {}), **options.legend}
    named = {key if re.fullmatch(r"#\d+", key) else name_key(key): role for key, role in options.columns.items()}
    headings: set[str] = set()
    contexts = []
    for sheet, (own, legend_rows) in zip(sheets, legends, strict=True):
        sheet = replace(sheet, rows=[row for row in sheet.rows if row.number not in legend_rows])
        is_titled = several and not is_heading_word(re.sub(r"\d", "", sheet.title), "sheets")
        others = {mark: meaning for file, mark, meaning in shared if file in (None, sheet.file)}
        context = SheetContext(sheet, {**others, **own, **given}, [sheet.title] if is_titled and sheet.title else [])
        if plain := is_plain(sheet):
            read_plain(context, options, results)
        tables = [] if plain else list(tables_in(sheet, named))
        for table in tables:
            headings.update(map(name_key, table.headings), (f"#{n + 1}" for n in range(len(table.headings))))
            table.repeats |= len(tables) > 1
            if table.title and (table.repeats or is_heading_word(table.title, "sections")):
                context.sections = [title_in(table.title)]
            _read_table(context, table, named, options, results)
        contexts.append(context)
        if sheet.place in hidden and context.entries:
            results.problems.append(
                f"{sheet.place} is hidden, so only its allergens count, for dishes listed elsewhere."
            )
    with_dishes = {context.sheet.file for context in contexts if context.entries}
    for context in contexts:
        context.apply_notes(results, context.sheet.file in with_dishes)
        context.apply_warnings(results)
    if missing := [key for key, tidied in zip(options.columns, named, strict=False) if tidied not in headings]:
        raise MenuError(f"menu.toml, columns: no column has the heading {quoted(missing[0])}.")


def _read_table(
    context: SheetContext, table: MenuTable, named: Mapping[str, str], options: Options, results: ReadResults
) -> None:
    for row in table.above:
        text = row.filled[0]
        if (
            row is table.above[-1]
            and len(row.filled) == 1
            and not is_sentence(text)
            and (table.repeats or is_heading_word(text, "sections"))
        ):
            context.sections = [title_in(text)]
        else:
            context.note(row, results)
    columns = resolve_columns(table, named, context.legend)
    if _is_a_menu(table, columns, context):
        first, skipped_rows = len(context.entries), context.skipped_rows
        RowReader(context, table, columns, options, results).read()
        if not context.sheet.hidden:
            entries, skipped = context.entries[first:], context.skipped_rows - skipped_rows
            results.doubts += doubts_about(context.sheet.place, table, columns, entries, skipped)
        _check_unused(context.sheet.place, table, columns, results)
    elif any(column.role in ALLERGEN_ROLES for column in columns) and table.rows and len(columns) > 1:
        raise MenuError(
            f"{context.sheet.place}: has allergens, but no column of dish names. Name that column under [columns] in "
            "menu.toml, or list the file or sheet under skip."
        )
    else:
        for row in table.rows[:_MOST_PROBLEMS]:
            context.note(row, results)
        if not context.sheet.hidden:
            results.doubts += doubts_about_unread(context.sheet.place, table, columns)


def _is_a_menu(table: MenuTable, columns: Sequence[Column], context: SheetContext) -> bool:
    roles = {column.role for column in columns}
    has_data = bool(roles & {"price", *ALLERGEN_ROLES})
    if "name" not in roles:
        return has_data and "id" in roles and any(table.headings)
    names = [row.cells[index] for index, column in enumerate(columns) if column.role == "name" for row in table.rows]
    is_headed = any(column.is_known and column.role in ("description", "category", "tags") for column in columns)
    if any(column.role == "extras" and column_for(column.heading).role in ("price", "cost") for column in columns):
        return has_data  # with no other price, it lists add-ons
    return has_data or is_headed or are_numbered(names, context.legend)


def _check_unused(place: str, table: MenuTable, columns: Sequence[Column], results: ReadResults) -> None:
    unused = []
    for index, column in enumerate(columns):
        if (
            column.role == "unknown"
            and not column.is_unknown_allergen
            and (cells := [row.cells[index] for row in table.rows if row.cells[index]])
        ):
            marks = sum(mark_kind(cell) in AMBIGUOUS_MARKS for cell in cells)
            if marks > len(cells) / 2 and len(column.heading) < 3:
                raise MenuError(
                    f"{place}: column {index + 1} holds marks, and {quoted(column.heading)} doesn't say what for. "
                    f'Say so under [columns] in menu.toml, as in "#{index + 1}" = "milk" (or "ignore").'
                )
            unused.append(quoted(column.heading) if column.heading else f"#{index + 1}")
    if unused:
        results.problems.append(
            f"{place}: columns not used: {', '.join(unused)}. To use them, give their roles under [columns] "
            "in menu.toml."
        )
