"""The table of docs/evaluation.md: generators' replies to the task's judged posts, with controls.

python -m benchmarks.replies bundled runs/babbling runs/no-emotion
"""

import random
from statistics import mean
from typing import Literal

import tyro

from benchmarks.ngram_baseline import ngram_classifier
from corpora.catalogue import load_pairs
from corpora.normalise import normalise
from corpora.records import Pair
from emoreply import Bot, Judge
from emoreply.tables import print_table
from gen.evaluation.references import References
from gen.evaluation.scores import evaluate

FIXED = {
    "like": "真不错，我很喜欢",
    "sadness": "好难过，想哭",
    "disgust": "真恶心，太无语了",
    "anger": "气死我了！",
    "happiness": "哈哈，太开心了",
}
SHUFFLES = 20


def main(models: list[str], /, half: Literal["dev", "test"] = "dev") -> None:
    rated = load_pairs(f"ecg-rated-{half}")
    posts = list(dict.fromkeys(pair.post for pair in rated))
    systems = {
        model: [Pair(r.post, r.text, r.emotion) for r in Bot.load(model).replies(posts)]
        for model in models
    }
    systems["five fixed sentences"] = [Pair(p, FIXED[e], e) for p in posts for e in FIXED]
    systems["the references"] = rated

    judge, second_opinion, references = Judge.load(), ngram_classifier(), References(rated)
    rows = [["", "judge", "n-grams", "BLEU", "wrong posts", "distinct-1", "distinct-2", "distinct"]]
    for name, replies in systems.items():
        scores = evaluate(replies, judge, references).overall
        opinions = zip(second_opinion([pair.reply for pair in replies]), replies, strict=True)
        figures = [
            scores.emotion_accuracy,
            mean(opinion == pair.emotion for opinion, pair in opinions),
            scores.bleu,
            mean(bleu_on_wrong_posts(replies, references, seed) for seed in range(SHUFFLES)),
            scores.distinct_1,
            scores.distinct_2,
            scores.distinct_replies,
        ]
        rows.append([name, *(f"{figure:.3f}" for figure in figures)])
    print_table(rows)


def bleu_on_wrong_posts(replies: list[Pair], references: References, seed: int) -> float:
    """What BLEU would be if each post's replies were given to another post."""
    posts = list(dict.fromkeys(pair.post for pair in replies))
    random.Random(seed).shuffle(posts)
    other = dict(zip(posts, posts[1:] + posts[:1], strict=True))
    moved = [Pair(normalise(other[p.post]), normalise(p.reply), p.emotion) for p in replies]
    bleu = references.bleu(moved)
    return bleu.score if bleu else 0.0


if __name__ == "__main__":
    tyro.cli(main)
