"""The cross-encoder, which scores a question and a text together."""

from collections.abc import Sequence
from functools import lru_cache, partial

from .encoder import END, Encoder
from .files import RERANKER

# In tokens. The model could take 512 in all, but its time grows faster than the length.
_LONGEST_QUESTION, _LONGEST_PAIR = 64, 400


class LocalReranker:
    def __init__(self) -> None:
        # The fused operator is slower than the two that it replaces: without it, a text takes 12% less time.
        self._encoder = Encoder(RERANKER, disabled_optimizers=["SkipLayerNormFusion"])
        self._recent = lru_cache(maxsize=2048)(self._logit)

    def logits(self, question: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the question: from about -10 to 10."""
        asked = self._encoder.tokens(question)
        if len(asked) > _LONGEST_QUESTION:
            asked[_LONGEST_QUESTION // 2 : -_LONGEST_QUESTION // 2] = []
        return list(self._encoder.threads.map(partial(self._recent, tuple(asked)), texts))

    def _logit(self, asked: tuple[int, ...], text: str) -> float:
        pair = [*asked, END, END, *self._encoder.tokens(text)]
        return float(self._encoder.run(pair[:_LONGEST_PAIR])[0, 0])
