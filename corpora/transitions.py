"""How often a post in each emotion is answered in each, and the reply that this suggests."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from corpora.emotions import OTHER, find_emotion, in_order, usual_name
from corpora.errors import InputError
from corpora.files import write_json
from corpora.records import Pair

FILE = "transitions.json"

_HURTFUL = ("anger", "disgust", "happiness")  # to someone who is sad
_MAYBE_SAD = 0.15  # a probability; a missed sadness costs more than a needless kindness
_MIRRORING = 3  # standard errors by which another emotion must beat sharing the mood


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

    def choose(self, mood: Mapping[str, float], emotions: Sequence[str]) -> str:
        """Of `emotions`, the one that the likeliest `mood` raises most above its usual share.

        The commonest would be the same after every mood.
        """
        felt = max(mood, key=mood.__getitem__)
        gentle = [name for name in emotions if usual_name(name) not in _HURTFUL]
        if not gentle:
            raise InputError(
                f"this model could hurt a sad user with {', '.join(emotions)}; name one"
            )

        after = Counter(self.counts.get(find_emotion(felt, list(self.counts)) or felt))
        mirrored, usual = find_emotion(felt, emotions), Counter[str]()
        for row in self.counts.values():
            usual.update(row)

        def excess(name: str) -> float:
            expected = after.total() * usual[name] / max(usual.total(), 1)
            errors = (after[name] - expected) / max(expected, 1) ** 0.5
            return errors + _MIRRORING * (name == mirrored)

        allowed = emotions
        if sum(p for name, p in mood.items() if usual_name(name) == "sadness") >= _MAYBE_SAD:
            # Praise can jar too.
            allowed = [name for name in gentle if usual_name(name) != "like"] or gentle
        return max(sorted(allowed, key=lambda name: usual_name(name) != OTHER), key=excess)
