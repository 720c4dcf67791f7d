"""A collection in one SQLite file, searched in memory."""

import json
import sqlite3
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from ...documents.passage import Passage
from ...errors import CollectionError
from ...text.language import Language
from ..terms import TermIds
from ..vectors import packed
from .block import BLOCK_SIZE, IndexBlock, shortlisted_rows, statistics
from .lock import writer_lock
from .protocol import (
    FORMAT,
    Change,
    FileRecord,
    Header,
    Keep,
    Probe,
    Put,
    Shortlist,
    Statistics,
    StoredPassage,
    Write,
    check_format,
)

SUFFIX = ".sqlite"

# The default rollback journal, unlike WAL, leaves one file that opens from a read-only folder.
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
PRAGMA user_version = {FORMAT};
CREATE TABLE header (embedder TEXT, dimension INTEGER, identity TEXT, revision TEXT);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, source TEXT, stamp TEXT, digest TEXT, title TEXT, passages TEXT
);
CREATE TABLE passages (
    row INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER REFERENCES files ON DELETE CASCADE,
    language TEXT, centre BLOB, terms BLOB, windows BLOB, id TEXT, page INTEGER, heading TEXT, text TEXT,
    scanned INTEGER
);
CREATE INDEX passages_by_file ON passages (file);
"""


class EmbeddedStore:
    def __init__(self, file: Path) -> None:
        self.name = file.stem
        self._file = file
        self._lock = threading.Lock()
        self._loaded = ""
        self._blocks: dict[tuple[object, ...], IndexBlock] = {}

    def header(self, fresh: bool = False) -> Header | None:
        if not self._file.exists():
            return None
        with self._reading() as database:
            if not _format(database):
                return None
            return Header(*database.execute("SELECT embedder, dimension, revision FROM header").fetchone())

    def files(self) -> dict[str, FileRecord]:
        with self._reading() as database:
            rows = database.execute("SELECT path, source, stamp, digest, title, passages FROM files").fetchall()
        return {
            path: FileRecord(path, source, stamp, digest, title, json.loads(passages))
            for path, source, stamp, digest, title, passages in rows
        }

    def statistics(self, terms: TermIds) -> Statistics:
        with self._reading() as database:
            return statistics(self._current_blocks(database), terms)

    def candidates(self, probe: Probe, shortlists: list[Shortlist]) -> list[StoredPassage]:
        with self._reading() as database:
            within = {one.sources: _rows_of(database, one.sources) for one in shortlists if one.sources}
            rows = shortlisted_rows(self._current_blocks(database), probe, shortlists, within)
            found = database.execute(
                f"SELECT passages.id, terms, windows, {_passage_columns(database)} FROM passages "
                "JOIN files ON files.id = file WHERE row IN (SELECT value FROM json_each(?))",
                [json.dumps(rows)],
            ).fetchall()
        return [
            StoredPassage(
                id_,
                _passage(*columns),
                np.frombuffer(terms, "<u4"),
                np.frombuffer(windows, np.int8).reshape(-1, len(probe.vector)),
            )
            for id_, terms, windows, *columns in found
        ]

    def remote(self) -> None:
        return None

    def passages(self, path: str, numbers: Sequence[int]) -> dict[str, Passage]:
        with self._reading() as database:
            # A file's passages are written together, so their rows follow one another.
            found = database.execute(
                f"SELECT passages.id, {_passage_columns(database)} FROM passages JOIN files ON files.id = file "
                "WHERE path = :path AND row IN (SELECT value + "
                "(SELECT min(row) FROM passages WHERE file = (SELECT id FROM files WHERE path = :path)) "
                "FROM json_each(:numbers)) ORDER BY row",
                {"path": path, "numbers": json.dumps(list(numbers))},
            ).fetchall()
        return {id_: _passage(*columns) for id_, *columns in found}

    def locked(self) -> AbstractContextManager[object]:
        return writer_lock(self._file.with_suffix(".lock"), self.name)

    @contextmanager
    def writing(self, embedder: str, dimension: int) -> Iterator[Write]:
        yield partial(self._write, embedder, dimension)

    def drop(self) -> bool:
        existed = self._file.exists()
        self._file.unlink(missing_ok=True)
        Path(f"{self._file}-journal").unlink(missing_ok=True)
        return existed

    def _write(self, embedder: str, dimension: int, changes: list[Change]) -> None:
        with self._connection("rwc") as database:
            database.execute("PRAGMA foreign_keys = ON")
            if _format(database):
                database.execute("BEGIN IMMEDIATE")
                if _format(database) == 1:
                    database.execute("ALTER TABLE passages ADD COLUMN scanned INTEGER")
                    database.execute(f"PRAGMA user_version = {FORMAT}")
            else:
                database.executescript(_SCHEMA)
                database.execute("INSERT INTO header VALUES (?, ?, ?, '')", [embedder, dimension, uuid.uuid4().hex])
            for change in changes:
                _apply(database, change)
            database.execute("UPDATE header SET revision = ?", [uuid.uuid4().hex])
            database.execute("COMMIT")

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        # "rw" never creates the file, can roll back a killed write, and still opens a file that is read-only.
        with self._lock, self._connection("rw") as database:
            database.execute("BEGIN")
            check_format(self.name, _format(database))
            yield database

    @contextmanager
    def _connection(self, mode: str) -> Iterator[sqlite3.Connection]:
        """Open a new connection each time, so that a file that was removed or replaced is noticed."""
        try:
            address = f"{self._file.as_uri()}?mode={mode}"
            with closing(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)) as database:
                yield database
        except sqlite3.OperationalError as error:
            message = f'The collection "{self.name}" can\'t be used: {error}. Check its permissions and the disk.'
            raise CollectionError(message) from None
        except sqlite3.DatabaseError as error:
            fix = f"Run `hansang collections remove {self.name}` and ingest again."
            raise CollectionError(f'The collection "{self.name}" is damaged: {error}. {fix}') from None

    def _current_blocks(self, database: sqlite3.Connection) -> list[IndexBlock]:
        identity, revision = database.execute("SELECT identity, revision FROM header").fetchone()
        if revision != self._loaded:
            # Row numbers are never used twice, so a block with the same count and last row is unchanged.
            keys = database.execute(
                "SELECT ?, min(row), max(row), count(*) FROM passages INDEXED BY passages_by_file GROUP BY row / ?",
                [identity, BLOCK_SIZE],
            ).fetchall()
            self._blocks = {key: self._blocks.get(key) or _block(database, key[1], key[2]) for key in keys}
            self._loaded = revision
        return list(self._blocks.values())


def _format(database: sqlite3.Connection) -> int:
    """Return the stored format, which is 0 until the first write."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _passage_columns(database: sqlite3.Connection) -> str:
    # Only a write brings the format up to date, since the file may be read-only.
    return f"source, page, heading, language, text, {'scanned' if _format(database) > 1 else 'NULL'}"


def _passage(
    source: str, page: int | None, heading: str, language: Language, text: str, scanned: int | None
) -> Passage:
    passage = Passage(source=source, page=page, heading=heading, language=language, text=text)
    if scanned:
        passage["scanned"] = True
    return passage


def _rows_of(database: sqlite3.Connection, sources: Sequence[str]) -> list[int]:
    query = "SELECT row FROM passages JOIN files ON files.id = file WHERE source IN (SELECT value FROM json_each(?))"
    return [row for (row,) in database.execute(query, [json.dumps(sources)])]


def _block(database: sqlite3.Connection, first: int, last: int) -> IndexBlock:
    query = "SELECT row, language = 'ko', terms, centre FROM passages WHERE row BETWEEN ? AND ?"
    rows, korean, terms, centres = zip(*database.execute(query, [first, last]), strict=True)
    matrix = np.frombuffer(b"".join(centres), np.int8).reshape(len(rows), -1)
    return IndexBlock(list(rows), list(korean), [np.frombuffer(passage, "<u4") for passage in terms], matrix)


def _apply(database: sqlite3.Connection, change: Change) -> None:
    if isinstance(change, Keep):
        values = [change.file.path, change.file.stamp, change.path]
        database.execute("UPDATE files SET path = ?, stamp = ? WHERE path = ?", values)
        return
    database.execute("DELETE FROM files WHERE path = ?", [change.file.path if isinstance(change, Put) else change.path])
    if isinstance(change, Put):
        file = change.file
        values = [file.path, file.source, file.stamp, file.digest, file.title, json.dumps(file.passages)]
        file_id = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)", values).lastrowid
        rows = [(file_id, *_columns(entry)) for entry in change.entries]
        database.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _columns(entry: StoredPassage) -> tuple[object, ...]:
    passage = entry.passage
    arrays = packed(entry.centre()).tobytes(), entry.terms.astype("<u4").tobytes(), entry.windows.tobytes()
    shown = passage["page"], passage["heading"], passage["text"], passage.get("scanned")
    return passage["language"], *arrays, entry.id, *shown
