"""Flags from typed options: a command's dataclass declares them, and its docstring is the help."""

import io
import re
from collections.abc import Sequence
from contextlib import redirect_stderr
from typing import TypeVar

import tyro

from corpora.errors import InputError

Options = TypeVar("Options")

_DECORATION = re.compile(r"\x1b\[[\d;]*m|[\u2500-\u257f•]|For full helptext.*", re.DOTALL)


def parse(
    kind: type[Options], flags: Sequence[str], command: str, *, defaults: Options | None = None
) -> Options:
    try:
        with redirect_stderr(io.StringIO()) as box:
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
    except SystemExit as end:
        if not end.code:
            raise
    _, _, complaint = _DECORATION.sub("", box.getvalue()).strip().partition("\n")  # after its title
    raise InputError(f"{' '.join(complaint.split()).rstrip('.')}; see emoreply {command} --help")
