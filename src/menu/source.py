"""The menu on this machine's disk, read again whenever it is saved."""

import logging
import threading
from functools import cache
from pathlib import Path

from .. import samples
from ..errors import MenuError
from ..settings import settings
from .model import Menu
from .reading import read_menu
from .reading.files import menu_files, options_file

logger = logging.getLogger(__name__)


def current_menu() -> Menu:
    """The menu that HANSANG_MENU names, or the sample if it is unset. The same object until a file changes. Blocks."""
    return _watched((settings().menu or samples.MENU).expanduser().absolute()).menu()


def sample_menu() -> Menu:
    return _watched(samples.MENU).menu()


class _Watched:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._stamp: object = None
        self._last_good: Menu | None = None
        self._fault = ""

    def menu(self) -> Menu:
        with self._lock:
            # Taken before reading, so that a save made meanwhile is noticed on the next call.
            stamp = self._current_stamp()
            if stamp != self._stamp:
                self._read()
                self._stamp = stamp
            if self._last_good is None:
                raise MenuError(self._fault)
            return self._last_good

    def _current_stamp(self) -> object:
        try:
            files = filter(None, [*menu_files([self._path]), options_file([self._path])])
            return [(file, (stat := file.stat()).st_mtime_ns, stat.st_ctime_ns, stat.st_size) for file in files]
        except (MenuError, OSError) as error:
            return str(error)

    def _read(self) -> None:
        try:
            self._last_good = read_menu([self._path])
        except (MenuError, OSError) as error:
            self._fault = str(error)
            if self._last_good is not None:
                logger.error("Keeping the last good menu, since the saved one can't be read. %s", error)


_watched = cache(_Watched)
