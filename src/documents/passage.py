"""The unit that is indexed, retrieved and cited."""

from typing import NotRequired, TypedDict

from ..text.language import Language


class Passage(TypedDict):
    """A passage is plain JSON, because threads store it."""

    source: str
    """The file's path from the ingested folder, with forward slashes, in NFC."""
    page: int | None
    """The page or slide, from 1."""
    heading: str
    language: Language
    text: str
    scanned: NotRequired[bool]
    """Present, and true, if the text was read from a picture by OCR."""
