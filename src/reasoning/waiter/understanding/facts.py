"""Which of the owner's facts a question asks for: by its topic's words, or else by meaning."""

import numpy as np

from ....menu.model import Menu
from ....menu.queries.facts import facts_of
from ....menu.queries.vocabulary import vocabulary
from ....search.embedders import embedder
from ....text.korean import is_hangul
from ....text.normalizing import folded
from ....text.phrases import WORD, Phrases
from .cues import meanings_in
from .message import ParsedMessage

LEAST_SIMILARITY = 0.42
SHARED_WORD_BONUS = 0.12


def topic_named(said: ParsedMessage, menu: Menu) -> str | None:
    facts, asked = facts_of(menu), set(said.values("topics"))
    titles = Phrases((topic, topic) for topic in facts if topic != "name")
    named = [topic for match in titles.find_all(said.text) for topic in match.meanings]
    named += [topic for topic in facts if topic in asked or asked.intersection(meanings_in(topic, "topics"))]
    return named[0] if named else None


def topic_meant(said: ParsedMessage, menu: Menu) -> str | None:
    """Blocks. A topic that we have words for is never answered with the nearest other fact."""
    if named := topic_named(said, menu):
        return named
    texts = {
        topic: [f"{topic}: {text}" for text in fact.values()]
        for topic, fact in facts_of(menu).items()
        if topic != "name"
    }
    if asked := set(said.values("topics")):
        return next(
            (topic for topic, told in texts.items() if asked.intersection(meanings_in(" ".join(told), "topics"))), None
        )
    question, words = np.array(embedder().embed_query(said.text)), _stems(said.text)
    scores = {
        topic: max(question @ np.array(embedder().embed_query(text)) for text in (topic, *told))
        + SHARED_WORD_BONUS * len(words & _stems(" ".join(told)))
        for topic, told in texts.items()
    }
    return max((topic for topic in scores if scores[topic] >= LEAST_SIMILARITY), key=scores.__getitem__, default=None)


def _stems(text: str) -> set[str]:
    stems = (vocabulary().stems(word)[-1] for word in WORD.findall(folded(text)))
    return {stem for stem in stems if len(stem) > (1 if is_hangul(stem) else 4)}
