"""Entries as Pinecone records, and back."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....documents.passage import Passage
from ... import bm25
from ...structure import passage_parts
from ...terms import TermIds
from ...vectors import Packed, packed, unit
from ..protocol import Probe, Shortlist, StoredPassage
from .client import Metadata, Record

PREFIX = "hansang#"
"""This separates our records from any others in the namespace, which are left alone."""

PASSAGE_FIELDS = ["source", "page", "heading", "language", "text", "scanned"]

_SPARSE_TERMS = 1000
# Pinecone refuses a dense vector of zeros.
_LEAST_DENSE_SHARE = 0.001
# With a passage's text, these stay under the 40 KB that a record's metadata may take.
_TERMS, _WINDOW_BYTES, _HEADING = 2500, 12_000, 1000


def namespace(collection: str) -> str:
    """Namespaces are ASCII. No collection's name has a dot."""
    return collection if collection.isascii() else f"xn.{collection.encode('punycode').decode()}"


def windows_namespace(collection: str) -> str:
    """Windows have their own namespace, so that LangChain finds each passage once."""
    return f"hansang.windows.{namespace(collection)}"


def window_ids(entry: StoredPassage) -> list[str]:
    return [f"{entry.id}#{number}" for number in range(len(_kept_windows(entry)))]


def owner(window_id: str) -> str:
    return window_id.partition("#")[0]


def kept_terms(entry: StoredPassage) -> TermIds:
    return entry.terms[:_TERMS]


def record(entry: StoredPassage, average_length: float) -> Record:
    """Make a record of the whole entry, from which its other records can be made again."""
    passage = entry.passage
    metadata = {
        **{key: value for key, value in passage.items() if value is not None},
        "heading": passage["heading"][-_HEADING:],
        "hansang": True,
        # A filter can't name ids.
        "key": entry.id,
        "terms": b64encode(kept_terms(entry).astype("<u4").tobytes()).decode(),
        "windows": b64encode(_kept_windows(entry).tobytes()).decode(),
    }
    made = {"id": PREFIX + entry.id, "values": floats(entry.centre()), "metadata": metadata}
    return made | _keywords(entry, average_length)


def window_records(entry: StoredPassage, average_length: float) -> list[Record]:
    """Make a record for each window, with the whole passage's keywords, so that it scores nearly as in ranking."""
    passage, keywords = entry.passage, _keywords(entry, average_length)
    metadata: Metadata = {"key": entry.id, "source": passage["source"], "language": passage["language"]}
    if parts := passage_parts(passage):
        metadata["parts"] = sorted(parts)
    return [
        {"id": id_, "values": floats(window), "metadata": metadata, **keywords}
        for id_, window in zip(window_ids(entry), unit(_kept_windows(entry)), strict=True)
    ]


def query(probe: Probe, shortlist: Shortlist, where: Record) -> Record:
    if shortlist.language:
        where = where | {"language": {"$eq": shortlist.language}}
    if shortlist.sources:
        where = where | {"source": {"$in": list(shortlist.sources)}}
    return {
        "vector": floats(probe.vector * max(1 - shortlist.keyword_share, _LEAST_DENSE_SHARE)),
        "sparse_vector": sparse(probe.terms, probe.weights * shortlist.keyword_share),
        "filter": where or None,
    }


def passage(metadata: Metadata) -> Passage:
    made = Passage(
        source=metadata["source"],
        page=int(metadata["page"]) if "page" in metadata else None,
        heading=metadata["heading"],
        language=metadata["language"],
        text=metadata["text"],
    )
    if metadata.get("scanned"):
        made["scanned"] = True
    return made


def entry(record_id: str, metadata: Metadata, dimension: int) -> StoredPassage:
    terms = np.frombuffer(b64decode(metadata["terms"]), "<u4")
    windows = np.frombuffer(b64decode(metadata["windows"]), np.int8).reshape(-1, dimension)
    return StoredPassage(record_id.removeprefix(PREFIX), passage(metadata), terms, windows)


def sparse(terms: TermIds, weights: NDArray[Any]) -> Record | None:
    """None if it would be empty, which Pinecone refuses."""
    heaviest = np.sort(np.argsort(-weights)[: min(_SPARSE_TERMS, np.count_nonzero(weights))])
    return {"indices": terms[heaviest].tolist(), "values": floats(weights[heaviest])} if len(heaviest) else None


def floats(values: NDArray[Any]) -> list[float]:
    return list(values.astype(np.float64).round(7).tolist())


def _kept_windows(entry: StoredPassage) -> Packed:
    return entry.windows if entry.windows.nbytes <= _WINDOW_BYTES else packed(entry.centre()[None])


def _keywords(entry: StoredPassage, average_length: float) -> Record:
    terms = kept_terms(entry)
    ids, counts = np.unique(terms, return_counts=True)
    keywords = sparse(ids, bm25.saturation(counts, len(terms), average_length))
    return {"sparse_values": keywords} if keywords else {}
