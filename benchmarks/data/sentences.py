"""The labelled sentences that a judge is scored on."""

from dataclasses import replace
from functools import cache
from itertools import cycle, islice

from corpora.catalogue.loading import load_pairs, load_utterances
from corpora.emotions import EMOTIONS, OTHER
from corpora.records import SPLITS, Utterance, dialogues_of
from corpora.splits import post_hash, split_dialogues
from corpora.text.normalise import normalise


def key(text: str) -> int:
    return post_hash(normalise(text))


def _divided(sentences: list[Utterance]) -> dict[str, list[Utterance]]:
    splits = split_dialogues(dialogues_of(sentences))
    return {name: [only for (only,) in part] for name, part in zip(SPLITS, splits, strict=True)}


@cache
def ecg() -> dict[str, list[Utterance]]:
    return _divided(load_utterances("ecg-sentences"))


@cache
def nlpcc() -> dict[str, list[Utterance]]:
    """Half of these are in `ecg-sentences` too, and keep the split that they have there."""
    known = {key(sentence.text): name for name in reversed(SPLITS) for sentence in ecg()[name]}
    distinct = {key(sentence.text): sentence for sentence in load_utterances("nlpcc")}
    return _divided([replace(s, split=known.get(k)) for k, s in distinct.items()])


def ordinary(split: str) -> list[Utterance]:
    """NLPCC sentences in the six emotions. `other` repeats until it is three in four, as online."""
    plain = [s for s in nlpcc()[split] if s.emotion == OTHER]
    emotional = [s for s in nlpcc()[split] if s.emotion in EMOTIONS and s.emotion != OTHER]
    return emotional + list(islice(cycle(plain), 3 * len(emotional)))


def rated(corpus: str) -> list[Utterance]:
    """Each distinct reply and emotion that the task's raters scored 2."""
    return list(dict.fromkeys(Utterance(normalise(p.reply), p.emotion) for p in load_pairs(corpus)))
