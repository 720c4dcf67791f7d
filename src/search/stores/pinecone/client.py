"""A client for one Pinecone index, which handles time limits, retries, request sizes and errors."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import urllib3
from langchain_core.embeddings import FakeEmbeddings
from langchain_pinecone import PineconeVectorStore
from pinecone import Pinecone, ServerlessSpec
from pinecone.exceptions import NotFoundException, PineconeApiException, PineconeException
from pinecone.utils.error_handling import ProtocolError

from ....errors import CollectionError
from ...batching import batches

Record = dict[str, Any]
Metadata = dict[str, Any]

TIMEOUT = urllib3.Timeout(connect=5, read=20)
RETRIES = urllib3.Retry(
    total=5,
    connect=1,
    read=1,
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    backoff_factor=0.25,
    backoff_jitter=0.25,
    retry_after_max=10,
    raise_on_status=False,
)
WAIT_SECONDS = 180
"""Seconds to wait for a new index to be ready, or for a write to show."""

_UPSERT_RECORDS, _UPSERT_BYTES = 1000, 1_900_000
# Ids go in the address, and a record may be 40 KB.
_FETCH_IDS = 50
# A response may take 4 MB.
_SELECT_KEYS = 200


class Client:
    def __init__(self, key: str, name: str, host: str | None, cloud: str, region: str) -> None:
        self._key, self._name = key, name
        self._place = ServerlessSpec(cloud, region)
        self._control = Pinecone(key, host)
        _set_timeout_and_retries(self._control.db.index._index_api.api_client)
        self._host = ""
        self._dimension = 0

    def exists(self) -> bool:
        """Whether there is an index, ready for use."""
        if not self._host and (described := self._described()) and described.status.ready:
            self._dimension = described.dimension or 0
            self._host = described.host
        return bool(self._host)

    def prepare(self, dimension: int) -> None:
        """Create the index, or make sure that it can hold these vectors."""
        described = self._described() or self._created(dimension)
        fix = "Set PINECONE_INDEX_NAME to a new name, and ingest will create it."
        if described.metric != "dotproduct":
            cause = f"uses the {described.metric} metric, and keywords beside vectors need dotproduct"
            raise CollectionError(f'The Pinecone index "{self._name}" {cause}. {fix}')
        if described.dimension != dimension:
            cause = f"has {described.dimension or 'no'} dimensions, and the embedder gives {dimension}"
            raise CollectionError(f'The Pinecone index "{self._name}" {cause}. {fix}')
        wait_until(self.exists, f'The Pinecone index "{self._name}" is not ready yet')

    def upsert(self, namespace: str, records: list[Record]) -> None:
        with self._explained():
            for batch in batches(records, lambda record: len(json.dumps(record)), _UPSERT_RECORDS, _UPSERT_BYTES):
                self._vectors.index.upsert(batch, namespace, _check_type=False)

    def fetch(self, namespace: str, ids: list[str]) -> dict[str, Metadata]:
        found: dict[str, Metadata] = {}
        with self._explained():
            for at in range(0, len(ids), _FETCH_IDS):
                fetched = self._vectors.index.fetch(ids[at : at + _FETCH_IDS], namespace).vectors
                found |= {id_: record.metadata or {} for id_, record in fetched.items()}
        return found

    def ids(self, namespace: str, prefix: str | None = None) -> list[str]:
        with self._explained():
            return [id_ for page in self._vectors.index.list(namespace=namespace, prefix=prefix) for id_ in page]

    def nearest(self, namespace: str, query: Record, count: int) -> dict[str, Metadata]:
        return {match.id: match.metadata for match in self._matches(namespace, query, count, with_metadata=True)}

    def scores(self, namespace: str, query: Record, count: int) -> dict[str, float]:
        return {match.id: match.score for match in self._matches(namespace, query, count, with_metadata=False)}

    def find(self, namespace: str, where: Record) -> Metadata | None:
        """One record's metadata. A fetch would bring its vector too."""
        if not self._dimension:
            return None
        found = self.nearest(namespace, {"vector": any_vector(self._dimension), "filter": where}, 1)
        return next(iter(found.values()), None)

    def select(self, namespace: str, keys: list[str], fields: list[str]) -> dict[str, Metadata]:
        """Just these fields of the records with these keys, by id. No other call can leave fields out."""
        found: dict[str, Metadata] = {}
        with self._explained():
            for at in range(0, len(keys), _SELECT_KEYS):
                some = keys[at : at + _SELECT_KEYS]
                query: Any = {
                    "top_k": len(some),
                    "vector": {"values": any_vector(self._dimension)},
                    "filter": {"key": {"$in": some}},
                }
                hits = self._vectors.index.search(namespace, query, fields=fields).result.hits
                found |= {hit["_id"]: hit["fields"] for hit in hits}
        return found

    def delete(self, namespace: str, ids: Iterable[str]) -> None:
        # A namespace that doesn't exist is a 404.
        with self._explained(), suppress(NotFoundException):
            self._vectors.delete(sorted(ids), namespace=namespace)

    def _matches(self, namespace: str, query: Record, count: int, with_metadata: bool) -> Any:
        # Not through LangChain's store, which drops sparse vectors and always asks for metadata.
        with self._explained():
            response: Any = self._vectors.index.query(
                top_k=count, namespace=namespace, include_metadata=with_metadata, **query
            )
            return response.matches

    @cached_property
    def _vectors(self) -> PineconeVectorStore:
        index = self._control.Index(host=self._host, connection_pool_maxsize=32)
        _set_timeout_and_retries(index._api_client)
        # It insists on an embedder, but is only ever given vectors.
        return PineconeVectorStore(index, FakeEmbeddings(size=0))

    def _described(self) -> Any:
        with self._explained(), suppress(NotFoundException):
            return self._control.describe_index(self._name)
        return None

    def _created(self, dimension: int) -> Any:
        with self._explained():
            try:
                return self._control.create_index(self._name, self._place, dimension, "dotproduct", timeout=-1)
            except PineconeApiException as error:
                # Someone else has just made it, or a retry of our own has.
                if error.status != 409:
                    raise
                return self._control.describe_index(self._name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PineconeApiException as error:
            raise CollectionError(self._refusal(error)) from None
        except (urllib3.exceptions.HTTPError, ProtocolError):
            raise CollectionError("Pinecone can't be reached, or did not answer in time. Check the network.") from None
        except (PineconeException, ValueError, TypeError) as error:
            kind = type(error).__name__
            raise CollectionError(f"A Pinecone call failed ({kind}). Check the PINECONE_ settings.") from None

    def _refusal(self, error: PineconeApiException) -> str:
        if error.status == 401:
            return "Pinecone rejected the key. Check PINECONE_API_KEY."
        if error.status >= 500:
            return f"Pinecone is failing (HTTP {error.status}). Try again shortly."
        detail = " ".join(str(error.body or error.reason).replace(self._key, "***").split())[:300]
        if error.status == 429:
            return f"Pinecone's rate limit or quota was reached. Try again shortly, or check the plan: {detail}"
        return f'Pinecone refused a request to the index "{self._name}" (HTTP {error.status}): {detail}'


def any_vector(dimension: int) -> list[float]:
    """Every record and every query needs a vector, and it may not be all zeros."""
    return [1.0] + [0.0] * (dimension - 1)


def wait_until(done: Callable[[], object], message: str) -> None:
    deadline, pause = time.monotonic() + WAIT_SECONDS, 0.05
    while not done():
        if time.monotonic() > deadline:
            raise CollectionError(f"{message}, after {WAIT_SECONDS} seconds. Run the command again later.")
        time.sleep(pause)
        pause = min(pause * 2, 2)


def _set_timeout_and_retries(api_client: Any) -> None:
    """The client waits for ever and gives up at a 429, and has no setting for either that covers every call."""
    pool = api_client.rest_client.pool_manager
    send = pool.request
    pool.request = lambda *args, **options: send(*args, **options | {"timeout": TIMEOUT, "retries": RETRIES})
