"""The blind ratings of docs/results.md, from the grades that data/sheets/ keeps.

    python -m benchmarks.quality.sheets dev

Posts are named by `short_hash`, and so are replies, which may quote them. The raters followed
data/raters.md.
"""

import csv
from pathlib import Path

import tyro

from benchmarks import data
from benchmarks.quality.replies import Half
from emoreply.reports.tables import print_ratings
from gen.evaluation.rating_sheets import Item, Key, Rating
from gen.evaluation.ratings import rate_systems


def main(half: Half, /) -> None:
    path = Path(data.__file__).with_name("sheets") / f"{half}.tsv"
    with path.open(encoding="utf-8") as stream:
        rows = {str(n): row for n, row in enumerate(csv.DictReader(stream, delimiter="\t"))}
    items = {
        number: Item(row["post"], row["emotion"], row["reply"], row["systems"].split())
        for number, row in rows.items()
    }
    grades = {number: int(row["grade"]) for number, row in rows.items()}
    sheet = {number: Rating(min(grade, 2), grade == 3) for number, grade in grades.items()}
    systems = sorted({system for item in items.values() for system in item.systems})
    print_ratings(rate_systems(Key(systems, items), [sheet]), [])


if __name__ == "__main__":
    tyro.cli(main)
