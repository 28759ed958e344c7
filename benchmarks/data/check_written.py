"""Where a batch of written replies departs from written/guide.md.

python -m benchmarks.data.check_written benchmarks/data/written/*/*.txt
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import tyro

from benchmarks.data.written_replies import read
from corpora.emotions import EMOTIONS
from corpora.records import Pair
from corpora.text.normalise import letters, normalise
from gen.decoding.obscenity import is_obscene
from gen.evaluation.diversity import template

_MOST_OPENINGS = {"哈哈": 1 / 5, "唉": 1 / 6}
_MOST_ALIKE = 1 / 8
_FEWEST_QUOTING = 0.65


def faults(pairs: Sequence[Pair], *, chat: bool) -> Iterator[str]:
    """Of one emotion's pairs. Replies in a chat are shorter, and often have nothing to quote."""
    replies = [normalise(pair.reply) for pair in pairs]
    yield from (f"{reply} is obscene" for reply in replies if is_obscene(reply))
    if not (7 if chat else 10.5) <= (length := fmean(map(len, replies))) <= 16.5:
        yield f"the mean length is {length:.1f}"
    quoting = fmean(template(pair) != letters(pair.reply) for pair in pairs)
    if quoting < _FEWEST_QUOTING and not chat:
        yield f"only {quoting:.0%} reuse a word of the post"
    for opening, most in _MOST_OPENINGS.items():
        if (share := fmean(reply.startswith(opening) for reply in replies)) > most:
            yield f"{share:.0%} open with {opening}"
    counts = Counter(trigram for reply in replies for trigram in _trigrams(reply))
    for trigram, count in counts.most_common(3):
        if count > _MOST_ALIKE * len(replies):
            yield f"{count / len(replies):.0%} hold {trigram}"


def _trigrams(reply: str) -> set[str]:
    runs = (reply[start : start + 3] for start in range(len(reply) - 2))
    return set(filter(str.isalnum, runs))


def main(files: list[Path], /) -> None:
    for path in files:
        pairs = [pair for answered in read(path) for pair in answered.pairs()]
        for emotion in EMOTIONS:
            some = [pair for pair in pairs if pair.emotion == emotion]
            for fault in faults(some, chat=path.parent.name == "chat"):
                print(f"{path.name}, {emotion}: {fault}")


if __name__ == "__main__":
    tyro.cli(main)
