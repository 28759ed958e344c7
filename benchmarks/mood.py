"""Rebuild the bundled mood model, and score it on dialogues and sentences that it never saw.

python -m benchmarks.mood
python -m benchmarks.bundle mood runs/mood/model
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import fmean

import tyro

from benchmarks.commands import train
from classify.metrics import agreement
from corpora.catalogue import load_utterances
from corpora.emotions import EMOTIONS
from corpora.files import writing
from corpora.records import SPLITS, Dialogue, Utterance, dialogues_of
from corpora.splits import split_dialogues, stable_hash
from corpora.writers import write_records
from emoreply import Bot, Judge
from emoreply.tables import print_table

SOURCES = ("cped", "mpdd", "ecg-sentences", "ewect", "starter", "everyday")
FLAGS = """--vectors google-bert/bert-base-chinese --tokenizer subwords --subwords 6400
    --min-count 2 --embedding-size 96 --hidden-size 96 --window 4 --dropout 0.2
    --token-dropout 0.05 --adversarial 0 --batch-size 128 --max-length 60
    --max-steps 4800 --eval-every 800"""

_FILLERS = [
    "是啊",
    "嗯",
    "对啊",
    "真的",
    "就是这样",
    "你说呢",
    "嗯嗯",
    "是的",
    "你懂吗",
    "就今天的事",
    "没错",
    "刚知道",
    "你怎么看",
]
_REPEATS = {"starter": 1, "everyday": 4}
# Any label that is not ours or here, such as surprise, leaves its turn as mere context.
_OURS = {"fear": "sadness", "worried": "sadness", "depress": "sadness", "grateful": "like"} | {
    name: name for name in EMOTIONS
}


def labelled(source: str) -> list[Utterance]:
    """The last two sources teach that bad news, flatly told, is sad. The others seldom do."""
    if source == "everyday":
        posts = load_utterances(str(Path(__file__).with_name("everyday_moods.tsv")))
        return [turn for post in posts for turn in followed_up(post)]
    texts = load_utterances(source)
    if source != "starter":
        return texts
    _, *lines = Path(__file__).with_name("starter_moods.txt").read_text().splitlines()
    moods = (EMOTIONS[int(digit)] for digit in "".join(lines))
    return [replace(text, emotion=mood) for text, mood in zip(texts, moods, strict=True)]


def followed_up(post: Utterance) -> Dialogue:
    """A third of the messages get a second turn that says nothing, and so keeps their mood."""
    number = stable_hash(post.text)
    split = {0: "test", 1: "dev"}.get(number % 10, "train")
    texts = [post.text] + [_FILLERS[number % len(_FILLERS)]] * (number % 3 == 0)
    return [Utterance(text, post.emotion, post.text, split) for text in texts]


def divided(source: str) -> Iterator[tuple[str, list[Dialogue]]]:
    """In our six emotions. Most of `cped` is its test split, so here those two change places."""
    names = reversed(SPLITS) if source == "cped" else SPLITS
    for name, part in zip(names, split_dialogues(dialogues_of(labelled(source))), strict=True):
        ours = (
            [replace(t, emotion=_OURS.get(t.emotion or ""), split=name) for t in turns]
            for turns in part
        )
        yield name, list(ours)


def main(out: Path = Path("runs/mood")) -> None:
    corpora = {source: dict(divided(source)) for source in SOURCES}
    for source, parts in corpora.items():
        with writing(out / f"{source}.jsonl") as stream:
            repeats = parts["train"] * _REPEATS.get(source, 0)
            write_records(chain.from_iterable(chain(repeats, *parts.values())), stream)
    data = [str(out / f"{source}.jsonl") for source in SOURCES]
    train("train-classifier", ["--data", *data, *FLAGS.split()], out / "model")

    model, bot = Judge.load(out / "model"), Bot.load()
    rows = [
        [
            "test split",
            "turns",
            "accuracy",
            "macro F1",
            "sadness recall",
            "sad: spared",
            "happy: cheered",
        ]
    ]
    for source, parts in corpora.items():
        labels = [turn.emotion for turns in parts["test"] for turn in turns]
        verdicts = model.classify_dialogues([[t.text for t in turns] for turns in parts["test"]])
        score = agreement(labels, [verdict.emotion for verdict in verdicts])
        chosen = list(zip(labels, (bot.suiting(v.probabilities) for v in verdicts), strict=True))
        spared = fmean(e in ("other", "like", "sadness") for mood, e in chosen if mood == "sadness")
        cheered = fmean(e in ("like", "happiness") for mood, e in chosen if mood == "happiness")
        shares = score.accuracy, score.macro_f1, score.classes["sadness"].recall, spared, cheered
        rows.append([source, f"{score.count:,}", *(f"{share:.2f}" for share in shares)])
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main)
