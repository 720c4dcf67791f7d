"""Loads the menu from disk, and loads it again whenever its files change."""

import logging
import threading
import time
from functools import cache
from pathlib import Path

from .. import samples
from ..errors import MenuError
from ..settings import settings
from .allergen_loss import AllergenLossGuard
from .model import Menu
from .reading import read_menu
from .reading.files import menu_files, options_file
from .reading.options import read_options

logger = logging.getLogger(__name__)

REPLACING_SECONDS = 5

FileStats = dict[Path, tuple[int, int, int]]


def menu_path() -> Path:
    return (settings().menu or samples.MENU).expanduser().absolute()


def current_menu() -> Menu:
    """Return the menu that HANSANG_MENU names, or the sample if it is unset.

    It is the same object until a file changes. The call reads the disk, so keep it off the event loop.
    """
    return _watcher(menu_path()).menu()


def sample_menu() -> Menu:
    return _watcher(samples.MENU).menu()


class _MenuWatcher:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._stats: FileStats | None = None
        self._last_good: Menu | None = None
        self._error = ""
        self._guard = AllergenLossGuard()
        self._files: set[Path] = set()
        self._skip: tuple[str, ...] = ()

    def menu(self) -> Menu:
        with self._lock:
            try:
                self._refresh()
            except (MenuError, OSError) as error:
                if self._last_good is not None and str(error) != self._error:
                    logger.error("Keeping the last good menu, since the saved one can't be read. %s", error)
                self._error = str(error)
            if self._last_good is None:
                raise MenuError(self._error)
            return self._last_good

    def _refresh(self) -> None:
        # Taken before reading, so that a save made meanwhile is noticed on the next call.
        options = options_file([self._path])
        files = filter(None, [*menu_files([self._path]), options])
        stats = {file: ((stat := file.stat()).st_mtime_ns, stat.st_ctime_ns, stat.st_size) for file in files}
        if stats == self._stats or self._is_being_replaced(stats):
            return
        try:
            skip = read_options(options).skip
            # An owner who deletes a file, or lists one under skip, means to remove its allergens.
            is_deliberate = skip != self._skip or not self._files <= stats.keys()
            guard = AllergenLossGuard() if is_deliberate else self._guard
            self._last_good = guard.checked(read_menu([self._path]))
        except MenuError:
            # Not read again until it changes. An OSError, such as a lock, is tried again on the next call.
            self._stats = stats
            raise
        self._stats, self._error = stats, ""
        self._guard, self._files, self._skip = guard, set(stats), skip
        if self._last_good.problems or self._last_good.doubts:
            logger.info("The menu has warnings. See them with: hansang menu check %s", self._path)

    def _is_being_replaced(self, stats: FileStats) -> bool:
        """Return whether a file has only just disappeared.

        Some programs save a file by moving the old one away first. The menu must keep its allergens meanwhile.
        """
        gone = [file for file in self._stats or () if file not in stats]
        if not gone or self._last_good is None:
            return False
        return abs(time.time() - gone[0].parent.stat().st_mtime) < REPLACING_SECONDS


_watcher = cache(_MenuWatcher)
