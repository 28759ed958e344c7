"""emoreply generate"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TextIO

from tyro.conf import Positional

from corpora.catalogue.loading import stream_posts
from corpora.errors import report_skipped
from corpora.files import STANDARD_STREAM, writing
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.writers import write_records, write_submission, write_table
from corpora.records import RISKS, Pair, Utterance
from corpora.text.normalise import normalise
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.commands.outputs import check_outputs
from emoreply.commands.progress import in_parts
from emoreply.conversation.guard.settings import GUARDED, GuardSettings
from gen.settings import BATCH_SIZE, Decoding
from runtime.console import say
from runtime.settings import DeviceName, check_range

if TYPE_CHECKING:
    from emoreply.bot import Bot

_WRITERS: dict[str, Callable[[Iterable[Pair], TextIO], None]] = {
    "jsonl": partial(write_records, lines=True),
    "tsv": write_table,
    "csv": partial(write_table, separator=","),
    "ecg": write_submission,
}
_POSTS_AT_ONCE = 1000


@dataclass(frozen=True)
class Options:
    """Write replies to posts, in input order."""

    posts: Positional[str]
    """A file with a post a line, a table, JSON Lines, a corpus's name, or - for standard input."""
    out: str = STANDARD_STREAM
    """A file, or - for standard output."""
    model: str = bundled.NAME
    """`bundled`, `large`, a generator's folder, or a baseline: `fixed` or `retrieval:CORPUS`."""
    emotion: str = "all"
    """An emotion's name or id, `all` for each but `other`, or `auto` to suit the post's mood."""
    format: Literal["jsonl", "tsv", "csv", "ecg"] | None = None
    """`ecg` is the task's submission. By default `tsv` or `csv` by the extension, else `jsonl`."""
    batch_size: int = BATCH_SIZE
    """Replies searched for at once. It does not change them."""
    device: DeviceName = "auto"
    """`auto` is CUDA when present."""
    guarding: GuardSettings = GUARDED
    files: FileHints = NO_HINTS
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        check_range(self, "batch_size", least=1)


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "generate")
    check_outputs([options.out], [options.posts, options.model])
    from emoreply.bot import Bot

    bot = Bot.load(options.model, device=options.device, **vars(options.guarding))
    bot.select(options.emotion)
    posts = _filled(stream_posts(options.posts, options.files.keeping(bot.emotions)))
    usual = {".tsv": "tsv", ".csv": "csv"}.get(Path(options.out).suffix.lower(), "jsonl")
    with (
        writing(options.out) as stream,
        in_parts(posts, _POSTS_AT_ONCE, stream) as parts,
    ):
        _WRITERS[options.format or usual](_answer(bot, parts, options), stream)


def _filled(rows: Iterable[Utterance]) -> Iterator[Utterance]:
    blank = []
    for row in rows:
        if normalise(row.text):
            yield row
        else:
            blank.append(row.line)
    report_skipped("without a post", blank)


def _answer(bot: "Bot", parts: Iterable[list[Utterance]], options: Options) -> Iterator[Pair]:
    answered, guarded = 0, Counter[str]()
    for part in parts:
        replies = bot.replies(
            part, options.emotion, decoding=options.decoding, batch_size=options.batch_size
        )
        asked = (post for post in part for _ in range(len(replies) // len(part)))
        for post, reply in zip(asked, replies, strict=True):
            mood = post.emotion or reply.mood
            yield Pair(post.text, reply.text, reply.emotion, mood, post.line, reply.guard)
        guarded.update(reply.guard for reply in replies if reply.guard)
        answered += len(part)
    say(f"Answered {answered:,} posts.")
    if bot.guard:
        risks = ", ".join(f"{risk} {guarded[risk]:,}" for risk in RISKS)
        say(f"Guarded {guarded.total():,} replies" + (f": {risks}." if guarded else "."))
