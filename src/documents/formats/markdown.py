"""Markdown, read as the page that it renders to."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from ..blocks import Block
from .html import html_blocks
from .text import text_of

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(\w+:.*?)\n---[ \t]*\r?\n", re.DOTALL)


def read(path: Path) -> Iterator[Block]:
    text = text_of(path)
    if front := _FRONT_MATTER.match(text):
        yield from map(Block, front[1].splitlines())
        text = text[front.end() :]
    yield from html_blocks(MarkdownIt("js-default", {"html": True}).render(text))
