"""Which of a passage's sentences answers the question."""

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

MOST_WEIGHED = 8
"""Sentences that the reranker reads."""
# Added to the reranker's logit: for having all the question's keywords, or across languages its meaning.
KEYWORD_WEIGHT, LIKENESS = 4, 8
# A rule comes before its exceptions.
FIRST_SENTENCE, CONTINUATION = 1, -2


def likeliest(search: Search, hit: Hit, parts: Sequence[str]) -> tuple[int, float]:
    """Which sentence answers best, and by how much it is ahead. A question is read with the sentence after it."""
    texts = {
        at: f"{parts[at - 1]} {part}" if at and parts[at - 1].endswith("?") else part
        for at, part in enumerate(parts)
        if not re.search(words.load("questions")["asides"], part)
    } or dict(enumerate(parts))
    scores = {at: KEYWORD_WEIGHT * share_mentioned(search.query, text) for at, text in texts.items()}
    if settings().rerank and len(texts) > 1:
        joined = {at: share_mentioned(search.standing_alone, text) for at, text in texts.items()}
        weighed = sorted(texts, key=lambda at: -scores[at] - joined[at])[:MOST_WEIGHED]
        title = hit["heading"].rpartition(HEADING_SEPARATOR)[2]
        titled = [f"{title}\n{texts[at]}".strip() for at in weighed]
        # A follow-up is read alone too, or the answer to the question before would win again.
        fits = np.mean([logits(question, titled) for question in {search.query, search.standing_alone}], axis=0)
        scores = {at: scores[at] + fit for at, fit in zip(weighed, fits, strict=True)}
    if language_of(search.query) != hit["language"]:
        # No keyword can match, so the embedder stands in for them. A row is known by its first cell.
        subjects = [texts[at].partition(CELL_SEPARATOR)[0] for at in scores]
        asked, vectors = query_vector("local", search.query), np.array(embedder().embed_documents(subjects))
        scores = {at: scores[at] + LIKENESS * vector @ asked for at, vector in zip(scores, vectors, strict=True)}
    for at in scores:
        scores[at] += CONTINUATION * bool(re.search(words.load("questions")["continuations"], parts[at]))
        scores[at] += FIRST_SENTENCE * (at == 0)
    best, *others = sorted(scores, key=lambda at: -scores[at])
    return best, scores[best] - scores[others[0]] if others else inf
