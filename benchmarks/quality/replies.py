"""The automatic measures of docs/results.md: replies to the task's judged posts, beside controls.

python -m benchmarks.quality.replies bundled fixed retrieval:weibo retrieval:starter
"""

from collections.abc import Mapping
from statistics import mean
from typing import Literal

import tyro

from benchmarks.data.sentences import ecg
from benchmarks.quality.classifier_baselines import ngram_classifier
from benchmarks.quality.controls import controls
from corpora.catalogue.loading import load_pairs
from corpora.records import Pair
from corpora.text.normalise import normalise
from emoreply import Bot, Decoding
from emoreply.reports.tables import print_table
from emoreply.scorers import load_scorers
from gen.evaluation.references import References
from gen.evaluation.scores import ScoredReplies

Half = Literal["dev", "test"]

_COLUMNS = {
    "proxy": "proxy",
    "emotion": "emotion_accuracy",
    "relevance": "relevance",
    "fluency": "fluency",
    "distinct": "distinct_frames",
    "echo": "echo",
    "obscenity": "obscenity",
    "BLEU": "bleu",
}
_USUAL = Decoding()


def rated(half: Half) -> list[Pair]:
    pairs = load_pairs(f"ecg-rated-{half}")
    return list(
        dict.fromkeys(Pair(normalise(p.post), normalise(p.reply), p.emotion) for p in pairs)
    )


def answers(model: str, half: Half, decoding: Decoding = _USUAL) -> list[Pair]:
    posts = dict.fromkeys(pair.post for pair in rated(half))
    replies = Bot.load(model, guard=False).replies(posts, decoding=decoding)
    return [Pair(reply.post, reply.text, reply.emotion) for reply in replies]


def print_scores(systems: Mapping[str, list[Pair]], half: Half) -> None:
    scorers, second_opinion = load_scorers(), ngram_classifier(ecg()["train"])
    references = References(rated(half))
    rows = [["", *_COLUMNS, "emotion by n-grams"]]
    for name, replies in systems.items():
        scores = ScoredReplies(replies, scorers).evaluate(references).overall
        opinions = zip(second_opinion([pair.reply for pair in replies]), replies, strict=True)
        figures = [getattr(scores, measure) for measure in _COLUMNS.values()]
        figures.append(mean(opinion == pair.emotion for opinion, pair in opinions))
        rows.append([name, *(f"{figure:.3f}" for figure in figures)])
    print_table(rows)


def main(models: list[str], /, half: Half = "dev") -> None:
    systems = {model: answers(model, half) for model in models}
    print_scores(systems | {"the rated replies": rated(half)} | controls(rated(half)), half)


if __name__ == "__main__":
    tyro.cli(main)
