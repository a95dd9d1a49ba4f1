"""Turning delimited text as people type it into strict CSV with the same lines. Quoted cells are left alone."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from hiddenclique.io.formats.adjacency_lists import ATTRIBUTE_WEIGHT
from hiddenclique.io.source import plain_lines
from hiddenclique.io.tables.arrow import strings

#: What NetworkX writes after an edge.
ATTRIBUTES = rb"\{(?:'[^\r\n]*)?\}"
REMARK = rb"#(?![^\s])"
LINE_END = re.compile(rb"\r*\n|\r|\Z")
#: The comments that are kept, from the start of each block of text.
_MOST_COMMENTS = 200
_QUOTED = rb'"(?:[^"]++|"")*+"'
_SPACE, _TAB, _NEWLINE = b" \t\n"


class Tidier:
    """Removes padding, comment lines that start with one of the patterns `marks`, and `remarks` that end lines."""

    def __init__(self, delimiter: str, marks: Sequence[bytes], remarks: bytes) -> None:
        self.delimiter = edge = delimiter.encode()
        self.triggers = {b"{", b"#", *(mark[:1] for mark in marks)}
        between = b" \t" if edge == b" " else edge
        pad = rb"(?:[%b]|\xc2\xa0)*+" % b" \t".replace(edge, b"")
        opening = rb"(?:(?<![^%b\r\n])|(?<=\xef\xbb\xbf))%b" % (between, pad)
        comment = rb"(?<![^\r\n])[ \t]*+(?:\xef\xbb\xbf)?(?:%b)[^\r\n]*" % b"|".join(marks)
        # Where names may hold spaces, a remark at the end of a line can follow only numbers.
        before_remark = rb"(?<![ \t])" if edge == b" " else rb"(?<![^\r\n])[-+.,;\d \t]*\d"
        remark = rb"(?P<row>%b)[ \t]++(?:%b)[^\r\n]*" % (before_remark, remarks)
        attributes = rb"[%b](?P<attributes>%b) *(?![^\r\n])" % (between, ATTRIBUTES)
        self.quoted = re.compile(rb"%b(%b)" % (opening, _QUOTED))
        self.extras = re.compile(rb"%b%b|(?P<comment>%b)|%b|%b" % (opening, _QUOTED, comment, remark, attributes))
        self.strict = r'^(?:(?:"(?:[^"]|"")*"|[^"D\r\n][^D\r\n]*|)[D\r\n])*'.replace("D", delimiter)

    def tidy(self, text: bytes, comments: list[tuple[int, str]]) -> bytes:
        """The text made strict. Its first comments are added to `comments`, with their lines counted from 0."""

        def replacement(found: re.Match[bytes]) -> bytes:
            if found["comment"] and len(comments) < _MOST_COMMENTS:
                line = plain_lines(text[: found.start()] + b"x").count(b"\n") - 1
                comments.append((line, found["comment"].decode().strip("\ufeff \t")))
            if found["attributes"]:
                return self.delimiter + next(iter(ATTRIBUTE_WEIGHT.findall(found["attributes"])), b"1")
            return (found["row"] or b"") if found.lastgroup else found[0]

        plain = self.extras.sub(replacement, text) if any(trigger in text for trigger in self.triggers) else text
        bare = self._unpadded(plain)
        if b'"' not in plain:
            return bare
        if bare == (plain.replace(b"\r\n", b"\n") if b"\r" in plain else plain):
            return plain
        # A zero byte, which no text holds, stands in for each quoted cell.
        pieces = self.quoted.split(plain)
        pieces[::2] = self._unpadded(b"\0".join(pieces[::2])).split(b"\0")
        return b"".join(pieces)

    def bad_quote(self, text: bytes) -> tuple[int, bool] | None:
        """In tidy text, the line of a misplaced quote and whether it is just unclosed. Arrow would accept either."""
        if b'"' not in text or pc.match_substring_regex(strings([text]), self.strict + "$")[0].as_py():
            return None
        good = next(re.finditer(self.strict.replace(")*", ")*+").encode(), text)).end()
        return text.count(b"\n", 0, good), not re.match(_QUOTED, text[good:])

    def _unpadded(self, text: bytes) -> bytes:
        """Drop the white space at both ends of each cell. Where spaces delimit, leave one between cells."""
        text, edge = plain_lines(text.removeprefix("\ufeff".encode())), self.delimiter
        if b"\xc2" in text:
            text = re.sub(rb"(?<![^\s%b])(?:\xc2\xa0)++|(?<!\xa0)(?:\xc2\xa0)++(?=[\s%b])" % (edge, edge), b" ", text)
        if edge == b" ":
            text = text.replace(b"\t", b" ") if b"\t" in text else text
        elif b" " not in text and (edge == b"\t" or b"\t" not in text):
            return text
        elif edge == b"\t" and re.search(rb"\n\d+ +\d[\d. ]*\n", b"\n" + text):
            # Numbers were typed by hand into a tab-separated file, with spaces between them.
            text = re.sub(rb"(?m)^\d+ +\d[\d. ]*$", lambda row: b"\t".join(row[0].split()), text)
        letters = np.frombuffer(b"\n" + text, np.uint8)
        blank = (letters == _SPACE) | (letters == _TAB) if edge not in b" \t" else letters == _SPACE
        bound = (letters == _NEWLINE) | (letters == edge[0])
        if not ((blank[1:] & bound[:-1]).any() or (blank[:-1] & bound[1:]).any()):
            return text
        if edge == b" ":
            letters = letters[1:][~(blank[1:] & bound[:-1])]
            return bytes(letters[np.append((letters[:-1] != _SPACE) | (letters[1:] != _NEWLINE), True)])
        # The text is runs of other letters and of blanks in turn. A run of blanks goes if it touches a cell's bound.
        starts = np.flatnonzero(np.diff(blank, prepend=True))
        kept = ~blank[starts] | ~(bound[starts - 1] | bound[np.roll(starts, -1)])
        return bytes(letters[np.repeat(kept, np.diff(starts, append=len(letters)))][1:])
