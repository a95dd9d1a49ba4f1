"""A file that is being read: unpacking it within the limits on its size, and choosing among its parts."""

import bz2
import gzip
import io
import lzma
import os
import re
import shlex
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from hiddenclique.core import machine, memory
from hiddenclique.core.errors import FormatError, InputError, TooLargeError
from hiddenclique.io.origin import Origin, no_graph, shown
from hiddenclique.io.text import as_utf8, line_at, plain_lines

#: The most bytes that a file may hold, once unpacked.
MOST_BYTES = 1 << 33
#: A file may unpack to this many times its size. Only one that repeats a few bytes over and over packs tighter.
MOST_EXPANSION = 500
#: So many bytes do no harm, however small the file that they come from.
_ANY_EXPANSION_UP_TO = 1 << 28
#: The limits are checked each time that so many more bytes have been unpacked.
_UNPACKED_AT_ONCE = 1 << 24
#: The most parts of a file that a refusal offers by name.
_MOST_OFFERED = 20
#: Reading a file takes up to this many times its size in memory.
_WORKING_COPIES = 4
#: A format is recognised from this many bytes.
HEAD = 1 << 20

#: The options that are not switched off by `--no-` and their name.
_OPPOSITES = {"two_sided": "--one-sided", "weighted": "--unweighted"}

_COMPRESSIONS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d(1AY|\x17rE)": bz2, rb"\xfd7zXZ\0": lzma}
#: The name of a member or a sheet that holds edges.
_NAMED_FOR_EDGES = re.compile(r"(?i)(edge|link|relationship)s?(?:list)?[^/a-z]*(\.\w+)?$")
#: Members of a zip archive that are not its data.
_PACKAGING = re.compile(r"(?i)(^|/)(__MACOSX/|\.|readme|licen[sc]e|$)")


def suffix_of(path: str | os.PathLike[str]) -> str:
    """The extension that tells the format: the last one but for that of a compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", os.fspath(path).lower())).suffix


class Source(Origin):
    """The whole of one file, unpacked."""

    def __init__(
        self, path: str | os.PathLike[str], encoding: str | None = None, index: int | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.encoding = encoding
        self.index = index
        #: Whether `index` has been spent on a choice among several parts.
        self._has_chosen = False
        self.suffix = suffix_of(path)
        self.data = _bytes_of(path)
        #: The file's own size, before any unpacking.
        self.packed = len(self.data)
        #: The names in a zip archive that is itself a format: a workbook, or NumPy's .npz.
        self.members: list[str] = []
        try:
            self._unpack()
        except InputError:
            raise
        except EOFError:
            raise FormatError("truncated: the compressed data is cut off") from None
        except (OSError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise FormatError(f"truncated, damaged or encrypted archive: {error}") from None

    def _unpack(self) -> None:
        for magic, library in _COMPRESSIONS.items():
            if re.match(magic, self.data):
                self.data = self._unpacked(library.open(io.BytesIO(self.data)))
        if self.data.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(self.data))
            self.admit(sum(member.file_size for member in archive.infolist()))
            names = [name for name in archive.namelist() if not _PACKAGING.search(name)]
            is_workbook = "[Content_Types].xml" in names or "content.xml" in names
            if is_workbook or {suffix_of(name) for name in names} == {".npy"}:
                self.members = names
            else:
                name = names[self.choose(len(names), names)]
                self.data = self._unpacked(archive.open(name))
                self.suffix = suffix_of(name)

    def _unpacked(self, stream: IO[bytes]) -> bytes:
        out = io.BytesIO()
        with stream:
            while block := stream.read(_UNPACKED_AT_ONCE):
                out.write(block)
                self.admit(out.tell())
        return out.getvalue()

    @property
    def most_expanded(self) -> int:
        """The most that a file of this size may unpack to, whatever the memory."""
        return max(_ANY_EXPANSION_UP_TO, MOST_EXPANSION * self.packed)

    def admit(self, size: int, cells: str = "") -> None:
        """Refuse an unpacked size that is beyond anything real or beyond the memory. It may be that of `cells`."""
        if size > self.most_expanded:
            if cells:
                raise TooLargeError(f"too large: {cells} take {size:,} bytes, over {MOST_EXPANSION} times its size")
            raise TooLargeError(f"too large: it unpacks to over {MOST_EXPANSION} times its size; unpack it yourself")
        _admit(size)

    def most_unpacked(self) -> int:
        """The largest size that `admit` lets through."""
        return min(self.most_expanded, MOST_BYTES, memory.available() // _WORKING_COPIES)

    def decoding_room(self) -> int:
        """The memory that another process may take to decode the file."""
        return min(_WORKING_COPIES * self.most_expanded, machine.shared_room().size)

    def option(self, name: str, value: object) -> str:
        """An option as it is typed on the command line."""
        word = name.replace("_", "-")
        if value is False:
            return _OPPOSITES.get(name, f"--no-{word}")
        return f"--{word}" if value is True else f"--{word} {shlex.quote(str(value))}"

    def take_data(self) -> bytes:
        """Hand over `data`, so that it is freed as soon as the caller is done."""
        data = self.data
        self.data = b""
        return data

    @cached_property
    def decoded(self) -> bytes:
        """The text as UTF-8, with its line ends as they were written. It takes the place of `data`."""
        return as_utf8(self.take_data(), self.encoding, self.notes)

    @cached_property
    def text(self) -> bytes:
        """The text as UTF-8, with every line ended by a newline alone."""
        return plain_lines(self.decoded)

    def take(self, plain: bool = False) -> bytes:
        """Hand over `decoded`, or if `plain` then `text`, so that it is freed as soon as the caller is done."""
        text = self.text if plain else self.decoded
        self.decoded = self.text = b""
        return text

    def choose(self, count: int, names: Sequence[str] = ()) -> int:
        """Which of the file's `count` graphs, sheets or members to read. A lone one named for edges is the default."""
        if count == 0:
            raise no_graph(", cut off, or of another format")
        index = self.index
        if index is None or self._has_chosen:
            index = _default_part(count, names)
        if index >= count:
            raise InputError(f"--index {index} is out of range: the file's graphs are 0 to {count - 1}")
        if count > 1:
            self._has_chosen = True
            self.notes.append(shown(names[index]) if names else f"graph {index} of {count}")
        return index

    def check_index(self) -> None:
        """Once the file is read, refuse an `index` beyond 0 if there was nothing to choose from."""
        if not self._has_chosen:
            self.choose(1)

    def line_at(self, offset: int) -> int:
        """The number of the line that holds a byte of the text."""
        return line_at(self.text, offset)

    def lines(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, bytes]]:
        """The lines between two offsets, numbered and stripped."""
        stream = io.BytesIO(self.text if stop is None else self.text[:stop])
        stream.seek(start)
        return enumerate(map(bytes.strip, stream), self.line_at(start))

    def filled_lines(self, comments: bytes, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, bytes]]:
        """The `lines` that are neither blank nor begin with one of the `comments` characters."""
        return ((line, text) for line, text in self.lines(start, stop) if text and text[0] not in comments)


def _bytes_of(path: str | os.PathLike[str]) -> bytes:
    try:
        if os.fspath(path) == "-":
            return sys.stdin.buffer.read()
        _admit(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}") from error


def _default_part(count: int, names: Sequence[str]) -> int:
    """The only part of a file, or the only one that is named for edges."""
    if count == 1:
        return 0
    for_edges = [i for i, name in enumerate(names) if _NAMED_FOR_EDGES.search(name)]
    if len(for_edges) == 1:
        return for_edges[0]
    offers = "".join(f"\n  --index {i} reads {shown(name)}" for i, name in enumerate(names[:_MOST_OFFERED]))
    noun = "parts" if names else "graphs"
    raise FormatError(f"it holds {count} {noun}: choose one with --index, from 0 to {count - 1}{offers}")


def _admit(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLargeError(f"too large: over the limit of {MOST_BYTES:,} bytes")
    memory.require(_WORKING_COPIES * size, f"reading {size:,} bytes")
