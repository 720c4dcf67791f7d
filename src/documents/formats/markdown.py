"""Reads Markdown by rendering it to HTML."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from ...errors import DocumentError
from ..blocks import Block, Unread
from .html import html_blocks
from .text import text_of

DEEPEST = 40
"""markdown-it drops what lies deeper than 50 lists."""
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(\w+:.*?)\n---[ \t]*\r?\n", re.DOTALL)
# If a sentence mentions one of these tags, the HTML parser would take the rest of the file as its content.
_RAW_TAG = re.compile(r"<(?=/?(?:title|textarea|style|script|iframe|noscript|template|nav|select|plaintext)\b)", re.I)
# Korean writers mean these as text: 10~~12시, 3~~5시 is not struck out, and 2027. 3. 1. begins no list.
_TWO_RANGES = re.compile(r"(?<=\d)~~(\d[^~\n]{0,200}\d)~~(?=\d)")
_OPENING_DATE = re.compile(r"^(\d{4})\.(?= \d)", re.MULTILINE)


def read(path: Path) -> Iterator[Block | Unread]:
    text = text_of(path)
    if front := _FRONT_MATTER.match(text):
        yield from map(Block, front[1].splitlines())
        text = text[front.end() :]
    markdown = MarkdownIt("js-default", {"html": True}).use(footnote_plugin, inline=False).use(tasklists_plugin)
    # The plugin would mark a note's second use as [1:1].
    markdown.add_render_rule(
        "footnote_ref",
        lambda _, tokens, at, *rest: '<sup><a href="#fn{0}">{0}</a></sup>'.format(tokens[at].meta["id"] + 1),
    )
    markdown.add_render_rule("html_inline", lambda _, tokens, at, *rest: _RAW_TAG.sub("&lt;", tokens[at].content))
    tokens = markdown.parse(_OPENING_DATE.sub(r"\1\\.", _TWO_RANGES.sub(r"~\1~", text)))
    if max(accumulate(each.nesting for each in tokens if each.tag in ("blockquote", "li")), default=0) > DEEPEST:
        raise DocumentError(f"its quotations or lists are nested more than {DEEPEST} deep.")
    yield from html_blocks(markdown.renderer.render(tokens, markdown.options, {}))
