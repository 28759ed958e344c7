"""Which column is what, by its heading and by a sample of its cells. In doubt, we ask."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise
from statistics import fmean

from corpora.emotions import EMOTIONS, is_missing, is_task_emotion, label_number
from corpora.errors import InputError
from corpora.formats.hints import LEFT_OUT, FileHints
from corpora.formats.rows import COLUMNS, OWN, POSSIBLE, TEXTS, meanings, shown, split_named

Cells = Sequence[str]
"""A sample of one column."""

INPUT = "input"
"""Alpaca's second part of a post."""

_FIGURE = re.compile(r"[-+]?\d[\d\s.,:/%+eTZ年月日时分秒万-]*")  # a count, a date or a numeric id
_CODE = re.compile(r"https?://\S+|(?=.*\d)[\w:|-]{4,}", re.ASCII)
_GIVEN = -1  # a rank above any heading's own


class Kind(Enum):
    EMPTY = auto()
    FIGURES = auto()
    """Ids, dates, counts or links."""
    LABELS = auto()
    TEXT = auto()


def are_figures(cells: Cells) -> bool:
    filled = [cell.strip() for cell in cells if not is_missing(cell)]
    found = [bool(_FIGURE.fullmatch(cell) or _CODE.fullmatch(cell)) for cell in filled]
    return bool(found) and (fmean(found) >= 0.9 or _are_hashes(filled))


def _are_hashes(cells: Cells) -> bool:
    words = all(cell.isascii() and cell.isalnum() for cell in cells)
    return (
        words and len(set(cells)) > 2 and {len(cell) for cell in cells} == {max(len(cells[0]), 7)}
    )


def kind_of(cells: Cells, *, first: bool = False) -> Kind:
    """Only a `first` column is taken for serial numbers where those could be emotions' ids."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled:
        return Kind.EMPTY
    numbers = [number for number in map(label_number, filled) if number is not None]
    counting = len(numbers) == len(filled) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
    if first and counting and numbers[0] <= 1:
        return Kind.FIGURES
    if 2 * sum(map(is_task_emotion, filled)) > len(filled):
        return Kind.LABELS
    repeats = len(filled) / len(names := set(filled))
    if are_figures(filled):
        return Kind.LABELS if len(numbers) == len(filled) and repeats >= 2 else Kind.FIGURES
    words = repeats >= 2 and all(re.fullmatch(r"[!-~]+( [!-~]+)?", name) for name in names)
    chinese = repeats >= 4 and 1 < len(names) <= 12 and all(len(name) <= 2 for name in names)
    return Kind.LABELS if words or (chinese and max(map(len, names)) == 2) else Kind.TEXT


def foreign_numbers(labels: Iterable[object]) -> list[int]:
    """The labels, if they are plainly numbers for other classes than the task's six, or else []."""
    found = {label_number(label) for label in labels if label and not is_missing(str(label))}
    numbers = sorted(number for number in found if number is not None)
    from_zero = numbers == list(range(len(found))) and 1 < len(numbers) < len(EMOTIONS)
    return numbers if from_zero else []


def by_content(columns: Sequence[Cells], hints: FileHints) -> list[str | None]:
    """For a table without a header."""
    kinds = [kind_of(cells, first=not place) for place, cells in enumerate(columns)]
    if Kind.FIGURES in kinds and not hints.labels:  # beside ids, 0 and 1 may be counts or flags
        kinds = [
            Kind.FIGURES if foreign_numbers(cells) else kind
            for kind, cells in zip(kinds, columns, strict=True)
        ]
    layout = _LAYOUTS.get("".join(_LETTERS.get(kind, "") for kind in kinds))
    if len(columns) == 1:
        return ["text"]
    if not layout:
        texts = iter(("post", "reply") if kinds.count(Kind.TEXT) > 1 else ("text",))
        guess = [next(texts, LEFT_OUT) if kind is Kind.TEXT else LEFT_OUT for kind in kinds]
        turns = ""
        if kinds.count(Kind.TEXT) > 2:
            turns = f", or --columns={'-,' * kinds.index(Kind.TEXT)}turns if a row is a dialogue"
        raise InputError(
            f"cannot tell what the columns hold ({shown(cells[0] for cells in columns)}); name "
            f"each, as in --columns={','.join(guess)}{turns}, and add --header LINE if that row "
            "is a header"
        )
    names = iter(layout)
    return [next(names) if kind in _LETTERS else None for kind in kinds]


_LETTERS = {Kind.TEXT: "T", Kind.LABELS: "L"}
_LAYOUTS = {
    "T": ("text",),
    "TL": ("text", "emotion"),
    "LT": ("emotion", "text"),
    "TT": ("post", "reply"),
    "TTL": ("post", "reply", "emotion"),
    "TLT": ("post", "emotion", "reply"),
    "TLTL": ("post", "post_emotion", "reply", "emotion"),
}


def by_heading(columns: Mapping[str, Cells], hints: FileHints) -> dict[str, str]:
    """Our name for each heading, or field of a record, that is read."""
    claims: dict[str, dict[str, int]] = {}
    given = _given(columns, hints)
    for heading, cells in columns.items():
        ranks = {given[heading]: _GIVEN} if heading in given else _suited(heading, cells)
        for name, rank in ranks.items():
            if hints.by_name.get(name) != LEFT_OUT:
                claims.setdefault(name, {})[heading] = rank
    _merge_post_and_text(claims)
    names = _alpaca(claims.get("post", {}), columns)
    for name, rivals in claims.items():
        best = [heading for heading, rank in rivals.items() if rank == min(rivals.values())]
        if name in names.values():
            continue
        if len(best) > 1 and name not in ("id", "speaker"):
            raise InputError(
                f"{best[0]} and {best[1]} could each be the {name} ({_first_row(columns)}); "
                f"choose, as in --columns {name}={best[0]}"
            )
        names[best[0]] = name
    return names if {"post", "text"} & set(names.values()) else _with_a_text(names, columns)


def _given(headings: Collection[str], hints: FileHints) -> dict[str, str]:
    """The flag goes with each of a command's files, and one in our own format has no use for it."""
    spelt = {heading.strip().lower(): heading for heading in headings}
    wanted = {heading: name for name, heading in hints.by_name.items() if heading != LEFT_OUT}
    if (missing := wanted.keys() - spelt.keys()) and not is_own(headings):
        raise InputError(f"--columns names {min(missing)}, and this has {shown(headings)}")
    return {spelt[heading]: name for heading, name in wanted.items() if heading in spelt}


def is_own(headings: Iterable[str]) -> bool:
    return all(heading in (*COLUMNS, "line", "concepts") for heading in headings)


def _suited(heading: str, cells: Cells) -> dict[str, int]:
    def suits(name: str, rank: int) -> bool:
        if name in TEXTS:
            return not are_figures(cells) and (rank < POSSIBLE or kind_of(cells) is not Kind.LABELS)
        if name == "split":
            return any(map(split_named, cells)) or kind_of(cells) is Kind.EMPTY
        if name.endswith("emotion") and rank >= POSSIBLE:
            return kind_of(cells) is Kind.LABELS or not heading.isascii()
        return True

    if list(columns := meanings(heading)) == [heading] and heading in TEXTS and len(cells) < 2:
        return columns  # one reply may well be 666
    return {name: rank for name, rank in columns.items() if suits(name, rank)}


def _merge_post_and_text(claims: dict[str, dict[str, int]]) -> None:
    """They are one role. Of two columns with our very names, a reply makes it the post."""
    kept, other = ("post", "text") if "reply" in claims else ("text", "post")
    if kept in claims and other in claims and min(claims[kept].values()) <= OWN:
        claims[other] = {h: rank for h, rank in claims[other].items() if rank == _GIVEN}
    if rivals := claims.pop(other, {}) | claims.get(kept, {}):
        claims[kept] = rivals


def _alpaca(posts: Mapping[str, int], columns: Mapping[str, Cells]) -> dict[str, str]:
    """An instruction that every record has is a system prompt, and no part of the post."""
    if set(posts) != {"instruction", INPUT} or min(posts.values()) < POSSIBLE:
        return {}
    if len(set(columns["instruction"])) == 1 < len(columns[INPUT]) and all(columns[INPUT]):
        return {INPUT: "post"}
    return {"instruction": "post", INPUT: INPUT}


def _with_a_text(names: dict[str, str], columns: Mapping[str, Cells]) -> dict[str, str]:
    """No heading names one, which is plain only if there is just one column of texts."""
    texts = [
        heading
        for heading, cells in columns.items()
        if names.get(heading, "reply") == "reply" and kind_of(cells) is Kind.TEXT
    ]
    if len(texts) == 1 and len(set(columns[texts[0]])) >= min(len(columns[texts[0]]), 2):
        return names | {texts[0]: "text"}
    longest = sorted(texts or columns or ["NAME"], key=lambda h: -len("".join(columns.get(h, ()))))
    two = sorted((heading for heading in texts if heading in longest[:2]), key=names.__contains__)
    pair = f"post={two[0]},reply={two[1]} or " if len(two) == 2 else ""
    raise InputError(
        f"cannot tell which of {shown(columns)} to read ({_first_row(columns)}); name them, as in "
        f"--columns {pair}text={longest[0]}"
    )


def _first_row(columns: Mapping[str, Cells]) -> str:
    return shown(cells[0] if cells else "" for cells in columns.values())


def described(headings: Iterable[str], names: Iterable[str | None]) -> str:
    """For the line in which a command says how it read a file."""
    columns = [(shown([heading]), name) for heading, name in zip(headings, names, strict=True)]
    read = ", ".join(
        name if heading.lower() == name else f"{heading} as {name}"
        for heading, name in columns
        if name and name != "id"
    )
    others = [heading for heading, name in columns if heading and name in (None, "id")]
    more = f" and {len(others) - 8} more" if len(others) > 8 else ""
    return read + (f"; left out {', '.join(others[:8])}{more}" if others else "")
