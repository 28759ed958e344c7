"""emoreply evaluate"""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tyro.conf import Positional

from corpora.catalogue.loading import load_pairs
from corpora.errors import InputError, report_skipped
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.writers import printable, write_json_lines
from corpora.records import Pair
from emoreply import bundled
from emoreply.commands.flags import parse
from emoreply.commands.outputs import check_outputs
from emoreply.reports.tables import print_comparison, print_evaluation


@dataclass(frozen=True)
class Options:
    """Score replies, from any system, for emotion, relevance, fluency and diversity."""

    replies: Positional[tuple[str, ...]]
    """Files of posts, replies and the emotions asked for. Each is compared with the first."""
    references: str | None = None
    """For BLEU: a file of pairs, or a corpus's name, such as ecg-rated."""
    judge: str = bundled.NAME
    """A classifier's folder, to judge the emotions."""
    json: bool = False
    """Print a JSON object for each file, in place of its table."""
    report: str | None = None
    """Also write an HTML file with the scores, confusions, commonest replies and samples."""
    files: FileHints = NO_HINTS


def main(flags: Sequence[str]) -> None:
    options = parse(Options, flags, "evaluate")
    check_outputs([options.report], [*options.replies, options.references])
    if not options.replies:
        raise InputError("name a file of replies to score")
    from emoreply.scorers import load_scorers
    from gen.evaluation.references import References
    from gen.evaluation.scores import ScoredReplies

    scorers = load_scorers(judge=bundled.resolve(options.judge, bundled.JUDGE))
    hints = options.files.keeping(scorers.judge.emotions)
    systems = {name: _without_repeats(load_pairs(name, hints)) for name in options.replies}
    references = load_pairs(options.references, hints) if options.references else []
    by_post = References(references)
    scored = {name: ScoredReplies(replies, scorers) for name, replies in systems.items()}
    first, results = options.replies[0], {}
    for name, replies in scored.items():
        evaluation = replies.evaluate(by_post)
        if options.references and not evaluation.overall.with_references:
            raise InputError(
                f"{name} shares no post and emotion with {options.references}; "
                "name other --references, or none"
            )
        gains = replies.gains_over(scored[first]) if name != first else {}
        results[name] = replies, evaluation, gains
        if options.json:
            record = {"file": name, **asdict(evaluation), "gains_over_first": gains or None}
            write_json_lines([record], sys.stdout)
        else:
            if name != first:
                print()
            print(printable(name))
            print_evaluation(evaluation, gains, first)
    if len(results) > 1 and not options.json:
        print()
        print_comparison({name: evaluation for name, (_, evaluation, _) in results.items()})
    if options.report:
        from emoreply.reports.evaluation import write_report

        write_report(results, options.report)


def _without_repeats(replies: list[Pair]) -> list[Pair]:
    """Answering a file of pairs repeats a post's replies once for each of its references."""
    distinct: dict[tuple[str, str, str | None], Pair] = {}
    repeats = []
    for pair in replies:
        key = pair.post, pair.reply, pair.emotion
        if key in distinct:
            repeats.append(pair.line)
        else:
            distinct[key] = pair
    report_skipped("repeating a post, emotion and reply", repeats)
    return list(distinct.values())
