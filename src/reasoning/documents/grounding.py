"""Checks a model's answer one sentence at a time. The model gives passage numbers, and code adds the sources."""

import re
from collections.abc import Sequence
from itertools import starmap

import numpy as np

from ... import words
from ...documents.sentences import sentences
from ...search.embedders import embedder
from ...search.keywords import keywords
from ...search.mentions import share_mentioned
from ...search.reranking import logits
from ...search.results import Hit
from ...search.terms import terms
from ...settings import settings
from ...text.language import Language
from . import prompts
from .claims import count_supported, unsupported
from .layout import Layout, is_row, pieces, with_markers
from .protocol import Citation, FinalReply
from .replies import body_of, citation, not_found, source_list, with_source

MOST_CITATIONS = 5
# A claim with none of a passage's figures, few of its words and little similarity in meaning is not about it.
SHARED_WORDS, LEAST_SIMILARITY = 0.33, 0.3
MOST_COMPARED = 16

_MARKER = r"[\[【]\d{1,3}(?: ?, ?\d{1,3}){0,9}[\]】]"
_MARKERS = re.compile(rf"(?: ?{_MARKER}){{1,20}}")
_AFTER_STOP = re.compile(rf"""([.!?。]["'”’)*]{{0,3}})({_MARKERS.pattern})[.。]?""")


class CheckedAnswer:
    """Takes a model's text as it streams, and returns only the sentences that pass. Its methods block."""

    def __init__(
        self, hits: Sequence[Hit], language: Language, *, may_retry: bool, layout_words: str | None = None
    ) -> None:
        """With `may_retry`, a fault before the first good sentence holds back the rest, which may depend on it.

        `layout_words` is the question and the owner's instructions. With it, the answer keeps its lines and headings.
        Without it, the answer is one paragraph.
        """
        self.faults: list[str] = []
        """Why each sentence was dropped, for the model to read."""
        self._hits = hits
        self._language = language
        self._may_retry = may_retry
        self._citations: list[Citation] = []
        self._layout = Layout("\n".join([layout_words, *map(with_source, hits)])) if layout_words else None
        self._text = self._courtesy = self._stated = ""
        self._pending = "\n"
        self._is_partial = self._gave_up = False

    @property
    def has_begun(self) -> bool:
        return bool(self._text)

    @property
    def needs_retry(self) -> bool:
        """True if the model tried to answer and no sentence passed."""
        return self._may_retry and bool(self.faults) and not (self._text or self._gave_up)

    def add(self, text: str) -> str:
        self._pending += text
        pending = _AFTER_STOP.sub(r"\2\1", self._pending)
        *complete, (gap, last) = list(pieces(pending)) or [("", "")]
        # Until a letter follows, a full stop may yet get its marker, or be part of a date.
        if not complete or not any(map(str.isalpha, last)):
            return ""
        self._pending = gap + pending[pending.rindex(last) :]
        return "".join(starmap(self._released, complete))

    def finish(self) -> str:
        """Return the remaining checked text and the list of sources."""
        rest = "".join(starmap(self._released, pieces(_AFTER_STOP.sub(r"\2\1", self._pending))))
        if not self._text:
            return ""
        ending = source_list(self._citations, self._language)
        if self._is_partial:
            gap = "\n\n" if "\n" in self._text or is_row(self._text) else " "
            ending = gap + words.load("citations")["rest_not_found"][self._language] + ending
        self._text += ending
        return rest + ending

    def written(self, message_id: str) -> FinalReply:
        if not self._text:
            return not_found(self._language)
        return FinalReply(self._text, "answered", self._citations, message_id=message_id)

    def _released(self, gap: str, sentence: str) -> str:
        if self._layout:
            is_cited = bool(_MARKERS.search(sentence)) or prompts.NOT_FOUND in sentence
            sentence = self._layout.take(gap, sentence, is_cited=is_cited)
        if prompts.NOT_FOUND in sentence:
            self._is_partial = self._gave_up = True
            sentence = sentence.replace(prompts.NOT_FOUND, "").strip()
        claim = without_markers(sentence)
        if not any(map(str.isalnum, claim)):
            return ""
        # A marker that opens a line is a source list's, and cites nothing.
        numbers = [] if _MARKERS.match(sentence) else re.findall(r"\d+", "".join(_MARKERS.findall(sentence)))
        if _is_courtesy(claim):
            self._courtesy = f"{claim} "
            return ""
        courtesy, self._courtesy = self._courtesy, ""
        if self.faults and ((self._may_retry and not self._text) or _refers_back(claim)):
            self._is_partial |= bool(numbers)
            return ""
        cited = [self._hits[n - 1] for n in dict.fromkeys(map(int, numbers)) if 1 <= n <= len(self._hits)]
        # A small model may copy a sentence whole and give it another passage's number.
        copied = [hit for hit in self._hits if claim in sentences(hit["text"])]
        if cited and copied and not any(hit in copied for hit in cited):
            cited = copied[:1]
        markers, fault = self._checked(claim, _MARKERS.split(sentence)[-1], cited)
        if fault:
            self.faults.append(f"{sentence} ({fault})")
            self._is_partial |= bool(cited)
            return ""
        before = " "
        if self._layout:
            before = self._layout.before(claim, "\n".join(map(with_source, cited)))
        # A bare "Yes." on a line of its own stays out of the list or table that follows.
        if courtesy and "\n" in gap and self._layout:
            before, courtesy = f" {courtesy.strip()}{before}", ""
        released = f"{before if self._text else before.lstrip()}{courtesy}{with_markers(claim, markers)}"
        self._text += released
        self._stated += f" {claim}"
        return released

    def _checked(self, claim: str, tail: str, cited: list[Hit]) -> tuple[str, str]:
        """Return the markers to show for the claim, or its fault. `tail` is the text after its last marker."""
        if not cited:
            return "", prompts.UNCITED
        quotes = [(hit, quote) for hit in cited if (quote := _quote(claim, hit))]
        cells = claim.split("|") if is_row(claim) else []
        asides = (part for part in [tail, *cells] if len(keywords(part)) > 1)
        if not quotes or not all(any(_quote(part, hit) for hit in cited) for part in asides):
            return "", prompts.UNRELATED
        citations, numbered = list(self._citations), {}
        for hit, quote in quotes:
            if number := _number(citation(hit, quote), citations):
                numbered[number] = hit
        if missing := unsupported(claim, "\n".join(map(with_source, numbered.values())), self._stated):
            return "", prompts.UNSUPPORTED.format(figures=", ".join(missing))
        if not numbered:
            return "", prompts.TOO_MANY
        self._citations = citations
        return "".join(f"[{number}]" for number in sorted(numbered)), ""


def without_markers(text: str) -> str:
    return _MARKERS.sub("", text).strip()


def _refers_back(sentence: str) -> bool:
    """Tell whether it refers to the sentence before. If that was dropped, "this also applies" would mislead."""
    return any(re.search(words.load("questions")[kind], sentence) for kind in ("pointers", "continuations"))


def _is_courtesy(sentence: str) -> bool:
    plain = " ".join(re.findall(r"[\w']+", sentence.lower().replace("’", "'")))
    return any(plain in phrases for phrases in words.load("citations")["courtesies"].values())


def _number(cited: Citation, citations: list[Citation]) -> int | None:
    """Return the citation's number, and add it if there is room. If there is none, reuse one of the same passage."""
    if cited not in citations and len(citations) < MOST_CITATIONS:
        citations.append(cited)
    same = [n for n, other in enumerate(citations, 1) if {**other, "quote": ""} == {**cited, "quote": ""}]
    return citations.index(cited) + 1 if cited in citations else next(iter(same), None)


def _quote(claim: str, hit: Hit) -> str | None:
    """Return the passage's sentence that is most like the claim, or `None` if the claim is about something else."""
    # A tool's heading is the model's own arguments, which support nothing.
    body, whole = body_of(hit), with_source({**hit, "heading": ""} if "tool" in hit else hit)
    parts, claimed = body.splitlines() if hit.get("computed") else sentences(body), set(terms(claim))
    # A tool's result may be one word, and then only its description says what it is about.
    about = f"{hit.get('tool')}\n" if "tool" in hit else ""
    if share_mentioned(claim, about + whole) < SHARED_WORDS and not count_supported(claim, whole):
        asked, *vectors = np.array(embedder().embed_documents([claim, about + hit["text"], *parts[:MOST_COMPARED]]))
        if (np.array(vectors) @ asked).max() < LEAST_SIMILARITY:
            return None
    shared = {part: len(claimed.intersection(terms(part))) / max(len(claimed), 1) for part in parts}
    fits = {part: count_supported(claim, part) + 2 * share for part, share in shared.items()}
    if max(shared.values()) < SHARED_WORDS and settings().rerank:
        # It is translated or reworded, so only its meaning can tell.
        likely = sorted(fits, key=lambda part: -fits[part])[:MOST_COMPARED]
        fits = {part: fits[part] + logit / 2 for part, logit in zip(likely, logits(claim, likely), strict=True)}
    return max(fits, key=fits.__getitem__)
