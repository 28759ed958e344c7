"""How often a post in each emotion is answered in each."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from corpora.emotions import in_order
from corpora.files import write_json
from corpora.records import Pair

FILE = "transitions.json"


@dataclass(frozen=True)
class Transitions:
    counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By the post's emotion, and then the reply's."""

    @classmethod
    def count(cls, pairs: Iterable[Pair]) -> Self:
        seen = Counter((p.post_emotion, p.emotion) for p in pairs if p.post_emotion and p.emotion)
        moods, emotions = (in_order(pair[side] for pair in seen) for side in (0, 1))
        return cls({mood: {name: seen[mood, name] for name in emotions} for mood in moods})

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Empty for a model that was stored without them."""
        stored = json.loads((folder / FILE).read_bytes()) if (folder / FILE).exists() else {}
        return cls({m: {e: abs(int(n)) for e, n in row.items()} for m, row in stored.items()})

    def save(self, folder: Path) -> None:
        write_json(folder / FILE, self.counts)
