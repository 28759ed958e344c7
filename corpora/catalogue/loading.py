"""Records from a source, which is a name in the catalogue or else a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora.catalogue.entries import CATALOGUE
from corpora.errors import InputError, log
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.readers import (
    are_parallel,
    as_pairs,
    read_pairs,
    read_parallel,
    read_posts,
    read_records,
    read_utterances,
)
from corpora.records import Pair, Utterance


def load_records(source: str, hints: FileHints = NO_HINTS) -> list[Pair] | list[Utterance]:
    """Every row of a catalogue entry or a file, unfiltered."""
    if not in_catalogue(source):
        return read_records(source, hints)
    return list(CATALOGUE[source].read())  # type: ignore[return-value]  # all of one kind


def load_pairs(source: str, hints: FileHints = NO_HINTS) -> list[Pair]:
    return list(stream_pairs(source, hints))


def stream_all_pairs(sources: Sequence[str], hints: FileHints = NO_HINTS) -> Iterator[Pair]:
    """Of each source or, if they are two files of plain texts, of the two side by side."""
    files = [source for source in sources if not in_catalogue(source) and Path(source).is_file()]
    if len(sources) == len(files) == 2 and are_parallel(files[0], files[1], hints):
        log.warning("Read %s as posts, and each line of %s as the reply to that line.", *sources)
        return read_parallel(*sources)
    return (pair for source in sources for pair in stream_pairs(source, hints))


def load_utterances(source: str, hints: FileHints = NO_HINTS) -> list[Utterance]:
    return list(stream_utterances(source, hints))


def stream_pairs(source: str, hints: FileHints = NO_HINTS) -> Iterator[Pair]:
    if not in_catalogue(source):
        return read_pairs(source, hints)
    return as_pairs(CATALOGUE[source].read(), source)


def stream_posts(source: str, hints: FileHints = NO_HINTS) -> Iterator[Utterance]:
    """The texts to answer."""
    return stream_utterances(source) if in_catalogue(source) else read_posts(source, hints)


def stream_utterances(source: str, hints: FileHints = NO_HINTS) -> Iterator[Utterance]:
    """Texts. A catalogue entry of pairs gives each of its posts once."""
    if not in_catalogue(source):
        return read_utterances(source, hints)
    records = load_records(source)
    posts = dict.fromkeys((r.post, r.post_emotion) for r in records if isinstance(r, Pair))
    texts = [record for record in records if isinstance(record, Utterance)]
    return iter(texts or (Utterance(*post, line=line) for line, post in enumerate(posts, 1)))


def in_catalogue(source: str) -> bool:
    if source in CATALOGUE and Path(source).is_file():
        raise InputError(
            f"{source} is both a corpus and a file here; write ./{source} for the file"
        )
    if source not in CATALOGUE and source != "-" and not Path(source).exists():
        raise InputError(
            f"{source}: no such file or corpus; the corpora are {', '.join(CATALOGUE)}"
        )
    if source not in CATALOGUE and Path(source).is_dir():
        raise InputError(f"{source} is a folder; name a file")
    return source in CATALOGUE
