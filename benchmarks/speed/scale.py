"""From a file in the official format to the first training step, beside jieba alone.

python -m benchmarks.speed.scale
"""

import json
import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import tyro

from benchmarks.speed.timing import cost, seconds
from corpora.catalogue.loading import load_pairs
from corpora.text.normalise import normalise
from corpora.text.tokenizers import Words
from emoreply.reports.tables import print_table

OFFICIAL = 1_119_207

_SAMPLE = 50_000  # pairs on which the tokenizer is timed; it keeps nothing between texts


def recombined(count: int) -> list[tuple[list[str], list[str]]]:
    """Pairs of words. Each text joins halves of two real ones, so that few are repeated."""
    texts = {text for pair in load_pairs("weibo")[::3] for text in (pair.post, pair.reply)}
    cut = [words for text in sorted(texts) if len(words := Words().split(normalise(text))) > 3]
    rng = Random(0)

    def text() -> list[str]:
        one, other = rng.choice(cut), rng.choice(cut)
        return one[: len(one) // 2] + other[len(other) // 2 :]

    return [(text(), text()) for _ in range(count)]


def main(sizes: tuple[int, ...] = (230_000, OFFICIAL, 2_300_000), preset: str = "babbling") -> None:
    """The first and last sizes are `weibo`'s, and ten times that."""
    pairs = recombined(max(sizes))
    texts = ["".join(words) for pair in pairs[:_SAMPLE] for words in pair]
    pace = seconds(lambda: list(map(Words().split, texts))) / _SAMPLE

    rows = [["pairs", "jieba alone", "first run", "ratio", "memory", "second run"]]
    with TemporaryDirectory() as scratch:
        os.environ["EMOREPLY_CACHE"] = scratch
        for size in sizes:
            items = [[[" ".join(w), n % 6] for w in pair] for n, pair in enumerate(pairs[:size])]
            (path := Path(scratch, "train.json")).write_bytes(
                json.dumps(items, ensure_ascii=False).encode()
            )
            del items
            train = f"-m emoreply train --preset {preset} --data {path} --max-steps 1"
            first, second = (
                cost(f"{train} --out {scratch}/{size}-{n}", until="weights into") for n in (1, 2)
            )
            figures = (
                f"{pace * size:.0f} s",
                f"{first.seconds:.0f} s",
                f"{first.seconds / pace / size:.2f}",
            )
            rows.append(
                [f"{size:,}", *figures, f"{first.megabytes:,.0f} MB", f"{second.seconds:.1f} s"]
            )
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main)
