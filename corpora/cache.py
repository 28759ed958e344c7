"""Results that took long to prepare, kept in the user's cache folder for the next run."""

import hashlib
import logging
import os
import pickle
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from corpora.errors import InputError, log
from corpora.files import replacing

Result = TypeVar("Result")

_WORTH_KEEPING = 5.0  # seconds of work
_KEPT = 4


def cache_folder(variable: str) -> Path:
    """The folder that this environment variable names, or else the user's cache."""
    return Path(os.environ.get(variable) or user_cache_path("emoreply")).expanduser()


def cached(prepare: Callable[[], Result], files: Iterable[Path], settings: object) -> Result:
    """What `prepare` gives and logs, which depends only on those files' content and `settings`."""
    files = list(files)
    path = cache_folder("EMOREPLY_CACHE") / "prepared" / (key := _key(files, settings))
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        if _is_ours(path):
            result, messages = pickle.loads(path.read_bytes())
            for message in (*messages, f"That was prepared before, and kept in {path.parent}"):
                log.warning("%s", message)
            path.touch()
            return result

    start, heard = time.monotonic(), BufferingHandler(10**6)
    log.addHandler(heard)
    try:
        result = prepare()
    finally:
        log.removeHandler(heard)
    if time.monotonic() - start >= _WORTH_KEEPING and _key(files, settings) == key:
        with suppress(OSError, InputError):  # the run does not need it
            _keep((result, list(map(logging.LogRecord.getMessage, heard.buffer))), path)
    return result


def _key(files: list[Path], settings: object) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for path in files:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _is_ours(path: Path) -> bool:
    """A pickle can run code, so it must be this user's own."""
    return path.exists() and (os.name == "nt" or path.stat().st_uid == os.getuid())


def _keep(entry: object, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the user's texts
    with replacing(path) as scratch, scratch.open("wb") as stream:
        pickle.dump(entry, stream, pickle.HIGHEST_PROTOCOL)
    for old in sorted(path.parent.glob("[!.]*"), key=os.path.getmtime)[:-_KEPT]:
        old.unlink()
