"""GML: nested lists of keys and values. A node goes by its label, or else by its id.

NetworkX refuses repeated edges and text beyond ASCII, and reads the weight `1e-05` as 1.
"""

import html
import re
from typing import Any, TypeAlias

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.formats.declarations import Declarations
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source

#: Keys, each with its value (text, or such a list) and its line.
Items: TypeAlias = list[tuple[str, Any, int]]

_TOKEN = re.compile(r'(\r*\n|\r)|#[^\r\n]*|"([^"]*)"|([\[\]"]|[^\s\[\]"]+)')
_ENTITY = re.compile(r"&#?\w{1,32};")


def _parse(text: str) -> Items:
    lists: list[Items] = [[]]
    key = None
    line = 1
    for token in _TOKEN.finditer(text):
        newline, string, word = token.groups()
        if word == '"':
            raise FormatError(f"truncated: the string on line {line} is never closed")
        if string is None and word is None:
            if newline:
                line += 1
        elif key is None and word == "]" and len(lists) > 1:
            lists.pop()
        elif key is None and word and (word[0].isalpha() or word[0] == "_"):
            key = word.lower()
        elif key is None or word == "]":
            raise FormatError(f"line {line}: {shown(token[0])} is out of place")
        else:
            value = _value(word, string)
            lists[-1].append((key, value, line))
            if isinstance(value, list):
                lists.append(value)
            key = None
            line += token[0].count("\n")
    if key is not None or len(lists) > 1:
        raise FormatError(f"truncated: the file ends at line {line} inside a list")
    return lists[0]


def _value(word: str | None, string: str) -> Items | str:
    """The value that a token starts: a list that is still empty, a bare word, or else a string."""
    if word == "[":
        return []
    if word:
        return word
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), string)


def _texts(items: Items) -> dict[str, str]:
    return {key: value for key, value, _ in items if isinstance(value, str)}


def read(source: Source) -> Graph:
    """The graph that `--index` chooses. An edge's `weight`, or else its `value`, is its weight."""
    graphs = [value for key, value, _ in _parse(source.decoded.decode()) if key == "graph" and isinstance(value, list)]
    items = graphs[source.choose(len(graphs))]
    declared = Declarations(source)
    directed = _texts(items).get("directed") == "1"
    for key, value, line in items:
        fields = _texts(value) if isinstance(value, list) else {}
        if key == "node":
            declared.node(fields.get("id"), fields.get("label", fields.get("name")), line, fields)
        elif key == "edge":
            weight = fields.get("weight", fields.get("value"))
            declared.edge(fields.get("source"), fields.get("target"), weight, directed, line)
    return declared.graph()
