"""What a collection says of itself: its files, and questions that it can answer."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ... import words
from ...documents.cutting import HEADING_SEPARATOR
from ...language import Language, language_of
from ...search.results import File, Searchable
from ...search.structure import is_filler, without_number

LONGEST_LIST = 780
"""Characters, so that a reply stays within 900."""
MOST_TOPICS, MOST_EXAMPLES, LONGEST_EXAMPLE = 4, 3, 50
PASSAGES_TRIED = 6


def contents(collection: Searchable, language: Language) -> str:
    """Every file, with its title if there is room; of very many, the longest."""
    files, phrases = collection.files(), words.table("answers")
    lines = [f"- {file.source}{f' ({file.title})' * bool(file.title)}" for file in files]
    if len("\n".join(lines)) > LONGEST_LIST:
        lines = [f"- {file.source}" for file in files[:LONGEST_LIST]]
    while len("\n".join(lines)) > LONGEST_LIST:
        lines.pop()
    if left_out := len(files) - len(lines):
        lines.append(phrases["more"][language].format(count=left_out))
    return "\n".join([phrases["contents"][language].format(count=len(files)), *lines])


def coverage(collection: Searchable, language: Language) -> str:
    """One sentence that names the main documents."""
    files, phrases = _own_language_first(collection.files(), language), words.table("answers")
    topics = [_topic(file) for file in files[:MOST_TOPICS]]
    if left_out := len(files) - len(topics):
        topics.append(phrases["more"][language].format(count=left_out))
    return str(phrases["coverage"][language].format(topics=", ".join(topics)))


def example_questions(collection: Searchable, language: Language) -> list[str]:
    """Made from headings, one from each file before a second from any."""
    files = _own_language_first(collection.files(), language)[: MOST_EXAMPLES + 1]
    own = [file for file in files if file.language == language] or files
    made = [list(dict.fromkeys(_questions(collection, file, language))) for file in own]
    in_turn = (questions[at] for at in range(MOST_EXAMPLES) for questions in made if at < len(questions))
    return list(dict.fromkeys(in_turn))[:MOST_EXAMPLES]


def _questions(collection: Searchable, file: File, language: Language) -> Iterator[str]:
    # From the middle, since a document opens with its purpose and its definitions.
    start = max(file.passages // 2 - 1, 0)
    for passage in collection.read(file.source, range(start, start + PASSAGES_TRIED)):
        heading = without_number(passage["heading"].rpartition(HEADING_SEPARATOR)[2])
        if not 1 < len(heading) <= LONGEST_EXAMPLE or is_filler(passage, ""):
            continue
        if heading.endswith("?"):
            yield heading
        else:
            yield words.table("answers")["example"][language_of(heading, language)].format(heading=heading)


def _own_language_first(files: Sequence[File], language: Language) -> list[File]:
    return sorted(files, key=lambda file: file.language != language)


def _topic(file: File) -> str:
    return " ".join(PurePosixPath(file.source).stem.replace("_", " ").replace("-", " ").split())[:LONGEST_EXAMPLE]
