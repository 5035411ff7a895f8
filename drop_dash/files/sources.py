"""From a file, folder or archive to plain files on disk."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from drop_dash.files import limits
from drop_dash.files.scratch import Scratch
from drop_dash.model.problems import InputError

_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.open,
}
_DAMAGED = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_NOT_DATA = re.compile(r"(readme|licen[cs]e|copying|notice)\b|.*\.md$", re.IGNORECASE)
_MOST_LAYERS = 4


@dataclass(frozen=True)
class Source:
    """A file to read. `name` is what the user knows it by; `path` may be a temporary copy."""

    name: str
    path: Path
    # Holding the scratch keeps a temporary `path` on disk.
    scratch: Scratch | None = field(default=None, compare=False)
    is_cut_short: bool = False

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def start(self, length: int) -> bytes:
        with self.path.open("rb") as file:
            return file.read(length)


def source_at(path: str | Path) -> Source:
    try:
        path = Path(path).expanduser()
        if path.is_file() or path.is_dir():
            return Source(path.resolve().name if path.name in ("", "..") else path.name, path.absolute())
        reason = "is not a regular file; save it to disk first" if path.exists() else "does not exist"
    except (OSError, ValueError, RuntimeError) as error:
        reason = f"cannot be opened ({error})"
    raise InputError(f"{path} {reason}. Give the path of a file, a folder or an archive.")


def files_in(folder: Path) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        if _is_data(path.relative_to(folder).as_posix()) and path.is_file():
            files.append(path)
            _check_count(folder.name, len(files))
    return sorted(files)


def unpack(source: Source) -> list[Source]:
    """Every data file in `source`, uncompressed."""
    if source.path.is_dir():
        packed = [Source(f"{source.name}/{path.relative_to(source.path).as_posix()}", path)
                  for path in files_in(source.path)]  # fmt: skip
    else:
        packed = [source]
    unpacker = _Unpacker(source.name, sum(file.size for file in packed))
    try:
        found = [plain for file in packed for plain in unpacker.unpack(file, 0)]
    except InputError:
        unpacker.scratch.remove()
        raise
    if not found:
        raise InputError(f"{source.name} holds no data files. Expected JSON, CSV, Parquet or xlsx files in it.")
    return found


def is_workbook(source: Source) -> bool:
    with zipfile.ZipFile(source.path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _is_data(name: str) -> bool:
    parts = PurePosixPath(name).parts
    hidden = any(part != ".." and part.startswith((".", "__MACOSX", "~$")) for part in parts)
    return bool(parts) and not hidden and not _NOT_DATA.match(parts[-1])


def _check_count(name: str, count: int) -> None:
    if count > limits.FILES:
        raise InputError(f"{name} holds more than {limits.FILES:,} files. Name the ones to read.")


class _Unpacker:
    def __init__(self, name: str, packed_bytes: int) -> None:
        self.name = name
        self.scratch = Scratch()
        self.limit = limits.unpacked_limit(packed_bytes)
        self.written = 0
        self.members = 0

    def unpack(self, source: Source, layers: int) -> list[Source]:
        try:
            inner = list(self._open_layer(source))
        except _DAMAGED as error:
            raise InputError(
                f"{source.name} cannot be read ({error}). If it is an archive, it is damaged or cut short: "
                "copy or pack it again."
            ) from None
        if inner == [source]:
            return inner
        if layers >= _MOST_LAYERS:
            raise InputError(f"{self.name} is packed more than {_MOST_LAYERS} times over. Unpack it first.")
        if layers:
            source.path.unlink()  # our own copy of an inner archive, which may be gigabytes
        return [plain for file in inner for plain in self.unpack(file, layers + 1)]

    def _open_layer(self, source: Source) -> Iterator[Source]:
        start = source.start(512)
        opener = next((opener for magic, opener in _COMPRESSIONS.items() if start.startswith(magic)), None)
        if opener:
            with opener(source.path) as stream, suppress(EOFError):
                start = stream.read(512)
        if start[257:262] == b"ustar":
            with tarfile.open(source.path, "r|*") as tar:
                for member in tar:
                    self._check_size(self.written + member.size)
                    if self._wanted(member.name) and member.isfile():
                        yield self._copy(tar.extractfile(member), f"{source.name}/{member.name}")
                    else:
                        self.written += member.size  # skipping still has to decompress it
        elif opener:
            with opener(source.path) as stream:
                yield self._copy(stream, source.name, may_be_cut=True)
        elif start.startswith(b"PK\x03\x04") and not is_workbook(source):
            with zipfile.ZipFile(source.path) as archive:
                for entry in archive.infolist():
                    if self._wanted(entry.filename) and not entry.is_dir():
                        self._check_size(self.written + entry.file_size)
                        with archive.open(entry) as stream:
                            yield self._copy(stream, f"{source.name}/{entry.filename}")
        else:
            yield source

    def _wanted(self, name: str) -> bool:
        self.members += 1
        _check_count(self.name, self.members)
        return _is_data(name)

    def _copy(self, stream: Any, name: str, may_be_cut: bool = False) -> Source:
        source = Source(name, self.scratch.new_file(), self.scratch)
        with source.path.open("wb") as copy:
            try:
                while block := stream.read1(limits.MB):
                    self.written += len(block)
                    self._check_size(self.written)
                    copy.write(block)
            except EOFError:  # a killed job leaves this, and its whole lines are still good
                if not (may_be_cut and copy.tell()):
                    raise
                return replace(source, is_cut_short=True)
        return source

    def _check_size(self, size: int) -> None:
        if size > self.limit:
            raise InputError(
                f"{self.name} unpacks to more than {self.limit // limits.MB:,} MB, the limit for an archive "
                "of its size. If that is right, unpack it yourself and open the result."
            )
