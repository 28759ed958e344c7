"""emoreply ratings"""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from tyro.conf import Positional

from corpora.catalogue.loading import load_pairs
from corpora.errors import InputError
from corpora.files import write_json, writing
from corpora.formats.delimited import TAB
from corpora.formats.hints import NO_HINTS, FileHints
from corpora.formats.writers import write_json_lines
from emoreply.commands.flags import parse
from emoreply.reports.tables import print_ratings
from gen.evaluation.rating_sheets import draw_key, read_key, read_sheet, write_sheet
from runtime.console import say
from runtime.settings import check_range

USAGE = """usage: emoreply ratings write|score [--help] ...

  write  a shuffled, blind rating sheet for several systems' replies
  score  the filled sheets, by the task's rule"""


@dataclass(frozen=True)
class Write:
    """Write a blind sheet for raters, and beside it a key that they must not see."""

    replies: Positional[tuple[str, ...]]
    """A file of replies for each system."""
    out: Path
    """The sheet, as .csv or .tsv. The key takes its name, with .key.json."""
    posts: int | None = None
    """Take only the first so many posts."""
    seed: int = 0
    """Decides the order of the rows."""
    files: FileHints = NO_HINTS

    def __post_init__(self) -> None:
        check_range(self, "posts", least=1)


@dataclass(frozen=True)
class Score:
    """Score each system from filled sheets, and say how far the raters agree."""

    sheets: Positional[tuple[str, ...]]
    """A filled sheet from each rater. Rows may be left blank."""
    key: Path
    """The .key.json that was written with the sheet."""
    json: bool = False
    """Print a JSON object in place of the table."""
    files: FileHints = NO_HINTS


def main(flags: Sequence[str]) -> None:
    match flags:
        case ["write", *rest]:
            _write(parse(Write, rest, "ratings write"))
        case ["score", *rest]:
            _score(parse(Score, rest, "ratings score"))
        case [] | ["-h" | "--help"]:
            print(USAGE)
        case _:
            raise InputError("write `ratings write REPLIES... --out SHEET`, or `ratings score`")


def _write(options: Write) -> None:
    if not options.replies:
        raise InputError("name a file of replies for each system")
    key_path = options.out.with_suffix(".key.json")
    for path in (options.out, key_path):
        if path.exists():  # it may hold hours of rating
            raise InputError(f"{path} exists; name another --out")
    systems = {name: load_pairs(name, options.files) for name in options.replies}
    key = draw_key(systems, posts=options.posts, seed=options.seed)
    write_json(key_path, asdict(key))
    with writing(options.out) as stream:
        write_sheet(key, stream, separator=TAB if options.out.suffix.lower() == ".tsv" else ",")
    say(f"Wrote {len(key.items):,} rows to {options.out}. Keep {key_path} from the raters.")
    say("Under fits, put 1 if the reply is fluent and makes sense as an answer to the post, or 0.")
    say("Under shows, put 1 if it shows the emotion, or 0.")
    say("Under specific, if you wish, put 1 if it would not equally suit unrelated posts, or 0.")


def _score(options: Score) -> None:
    if not options.sheets:
        raise InputError("name a filled sheet")
    key = read_key(options.key)
    sheets = {name: read_sheet(name, key, options.files) for name in options.sheets}
    from gen.evaluation.ratings import rate_systems, rater_agreement

    for name, sheet in sheets.items():
        if len(sheet) < len(key.items):
            say(f"{name} rates {len(sheet):,} of the {len(key.items):,} rows.")
    systems, agreement = rate_systems(key, list(sheets.values())), rater_agreement(sheets)
    if options.json:
        found = {name: asdict(system) for name, system in systems.items()}
        write_json_lines(
            [{"systems": found, "agreement": list(map(asdict, agreement))}], sys.stdout
        )
    else:
        print_ratings(systems, agreement)
