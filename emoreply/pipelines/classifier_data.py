"""What a classifier learns from: labelled texts, a teacher's verdicts, and unlabelled texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from corpora.catalogue.loading import load_records, load_utterances
from corpora.emotions import describe_emotions, in_order
from corpora.errors import InputError, report_skipped
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.records import Dialogue, Pair, dialogues_of
from corpora.splits import Splits, is_reserved, post_hash, split_dialogues
from corpora.text.normalise import normalise
from runtime.console import say


def labelled_splits(sources: Sequence[str], hints: FileHints = NO_HINTS) -> Splits[Dialogue]:
    if not sources:
        raise InputError("name labelled texts with --data, such as --data ecg-sentences")
    files = (load_utterances(name, hints) for name in sources)
    dialogues = [turns for utterances in files for turns in dialogues_of(utterances)]
    # Someone may have corrected the labels in a file of verdicts. Only --distil reads the rest.
    labelled = [
        [replace(turn, probabilities=None) if turn.probabilities else turn for turn in turns]
        for turns in dialogues
        if any(turn.emotion for turn in turns)
    ]
    if not labelled:
        raise InputError(f"{', '.join(sources)} has no labels; add a column named emotion")
    splits = split_dialogues(labelled)
    if not splits.train or not splits.dev:
        raise InputError(f"{len(labelled)} labelled texts leave train or dev empty; bring more")
    if not set(_emotions(splits.train)) & set(_emotions(splits.dev)):
        raise InputError("train and dev have no label in common; check the emotion column")
    kept = {id(turns) for part in splits for turns in part}
    report_skipped(
        "without a label", [d[0].line for d in dialogues if not any(t.emotion for t in d)]
    )
    report_skipped("repeated", [turns[0].line for turns in labelled if id(turns) not in kept])
    say(f"Split: {splits.describe()}.")
    say(f"Training texts: {describe_emotions(t.emotion for turns in splits.train for t in turns)}")
    return splits


def teacher_verdicts(sources: Sequence[str], splits: Splits[Dialogue]) -> list[Dialogue]:
    """Each text that a teacher has judged, as a dialogue of one turn, less any held out."""
    if not sources:
        return []
    emotions, may_train, verdicts = _emotions(splits.train), _outside(splits), []
    for source in sources:
        found = load_utterances(source, NO_HINTS.keeping(emotions))
        for verdict in found:
            if in_order(verdict.probabilities or ()) != emotions:
                raise InputError(
                    f"{source}: line {verdict.line}: --distil needs probabilities for "
                    f"{', '.join(emotions)}; write them with `emoreply classify --model TEACHER`"
                )
        kept = [[verdict] for verdict in found if may_train(normalise(verdict.text))]
        say(f"Distilling {len(kept):,} verdicts; {len(found) - len(kept):,} more are held out.")
        verdicts += kept
    return verdicts


def unlabelled_texts(sources: Sequence[str], splits: Splits[Dialogue]) -> list[str]:
    """The distinct texts, normalised, less any held out."""
    if not sources:
        return []
    texts = {
        text
        for source in sources
        for record in load_records(source)
        for text in ((record.post, record.reply) if isinstance(record, Pair) else (record.text,))
    }
    return sorted(filter(_outside(splits), set(map(normalise, texts))))


def _emotions(dialogues: Iterable[Dialogue]) -> list[str]:
    return in_order(turn.emotion for turns in dialogues for turn in turns)


def _outside(splits: Splits[Dialogue]) -> Callable[[str], bool]:
    """Tells whether a normalised text differs in more than punctuation from all held-out ones."""
    held_out = {post_hash(normalise(t.text)) for turns in splits.dev + splits.test for t in turns}
    return lambda text: post_hash(text) not in held_out and not is_reserved(text)
