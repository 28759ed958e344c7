"""How much of a normalised reply is taken from its post. Punctuation does not count."""

from corpora.normalise import letters
from corpora.records import Pair

_ECHO = 0.9


def is_echo(pair: Pair) -> bool:
    """Whether nine in ten of the reply's characters are the post's."""
    reply, post = letters(pair.reply), set(pair.post)
    return bool(reply) and sum(letter in post for letter in reply) >= _ECHO * len(reply)


def frame(pair: Pair) -> str:
    """The reply without each run of two or more characters that the post has too."""
    reply, post = letters(pair.reply), letters(pair.post)
    offered = {post[start : start + 2] for start in range(len(post) - 1)}
    starts = {start for start in range(len(reply) - 1) if reply[start : start + 2] in offered}
    return "".join(c for n, c in enumerate(reply) if n not in starts and n - 1 not in starts)
