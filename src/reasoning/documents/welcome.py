"""Describes a collection to a user: its files, and questions that it can answer."""

import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from ... import words
from ...documents.chunking import HEADING_SEPARATOR
from ...search.results import File, Searchable
from ...search.structure import is_filler, without_number
from ...text.language import Language

LONGEST_LIST = 780
"""Characters, so that a reply stays within 900."""
MOST_TOPICS, MOST_EXAMPLES, LONGEST_NAME = 6, 3, 50
PASSAGES_TRIED = 4


def contents(collection: Searchable, language: Language) -> str:
    """List every file, with its title if there is room. If there are too many, list the longest."""
    files, phrases = collection.files(), words.load("answers")
    lines = [f"- {file.source} ({file.title})" if file.title else f"- {file.source}" for file in files]
    if len("\n".join(lines)) > LONGEST_LIST:
        lines = [f"- {file.source}" for file in files[:LONGEST_LIST]]
    while len("\n".join(lines)) > LONGEST_LIST:
        lines.pop()
    if left_out := len(files) - len(lines):
        lines.append(phrases["more"][language].format(count=left_out))
    return "\n".join([phrases["contents"][language].format(count=len(files)), *lines])


def coverage(collection: Searchable, language: Language) -> str:
    """Return one sentence that names the main documents."""
    files, phrases = _own_language_first(collection.files(), language), words.load("answers")
    if not files:
        return str(phrases["no_documents"][language])
    topics = [_outline(collection, file)[0] for file in files[:MOST_TOPICS]]
    if left_out := len(files) - len(topics):
        topics.append(phrases["more"][language].format(count=left_out))
    return str(phrases["coverage"][language].format(topics=", ".join(topics)))


def example_questions(collection: Searchable, language: Language) -> list[str]:
    """Make questions from headings, taking one from each file in turn."""
    files = _own_language_first(collection.files(), language)[:MOST_TOPICS]
    made = [_questions(collection, file) for file in [file for file in files if file.language == language] or files]
    in_turn = (questions[at] for at in range(MOST_EXAMPLES) for questions in made if at < len(questions))
    return list(in_turn)[:MOST_EXAMPLES]


def _questions(collection: Searchable, file: File) -> list[str]:
    (topic, headings), template = _outline(collection, file), words.load("answers")["example"][file.language]
    return [heading if heading.endswith("?") else template.format(topic=topic, heading=heading) for heading in headings]


@lru_cache(maxsize=256)
def _outline(collection: Searchable, file: File) -> tuple[str, list[str]]:
    """Return a name for the file, and a few of its headings. It is cached, since each visit to the page needs it."""
    # From the middle, since a document opens with its purpose and its definitions.
    start = max(file.passages // 2 - 1, 0)
    passages = collection.read(file.source, range(start, start + PASSAGES_TRIED))
    paths = [passage["heading"].split(HEADING_SEPARATOR) for passage in passages if not is_filler(passage, "")]
    # A file's first heading is its title only if the rest lies under it.
    title = file.title.partition(HEADING_SEPARATOR)[0]
    is_titled = 0 < len(title) <= LONGEST_NAME and all(path[0] == title for path in paths)
    name = " ".join(re.split(r"[\s_-]+", PurePosixPath(file.source).stem))
    headings = dict.fromkeys(without_number(path[-1]) for path in paths if path[-1] != title)
    topic = title if is_titled else textwrap.shorten(name, LONGEST_NAME, placeholder="…")
    return topic, [heading for heading in headings if 1 < len(heading) <= LONGEST_NAME]


def _own_language_first(files: Sequence[File], language: Language) -> list[File]:
    return sorted(files, key=lambda file: file.language != language)
