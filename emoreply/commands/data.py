"""emoreply data"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from tyro.conf import Positional

from corpora.catalogue.downloads import data_folder
from corpora.catalogue.entries import CATALOGUE
from corpora.catalogue.loading import load_records, stream_all_pairs
from corpora.cleaning import clean_pairs, describe_skipped
from corpora.emotions import describe_emotions
from corpora.errors import InputError
from corpora.files import writing
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.writers import printable, write_records
from corpora.records import Pair, Utterance, dialogues_of
from corpora.splits import FEWEST_POSTS, Splits, post_hash, split_dialogues, split_pairs
from corpora.text.normalise import normalise
from emoreply.commands.flags import parse
from emoreply.commands.outputs import check_outputs
from emoreply.reports.tables import print_table
from gen.settings import PRESETS
from runtime.console import say


@dataclass(frozen=True)
class Options:
    """List the catalogue, describe a corpus, or write it out."""

    corpus: Positional[tuple[str, ...]] = ()
    """A file or a name from the catalogue; or several of pairs, or two parallel files."""
    out: str | None = None
    """Write every row, unfiltered, as JSON Lines to this file, or with - to standard output."""
    report: str | None = None
    """Write an HTML file with the corpus's statistics and emotion transitions."""
    files: FileHints = NO_HINTS


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "data")
    check_outputs([options.out, options.report], options.corpus)
    if not options.corpus:
        if options.out or options.report:
            raise InputError("name the corpus that --out or --report should hold")
        rows = [[name, corpus.about, corpus.terms] for name, corpus in CATALOGUE.items()]
        print_table([["name", "holds", "terms"], *rows], left=3)
        print(printable(f"Files are fetched on first use to {data_folder()} (EMOREPLY_DATA)."))
        return
    first, *more = options.corpus
    records = (
        list(stream_all_pairs(options.corpus, options.files))
        if more
        else load_records(first, options.files)
    )
    if options.out:
        with writing(options.out) as stream:
            write_records(records, stream)
            stream.flush()
        say(f"Wrote {len(records):,} records.")
    if options.out and not options.report:
        return
    pairs = [record for record in records if isinstance(record, Pair)]
    texts = [record for record in records if isinstance(record, Utterance)]
    statistics = _describe_pairs(pairs) if pairs else _describe_texts(texts)
    if options.report:
        from emoreply.reports.corpus import write_report

        write_report(", ".join(options.corpus), records, statistics, options.report)
    if not options.out:
        print_table(statistics, left=2)


def _describe_pairs(pairs: list[Pair]) -> list[list[str]]:
    kept, skipped = clean_pairs(pairs, replies_per_post=PRESETS["default"].replies_per_post)
    posts = len({post_hash(pair.post) for pair in kept})
    rows = [
        ["pairs", f"{len(pairs):,}"],
        ["reply emotions", describe_emotions(pair.emotion for pair in pairs)],
        ["post emotions", describe_emotions(pair.post_emotion for pair in pairs)],
        *(["training skips", reason] for reason in describe_skipped(skipped)),
        ["training keeps", f"{len(kept):,} pairs, with {posts:,} different posts"],
    ]
    if posts >= FEWEST_POSTS:
        rows += [
            ["split", _describe_split(kept)],
            ["post length", _describe_lengths([pair.post for pair in kept])],
            ["reply length", _describe_lengths([pair.reply for pair in kept])],
        ]
    return rows


def _describe_split(pairs: list[Pair]) -> str:
    try:
        return split_pairs(pairs).describe()
    except InputError as error:
        return str(error)


def _describe_texts(utterances: list[Utterance]) -> list[list[str]]:
    splits = split_dialogues(dialogues_of(utterances))
    turns = Splits(*([turn for turns in part for turn in turns] for part in splits))
    return [
        ["texts", f"{len(utterances):,}"],
        ["emotions", describe_emotions(utterance.emotion for utterance in utterances)],
        ["split", turns.describe() + ", without repeats"],
        ["length", _describe_lengths([normalise(utterance.text) for utterance in utterances])],
    ]


def _describe_lengths(texts: list[str]) -> str:
    return f"median {median(map(len, texts)):g} characters, longest {max(map(len, texts)):,}"
