"""A collection's contents, kept in Pinecone so that a server needs nothing on its disk.

Pinecone has no transactions, but one record is written atomically. So each revision is stored in parts, and takes
effect when the collection's head record names it.
"""

import time
import uuid
from dataclasses import dataclass

from ....errors import CollectionError
from ..protocol import Header, check_format
from .client import Client, Metadata, any_vector, wait_until
from .contents import CollectionState
from .records import namespace

FORMAT = 3
"""Formats 1 and 2 have no records of windows, and their passages have no key."""
NAMESPACE = "hansang.ledger"
_PART_LENGTH = 39_000
_PAUSES = 0, 0.2, 0.5, 1


@dataclass(frozen=True)
class Head:
    header: Header
    parts: int
    format: int = FORMAT


def collection_names(client: Client) -> list[str]:
    heads = client.fetch(NAMESPACE, client.ids(NAMESPACE, "head#")) if client.exists() else {}
    return [head["name"] for head in heads.values()]


class Manifest:
    def __init__(self, client: Client, collection: str) -> None:
        self._client = client
        self._collection = collection
        name = namespace(collection)
        self._head, self._claim, self._parts = f"head#{name}", f"claim#{name}", f"part#{name}#"

    def head(self) -> Head | None:
        found = self._head_record() if self._client.exists() else None
        if not found:
            return None
        check_format(self._collection, int(found["format"]), FORMAT)
        header = Header(found["embedder"], int(found["dimension"]), found["revision"])
        return Head(header, int(found["parts"]), int(found["format"]))

    def latest(self) -> tuple[Head | None, CollectionState]:
        for pause in _PAUSES:
            time.sleep(pause)
            if not (head := self.head()):
                return None, CollectionState()
            ids = self._part_ids(head)
            parts = self._client.fetch(NAMESPACE, ids)
            # Parts are missing if a newer revision has replaced this one meanwhile.
            if len(parts) == len(ids):
                return head, CollectionState.decoded("".join(parts[id_]["data"] for id_ in ids))
        raise CollectionError(
            f'Records of the collection "{self._collection}" are missing from Pinecone. '
            f"If this lasts, run `hansang collections remove {self._collection}` and ingest again."
        )

    def stage(self, contents: CollectionState, embedder: str, dimension: int) -> Head:
        text = contents.encoded()
        parts = [{"data": text[at : at + _PART_LENGTH]} for at in range(0, len(text), _PART_LENGTH)]
        head = Head(Header(embedder, dimension, uuid.uuid4().hex), len(parts))
        self._put(dict(zip(self._part_ids(head), parts, strict=True)), dimension)
        return head

    def publish(self, head: Head) -> None:
        header = head.header
        about = {"name": self._collection, "format": head.format, "parts": head.parts, **vars(header)}
        self._put({self._head: about}, header.dimension)
        # Readers find it by a query, which need not show a write as soon as a fetch does.
        wait_until(lambda: self.head() == head, "Pinecone doesn't show a write")

    def claimant(self) -> str | None:
        """Return the token of the writer that is working, or that died before it finished."""
        found = self._record(self._claim)
        return str(found["writer"]) if found else None

    def claim(self, writer: str, dimension: int) -> None:
        self._put({self._claim: {"writer": writer}}, dimension)

    def release(self) -> None:
        self._client.delete(NAMESPACE, [self._claim])

    def discard(self, head: Head) -> None:
        self._client.delete(NAMESPACE, self._part_ids(head))

    def discard_all_but(self, head: Head | None) -> None:
        kept = self._part_ids(head) if head else []
        self._client.delete(NAMESPACE, set(self._client.ids(NAMESPACE, self._parts)) - set(kept))

    def remove_head(self) -> bool:
        """End the collection, and tell whether it existed."""
        existed = bool(self._record(self._head))
        self._client.delete(NAMESPACE, [self._head, self._claim])
        wait_until(lambda: not self._head_record(), "Pinecone still shows the collection")
        return existed

    def _part_ids(self, head: Head) -> list[str]:
        return [f"{self._parts}{head.header.revision}#{number}" for number in range(head.parts)]

    def _head_record(self) -> Metadata | None:
        return self._client.find(NAMESPACE, {"name": {"$eq": self._collection}})

    def _record(self, id_: str) -> Metadata | None:
        return self._client.fetch(NAMESPACE, [id_]).get(id_)

    def _put(self, records: dict[str, Metadata], dimension: int) -> None:
        """Returns once they can be read."""
        vector = any_vector(dimension)
        self._client.upsert(NAMESPACE, [{"id": id_, "values": vector, "metadata": records[id_]} for id_ in records])
        wait_until(lambda: self._client.fetch(NAMESPACE, list(records)) == records, "Pinecone doesn't show a write")
