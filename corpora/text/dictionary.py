"""jieba's segmenter and dictionary. Reading all of that takes as long as importing torch, so the
words that open with a character are read when a text first holds it."""

from collections.abc import Iterable
from functools import cache
from warnings import catch_warnings

TOTAL = 60_101_967
"""Of the counts in jieba 0.42's dictionary."""


class Dictionary:
    def __init__(self) -> None:
        import numpy as np  # not at the top, so that `--help` does without it

        with catch_warnings(action="ignore"):  # of its use of pkg_resources
            import jieba

        # A segmenter of our own: other code's `jieba.add_word` does not change it, and it loads no
        # cache from the shared temporary folder.
        self._segmenter = jieba.Tokenizer()
        self._segmenter.total, self._segmenter.initialized = TOTAL, True
        with self._segmenter.get_dict_file() as stream:
            self._text = "\n" + stream.read().decode().strip() + "\n"
        codes = np.frombuffer(self._text.encode("utf-32-le"), np.uint32)
        self._breaks = np.flatnonzero(codes == ord("\n"))
        initials = codes[self._breaks[:-1] + 1]
        self._lines = initials.argsort(kind="stable")
        self._initials = initials[self._lines].astype(np.int64)
        self._read: set[str] = set()
        self.entries: dict[str, tuple[int, str]] = {}
        """A word's count and part of speech. Any word that `cut` has given is here, if listed."""

    def cut(self, text: str) -> Iterable[str]:
        if not self._read.issuperset(text):
            for initial in set(text) - self._read:
                self._read_words(initial)
        return self._segmenter.cut(text)

    def _read_words(self, initial: str) -> None:
        first, last = self._initials.searchsorted([ord(initial), ord(initial) + 1])
        lines, counts = self._lines[first:last], self._segmenter.FREQ
        for start, end in zip(
            self._breaks[lines].tolist(), self._breaks[lines + 1].tolist(), strict=True
        ):
            word, count, part = self._text[start:end].split()
            counts[word] = int(count)
            self.entries[word] = counts[word], part
            for length in range(1, len(word)):  # jieba finds words by their openings
                counts.setdefault(word[:length], 0)
        self._read.add(initial)


@cache
def dictionary() -> Dictionary:
    return Dictionary()
