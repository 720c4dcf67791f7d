"""The slow first steps, taken before the server listens, so that no guest waits for them."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from .. import words
from ..errors import HansangError
from ..menu.allergens import hear
from ..menu.guest import Guest
from ..menu.queries.catalog import catalog_of
from ..menu.source import current_menu
from ..reasoning.documents.claims import unsupported
from ..reasoning.documents.intents import intents_of as document_intents_of
from ..reasoning.model import ChatModel
from ..reasoning.waiter.understanding.intents import intents_of
from ..search.catalog import open_collection
from ..settings import settings

logger = logging.getLogger(__name__)
NOT_READY = "%s is not ready, and will be tried again at the first question. %s"


def warm_up() -> None:
    """A failure is reported and the server starts anyway: a broken menu needn't stop the document graphs."""
    words.load_all()
    # Side by side, since loading the embedding model leaves the interpreter free.
    with ThreadPoolExecutor() as pool:
        steps = {"Search": pool.submit(_first_search), "The menu": pool.submit(_first_order)}
        steps["The safety screen"] = pool.submit(_first_screening)
        if settings().mode == "generative":
            steps["The model"] = pool.submit(ChatModel().prepare)
    for what, step in steps.items():
        try:
            step.result()
        except (HansangError, OSError) as error:
            logger.error(NOT_READY, what, error)
    # While the server listens: the first time this downloads the reranker, and the waiter doesn't need it.
    threading.Thread(target=_first_reranking, name="warm-up", daemon=True).start()


def _first_search() -> None:
    open_collection().search("warm up", method="dense")
    document_intents_of("hello")
    unsupported("5 days", "3 May")


def _first_reranking() -> None:
    try:
        open_collection().search("warm up")
    except (HansangError, OSError) as error:
        logger.error(NOT_READY, "The reranker", error)


def _first_screening() -> None:
    intents_of("hello")


def _first_order() -> None:
    hear("I am allergic to shrimp", Guest())
    catalog_of(current_menu())
