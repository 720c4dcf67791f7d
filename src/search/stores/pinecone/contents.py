"""A collection's files and term statistics: everything but its passages."""

import json
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from dataclasses import asdict, dataclass, field

import numpy as np

from ...terms import TermIds
from ..protocol import FileRecord, Statistics


@dataclass
class CollectionState:
    files: dict[str, FileRecord] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """The current version of each file, by path. Records of any other version are ignored."""
    frequencies: Counter[int] = field(default_factory=Counter)
    passages: int = 0
    length: int = 0

    def statistics(self, terms: TermIds) -> Statistics:
        frequencies = np.array([min(self.frequencies[term], self.passages) for term in terms.tolist()], np.int64)
        return Statistics(self.passages, self.average_length(), frequencies)

    def average_length(self) -> float:
        return self.length / max(self.passages, 1)

    def count(self, terms: TermIds, sign: int) -> None:
        """Count one passage in (1) or out (-1)."""
        self.frequencies.update(dict.fromkeys(terms.tolist(), sign))
        self.passages += sign
        self.length += sign * len(terms)

    def encoded(self) -> str:
        terms = sorted(term for term, frequencies in self.frequencies.items() if frequencies > 0)
        plain = {
            "files": [[asdict(file), self.versions[path]] for path, file in self.files.items()],
            "term_steps": np.diff(np.array(terms, np.int64), prepend=0).tolist(),
            "holders": [self.frequencies[term] for term in terms],
            "passages": self.passages,
            "length": self.length,
        }
        return b64encode(zlib.compress(json.dumps(plain, separators=(",", ":")).encode())).decode()

    @classmethod
    def decoded(cls, text: str) -> "CollectionState":
        plain = json.loads(zlib.decompress(b64decode(text)))
        terms = np.cumsum(plain["term_steps"], dtype=np.int64).tolist()
        return cls(
            {file["path"]: FileRecord(**file) for file, _ in plain["files"]},
            {file["path"]: version for file, version in plain["files"]},
            Counter(dict(zip(terms, plain["holders"], strict=True))),
            plain["passages"],
            plain["length"],
        )
