"""A file's bytes and text, and the limits on them."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from hiddenclique.core import machine, memory
from hiddenclique.core.errors import FormatError, InputError, TooLargeError
from hiddenclique.io.origin import Origin, flag, shown

#: The most bytes that a file may hold, once unpacked, and that one line may hold.
MOST_BYTES, LONGEST_LINE = 1 << 33, 1 << 28
#: A file may unpack to this many times its size. Only one that repeats a few bytes over and over packs tighter.
MOST_EXPANSION, _ANY_EXPANSION_UP_TO = 500, 1 << 28
#: Reading a file takes up to this many times its size in memory.
_WORKING_COPIES = 4
#: A format is recognised from this many bytes.
HEAD = 1 << 20

_COMPRESSIONS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d(1AY|\x17rE)": bz2, rb"\xfd7zXZ\0": lzma}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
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
        self.encoding, self.index, self.suffix, self.chosen = encoding, index, suffix_of(path), False
        try:
            if os.fspath(path) == "-":
                self.data = sys.stdin.buffer.read()
            else:
                _admit(Path(path).stat().st_size)
                self.data = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror or error}") from error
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
            if {"[Content_Types].xml", "content.xml"} & set(names) or {suffix_of(name) for name in names} == {".npy"}:
                self.members = names
            else:
                name = names[self.choose(len(names), names)]
                self.data, self.suffix = self._unpacked(archive.open(name)), suffix_of(name)

    def _unpacked(self, stream: IO[bytes]) -> bytes:
        out = io.BytesIO()
        with stream:
            while block := stream.read(1 << 24):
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
        return flag(name, value)

    @cached_property
    def decoded(self) -> bytes:
        """The text as UTF-8, with its line ends as they were written."""
        text, self.data = self.data, b""
        if self.encoding:
            try:
                text = text.decode(self.encoding).encode()
            except LookupError:
                raise InputError(f"--encoding {self.encoding!r} is not a known text encoding") from None
            except UnicodeError as error:
                line = text.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise FormatError(f"line {line} is not {self.encoding} text: name another --encoding") from None
        elif not text.isascii():
            import charset_normalizer

            # Lists of names look like noise to the library, so it is asked only which encodings fit.
            fits = charset_normalizer.from_bytes(
                text, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
            )
            if not (names := [name for name in _ENCODINGS for fit in fits if name in fit.could_be_from_charset]):
                raise FormatError("not UTF-8, UTF-16 or Windows-1252 text: if it is text, name its --encoding")
            self.notes += ["read as Windows-1252"] * (names[0] == "cp1252")
            text = fits[names[0]].output() if names[0] != "utf_8" else text
        if (zero := text.find(b"\0")) >= 0:
            line = text.count(b"\n", 0, zero) + 1
            raise FormatError(f"line {line} holds a zero byte, so this is no text, or it needs --encoding utf-16-le")
        _check_line_lengths(text)
        return text.removeprefix("\ufeff".encode()).removesuffix(b"\x1a")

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
        index = None if self.chosen else self.index
        if count == 0:
            raise FormatError("no graph in it: the file is empty, cut off, or of another format")
        edges = [
            i
            for i, name in enumerate(names)
            if re.search(r"(?i)(edge|link|relationship)s?(?:list)?[^/a-z]*(\.\w+)?$", name)
        ]
        index = edges[0] if index is None and len(edges) == 1 else index
        if index is None and count > 1:
            each = "".join(f"\n  --index {i} reads {shown(name)}" for i, name in enumerate(names[:20]))
            noun = "parts" if names else "graphs"
            raise FormatError(f"it holds {count} {noun}: choose one with --index, from 0 to {count - 1}{each}")
        if (index or 0) >= count:
            raise InputError(f"--index {index} is out of range: the file's graphs are 0 to {count - 1}")
        self.chosen |= count > 1
        self.notes += [shown(names[index or 0]) if names else f"graph {index} of {count}"] * (count > 1)
        return index or 0

    def line_at(self, offset: int) -> int:
        """The number of the line that holds a byte of the text."""
        return self.text.count(b"\n", 0, offset) + 1

    def lines(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, bytes]]:
        """The lines between two offsets, numbered and stripped."""
        stream = io.BytesIO(self.text if stop is None else self.text[:stop])
        stream.seek(start)
        return enumerate(map(bytes.strip, stream), self.line_at(start))


def plain_lines(text: bytes) -> bytes:
    """Text with every line ended by a newline alone, and none begun by the byte-order mark of a joined file."""
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\xef" in text:
        text = text.replace("\n\ufeff".encode(), b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def first_line(text: bytes, comments: bytes) -> re.Match[bytes] | None:
    """The first line that is neither blank nor begins with one of the `comments` characters."""
    return re.search(rb"(?m)^[ \t]*([^\s%b].*)\n" % re.escape(comments), text)


def _check_line_lengths(text: bytes) -> None:
    start = 0
    while start + LONGEST_LINE < len(text):
        end = max(text.rfind(mark, start, start + LONGEST_LINE) for mark in (b"\n", b"\r"))
        if end < 0:
            raise TooLargeError(f"too large: line {text.count(10, 0, start) + 1} is over {LONGEST_LINE:,} bytes")
        start = end + 1


def _admit(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLargeError(f"too large: over the limit of {MOST_BYTES:,} bytes")
    memory.require(_WORKING_COPIES * size, f"reading {size:,} bytes")
