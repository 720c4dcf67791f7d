"""The menu on this machine's disk, read again whenever it is saved."""

import logging
import threading
import time
from functools import cache
from pathlib import Path

from .. import samples
from ..errors import MenuError
from ..settings import settings
from .model import Menu
from .reading import read_menu
from .reading.files import menu_files, options_file

logger = logging.getLogger(__name__)

REPLACING_SECONDS = 5

Stamps = dict[Path, tuple[int, int, int]]


def menu_path() -> Path:
    return (settings().menu or samples.MENU).expanduser().absolute()


def current_menu() -> Menu:
    """The menu that HANSANG_MENU names, or the sample if it is unset. The same object until a file changes. Blocks."""
    return _watched(menu_path()).menu()


def sample_menu() -> Menu:
    return _watched(samples.MENU).menu()


class _Watched:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._stamps: Stamps | None = None
        self._last_good: Menu | None = None
        self._fault = ""

    def menu(self) -> Menu:
        with self._lock:
            try:
                self._refresh()
            except (MenuError, OSError) as error:
                if self._last_good is not None and str(error) != self._fault:
                    logger.error("Keeping the last good menu, since the saved one can't be read. %s", error)
                self._fault = str(error)
            if self._last_good is None:
                raise MenuError(self._fault)
            return self._last_good

    def _refresh(self) -> None:
        # Taken before reading, so that a save made meanwhile is noticed on the next call.
        files = filter(None, [*menu_files([self._path]), options_file([self._path])])
        stamps = {file: ((stat := file.stat()).st_mtime_ns, stat.st_ctime_ns, stat.st_size) for file in files}
        if stamps == self._stamps or self._is_being_replaced(stamps):
            return
        try:
            self._last_good = read_menu([self._path])
        except MenuError:
            # Not read again until it changes. An OSError, such as a lock, is tried again on the next call.
            self._stamps = stamps
            raise
        self._stamps, self._fault = stamps, ""
        if self._last_good.problems:
            logger.info("The menu has things to look at. See them with: hansang menu check %s", self._path)

    def _is_being_replaced(self, stamps: Stamps) -> bool:
        """Programs save by moving the old file away first. For that moment the menu must not lose its allergens."""
        gone = [file for file in self._stamps or () if file not in stamps]
        if not gone or self._last_good is None:
            return False
        return abs(time.time() - gone[0].parent.stat().st_mtime) < REPLACING_SECONDS


_watched = cache(_Watched)
