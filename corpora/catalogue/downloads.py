"""Published files, fetched by URL and checked against a SHA-256."""

import csv
import hashlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile
from zipfile import Path as ZipPath

from corpora.cache import cache_folder
from corpora.errors import InputError, log
from corpora.files import write_bytes

DOWNLOADS = Path(__file__).with_name("downloads.tsv")

_RETRIES = 3


def data_folder() -> Path:
    return cache_folder("EMOREPLY_DATA")


def published_files() -> list[Path]:
    """Where they are kept, once they are fetched."""
    folder = data_folder()
    return [folder / file["folder"] / file["name"] for file in _listed()]


def _listed() -> list[dict[str, str]]:
    with DOWNLOADS.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def fetch(folder: str) -> Path:
    """A published folder's place on disk, once all its files are there and match their hashes."""
    fetch_files(folder)
    return data_folder() / folder


def fetch_files(folder: str) -> list[Path]:
    import pooch

    files = [row for row in _listed() if row["folder"] == folder]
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

    url, member = file["url"], file.get("member")
    name = hashlib.sha256(url.encode()).hexdigest()
    # Pooch gets no hash, since that of an archive's member is all that we know.
    downloader = pooch.Pooch(scratch, "", {name: None}, {name: url}, retry_if_failed=_RETRIES)
    pooch.get_logger().setLevel("WARNING")
    log.warning("Downloading %s", path.name)
    try:
        fetched = Path(downloader.fetch(name))
        content = ZipPath(fetched, member).read_bytes() if member else fetched.read_bytes()
        if hashlib.sha256(content).hexdigest() != file["sha256"]:
            raise ValueError("wrong SHA-256")
    except (OSError, ValueError, BadZipFile) as error:
        what = f"{member} from {url}" if member else url
        raise InputError(
            f"could not fetch {what} ({_cause(error)}); try again later, save it as {path}, "
            "or point EMOREPLY_DATA at a folder that has it"
        ) from None
    write_bytes(path, content)


def _cause(error: Exception) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"HTTP {response.status_code} {response.reason}"
    return str(error) if type(error) is ValueError else type(error).__name__


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    """Of a downloaded file, whose header is known."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        yield from csv.DictReader(stream)
