"""The project file: a project's folder as one zip."""

import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

import pyarrow.parquet as pq

from lantm_core.data.limits import MEGABYTE, check_limit
from lantm_core.errors import LantmError
from lantm_core.project.atomic import DISK_FULL, creating_folder
from lantm_core.project.project import FORMAT_VERSION, Format, Project
from lantm_core.project.store import JSON, SUFFIXES, TABLE

# Only names that we write ourselves: no part is empty, hidden, absolute or "..".
_MEMBER = re.compile(rf"(\w[\w.=+-]*/){{0,8}}\w[\w.=+-]*({'|'.join(map(re.escape, SUFFIXES))})")
_MAX_MEMBERS = 100_000


def pack(project: Project, target: Path | IO[bytes]) -> None:
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        for path in sorted(project.folder.rglob("*")):
            name = path.relative_to(project.folder).as_posix()
            if _MEMBER.fullmatch(name):
                # Parquet is compressed already, and float arrays hardly shrink.
                method = zipfile.ZIP_DEFLATED if path.suffix == JSON else zipfile.ZIP_STORED
                archive.write(path, name, method)
    project.extras.check_exists()  # last, since another tab may delete it meanwhile


def packed(project: Project) -> bytes:
    buffer = BytesIO()
    pack(project, buffer)
    return buffer.getvalue()


def file_name(project: Project) -> str:
    """Its name and K, so that a folder of downloads can be told apart."""
    name = "-".join(re.findall(r"\w+", project.name))[:60].rstrip("-") or "project"
    return f"{name}-K{project.record.settings.model.topics}.lantm"


def unpack(source: Path | IO[bytes], name: str, folder: Path) -> Project:
    """Make `folder` from a project file called `name`, but only if all of it can be read."""
    with creating_folder(folder) as staging, _reading(name), zipfile.ZipFile(source) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        _check_size(sum(member.file_size for member in members), name)
        _check_format(archive, name)
        if len(members) > _MAX_MEMBERS or not all(_MEMBER.fullmatch(m.filename) for m in members):
            raise _foreign(name)
        archive.extractall(staging, members)
        _check_tables(staging, name)
        trial = Project(staging)
        _ = trial.manifest, trial.topics
        trial.extras.read_all()
    project = Project(folder)
    project.run = trial.run
    return project


@contextmanager
def opened(path: Path) -> Iterator[Project]:
    """A project file, or the folder that `lantm train` wrote it to, as a temporary project."""
    path = path / "project.lantm" if path.is_dir() else path
    if not path.is_file():
        raise LantmError(f"{path} does not exist. Give a project.lantm from `lantm train`.")
    with tempfile.TemporaryDirectory(prefix="lantm-") as scratch:
        yield unpack(path, path.name, Path(scratch) / "project")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except LantmError:
        raise
    except Exception as error:  # zip, Parquet, safetensors and JSON each fail in their own ways
        if isinstance(error, OSError) and error.errno in DISK_FULL:
            raise  # the disk's fault, not the file's
        raise LantmError(
            f"{name} is damaged or cut short, or is not a LANTM project. "
            "Download or copy the .lantm file again."
        ) from error


def _foreign(name: str) -> LantmError:
    return LantmError(
        f"{name} is a zip, but not a LANTM project. Choose a .lantm file from the "
        "Export page or from `lantm train`."
    )


def _check_format(archive: zipfile.ZipFile, name: str) -> None:
    if "manifest.json" not in archive.namelist():
        raise _foreign(name)
    with archive.open("manifest.json") as manifest:
        version = Format.model_validate_json(manifest.read(MEGABYTE)).version
    if version > FORMAT_VERSION:
        raise LantmError(
            f"{name} was saved by a newer LANTM Explorer (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade to open it."
        )


def _check_tables(folder: Path, name: str) -> None:
    """Parquet compresses too, so its tables are measured before they are read."""
    size = 0
    for path in folder.rglob(f"*{TABLE}"):
        table = pq.read_metadata(path)
        stored = sum(table.row_group(i).total_byte_size for i in range(table.num_row_groups))
        size += max(stored, 8 * table.num_rows * table.num_columns)
    _check_size(size, name)


def _check_size(size: int, name: str) -> None:
    check_limit("unpacked_mb", size / MEGABYTE, f"{name} unpacks to {size / MEGABYTE:,.0f} MB")
