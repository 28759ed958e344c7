"""Published files, fetched by URL and checked against a SHA-256."""

import csv
import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from corpora.cache import cache_folder
from corpora.errors import InputError
from corpora.files import write_bytes

DOWNLOADS = Path(__file__).with_name("downloads.tsv")


def data_folder() -> Path:
    return cache_folder("EMOREPLY_DATA")


def fetch(folder: str) -> Path:
    """A published folder's place on disk, once all its files are there and match their hashes."""
    fetch_files(folder)
    return data_folder() / folder


def fetch_files(folder: str) -> list[Path]:
    import pooch

    with DOWNLOADS.open(encoding="utf-8") as stream:
        files = [row for row in csv.DictReader(stream, delimiter="\t") if row["folder"] == folder]
    local = data_folder() / folder
    with TemporaryDirectory() as scratch:  # an archive lands there once for all its members
        for file in files:
            path = local / file["name"]
            if not path.exists():
                _download(file, path, scratch)
            elif pooch.file_hash(str(path)) != file["sha256"]:  # it may be the user's own work
                raise InputError(f"{path} is not the published file; move it away to fetch that")
    return [local / file["name"] for file in files]


def _download(file: dict[str, str], path: Path, scratch: str) -> None:
    import pooch

    member = file.get("member")
    try:
        fetched = pooch.retrieve(file["url"], None if member else file["sha256"], path=scratch)
        if member:
            with ZipFile(fetched) as archive:
                content = archive.read(member)
        else:
            content = Path(fetched).read_bytes()
        if hashlib.sha256(content).hexdigest() != file["sha256"]:
            raise ValueError
    except (OSError, ValueError, KeyError, BadZipFile) as error:
        cause = "wrong SHA-256" if type(error) is ValueError else type(error).__name__
        what = f"{member} from {file['url']}" if member else file["url"]
        raise InputError(
            f"could not fetch {what} ({cause}); save it as {path}, "
            "or point EMOREPLY_DATA at a folder that has it"
        ) from None
    write_bytes(path, content)
