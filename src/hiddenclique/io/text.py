"""A file's text: its encoding, and its lines."""

import re

from hiddenclique.core.errors import FormatError, InputError, TooLargeError

#: The most bytes that one line may hold.
LONGEST_LINE = 1 << 28
BYTE_ORDER_MARK = "\ufeff".encode()
#: Programs from the days of DOS end a text with this byte.
_END_OF_FILE = b"\x1a"
#: The encodings that need not be named, in the order of preference.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def as_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Text as UTF-8, with its line ends as they were written. The encoding is recognised unless it is given."""
    if encoding:
        data = _from_named(data, encoding)
    elif not data.isascii():
        data = _from_recognised(data, notes)
    zero = data.find(b"\0")
    if zero >= 0:
        raise FormatError(
            f"line {line_at(data, zero)} holds a zero byte, so this is no text, or it needs --encoding utf-16-le"
        )
    _check_line_lengths(data)
    return data.removeprefix(BYTE_ORDER_MARK).removesuffix(_END_OF_FILE)


def _from_named(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        line = line_at(data, getattr(error, "start", 0))
        raise FormatError(f"line {line} is not {encoding} text: name another --encoding") from None


def _from_recognised(data: bytes, notes: list[str]) -> bytes:
    import charset_normalizer

    # Lists of names look like noise to the library, so it is asked only which encodings fit.
    fits = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    possible = [name for name in _ENCODINGS for fit in fits if name in fit.could_be_from_charset]
    if not possible:
        raise FormatError("not UTF-8, UTF-16 or Windows-1252 text: if it is text, name its --encoding")
    encoding = possible[0]
    if encoding == "cp1252":
        notes.append("read as Windows-1252")
    return data if encoding == "utf_8" else fits[encoding].output()


def line_at(text: bytes, offset: int) -> int:
    """The number of the line that holds a byte."""
    return text.count(b"\n", 0, offset) + 1


def _check_line_lengths(text: bytes) -> None:
    start = 0
    while start + LONGEST_LINE < len(text):
        end = max(text.rfind(mark, start, start + LONGEST_LINE) for mark in (b"\n", b"\r"))
        if end < 0:
            raise TooLargeError(f"too large: line {line_at(text, start)} is over {LONGEST_LINE:,} bytes")
        start = end + 1


def plain_lines(text: bytes) -> bytes:
    """Text with every line ended by a newline alone, and none begun by the byte-order mark of a joined file."""
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if BYTE_ORDER_MARK[:1] in text:
        text = text.replace(b"\n" + BYTE_ORDER_MARK, b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def first_line(text: bytes, comments: bytes) -> re.Match[bytes] | None:
    """The first line that is neither blank nor begins with one of the `comments` characters."""
    return re.search(rb"(?m)^[ \t]*([^\s%b].*)\n" % re.escape(comments), text)
