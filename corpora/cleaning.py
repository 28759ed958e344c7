"""From pairs as read to pairs fit to train on, with an account of every row left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from corpora.errors import counted
from corpora.parallel import by_parts
from corpora.records import Pair
from corpora.splits import is_reserved
from corpora.text.normalise import normalise


def clean_pairs(
    pairs: Sequence[Pair], *, replies_per_post: int
) -> tuple[list[Pair], dict[str, list[Pair]]]:
    """The normalised pairs that are kept, and the others under the reason for leaving them out."""
    # In dialogues, most texts are both a reply and the next pair's post.
    texts = list(dict.fromkeys(text for pair in pairs for text in (pair.post, pair.reply)))
    normal = dict(zip(texts, chain.from_iterable(by_parts(_trainable, texts)), strict=True))
    kept: dict[tuple[str, str, str | None], Pair] = {}
    skipped: dict[str, list[Pair]] = defaultdict(list)
    replies: Counter[tuple[str, str | None]] = Counter()
    for pair in pairs:
        post, reply = normal[pair.post], normal[pair.reply]
        if post == "" or reply == "":
            skipped["without a post or a reply"].append(pair)
        elif post is None or reply is None:
            skipped["holding an ecg-rated post"].append(pair)
        elif (post, reply, pair.emotion) in kept:
            skipped["repeated"].append(pair)
        elif replies[post, pair.emotion] >= replies_per_post:
            skipped[f"past {replies_per_post} replies to one post"].append(pair)
        else:
            kept[post, reply, pair.emotion] = Pair(
                post, reply, pair.emotion, pair.post_emotion, pair.line, split=pair.split
            )
            replies[post, pair.emotion] += 1
    return list(kept.values()), dict(skipped)


def _trainable(texts: Sequence[str]) -> list[str | None]:
    """Normalised, or None if no model may train on it."""
    return [None if is_reserved(text) else text for text in map(normalise, texts)]


def describe_skipped(skipped: dict[str, list[Pair]]) -> list[str]:
    """A line for each reason, with where the first such rows are."""
    return [counted(reason, [pair.line for pair in pairs]) for reason, pairs in skipped.items()]
