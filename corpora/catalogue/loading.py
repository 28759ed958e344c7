"""Records from a source, which is a name in the catalogue or else a file."""

from collections.abc import Iterator
from pathlib import Path

from corpora.catalogue.entries import CATALOGUE
from corpora.errors import InputError
from corpora.formats.readers import read_pairs, read_records, read_utterances
from corpora.formats.sources import NO_HINTS, FileHints
from corpora.records import Pair, Utterance


def load_records(source: str, hints: FileHints = NO_HINTS) -> list[Pair] | list[Utterance]:
    """Every row of a catalogue entry or a file, unfiltered."""
    if not in_catalogue(source):
        return read_records(source, hints)
    return list(CATALOGUE[source].read())  # type: ignore[return-value]  # all of one kind


def load_pairs(source: str, hints: FileHints = NO_HINTS) -> list[Pair]:
    return list(stream_pairs(source, hints))


def load_utterances(
    source: str, hints: FileHints = NO_HINTS, *, labelled: bool = False
) -> list[Utterance]:
    return list(stream_utterances(source, hints, labelled=labelled))


def stream_pairs(source: str, hints: FileHints = NO_HINTS) -> Iterator[Pair]:
    if not in_catalogue(source):
        return read_pairs(source, hints)
    pairs = [record for record in load_records(source) if isinstance(record, Pair)]
    if not pairs:
        raise InputError(f"{source} has no replies; `emoreply data` lists the corpora of pairs")
    return iter(pairs)


def stream_utterances(
    source: str, hints: FileHints = NO_HINTS, *, labelled: bool = False
) -> Iterator[Utterance]:
    """Texts. A catalogue entry of pairs gives each of its posts once."""
    if not in_catalogue(source):
        return read_utterances(source, hints, labelled=labelled)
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
