"""The parts of a menu that are sent to a model, and the schema of its answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from pydantic import BaseModel, Field

from ...documents import PICTURE_SUFFIXES
from ...errors import DocumentError, MenuError
from ..reading.files import UnreadableMenu
from .sources import Source

MOST_PARTS = 60
PART_LENGTH = 4_000
"""The most characters in one part of a file without pages. The reply is several times as long."""
CONTEXT_LENGTH = 12_000


class SizedPrice(BaseModel):
    size: str = Field(description='The size or variant as printed, or "".')
    amount: str = Field(description='Digits with at most a decimal point, such as "12.50". Won in full: 4.5 is "4500".')


class TranscribedDish(BaseModel):
    section: str
    name: str = Field(description="Exactly as printed, without its list number, price or marks.")
    other_names: list[str] = Field(description="Its printed names in other languages.")
    prices: list[SizedPrice]
    description: str = Field(description="Exactly as printed, and whole.")
    contains: list[str] = Field(description="The allergens that the menu declares for it, by their English names.")
    may_contain: list[str]
    diets: list[Literal["vegan", "vegetarian", "spicy"]] = Field(description="Only those that the menu marks.")
    notes: list[str] = Field(description='Such as "Add bacon +2.00", "Minimum 2", "Mon-Fri 11:30-14:30 only".')
    sold_out: bool
    unsure: list[Literal["Name", "Price", "Allergens"]] = Field(description="What you could not read for certain.")


class Transcript(BaseModel):
    """The dishes of one part of a menu."""

    currency: str = Field(description='As printed, such as "$", "£" or "EUR". "KRW" for won, shown or not. Else "".')
    dishes: list[TranscribedDish]
    notes: list[str] = Field(description="Lines about the whole menu or a section, exactly as printed.")


@dataclass(frozen=True)
class MenuPart:
    """The part of a menu that is sent to the model in one call."""

    source: Source
    text: str
    context: str
    """More of the file, for its legend and column headings. Empty if the part is all of it."""
    picture: bytes | None = None
    """A JPEG."""


def menu_parts(sources: Sequence[Source], with_pictures: bool) -> list[MenuPart]:
    parts: list[MenuPart] = []
    for source in sources:
        try:
            found = list(islice(_parts(source, with_pictures), MOST_PARTS + 1 - len(parts)))
        except DocumentError as error:
            raise MenuError(f"{source.name}: {error}") from None
        if not found:
            raise MenuError(source.warnings[0] if source.warnings else f"{source.name} holds no text.")
        parts += found
    if len(parts) > MOST_PARTS:
        raise UnreadableMenu(
            f"The menu is past the limit of {MOST_PARTS} pages, or {MOST_PARTS * PART_LENGTH:,} characters, that a "
            "model is given.",
            "Import it in parts, or with --no-model.",
        )
    return parts


def _parts(source: Source, with_pictures: bool) -> Iterator[MenuPart]:
    whole, half = source.text, CONTEXT_LENGTH // 2
    context = whole if len(whole) <= CONTEXT_LENGTH else f"{whole[:half]}\n…\n{whole[-half:]}"
    pages: Iterator[tuple[str, bytes | None]]
    if with_pictures and source.path.suffix.lower() in PICTURE_SUFFIXES:
        from ...documents.formats.picture import as_jpeg

        pages = iter([(whole, as_jpeg(source.path))])
    elif with_pictures and source.path.suffix.lower() == ".pdf":
        from ...documents.formats.pdf import page_pictures

        pages = ((source.pages.get(page, ""), picture) for page, picture in enumerate(page_pictures(source.path), 1))
    else:
        pages = ((piece, None) for piece in _pieces(whole))
    for text, picture in pages:
        yield MenuPart(source, text, "" if text == whole else context, picture)


def _pieces(text: str) -> Iterator[str]:
    """Split a text into parts, at an empty line if possible, since a dish may take several lines."""
    start = 0
    while start < len(text):
        end = start + PART_LENGTH
        if end < len(text):
            breaks = (text.rfind(mark, start + PART_LENGTH // 2, end) for mark in ("\n\n", "\n", " "))
            end = next((at for at in breaks if at > 0), end)
        yield text[start:end]
        start = end
