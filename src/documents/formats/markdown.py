"""Markdown, read as the page that it renders to."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from ...errors import DocumentError
from ..blocks import Block
from .html import html_blocks
from .text import text_of

DEEPEST = 40
"""markdown-it drops what lies deeper than 50 lists."""
_TOO_DEEP = re.compile(rf"^(?: {{0,3}}(?:>|(?:[-+*]|\d\.) )){{{DEEPEST + 1}}}.*\w", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(\w+:.*?)\n---[ \t]*\r?\n", re.DOTALL)


def read(path: Path) -> Iterator[Block]:
    text = text_of(path)
    if _TOO_DEEP.search(text):
        raise DocumentError(f"its quotations or lists are nested more than {DEEPEST} deep.")
    if front := _FRONT_MATTER.match(text):
        yield from map(Block, front[1].splitlines())
        text = text[front.end() :]
    yield from html_blocks(MarkdownIt("js-default", {"html": True}).render(text))
