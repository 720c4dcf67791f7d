"""Opens a zip archive of XML parts, such as a Word, PowerPoint, Excel, OpenDocument or HWPX file."""

import io
import posixpath
import zipfile
from functools import cache, lru_cache
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse

from ...errors import DocumentError

DEEPEST = 200
TOO_DEEP = f"its elements are nested more than {DEEPEST} deep. Take some tables, boxes or lists out of the others."
MOST_ELEMENTS = 5_000_000
TOO_LARGE = f"it is too large: the limit is {MOST_ELEMENTS:,} paragraphs, runs of text and their settings. Split it."


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        self._elements = 0
        self.part = cache(self._part)
        self._links = cache(self._read_links)

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self.names[name.lower()])

    def _part(self, name: str) -> Element:
        """Parse a part and remove its namespaces, which differ between versions. Link attributes keep `r:`."""
        depth = 0
        with self.open(name) as file:
            for event, element in iterparse(file, ("start", "end")):
                depth += 1 if event == "start" else -1
                if depth > DEEPEST:
                    raise DocumentError(TOO_DEEP)
                if self._elements > MOST_ELEMENTS:
                    raise DocumentError(TOO_LARGE)
                if event == "end":
                    self._elements += 1
                    element.tag = _short(element.tag)
                    if attributes := element.items():
                        element.attrib = {_short(key): value for key, value in attributes}
                    if element.tag in ("AlternateContent", "switch"):  # The same content again, for older programs.
                        del element[1:]
        root: Element = element
        return root

    def is_encrypted(self) -> bool:
        """Whether an OpenDocument or HWPX file has a password."""
        manifest = "meta-inf/manifest.xml"
        return manifest in self.names and self.part(manifest).find(".//encryption-data") is not None

    def linked(self, source: str, key: str) -> str:
        """Return the name of the part that `source` links to, by the link's id or kind, or "" if there is none."""
        return self._links(source).get(key, "")

    def linked_part(self, source: str, key: str) -> Element:
        """Return the linked part, or an empty element."""
        return self.part(name) if (name := self.linked(source, key)) else Element("")

    def _read_links(self, source: str) -> dict[str, str]:
        folder, file = posixpath.split(source)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = {}
        for link in self.part(listing) if listing.lower() in self.names else ():
            name = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/")
            if name.lower() in self.names:
                links[link.get("Id", "")] = links[posixpath.basename(link.get("Type", ""))] = name
        return links


@lru_cache(maxsize=1024)
def _short(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r:{local}" if namespace.endswith("relationships") and "officeDocument" in namespace else local


def attribute(parent: Element, path: str, name: str = "val", default: str = "") -> str:
    """Return an attribute of the first element at the path."""
    found = parent.find(path)
    return default if found is None else found.get(name, default)


def is_on(value: str | None) -> bool:
    return value not in (None, "", "0", "false", "off")


def local_name(element: Element) -> str:
    """Return the tag without its namespace, which a streamed element still has."""
    return _short(element.tag)
