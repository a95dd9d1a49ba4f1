"""A file that is being read: unpacking it within the limits on its size, and choosing among its parts."""

import bz2
import copy
import gzip
import io
import lzma
import os
import re
import shlex
import sys
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from hiddenclique.core import checks, machine, memory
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
_PACKAGING = re.compile(r"(?i)(^|/)(__MACOSX/|_SUCCESS$|_(common_)?metadata$|\.|readme|licen[sc]e|$)")


def suffix_of(path: str | os.PathLike[str]) -> str:
    """The extension that tells the format: the last one but for that of a compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", os.fspath(path).lower())).suffix


class Source(Origin):
    """The whole of one file, unpacked."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        encoding: str | None = None,
        index: int | Sequence[int] | None = None,
        joins: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.encoding = encoding
        self.indices = _as_indices(index)
        #: Whether the reader can join several sheets or members into one log.
        self._joins = joins
        #: Whether the `indices` have been spent on a choice among several parts.
        self._has_chosen = False
        #: The names of the sheets or members by their numbers, if several are to be read.
        self.chosen: dict[int, str] = {}
        #: The names of all of them, if those were chosen only on trial, and the user is asked unless they are alike.
        self.offered: Sequence[str] = ()
        self.suffix = suffix_of(path)
        self.data = _bytes_of(path)
        #: The file's own size, before any unpacking.
        self.packed = len(self.data)
        #: The names in a zip archive that is itself a format: a workbook, or NumPy's .npz.
        self.members: list[str] = []
        self._unpacked_members = 0
        with _unpacking():
            names = self._unpack()
            if names is not None:
                chosen = self.choose_parts(names)
                if len(chosen) == 1:
                    self._enter(names[chosen[0]])

    def _unpack(self) -> list[str] | None:
        """Undo a compression. For a zip archive of other files, return their names."""
        for magic, library in _COMPRESSIONS.items():
            if re.match(magic, self.data):
                self.data = self._unpacked(library.open(io.BytesIO(self.data)))
        if not self.data.startswith(b"PK\x03\x04"):
            return None
        self._archive = zipfile.ZipFile(io.BytesIO(self.data))
        self.admit(sum(member.file_size for member in self._archive.infolist()))
        names = [name for name in self._archive.namelist() if not _PACKAGING.search(name)]
        is_workbook = "[Content_Types].xml" in names or "content.xml" in names
        if is_workbook or {suffix_of(name) for name in names} == {".npy"}:
            self.members = names
            return None
        return names

    def _enter(self, name: str) -> None:
        """Become a member of the zip archive."""
        self.data = self._unpacked(self._archive.open(name))
        self.suffix = suffix_of(name)
        if self._unpack() is not None:
            raise FormatError("it is a zip archive within another: unpack it yourself")

    def member(self, name: str) -> "Source":
        """A member of the zip archive as a file of its own, from which one table is read."""
        member = copy.copy(self)
        member.notes = []
        member.chosen = {}
        member.indices = ()
        member._joins = False
        with _unpacking():
            member._enter(name)
        # Members that are compressed themselves share the archive's limit on expansion.
        self._unpacked_members += len(member.data)
        self.admit(self._unpacked_members)
        return member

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
        chosen = self._given(count) or _default_parts(count, names)
        if len(chosen) > 1:
            if self._given(count):
                raise InputError("--index takes several numbers only for tables of edges, which make one log")
            raise _choice_needed(count, names)
        index = chosen[0]
        self._note_choice(count, names, index)
        return index

    def choose_parts(self, names: Sequence[str], hidden: Collection[int] = ()) -> list[int]:
        """Which of the file's sheets or members to read. A `hidden` sheet is read only if it is asked for."""
        given = self._given(len(names))
        chosen = given or _default_parts(len(names), names, hidden)
        for i in hidden:
            if not given and i not in chosen:
                self.notes.append(f"left out the hidden sheet {shown(names[i])}, which --index {i} reads")
        if len(chosen) == 1:
            self._note_choice(len(names), names, chosen[0])
            return chosen
        if not self._joins:
            return [self.choose(len(names), names)]
        self._has_chosen = True
        self.chosen = {i: names[i] for i in chosen}
        self.offered = () if given else names
        return chosen

    def _given(self, count: int) -> list[int]:
        """The numbers of the parts that the user chose, unless they were spent on an archive around this file."""
        if count == 0:
            raise no_graph(", cut off, or of another format")
        given = [] if self._has_chosen else list(self.indices)
        if given and max(given) >= count:
            raise InputError(f"--index {max(given)} is out of range: the file's graphs are 0 to {count - 1}")
        return given

    def _note_choice(self, count: int, names: Sequence[str], index: int) -> None:
        if count > 1:
            self._has_chosen = True
            self.notes.append(shown(names[index]) if names else f"graph {index} of {count}")

    def choice_needed(self, logs: Sequence[Sequence[int]]) -> FormatError:
        """The refusal of the `offered` parts as one log. Each of the `logs` is some that have the same titles."""
        offers = [f"--index {','.join(map(str, log))} reads those with the same titles as one log" for log in logs]
        if not offers:
            offers = ["Several numbers, with commas between them, read tables with the same columns as one log"]
        return _choice_needed(len(self.offered), self.offered, offers)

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


@contextmanager
def _unpacking() -> Iterator[None]:
    """Turn the errors of the libraries that unpack into refusals."""
    try:
        yield
    except InputError:
        raise
    except EOFError:
        raise FormatError("truncated: the compressed data is cut off") from None
    except (OSError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise FormatError(f"truncated, damaged or encrypted archive: {error}") from None


def _as_indices(index: int | Sequence[int] | None) -> tuple[int, ...]:
    if index is None:
        return ()
    given = index if isinstance(index, list | tuple | range) else [index]
    return tuple(dict.fromkeys(checks.whole("--index", number) for number in given))


def _default_parts(count: int, names: Sequence[str], hidden: Collection[int] = ()) -> list[int]:
    """The only part of a file that is named for edges, or else all of them. Hidden ones count only if all are."""
    visible = [i for i in range(count) if i not in hidden] or list(range(count))
    for_edges = [i for i in visible if names and _NAMED_FOR_EDGES.search(names[i])]
    return for_edges if len(for_edges) == 1 else visible


def _choice_needed(count: int, names: Sequence[str], more_offers: Sequence[str] = ()) -> FormatError:
    offers = [f"--index {i} reads {shown(name)}" for i, name in enumerate(names[:_MOST_OFFERED])]
    noun = "parts" if names else "graphs"
    cause = f"it holds {count} {noun}: choose one with --index, from 0 to {count - 1}"
    return FormatError("\n  ".join([cause, *offers, *more_offers]))


def _admit(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLargeError(f"too large: over the limit of {MOST_BYTES:,} bytes")
    memory.require(_WORKING_COPIES * size, f"reading {size:,} bytes")
