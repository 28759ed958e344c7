"""Flags from typed options: a command's dataclass declares them, and its docstring is the help."""

from collections.abc import Sequence
from typing import TypeVar

import tyro

Options = TypeVar("Options")


def parse(
    kind: type[Options], flags: Sequence[str], command: str, *, defaults: Options | None = None
) -> Options:
    return tyro.cli(
        kind,
        args=flags,
        prog=f"emoreply {command}",
        default=defaults or tyro.MISSING_NONPROP,
        config=(
            tyro.conf.OmitArgPrefixes,
            tyro.conf.DisallowNone,
            tyro.conf.PositionalMetavarFromFieldName,
        ),
    )
