"""Searching one collection, whichever store holds it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from ..errors import CollectionError
from ..settings import settings
from ..text.language import Language, normalized
from . import bm25
from .candidates import CandidateRequest, candidates
from .embedders import query_vector
from .query import Query, shortened, weighted_query
from .ranking import ranked, ranked_as_follow_up
from .reranking import reranked
from .results import Earlier, File, Hit, Method, Summary, hit_of
from .stores.protocol import FileRecord, Header, Store
from .terms import term_ids

_DESCRIPTION_LENGTH, _TITLE_LENGTH = 600, 60


class Collection:
    def __init__(self, store: Store, sources: tuple[str, ...] = ()) -> None:
        self.store = store
        self._sources = sources
        # The caches are keyed by revision. A turn's search tool repeats its first search, and gets it from here.
        self._found = lru_cache(maxsize=64)(self._search)
        self._records = lru_cache(maxsize=1)(self._read_records)
        self._files = lru_cache(maxsize=1)(self._list_files)
        self._limited = lru_cache(maxsize=16)(lambda chosen: Collection(store, chosen))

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
        files = list(self._records(header.revision).values())
        passages = sum(file.passage_count for file in files)
        return Summary(self.store.name, _descriptions(files), header.embedder, len(files), passages)

    def files(self) -> list[File]:
        return list(self._files(self.header().revision))

    def only(self, names: Sequence[str]) -> "Collection":
        if not names:
            return self
        held = self._records(self.header().revision)
        chosen: set[str] = set()
        for name in names:
            wanted = f"/{normalized(name).casefold().strip('/')}/"
            if not (meant := {source for source in held if wanted in f"/{source.casefold()}/"}):
                raise CollectionError(
                    f'The collection "{self.store.name}" has no file or folder {name[:200]!r}. '
                    "See what it has with `hansang collections files`."
                )
            chosen |= {name} if name in held else meant
        return self._limited(tuple(sorted(chosen)))

    def search(
        self,
        query: str,
        k: int = 5,
        language: Language | None = None,
        method: Method = "hybrid",
        earlier: Earlier | None = None,
    ) -> list[Hit]:
        header = self.header(fresh=True)
        text = shortened(normalized(query).strip())
        if not text or k < 1:
            return []
        rerank = settings().rerank and method == "hybrid"
        return [hit.copy() for hit in self._found(header, text, k, language, method, earlier, rerank)]

    def read(self, source: str, numbers: Sequence[int]) -> list[Hit]:
        file = self._records(self.header().revision).get(source)
        found = self.store.passages(file.path, [n for n in numbers if 0 <= n < file.passage_count]) if file else {}
        return [hit_of(passage, id_) for id_, passage in found.items()]

    def rarity(self, terms: list[str]) -> dict[str, float]:
        statistics = self.store.statistics(term_ids(terms))
        rarities = bm25.idf(statistics.frequencies, statistics.passages).tolist()
        return {
            term: rarity for term, rarity, held in zip(terms, rarities, statistics.frequencies, strict=True) if held
        }

    def _search(
        self,
        header: Header,
        text: str,
        k: int,
        language: Language | None,
        method: Method,
        earlier: Earlier | None,
        rerank: bool,
    ) -> list[Hit]:
        texts = [text, earlier.joined(text)] if earlier else [text]
        queries = [self._query(header, one, method) for one in texts]
        wanted = CandidateRequest(queries, k, language, self._sources, earlier.source if earlier else "")
        found, cosines = candidates(self.store, wanted)
        rankings = [ranked(query, found, dense) for query, dense in zip(queries, cosines, strict=True)]
        hits = ranked_as_follow_up(rankings[0], rankings[1], earlier.source) if earlier else rankings[0]
        return (reranked(text, hits, earlier) if rerank and hits else hits)[:k]

    def _query(self, header: Header, text: str, method: Method) -> Query:
        vector = query_vector(header.embedder, text)
        check_dimension(self.store.name, header, len(vector))
        return weighted_query(text, vector, method, self.store)

    def _list_files(self, revision: str) -> list[File]:
        return [
            File(file.source, _title(file), _main_language(file), file.passage_count, file.digest)
            for file in self._records(revision).values()
        ]

    def _read_records(self, revision: str) -> dict[str, FileRecord]:
        """Return the files' records by source, with the longest file first."""
        files = sorted(self.store.files().values(), key=lambda file: (-file.passage_count, file.source))
        return {file.source: file for file in files if not self._sources or file.source in self._sources}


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
    name, title = PurePosixPath(file.source).name, _title(file)
    return f"{name} ({title})" if title else name


def _main_language(file: FileRecord) -> Language:
    return max(file.passages, key=lambda language: file.passages[language])


def _title(file: FileRecord) -> str:
    return " ".join(file.title.split())[:_TITLE_LENGTH]
