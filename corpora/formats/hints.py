"""What a user says of a file that does not explain itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

from corpora.emotions import SYNONYMS, label_number, parse_label, usual_name
from corpora.errors import InputError
from corpora.formats.rows import column_named

HEADER_WITHIN = 10
"""Rows, which leaves room for a title."""
LEFT_OUT, TURNS = "-", "turns"


@dataclass(frozen=True, kw_only=True)
class FileHints:
    """Only for a file that does not explain itself."""

    columns: str | None = None
    """What the columns hold, by name, as post=prompt,reply=output, or in order, as -,post,reply.
    There - is one to pass over, and `turns` takes the rest of a row as a dialogue."""
    labels: str | None = None
    """The names of labels that are numbers, from 0, such as bad,good."""
    header: int | None = None
    """With --columns: the line of the header, or 0 if there is none."""
    separator: Literal["tab", "comma", "semicolon", "bar", "none"] | None = None
    """What divides the columns. With `none`, each line is one text."""
    sheet: str | None = None
    """The sheet to read, in a workbook that has several."""
    keep_labels: tuple[str, ...] = ()
    """Labels such as 难过 or joy to keep as they are, and not read as the emotions they mean."""

    def __post_init__(self) -> None:
        if self.header is not None and not (self.columns and 0 <= self.header <= HEADER_WITHIN):
            raise InputError(f"--header goes with --columns, and is from 0 to {HEADER_WITHIN}")
        parts = _listed(self.columns)
        if len({"=" in part for part in parts}) > 1:
            raise InputError(
                "--columns goes by name or by order, not both; write = in each or none"
            )
        for name in (part.partition("=")[0].strip() for part in parts):
            if not (column_named(name) or (name in (LEFT_OUT, TURNS) and name in parts)):
                raise InputError(
                    f"--columns has {name!r}; choose from post, reply, emotion, post_emotion, "
                    "text, dialogue, speaker and split, or in order also turns and -"
                )
        for name in _listed(self.labels):
            parse_label(name)

    @property
    def in_order(self) -> list[str | None]:
        """Each column's name, if --columns lists them."""
        parts = (part for part in _listed(self.columns) if "=" not in part)
        return [TURNS if part == TURNS else column_named(part) for part in parts]

    @property
    def by_name(self) -> dict[str, str]:
        """The heading of each column that --columns names, in lower case."""
        parts = (part.split("=", 1) for part in _listed(self.columns) if "=" in part)
        return {column_named(name) or "": heading.strip().lower() for name, heading in parts}

    def keeping(self, labels: Iterable[str]) -> Self:
        """For a file that goes with a model, which keeps the labels that it was trained on."""
        everyday = [label for label in labels if label in SYNONYMS]
        return replace(self, keep_labels=(*self.keep_labels, *everyday))

    def label(self, cell: object) -> str | None:
        """The name for a label in the file, or None if it is missing."""
        if self.labels and (number := label_number(cell)) is not None:
            names = _listed(self.labels)
            if not -len(names) <= number < len(names):
                raise InputError(f"--labels has no name for {number}; list one for each, from 0")
            cell = names[number]
        name = parse_label(cell)
        if name is None or name in map(parse_label, self.keep_labels):
            return name
        return usual_name(name)


def _listed(flag: str | None) -> list[str]:
    return [part.strip() for part in flag.replace("，", ",").split(",")] if flag else []


NO_HINTS = FileHints()
