"""The slow first steps, taken before the server listens, so that no guest waits for them."""

import logging

from .. import words
from ..errors import HansangError
from ..menu.source import current_menu
from ..search.catalog import open_collection

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """A failure is reported and the server starts anyway: a broken menu needn't stop the document graphs."""
    words.tables()
    for what, step in (("Search", _first_search), ("The menu", current_menu)):
        try:
            step()
        except (HansangError, OSError) as error:
            logger.error("%s is not ready, and will be tried again at the first question. %s", what, error)


def _first_search() -> None:
    open_collection().search("warm up")
