"""Real posts are not ours to publish, so our files name each by the start of its hash."""

from collections.abc import Iterable

from corpora.catalogue.loading import load_utterances
from corpora.splits import post_hash
from corpora.text.normalise import normalise


def short_hash(post: str) -> str:
    return f"{post_hash(post):064x}"[:10]


def posts_by_hash(corpora: Iterable[str]) -> dict[str, str]:
    """The normalised posts of these corpora of the catalogue."""
    texts = sorted({normalise(row.text) for name in corpora for row in load_utterances(name)})
    return {short_hash(text): text for text in texts}
