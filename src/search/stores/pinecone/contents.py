"""All that must be known of a collection besides its passages."""

import json
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from dataclasses import asdict, dataclass, field

import numpy as np

from ...terms import TermIds
from ..protocol import FileRecord, Statistics


@dataclass
class Contents:
    files: dict[str, FileRecord] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    """By path, the version of the file that counts. Records of any other version are ignored."""
    holders: Counter[int] = field(default_factory=Counter)
    passages: int = 0
    length: int = 0

    def statistics(self, terms: TermIds) -> Statistics:
        holders = np.array([min(self.holders[term], self.passages) for term in terms.tolist()], np.int64)
        return Statistics(self.passages, self.average_length(), holders)

    def average_length(self) -> float:
        return self.length / max(self.passages, 1)

    def count(self, terms: TermIds, sign: int) -> None:
        """Count one passage in (1) or out (-1)."""
        self.holders.update(dict.fromkeys(terms.tolist(), sign))
        self.passages += sign
        self.length += sign * len(terms)

    def encoded(self) -> str:
        terms = sorted(term for term, holders in self.holders.items() if holders > 0)
        plain = {
            "files": [[asdict(file), self.versions[path]] for path, file in self.files.items()],
            "term_steps": np.diff(np.array(terms, np.int64), prepend=0).tolist(),
            "holders": [self.holders[term] for term in terms],
            "passages": self.passages,
            "length": self.length,
        }
        return b64encode(zlib.compress(json.dumps(plain, separators=(",", ":")).encode())).decode()

    @classmethod
    def decoded(cls, text: str) -> "Contents":
        plain = json.loads(zlib.decompress(b64decode(text)))
        terms = np.cumsum(plain["term_steps"], dtype=np.int64).tolist()
        return cls(
            {file["path"]: FileRecord(**file) for file, _ in plain["files"]},
            {file["path"]: version for file, version in plain["files"]},
            Counter(dict(zip(terms, plain["holders"], strict=True))),
            plain["passages"],
            plain["length"],
        )
