"""Search and ingest speed, beside LangChain's InMemoryVectorStore with BM25Retriever on the same embedder.

    uv run --group bench python scripts/benchmark_search.py [--passages N] [--files N] [--documents FOLDER]
    uv run python scripts/benchmark_search.py --passages 1000000 --search-only

The passages are synthetic. Each has random sentences from the documents, and ten numbers from a Zipf distribution,
which give it rare terms as real text has. For the search figures they are not embedded: their vectors are those of
real passages, with noise added. Each query is a sentence of the documents. Queries, and the files that are ingested,
are embedded for real. The reranker is off, since its time is the same at any size. A passage takes 4 KB of disk.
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
from hansang.search.stores.protocol import FileRecord, Put, StoredPassage, entry_id
from hansang.search.sync import sync
from hansang.search.terms import TermIds, indexed_terms, term_ids
from hansang.search.vectors import Vectors, packed, unit
from hansang.text.language import language_of

QUERIES, LANGCHAIN_QUERIES = 200, 7
PASSAGE_LENGTH, PASSAGES_A_FILE, REAL_VECTORS = 600, 100, 200
RARE_TERMS, LARGEST_NUMBER, FILES_A_WRITE = 10, 10**7, 100
Figures = dict[str, float]


@cache
def sentences_by_language(documents: Path) -> list[list[str]]:
    files = listing([documents]).files.values()
    lines = [line for file in files for one in read_passages(file.location, "") for line in one["text"].splitlines()]
    found = sorted({sentence for line in lines for sentence in sentences(line) if 20 < len(sentence) < 200})
    return [some for language in ("ko", "en") if (some := [one for one in found if language_of(one) == language])]


def sentence_runs(documents: Path, seed: int, length: int, numbers: int) -> Iterator[tuple[str, list[str]]]:
    """Yield some random numbers, which no cache has seen, and sentences in one language with `length` characters."""
    chance = random.Random(seed)
    while True:
        pool, run, size = chance.choice(sentences_by_language(documents)), [], 0
        while size < length:
            run.append(chance.choice(pool))
            size += len(run[-1]) + 1
        yield " ".join(str(int(LARGEST_NUMBER ** chance.random())) for _ in range(numbers)), run


def texts(documents: Path, seed: int, length: int) -> Iterator[str]:
    return (" ".join([number, *run]) for number, run in sentence_runs(documents, seed, length, 1))


@cache
def sentence_terms(sentence: str) -> TermIds:
    return term_ids(indexed_terms(sentence))


def passages(documents: Path, count: int) -> Iterator[tuple[Passage, TermIds, Vectors]]:
    real = passage_vectors("local", list(islice(texts(documents, 0, PASSAGE_LENGTH), REAL_VECTORS)))
    noise, language = np.random.default_rng(0), cache(language_of)
    for at, (numbers, run) in enumerate(islice(sentence_runs(documents, 0, PASSAGE_LENGTH, RARE_TERMS), count)):
        source, text = f"{at // PASSAGES_A_FILE}.txt", " ".join([numbers, *run])
        passage = Passage(source=source, page=None, heading="", language=language(run[0]), text=text)
        terms = np.concatenate([term_ids(numbers.split()), *map(sentence_terms, run)])
        windows = real[at % REAL_VECTORS]
        yield passage, terms, windows + 0.02 * noise.standard_normal(windows.shape, np.float32)


def fill(documents: Path, count: int) -> None:
    made, files = passages(documents, count), range(count // PASSAGES_A_FILE)

    def put(file: int) -> Put:
        entries = [
            StoredPassage(entry_id(str(file), number), passage, terms, packed(windows))
            for number, (passage, terms, windows) in enumerate(islice(made, PASSAGES_A_FILE))
        ]
        name = entries[0].passage["source"]
        return Put(FileRecord(name, name, "", "", "", {"ko": PASSAGES_A_FILE}), entries)

    store = catalog.named("large").store
    with store.locked(), store.writing("local", 384) as write:
        for first in files[::FILES_A_WRITE]:
            write(list(map(put, files[first : first + FILES_A_WRITE])))


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def search_figures(search: Callable[[str], object], documents: Path, count: int) -> Figures:
    first, *queries = islice(texts(documents, 1, 20), count + 1)
    search(first)
    waits, work = [], []
    for query in queries:
        start = time.process_time()
        waits.append(timed(search, query) * 1000)
        work.append((time.process_time() - start) * 1000)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "search, median (ms)": np.median(waits),
        "search, p95 (ms)": np.percentile(waits, 95),
        "search, median CPU time (ms)": np.median(work),
        "peak memory (MB)": peak,
    }


def hansang_search(documents: Path) -> Figures:
    collection = catalog.open_collection("large")
    opening = timed(collection.search, "first")
    return search_figures(collection.search, documents, QUERIES) | {"load and first search (s)": opening}


def langchain_search(documents: Path, count: int) -> Figures:
    from langchain_classic.retrievers import EnsembleRetriever
    from langchain_community.retrievers import BM25Retriever
    from langchain_core.vectorstores import InMemoryVectorStore

    dense = InMemoryVectorStore(embedder())
    for id_, (passage, _, windows) in enumerate(passages(documents, count)):
        vector = unit(windows).mean(axis=0).tolist()
        dense.store[str(id_)] = {"id": str(id_), "vector": vector, "text": passage["text"], "metadata": {}}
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
    parser.add_argument("--search-only", action="store_true", help="leave out ingest, and LangChain's 36 KB a passage")
    options = parser.parse_args()
    documents = options.documents.resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ.update(HANSANG_HOME=scratch, HANSANG_EMBEDDINGS="local", HANSANG_RERANK="false", PINECONE_API_KEY="")
        alone(fill, documents, options.passages)
        ours, theirs = alone(hansang_search, documents), {}
        if not options.search_only:
            ours |= alone(hansang_ingest, documents, options.files)
            theirs = alone(langchain_search, documents, options.passages)
            theirs |= alone(langchain_ingest, documents, options.files)
    print(f"{f'{options.passages} passages, {os.cpu_count()} cores':32}{'Hansang':>10}{'LangChain':>11}")
    for name, value in ours.items():
        print(f"{name:32}{value:10.1f}{f'{theirs[name]:.1f}' if name in theirs else '-':>11}")


if __name__ == "__main__":
    main()
