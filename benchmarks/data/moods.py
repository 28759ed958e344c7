"""The mood model's dialogues and sentences, in our six emotions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.data.written_replies import Answered, written
from corpora.catalogue.loading import load_utterances
from corpora.emotions import EMOTIONS
from corpora.records import SPLITS, Dialogue, Utterance, dialogues_of
from corpora.splits import split_dialogues, split_of, stable_hash

SOURCES = ("cped", "mpdd", "ecg-sentences", "ewect", "starter", "everyday", "posts", "chat")

_POSTS = 21_506
_TURNS = 2
_FILLERS = [
    "是啊", "嗯", "对啊", "真的", "就是这样", "你说呢", "嗯嗯", "是的", "你懂吗", "就今天的事",
    "没错", "刚知道", "你怎么看",
]  # fmt: skip
# Any label that is not ours or here, such as surprise, leaves its turn as mere context.
_OURS = {"fear": "sadness", "worried": "sadness", "depress": "sadness", "grateful": "like"} | {
    name: name for name in EMOTIONS
}


def labelled(source: str) -> list[Utterance]:
    """The last four sources teach that bad news, flatly told, is sad. The others seldom do."""
    if source == "posts":
        return [Utterance(each.post, each.best) for each in written(source)[:_POSTS]]
    if source == "chat":
        return changing_subject(written(source))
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
    split = split_of(number)
    texts = [post.text] + [_FILLERS[number % len(_FILLERS)]] * (number % 3 == 0)
    return [Utterance(text, post.emotion, post.text, split) for text in texts]


def changing_subject(lines: list[Answered]) -> list[Utterance]:
    """Unrelated lines as short dialogues, which teach that a mood does not outlast other news."""
    turns, places = [], Counter[str]()
    for line in sorted(lines, key=lambda line: stable_hash(line.post)):
        split = split_of(stable_hash(line.post))
        turns.append(Utterance(line.post, line.best, str(places[split] // _TURNS), split))
        places[split] += 1
    return sorted(turns, key=lambda turn: turn.split or "")


def divided(source: str) -> Iterator[tuple[str, list[Dialogue]]]:
    """In our six emotions. Most of `cped` is its test split, so here those two change places."""
    names = reversed(SPLITS) if source == "cped" else SPLITS
    for name, part in zip(names, split_dialogues(dialogues_of(labelled(source))), strict=True):
        ours = (
            [replace(t, emotion=_OURS.get(t.emotion or ""), split=name) for t in turns]
            for turns in part
        )
        yield name, list(ours)
