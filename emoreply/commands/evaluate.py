"""emoreply evaluate"""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tyro.conf import Positional

from corpora.catalogue import load_pairs
from corpora.errors import InputError
from corpora.writers import write_json_lines
from emoreply.flags import parse
from emoreply.tables import print_evaluation
from runtime.console import printable


@dataclass(frozen=True)
class Options:
    """Score replies, from any system, for emotion, BLEU and diversity."""

    replies: Positional[tuple[str, ...]]
    """Files of posts, replies and the emotions that were asked for."""
    references: str | None = None
    """For BLEU: a file of pairs, or a corpus's name, such as ecg-rated."""
    json: bool = False
    """Print a JSON object for each file, in place of its table."""


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "evaluate")
    if not options.replies:
        raise InputError("name a file of replies to score")
    systems = {name: load_pairs(name) for name in options.replies}
    from emoreply.judge import Judge
    from gen.evaluation.references import References
    from gen.evaluation.scores import evaluate

    judge = Judge.load()
    references = References(load_pairs(options.references) if options.references else [])
    for number, (name, replies) in enumerate(systems.items()):
        evaluation = evaluate(replies, judge, references)
        if options.references and not evaluation.overall.with_references:
            raise InputError(
                f"{name} shares no post and emotion with {options.references}; "
                "name other --references, or none"
            )
        if options.json:
            write_json_lines([{"file": name, **asdict(evaluation)}], sys.stdout)
        else:
            print("\n" * bool(number) + printable(name))
            print_evaluation(evaluation)
