"""Turning delimited text as people type it into strict CSV with the same lines. Quoted cells are left alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from hiddenclique.io.formats.adjacency_lists import ATTRIBUTE_WEIGHT
from hiddenclique.io.tables.arrow import strings
from hiddenclique.io.text import BYTE_ORDER_MARK, plain_lines

#: What NetworkX writes after an edge that has attributes, and after any edge. Empty braces may also be an empty list.
FILLED_ATTRIBUTES = rb"\{'[^'\r\n]*':[^\r\n]*\}"
ATTRIBUTES = rb"(?:%b|\{\})" % FILLED_ATTRIBUTES
#: What starts a remark at the end of a line, unless the format has its own marks.
REMARK = rb"#(?![^\s])"
LINE_END = re.compile(rb"\r*\n|\r|\Z")
#: The comments that are kept, from the start of each block of text.
_MOST_COMMENTS = 200
_QUOTED = rb'"(?:[^"]++|"")*+"'
_SPACE = ord(" ")
_TAB = ord("\t")
_NEWLINE = ord("\n")


class BadQuote(NamedTuple):
    """A quote that breaks the rules of CSV, on a line that is counted from 0. It may be just `unclosed`."""

    line: int
    unclosed: bool


class Tidier:
    """Removes padding, comment lines that start with one of the patterns `marks`, and `remarks` that end lines.

    `attributes` that end a line are replaced by their weight.
    """

    def __init__(self, delimiter: str, marks: Sequence[bytes], remarks: bytes, attributes: bytes) -> None:
        self.delimiter = delimiter.encode()
        by_spaces = delimiter == " "
        between = b" \t" if by_spaces else self.delimiter
        # C2 A0 is the no-break space, and EF BB BF is the byte-order mark.
        padding = rb"(?:[%b]|\xc2\xa0)*+" % b" \t".replace(self.delimiter, b"")
        cell_start = rb"(?:(?<![^%b\r\n])|(?<=\xef\xbb\xbf))%b" % (between, padding)
        comment = rb"(?<![^\r\n])[ \t]*+(?:\xef\xbb\xbf)?(?:%b)[^\r\n]*" % b"|".join(marks)
        # Where names may hold spaces, a remark at the end of a line can follow only numbers.
        before_remark = rb"(?<![ \t])" if by_spaces else rb"(?<![^\r\n])[-+.,;\d \t]*\d"
        remark = rb"(?P<row>%b)[ \t]++(?:%b)[^\r\n]*" % (before_remark, remarks)
        last_cell = rb"[%b](?P<attributes>%b) *(?![^\r\n])" % (between, attributes)
        self.quoted = re.compile(rb"%b(%b)" % (cell_start, _QUOTED))
        #: What is no cell. Quoted cells match too, so that nothing within them does.
        self.extras = re.compile(rb"%b%b|(?P<comment>%b)|%b|%b" % (cell_start, _QUOTED, comment, remark, last_cell))
        #: A text that has none of these has no extras. One slash is not enough, because dates are full of them.
        self.triggers = {b"{", b"#", *(b"//" if mark.startswith(b"//") else mark[:1] for mark in marks)}
        #: Any number of cells of strict CSV, each quoted or bare or empty, and each ended by the delimiter D or a line.
        self.strict = r'^(?:(?:"(?:[^"]|"")*"|[^"D\r\n][^D\r\n]*|)[D\r\n])*'.replace("D", delimiter)

    def tidy(self, text: bytes, comments: list[tuple[int, str]]) -> bytes:
        """The text made strict. Its first comments are added to `comments`, with their lines counted from 0."""
        if any(_holds(text, trigger) for trigger in self.triggers):
            text = self._without_extras(text, comments)
        bare = self._unpadded(text)
        if b'"' not in text:
            return bare
        had_no_padding = bare == (text.replace(b"\r\n", b"\n") if b"\r" in text else text)
        if had_no_padding:
            return text
        # A zero byte, which no text holds, stands in for each quoted cell.
        pieces = self.quoted.split(text)
        pieces[::2] = self._unpadded(b"\0".join(pieces[::2])).split(b"\0")
        return b"".join(pieces)

    def _without_extras(self, text: bytes, comments: list[tuple[int, str]]) -> bytes:
        """The text without comments and remarks, and with just the weight in place of NetworkX's attributes."""

        def replacement(found: re.Match[bytes]) -> bytes:
            if found.lastgroup == "comment":
                if len(comments) < _MOST_COMMENTS:
                    # The x stands for the comment, so that its own line counts too.
                    line = plain_lines(text[: found.start()] + b"x").count(b"\n") - 1
                    comments.append((line, found["comment"].decode().strip("\ufeff \t")))
                return b""
            if found.lastgroup == "attributes":
                weight = ATTRIBUTE_WEIGHT.search(found["attributes"])
                return self.delimiter + (weight[1] if weight else b"1")
            if found.lastgroup == "row":
                return found["row"]
            return found[0]

        return self.extras.sub(replacement, text)

    def bad_quote(self, text: bytes) -> BadQuote | None:
        """The first quote in tidy text that is misplaced or never closed. Arrow would accept either."""
        if b'"' not in text or pc.match_substring_regex(strings([text]), self.strict + "$")[0].as_py():
            return None
        # Arrow only says whether the text matches. Python finds how far, and a possessive star keeps that fast.
        good = next(re.finditer(self.strict.replace(")*", ")*+").encode(), text)).end()
        return BadQuote(line=text.count(b"\n", 0, good), unclosed=not re.match(_QUOTED, text[good:]))

    def _unpadded(self, text: bytes) -> bytes:
        """Drop the white space at both ends of each cell. Where spaces delimit, leave one between cells."""
        delimiter = self.delimiter
        text = plain_lines(text.removeprefix(BYTE_ORDER_MARK))
        if b"\xc2" in text:
            no_break_padding = rb"(?<![^\s%b])(?:\xc2\xa0)++|(?<!\xa0)(?:\xc2\xa0)++(?=[\s%b])" % (delimiter, delimiter)
            text = re.sub(no_break_padding, b" ", text)
        if delimiter == b" ":
            if b"\t" in text:
                text = text.replace(b"\t", b" ")
        elif b" " not in text and (delimiter == b"\t" or b"\t" not in text):
            return text
        elif delimiter == b"\t" and re.search(rb"\n\d+ +\d[\d. ]*\n", b"\n" + text):
            # Numbers were typed by hand into a tab-separated file, with spaces between them.
            text = re.sub(rb"(?m)^\d+ +\d[\d. ]*$", lambda row: b"\t".join(row[0].split()), text)
        return _without_blanks_at_bounds(text, ord(delimiter))


def _holds(text: bytes, mark: bytes) -> bool:
    """Whether a text holds a mark of one byte or two. Python finds one byte fast, but two far slower than NumPy."""
    if mark[:1] not in text:
        return False
    if len(mark) == 1:
        return True
    letters = np.frombuffer(text, np.uint8)
    return bool(((letters[:-1] == mark[0]) & (letters[1:] == mark[1])).any())


def _without_blanks_at_bounds(text: bytes, delimiter: int) -> bytes:
    """Text without the spaces and tabs that touch a delimiter or the end of a line."""
    # A newline before the text makes its start a bound like any other.
    letters = np.frombuffer(b"\n" + text, np.uint8)
    blank = letters == _SPACE
    if delimiter not in (_SPACE, _TAB):
        blank |= letters == _TAB
    bound = (letters == _NEWLINE) | (letters == delimiter)
    blank_after_bound = blank[1:] & bound[:-1]
    if not (blank_after_bound.any() or (blank[:-1] & bound[1:]).any()):
        return text
    if delimiter == _SPACE:
        letters = letters[1:][~blank_after_bound]
        ends_line = (letters[:-1] == _SPACE) & (letters[1:] == _NEWLINE)
        return bytes(letters[np.append(~ends_line, True)])
    # The text is runs of other letters and of blanks in turn. A run of blanks goes if it touches a cell's bound.
    starts = np.flatnonzero(np.diff(blank, prepend=True))
    touches_bound = bound[starts - 1] | bound[np.roll(starts, -1)]
    kept = ~(blank[starts] & touches_bound)
    return bytes(letters[np.repeat(kept, np.diff(starts, append=len(letters)))][1:])
