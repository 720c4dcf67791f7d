"""Search and ingest speed, beside LangChain's InMemoryVectorStore with BM25Retriever on the same embedder.

    uv run --group bench python scripts/benchmark_search.py [--passages N] [--files N] [--documents FOLDER]

Passages are made of random sentences from the documents. For the search figures they are not embedded: their vectors
are those of real passages, with noise added. Queries, and the files that are ingested, are embedded for real.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import cache
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from hansang import samples
from hansang.documents import read_passages
from hansang.documents.passage import Passage
from hansang.documents.sentences import sentences
from hansang.search import catalog
from hansang.search.embedders import embedder, passage_vectors
from hansang.search.files import listing
from hansang.search.stores.protocol import Entry, FileRecord, Put, entry_id
from hansang.search.sync import sync
from hansang.search.terms import indexed_terms, term_ids
from hansang.search.vectors import Vectors, packed, unit
from hansang.text.language import language_of

QUERIES, LANGCHAIN_QUERIES = 200, 7
PASSAGE_LENGTH, PASSAGES_A_FILE, REAL_VECTORS = 600, 100, 200
Figures = dict[str, float]


@cache
def sentences_by_language(documents: Path) -> list[list[str]]:
    files = listing([documents]).files.values()
    lines = [line for file in files for one in read_passages(file.location, "") for line in one["text"].splitlines()]
    found = sorted({sentence for line in lines for sentence in sentences(line) if 20 < len(sentence) < 200})
    return [some for language in ("ko", "en") if (some := [one for one in found if language_of(one) == language])]


def texts(documents: Path, seed: int, length: int) -> Iterator[str]:
    """Each has a number of its own, so that the vocabulary grows and no cache can answer for it."""
    chance = random.Random(seed)
    while True:
        pool, text = chance.choice(sentences_by_language(documents)), str(chance.randrange(10**6))
        while len(text) < length:
            text += " " + chance.choice(pool)
        yield text


def passages(documents: Path, count: int) -> Iterator[tuple[str, Vectors]]:
    real = passage_vectors("local", list(islice(texts(documents, 0, PASSAGE_LENGTH), REAL_VECTORS)))
    noise = np.random.default_rng(0)
    for number, text in enumerate(islice(texts(documents, 0, PASSAGE_LENGTH), count)):
        windows = real[number % REAL_VECTORS]
        yield text, unit(windows + 0.02 * noise.standard_normal(windows.shape, np.float32))


def fill(documents: Path, count: int) -> None:
    made = passages(documents, count)
    store = catalog.named("large").store
    with store.locked(), store.writing("local", 384) as write:
        for file in range(count // PASSAGES_A_FILE):
            name, entries = f"{file}.txt", []
            for number, (text, windows) in enumerate(islice(made, PASSAGES_A_FILE)):
                passage = Passage(source=name, page=None, heading="", language=language_of(text), text=text)
                entries.append(
                    Entry(entry_id(str(file), number), passage, term_ids(indexed_terms(text)), packed(windows))
                )
            write([Put(FileRecord(name, name, "", "", "", {"ko": PASSAGES_A_FILE}), entries)])


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def search_figures(search: Callable[[str], object], documents: Path, count: int) -> Figures:
    _, *queries = [timed(search, query) * 1000 for query in islice(texts(documents, 1, 20), count + 1)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    median, slow = np.percentile(queries, [50, 95])
    return {"search, median (ms)": median, "search, p95 (ms)": slow, "peak memory (MB)": peak}


def hansang_search(documents: Path) -> Figures:
    collection = catalog.open_collection("large")
    opening = timed(collection.search, "first")
    return search_figures(collection.search, documents, QUERIES) | {"load and first search (s)": opening}


def langchain_search(documents: Path, count: int) -> Figures:
    from langchain_classic.retrievers import EnsembleRetriever
    from langchain_community.retrievers import BM25Retriever
    from langchain_core.vectorstores import InMemoryVectorStore

    dense = InMemoryVectorStore(embedder())
    for id_, (text, windows) in enumerate(passages(documents, count)):
        dense.store[str(id_)] = {"id": str(id_), "vector": windows.mean(axis=0).tolist(), "text": text, "metadata": {}}
    keyword = BM25Retriever.from_texts([record["text"] for record in dense.store.values()], k=5)
    both = EnsembleRetriever(retrievers=[keyword, dense.as_retriever(search_kwargs={"k": 5})], weights=[0.5, 0.5])
    return search_figures(both.invoke, documents, LANGCHAIN_QUERIES)


def folder_of(documents: Path, count: int) -> Path:
    folder = Path(f"files-{count}")
    folder.mkdir(exist_ok=True)
    for number, text in enumerate(islice(texts(documents, count, PASSAGE_LENGTH // 2), count)):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    return folder


def ingest_figures(ingest: Callable[[Path], object], method: str, documents: Path, count: int) -> Figures:
    """With the model already loaded. `method` is the one of the embedder's that `ingest` calls."""

    def counted(batch: list[str]) -> object:
        start = time.perf_counter()
        vectors = embed(batch)
        embedding.append(time.perf_counter() - start)
        return vectors

    embed, embedding = getattr(embedder(), method), list[float]()
    setattr(embedder(), method, counted)
    few = timed(ingest, folder_of(documents, count // 10))
    embedding.clear()
    many = timed(ingest, folder_of(documents, count))
    return {
        f"ingest {count} files (s)": many,
        "of which embedding (%)": 100 * sum(embedding) / many,
        f"against {count // 10} files (times)": many / few,
    }


def hansang_ingest(documents: Path, count: int) -> Figures:
    figures = ingest_figures(lambda folder: sync([folder], folder.name), "embed_windows", documents, count)
    command = [Path(sys.executable).with_name("hansang"), "ingest", f"files-{count}", "-c", f"files-{count}"]
    again = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    return figures | {"unchanged, whole command (s)": again}


def langchain_ingest(documents: Path, count: int) -> Figures:
    from langchain_community.retrievers import BM25Retriever
    from langchain_core.vectorstores import InMemoryVectorStore

    def ingest(folder: Path) -> None:
        read = [file.read_text("utf-8") for file in folder.iterdir()]
        InMemoryVectorStore.from_texts(read, embedder())
        BM25Retriever.from_texts(read)

    return ingest_figures(ingest, "embed_documents", documents, count)


def alone(work: Callable[..., Any], *arguments: object) -> Any:
    """In a new process, so that memory and caches are its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--documents", type=Path, default=samples.DOCUMENTS)
    options = parser.parse_args()
    documents = options.documents.resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ.update(HANSANG_HOME=scratch, HANSANG_EMBEDDINGS="local", PINECONE_API_KEY="")
        alone(fill, documents, options.passages)
        ours = alone(hansang_search, documents) | alone(hansang_ingest, documents, options.files)
        theirs = alone(langchain_search, documents, options.passages) | alone(
            langchain_ingest, documents, options.files
        )
    print(f"{f'{options.passages} passages, {os.cpu_count()} cores':32}{'Hansang':>10}{'LangChain':>11}")
    for name, value in ours.items():
        print(f"{name:32}{value:10.1f}{f'{theirs[name]:.1f}' if name in theirs else '-':>11}")


if __name__ == "__main__":
    main()
