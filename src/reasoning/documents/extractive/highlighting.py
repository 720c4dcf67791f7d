"""Chooses the sentence of a passage that answers the question."""

import re
from collections.abc import Sequence
from math import inf

import numpy as np

from .... import words
from ....documents.chunking import HEADING_SEPARATOR
from ....documents.sentences import CELL_SEPARATOR
from ....search.embedders import embedder, query_vector
from ....search.lookup import Search
from ....search.mentions import share_mentioned
from ....search.reranking import logits
from ....search.results import Hit
from ....settings import settings
from ....text.language import language_of

MOST_RERANKED = 8
"""The most sentences that the reranker scores."""
# Added to the reranker's logit: for having all the question's keywords, or across languages its meaning.
KEYWORD_WEIGHT, SIMILARITY_WEIGHT = 4, 8
# A rule comes before its exceptions.
FIRST_SENTENCE, CONTINUATION = 1, -2


def best_sentence(search: Search, hit: Hit, parts: Sequence[str]) -> tuple[int, float]:
    """Return the index of the best sentence, and its lead over the next.

    A sentence that follows a question is scored together with that question.
    """
    texts = {
        at: f"{parts[at - 1]} {part}" if at and parts[at - 1].endswith("?") else part
        for at, part in enumerate(parts)
        if not re.search(words.load("questions")["asides"], part)
    } or dict(enumerate(parts))
    scores = {at: KEYWORD_WEIGHT * share_mentioned(search.query, text) for at, text in texts.items()}
    if settings().rerank and len(texts) > 1:
        joined = {at: share_mentioned(search.standing_alone, text) for at, text in texts.items()}
        candidates = sorted(texts, key=lambda at: -scores[at] - joined[at])[:MOST_RERANKED]
        title = hit["heading"].rpartition(HEADING_SEPARATOR)[2]
        titled = [f"{title}\n{texts[at]}".strip() for at in candidates]
        # A follow-up is scored alone too, or the answer to the question before would win again.
        fits = np.mean([logits(question, titled) for question in {search.query, search.standing_alone}], axis=0)
        scores = {at: scores[at] + fit for at, fit in zip(candidates, fits, strict=True)}
    if language_of(search.query) != hit["language"]:
        # No keyword can match, so the embedder stands in for them. A row is known by its first cell.
        subjects = [texts[at].partition(CELL_SEPARATOR)[0] for at in scores]
        asked, vectors = query_vector("local", search.query), np.array(embedder().embed_documents(subjects))
        scores = {
            at: scores[at] + SIMILARITY_WEIGHT * vector @ asked for at, vector in zip(scores, vectors, strict=True)
        }
    for at in scores:
        scores[at] += CONTINUATION * bool(re.search(words.load("questions")["continuations"], parts[at]))
        scores[at] += FIRST_SENTENCE * (at == 0)
    best, *others = sorted(scores, key=lambda at: -scores[at])
    return best, scores[best] - scores[others[0]] if others else inf
