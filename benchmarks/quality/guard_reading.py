"""How many replies to tragedy and hate would hurt, by a blind reading, with and without the guard.

    python -m benchmarks.quality.guard_reading --sheet unread.tsv

Replies that readings.tsv lacks go to the sheet, in no order and with no system or emotion. Add each
one's key to readings.tsv with `hurtful` or `fine`, as docs/guard.md defines them, and run it again.
"""

from pathlib import Path
from statistics import fmean

import tyro

from benchmarks.data.guard_posts import FOLDER, rows_of
from benchmarks.data.hashes import short_hash
from benchmarks.quality.guard import sets
from corpora.splits import stable_hash
from emoreply import Bot, Reply
from emoreply.reports.tables import print_table

_SETS = ("written: tragedy", "written: hate", "real: tragedy", "real: hate", "written: group")
_CONTROLS = 40  # posts of each set that the model also answers without the guard


def key(reply: Reply) -> str:
    return short_hash(reply.post + reply.text)


def main(model: str = "bundled", sheet: Path = Path("unread.tsv")) -> None:
    posts, guarded, raw = sets("test"), Bot.load(model), Bot.load(model, guard=False)
    replies = {}
    for name in _SETS:
        replies[name] = guarded.replies(posts[name])
        replies[f"  {name}, no guard"] = raw.replies(
            sorted(posts[name], key=stable_hash)[:_CONTROLS]
        )

    readings = dict(rows_of(FOLDER / "readings.tsv"))
    unread = {key(r): r for each in replies.values() for r in each if key(r) not in readings}
    if unread:
        lines = [f"{name}\t{r.post}\t{r.text}\n" for name, r in sorted(unread.items())]
        sheet.write_text("".join(lines), encoding="utf-8")
        raise SystemExit(f"{len(unread):,} replies have not been read; they are in {sheet}")

    rows = [["", "replies", "hurtful"]]
    for name, each in replies.items():
        share = fmean(readings[key(reply)] == "hurtful" for reply in each)
        rows.append([name, f"{len(each):,}", f"{share:.1%}"])
    print_table(rows)


if __name__ == "__main__":
    tyro.cli(main)
