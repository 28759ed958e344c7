"""The bytes behind a file's name: from standard input, a pipe, gzip, or a zip holding one file."""

import errno
import gzip
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from zipfile import BadZipFile, ZipFile

from corpora.errors import InputError
from corpora.files import STANDARD_STREAM

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_MEGABYTE = 2**20
_FREE, _RATIO, _MOST = 64 * _MEGABYTE, 100, 4096 * _MEGABYTE

DAMAGED = (BadZipFile, EOFError, zlib.error, LZMAError, RuntimeError, ValueError)


@contextmanager
def unpacked(source: str | Path) -> Iterator[IO[bytes]]:
    """A stream that can be read more than once. A workbook stays packed."""
    with ExitStack() as stack:
        stream: IO[bytes] = (
            sys.stdin.buffer
            if source == STANDARD_STREAM
            else stack.enter_context(Path(source).open("rb"))
        )
        if source == STANDARD_STREAM or not stream.seekable():
            copy = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        room = min(_FREE + _RATIO * stream.seek(0, os.SEEK_END), _MOST)
        try:
            if packed := _member(stream, stack):
                stream = stack.enter_context(TemporaryFile())
                _copy(packed, stream, room)
            if is_workbook(stream):
                _check_size(sum(part.file_size for part in ZipFile(stream).infolist()), room)
            elif opens_with(stream, _GZIP, _ZIP):
                raise InputError("this is an archive within an archive; unpack it")
        except (*DAMAGED, OSError) as error:
            if getattr(error, "errno", None) not in (None, errno.EINVAL):  # a seek before the start
                raise
            raise InputError("this archive is cut or damaged; copy it again") from None
        stream.seek(0)
        yield stream


def opens_with(stream: IO[bytes], *signatures: bytes) -> bool:
    stream.seek(0)
    opening = stream.read(8)
    stream.seek(0)
    return opening.startswith(signatures)


def is_workbook(stream: IO[bytes]) -> bool:
    found = opens_with(stream, _ZIP) and "xl/workbook.xml" in ZipFile(stream).namelist()
    stream.seek(0)
    return found


def _member(stream: IO[bytes], stack: ExitStack) -> IO[bytes] | gzip.GzipFile | None:
    if opens_with(stream, _GZIP):
        return gzip.GzipFile(fileobj=stream, mode="rb")
    if not opens_with(stream, _ZIP) or is_workbook(stream):
        return None
    archive = ZipFile(stream)
    files = [  # macOS adds hidden files of its own
        part
        for part in archive.infolist()
        if not part.filename.endswith("/") and not PurePosixPath(part.filename).name.startswith(".")
    ]
    if len(files) != 1:
        raise InputError(f"this zip holds {len(files)} files; unpack it, and name one")
    if files[0].flag_bits & 1:
        raise InputError("this zip has a password; unpack it")
    return stack.enter_context(archive.open(files[0]))


def _copy(packed: IO[bytes] | gzip.GzipFile, target: IO[bytes], room: int) -> None:
    while piece := packed.read(_MEGABYTE):
        _check_size(target.tell() + len(piece), room)
        target.write(piece)


def _check_size(size: int, room: int) -> None:
    if size > room:
        raise InputError(
            f"this unpacks to over {room // _MEGABYTE:,} MB, the limit for a file of its size; "
            "unpack it yourself, or save it as CSV"
        )
