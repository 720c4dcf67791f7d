"""Searching one collection, whichever store holds it."""

from pathlib import PurePosixPath

from ..errors import CollectionError
from ..language import Language, normalized
from . import bm25
from .embedders import query_vector
from .query import shortened, weighed
from .ranking import ranked, shortlists
from .results import Hit, Method, Summary
from .stores.protocol import FileRecord, Header, Store
from .terms import term_ids

_DESCRIPTION_LENGTH, _TITLE_LENGTH = 600, 60


class Collection:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._summarized: tuple[str, Summary] | None = None

    def header(self, fresh: bool = False) -> Header:
        if header := self.store.header(fresh):
            return header
        name = self.store.name
        raise CollectionError(
            f'There is no collection "{name}". Make it with `hansang ingest PATH --collection {name}`, '
            "or see what there is with `hansang collections list`."
        )

    def summary(self) -> Summary:
        header = self.header()
        if not self._summarized or self._summarized[0] != header.revision:
            files = list(self.store.files().values())
            passages = sum(sum(file.passages.values()) for file in files)
            summary = Summary(self.store.name, _descriptions(files), header.embedder, len(files), passages)
            self._summarized = header.revision, summary
        return self._summarized[1]

    def search(self, query: str, k: int = 5, language: Language | None = None, method: Method = "hybrid") -> list[Hit]:
        header = self.header(fresh=True)
        text = shortened(normalized(query).strip())
        if not text or k < 1:
            return []
        vector = query_vector(header.embedder, text)
        check_dimension(self.store.name, header, len(vector))
        asked = weighed(text, vector, method, self.store)
        return ranked(asked, self.store.candidates(asked.probe, shortlists(asked, k, language)))[:k]

    def rarity(self, terms: list[str]) -> dict[str, float]:
        statistics = self.store.statistics(term_ids(terms))
        rarities = bm25.idf(statistics.holders, statistics.passages).tolist()
        return {term: rarity for term, rarity, held in zip(terms, rarities, statistics.holders, strict=True) if held}


def check_dimension(collection: str, header: Header, dimension: int) -> None:
    if dimension != header.dimension:
        raise CollectionError(
            f'The collection "{collection}" holds vectors of {header.dimension} dimensions, but "{header.embedder}" '
            f"now gives {dimension}. Restore that model, or remove the collection and ingest again."
        )


def _descriptions(files: list[FileRecord]) -> dict[Language, str]:
    descriptions: dict[Language, str] = {}
    for language in sorted({language for file in files for language in file.passages}):
        holding = [file for file in files if language in file.passages]
        holding.sort(key=lambda file: (-file.passages[language], file.source))
        line = ""
        for shown, file in enumerate(holding):
            if len(line) > _DESCRIPTION_LENGTH:
                line += f"; and {len(holding) - shown} more"
                break
            line += f"{'; ' if line else ''}{_label(file)}"
        descriptions[language] = line
    return descriptions


def _label(file: FileRecord) -> str:
    name, title = PurePosixPath(file.source).name, " ".join(file.title.split())[:_TITLE_LENGTH]
    return f"{name} ({title})" if title else name
