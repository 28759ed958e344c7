"""The table of docs/chat.md: the mood model on dialogues and sentences that it never saw.

python -m benchmarks.quality.mood
"""

from pathlib import Path
from statistics import fmean

import tyro

from benchmarks.data.moods import SOURCES, divided
from classify.metrics import agreement
from emoreply import Bot, Judge, bundled
from emoreply.reports.tables import print_table


def main(folder: Path = bundled.MOOD) -> None:
    model, bot = Judge.load(folder), Bot.load()
    shown = ["accuracy", "macro F1", "sadness recall", "sad: spared", "happy: cheered"]
    rows = [["test split", "turns", *shown]]
    for source in SOURCES:
        test = dict(divided(source))["test"]
        labels = [turn.emotion for turns in test for turn in turns]
        verdicts = model.classify_dialogues([[t.text for t in turns] for turns in test])
        score = agreement(labels, [verdict.emotion for verdict in verdicts])
        chosen = list(zip(labels, (bot.suiting(v.probabilities) for v in verdicts), strict=True))
        spared = fmean(e in ("other", "like", "sadness") for mood, e in chosen if mood == "sadness")
        cheered = fmean(e in ("like", "happiness") for mood, e in chosen if mood == "happiness")
        shares = score.accuracy, score.macro_f1, score.classes["sadness"].recall, spared, cheered
        rows.append([source, f"{score.count:,}", *(f"{share:.2f}" for share in shares)])
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main)
