"""Reading all the files of one menu."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...documents.spreadsheets import is_workbook
from ...errors import DocumentError, MenuError
from ...text.decoding import decoded
from ...text.language import normalized
from ..allergens import undeclared, with_inferred_marks
from ..model import Menu
from .columns import settled_columns
from .currency import keep_one_currency
from .entries import Findings, quoted
from .files import DELIMITED, KINDS, TEXTS, WORKBOOKS, UnreadMenu, contents, menu_files, options_file, unread_files
from .headings import ALLERGEN_ROLES, Column, column_for
from .joining import joined
from .layout import Table, tables_in
from .legend import find_legend, numbering
from .names import are_numbered
from .notes.ignored import ignored_notes
from .options import Options, read_options
from .page import Page, is_sentence, title_in
from .phrases import is_heading_word, mark_kind, name_key
from .plain import HEADER, is_plain, read_plain
from .review import check_have_rows, doubts_about, doubts_about_unread, unknown_allergens
from .rows import RowReader
from .sheets import Sheet, delimited_sheet
from .text import text_sheets
from .workbooks import workbook_sheets

NEEDS_A_TIME_ZONE = (
    "has its own hours, but can be ordered at any time until menu.toml gives your time zone, as in "
    'timezone = "Asia/Seoul".'
)
_MOST_PROBLEMS = 200


def read_menu(paths: Sequence[Path], texts: Mapping[Path, str] | None = None) -> Menu:
    """One menu from files and folders, with the menu.toml beside them. Raises `MenuError` rather than guess.

    `texts` stands for files of other kinds, such as a PDF, as lines of Markdown.
    """
    options = read_options(options_file(paths))
    findings = Findings()
    findings.problems += [
        f"{file.name}: not read. Bring it in with `hansang menu import`." for file in unread_files(paths)
    ]
    sheets = _sheets_to_read(paths, options.skip, texts or {})
    check_have_rows(sheets, findings.problems)
    _read_sheets(sheets, options, findings)
    currency = keep_one_currency(findings, options.currency)
    dishes = with_inferred_marks(joined(findings, currency), findings.notes)
    if not dishes:
        raise UnreadMenu(
            f"{', '.join(path.name or str(path) for path in paths)}: found no dishes. A menu has names with prices or "
            "allergens. If it has them under other headings, name those under [columns] in menu.toml.",
            f"Or turn it into a plain sheet: {import_command(paths)}",
        )
    problems = findings.problems + [
        f"{quoted(dish.name)} names {', '.join(sorted(missing))} in its name or description, and doesn't declare it."
        for dish in dishes
        if (missing := undeclared(dish))
    ]
    if not options.timezone and (timed := next((dish for dish in dishes if dish.hours), None)):
        problems.insert(0, f"{quoted(timed.name)} {NEEDS_A_TIME_ZONE}")
    return Menu(
        dishes=dishes,
        currency=currency,
        facts=options.facts,
        notes=tuple(dict.fromkeys(findings.notes)),
        timezone=options.timezone,
        problems=(*_shortened(problems), *_shortened(unknown_allergens(findings.entries))),
        doubts=_shortened(findings.doubts),
        ignored_notes=ignored_notes(dishes, dict.fromkeys(findings.notes), currency),
    )


def import_command(paths: Sequence[Path]) -> str:
    """The way out, for a menu whose layout can't be read for sure."""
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
        return [delimited_sheet(name, text, ",")]  # however many other separators its cells hold
    return text_sheets(name, text, is_csv=suffix not in TEXTS)


def _sheets_to_read(paths: Sequence[Path], skip: Sequence[str], texts: Mapping[Path, str]) -> list[Sheet]:
    skipped = {name.casefold() for name in skip}
    files = {file: normalized(file.name).casefold() for file in menu_files(paths)}
    sheets: list[Sheet] = []
    for file in (file for file, name in files.items() if name not in skipped):
        sheets += text_sheets(normalized(file.name), texts[file], is_csv=False) if file in texts else sheets_in(file)
    known = {*files.values(), *(sheet.title.casefold() for sheet in sheets)}
    # Where files are named one by one, menu.toml may well speak of others beside them.
    if all(path.is_dir() for path in paths) and (missing := [name for name in skip if name.casefold() not in known]):
        raise MenuError(f"menu.toml, skip: no file or sheet is called {quoted(missing[0])}.")
    return [sheet for sheet in sheets if sheet.title.casefold() not in skipped]


def _read_sheets(sheets: Sequence[Sheet], options: Options, findings: Findings) -> None:
    findings.problems += (problem for sheet in sheets for problem in sheet.problems)
    hidden, several = {sheet.place for sheet in sheets if sheet.hidden}, len(sheets) > 1
    sheets = [*sheets, *(sheet.unhidden for sheet in sheets if sheet.unhidden)]
    legends = [find_legend([] if is_plain(sheet) else sheet.rows) for sheet in sheets]
    # That X means "none" in one file's chart says nothing of another's, where it may mark what is there.
    shared = [
        (None if meaning != "none" or len(spent) >= len(sheet.rows) - 1 else sheet.file, mark, meaning)
        for sheet, (legend, spent) in zip(sheets, legends, strict=True)
        for mark, meaning in legend.items()
    ]
    given = {**(numbering(options.numbering) if options.numbering else {}), **options.legend}
    named = {key if re.fullmatch(r"#\d+", key) else name_key(key): role for key, role in options.columns.items()}
    headings: set[str] = set()
    pages = []
    for sheet, (own, spent) in zip(sheets, legends, strict=True):
        sheet = replace(sheet, rows=[row for row in sheet.rows if row.number not in spent])
        is_titled = several and not is_heading_word(re.sub(r"\d", "", sheet.title), "sheets")
        others = {mark: meaning for file, mark, meaning in shared if file in (None, sheet.file)}
        page = Page(sheet, {**others, **own, **given}, [sheet.title] if is_titled and sheet.title else [])
        if plain := is_plain(sheet):
            read_plain(page, options, findings)
        tables = [] if plain else list(tables_in(sheet, named))
        for table in tables:
            headings.update(map(name_key, table.headings), (f"#{n + 1}" for n in range(len(table.headings))))
            table.repeats |= len(tables) > 1
            if table.title and (table.repeats or is_heading_word(table.title, "sections")):
                page.sections = [title_in(table.title)]
            _read_table(page, table, named, options, findings)
        pages.append(page)
        if sheet.place in hidden and page.entries:
            findings.problems.append(
                f"{sheet.place} is hidden, so only its allergens count, for dishes listed elsewhere."
            )
    with_dishes = {page.sheet.file for page in pages if page.entries}
    for page in pages:
        page.apply_notes(findings, page.sheet.file in with_dishes)
        page.apply_warnings(findings)
    if missing := [key for key, tidied in zip(options.columns, named, strict=False) if tidied not in headings]:
        raise MenuError(f"menu.toml, columns: no column is headed {quoted(missing[0])}.")


def _read_table(page: Page, table: Table, named: Mapping[str, str], options: Options, findings: Findings) -> None:
    for row in table.above:
        text = row.filled[0]
        if (
            row is table.above[-1]
            and len(row.filled) == 1
            and not is_sentence(text)
            and (table.repeats or is_heading_word(text, "sections"))
        ):
            page.sections = [title_in(text)]
        else:
            page.note(row, findings)
    columns = settled_columns(table, named, page.legend)
    if _is_a_menu(table, columns, page):
        read, passed_over = len(page.entries), page.passed_over
        RowReader(page, table, columns, options, findings).read()
        if not page.sheet.hidden:
            entries, skipped = page.entries[read:], page.passed_over - passed_over
            findings.doubts += doubts_about(page.sheet.place, table, columns, entries, skipped)
        _check_unused(page.sheet.place, table, columns, findings)
    elif any(column.role in ALLERGEN_ROLES for column in columns) and table.rows and len(columns) > 1:
        raise MenuError(
            f"{page.sheet.place}: has allergens, but no column of dish names. Name that column under [columns] in "
            "menu.toml, or list the file or sheet under skip."
        )
    else:
        for row in table.rows[:_MOST_PROBLEMS]:
            page.note(row, findings)
        if not page.sheet.hidden:
            findings.doubts += doubts_about_unread(page.sheet.place, table, columns)


def _is_a_menu(table: Table, columns: Sequence[Column], page: Page) -> bool:
    roles = {column.role for column in columns}
    has_data = bool(roles & {"price", *ALLERGEN_ROLES})
    if "name" not in roles:
        return has_data and "id" in roles and any(table.headings)
    names = [row.cells[index] for index, column in enumerate(columns) if column.role == "name" for row in table.rows]
    is_headed = any(column.sure and column.role in ("description", "category", "tags") for column in columns)
    if any(column.role == "extras" and column_for(column.heading).role in ("price", "cost") for column in columns):
        return has_data  # with no other price, it lists add-ons
    return has_data or is_headed or are_numbered(names, page.legend)


def _check_unused(place: str, table: Table, columns: Sequence[Column], findings: Findings) -> None:
    unused = []
    for index, column in enumerate(columns):
        if (
            column.role == "unknown"
            and not column.is_unknown
            and (cells := [row.cells[index] for row in table.rows if row.cells[index]])
        ):
            marks = sum(mark_kind(cell) in ("ticks", "circles", "crosses") for cell in cells)
            if marks > len(cells) / 2 and len(column.heading) < 3:
                raise MenuError(
                    f"{place}: column {index + 1} holds marks, and {quoted(column.heading)} doesn't say what for. "
                    f'Say so under [columns] in menu.toml, as in "#{index + 1}" = "milk" (or "ignore").'
                )
            unused.append(quoted(column.heading) if column.heading else f"#{index + 1}")
    if unused:
        findings.problems.append(
            f"{place}: columns not used: {', '.join(unused)}. [columns] in menu.toml can name them."
        )
