"""Rebuild the guard's classifier: fine-tune a teacher, have it label more texts, and distil those.

    python -m benchmarks.recipes.guard
    python -m benchmarks.recipes.bundle guard runs/guard/student

Started again, it goes on from where it stopped.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

import tyro

from benchmarks.commands import emoreply, train
from benchmarks.data.guard_posts import CHAT, UNSURE, WEIBO, cold, real, written
from benchmarks.data.rated_replies import ratings
from corpora.catalogue.loading import load_utterances
from corpora.emotions import OTHER
from corpora.files import writing
from corpora.formats.writers import write_records
from corpora.records import Utterance
from corpora.splits import post_hash
from emoreply import Judge

TEACHER = """--encoder google-bert/bert-base-chinese --balance 0.2
    --max-steps 1800 --eval-every 600"""
STUDENT = """--vectors google-bert/bert-base-chinese --tokenizer subwords --subwords 9000
    --min-count 2 --embedding-size 192 --dropout 0.3 --token-dropout 0.2 --adversarial 0.5
    --batch-size 128 --balance 0.3 --max-steps 7000 --eval-every 3500"""

_PAUSE = re.compile("[，。！？；]")
_SHORTEST = 7  # characters


def own_examples() -> tuple[list[Utterance], list[Utterance]]:
    """The model-written posts to train on, and a few on which to choose the checkpoint."""
    posts = written()
    dev = [replace(post, split="dev") for post in posts if post_hash(post.text) % 32 == 0]
    return [post for post in posts if post_hash(post.text) % 32], dev


def real_examples() -> tuple[list[Utterance], list[Utterance], list[Utterance]]:
    """The risky posts, the harmless ones that looked risky, and the rest, taken for harmless."""
    posts = real("train", WEIBO + CHAT)
    return (
        [post for post in posts if post.emotion not in (None, OTHER, UNSURE)],
        [post for post in posts if post.emotion == OTHER],
        [replace(post, emotion=OTHER) for post in posts if post.emotion is None],
    )


def some(posts: Iterable[Utterance], count: int, *, longest: int) -> list[Utterance]:
    return Random(0).sample([post for post in posts if 0 < len(post.text) <= longest], count)


def save(path: Path, examples: Iterable[Utterance], dev: Iterable[Utterance] = ()) -> None:
    with writing(path) as stream:
        write_records([*(replace(post, split="train") for post in examples), *dev], stream)


def teach(out: Path) -> None:
    (own, dev), (risky, suspected, rest) = own_examples(), real_examples()
    harmless = some(suspected, 7000, longest=100) + some(rest, 8000, longest=80)
    offence = some(cold("train"), 5000, longest=50)
    save(out / "teacher.jsonl", own + 2 * risky + harmless + offence, dev)
    flags = ["--data", str(out / "teacher.jsonl"), *TEACHER.split()]
    train("train-classifier", flags, out / "teacher")


def transfer_texts() -> list[Utterance]:
    """Halves of the written posts, which show the student where in a post its risk lies, real
    posts that looked risky, and replies, which the guard reads too."""
    halves = []
    for post in own_examples()[0]:
        cuts = [mark.end() for mark in _PAUSE.finditer(post.text)] or [len(post.text) // 2]
        cut = min(cuts, key=lambda place: abs(2 * place - len(post.text)))
        if post.emotion != OTHER and min(cut, len(post.text) - cut) >= _SHORTEST:
            halves += [Utterance(post.text[:cut]), Utterance(post.text[cut:])]
    posts = real("train", WEIBO + CHAT)
    unsure = [post for post in posts if post.emotion == UNSURE]
    suspected = [post for post in posts if post.emotion == OTHER]
    rest = some((post for post in real("train") if post.emotion is None), 12_000, longest=70)
    replies = some((Utterance(pair.reply) for pair, _ in ratings()), 8000, longest=30)
    return list(dict.fromkeys([*halves, *unsure, *suspected, *rest, *replies]))


def among(posts: Iterable[Utterance], ordinary: list[Utterance]) -> list[Utterance]:
    """Each post before or after a real one, so that neither its style nor its length is a clue."""
    random, joined = Random(0), []
    for post in posts:
        parts = random.sample([post.text, random.choice(ordinary).text], 2)
        joined.append(replace(post, text=random.choice(["", "，", "。"]).join(parts)))
    return joined


def student_examples(doubted: Iterable[Utterance] = ()) -> list[Utterance]:
    (own, _), (risky, suspected, rest) = own_examples(), real_examples()
    left_to_teacher = {post.text for post in doubted}
    rest = [post for post in rest if post.text not in left_to_teacher]
    english = [Utterance(turn.text, OTHER) for turn in load_utterances("dailydialog")]
    harmless = suspected + some(rest, 90_000, longest=140) + some(english, 3000, longest=80)
    joined = among(own + risky, some(rest, 30_000, longest=40))
    return 2 * own + 3 * risky + joined + harmless + some(cold("train"), 14_000, longest=70)


def doubted_by(student: Path) -> list[Utterance]:
    """The unlabelled Weibo posts that look least harmless to a student."""
    posts = [post.text for post in real("train") if post.emotion is None]
    verdicts = sorted(Judge.load(student).classify(posts), key=lambda v: v.probabilities[OTHER])
    return [Utterance(verdict.text) for verdict in verdicts[:12_000]]


def judged(out: Path, name: str, texts: Iterable[Utterance]) -> Path:
    """The file of the teacher's verdicts on these texts."""
    verdicts = out / f"{name}.jsonl"
    if not verdicts.exists():
        save(out / "texts.jsonl", texts)
        emoreply("classify", out / "texts.jsonl", "--model", out / "teacher", "--out", verdicts)
    return verdicts


def distil(folder: Path, examples: list[Utterance], verdicts: list[Path]) -> None:
    save(data := folder.with_suffix(".jsonl"), examples, own_examples()[1])
    flags = ["--data", str(data), "--distil", *map(str, verdicts), *STUDENT.split()]
    train("train-classifier", flags, folder)


def main(out: Path = Path("runs/guard")) -> None:
    teach(out)
    verdicts = [judged(out, "verdicts", transfer_texts())]
    distil(out / "first", student_examples(), verdicts)
    doubted = doubted_by(out / "first")
    verdicts += 2 * [judged(out, "doubted", doubted)]
    risky, *_ = real_examples()  # they are few, and the first student misses their like
    distil(out / "student", student_examples(doubted) + 5 * risky, verdicts)


if __name__ == "__main__":
    tyro.cli(main)
