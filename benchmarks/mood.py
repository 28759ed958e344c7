"""Rebuild the bundled mood model, and score it on dialogues and sentences that it never saw.

python -m benchmarks.mood
python -m benchmarks.bundle mood runs/mood/model
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tyro

from benchmarks.commands import emoreply, train
from classify.metrics import agreement
from corpora.catalogue import load_utterances
from corpora.emotions import EMOTIONS
from corpora.files import writing
from corpora.records import SPLITS, Dialogue, dialogues_of
from corpora.splits import split_dialogues
from corpora.writers import write_records
from emoreply import Bot, Judge
from emoreply.tables import print_table

SOURCES = ("cped", "mpdd", "ecg-sentences")
FLAGS = """--vectors google-bert/bert-base-chinese --tokenizer subwords --subwords 6000
    --min-count 2 --embedding-size 96 --hidden-size 96 --window 4 --dropout 0.2
    --token-dropout 0.05 --adversarial 0 --batch-size 128 --max-steps 3000 --eval-every 500"""

# Any label that is not ours or here, such as surprise, leaves its turn as mere context.
_OURS = {"fear": "sadness", "worried": "sadness", "depress": "sadness", "grateful": "like"} | {
    name: name for name in EMOTIONS
}


def divided(source: str) -> Iterator[tuple[str, list[Dialogue]]]:
    """In our six emotions. Most of `cped` is its test split, so here those two change places."""
    names = reversed(SPLITS) if source == "cped" else SPLITS
    for name, part in zip(
        names, split_dialogues(dialogues_of(load_utterances(source))), strict=True
    ):
        ours = (
            [replace(t, emotion=_OURS.get(t.emotion or ""), split=name) for t in turns]
            for turns in part
        )
        yield name, list(ours)


def main(out: Path = Path("runs/mood")) -> None:
    corpora = {source: dict(divided(source)) for source in SOURCES}
    for source, parts in corpora.items():
        with writing(out / f"{source}.jsonl") as stream:
            write_records((t for part in parts.values() for turns in part for t in turns), stream)
    emoreply("classify", "starter", "--out", out / "posts.jsonl")  # everyday posts, model-labelled
    data = [str(out / f"{source}.jsonl") for source in SOURCES]
    flags = ["--data", *data, "--distil", str(out / "posts.jsonl"), *FLAGS.split()]
    train("train-classifier", flags, out / "model")

    model, bot = Judge.load(out / "model"), Bot.load()
    rows = [["test split", "turns", "accuracy", "macro F1", "sadness recall", "sad and spared"]]
    for source, parts in corpora.items():
        labels = [turn.emotion for turns in parts["test"] for turn in turns]
        verdicts = model.classify_dialogues([[t.text for t in turns] for turns in parts["test"]])
        score = agreement(labels, [verdict.emotion for verdict in verdicts])
        sad = [v for v, label in zip(verdicts, labels, strict=True) if label == "sadness"]
        spared = sum(bot.suiting(v.probabilities) in ("other", "like", "sadness") for v in sad)
        shares = score.accuracy, score.macro_f1, score.classes["sadness"].recall, spared / len(sad)
        rows.append([source, f"{score.count:,}", *(f"{share:.2f}" for share in shares)])
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main)
