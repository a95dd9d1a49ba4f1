"""Files that name a set of vertices: our JSON, a plain list, or a DIMACS solution."""

import json
import math
import re
from collections import Counter
from collections.abc import Container
from typing import Any, NamedTuple

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source
from hiddenclique.io.tables.delimiters import split

#: The fields of `find`'s JSON that say something about the set or the graph, with the kind of value that each holds.
_KINDS = {
    **dict.fromkeys(("size", "edges", "graph.n", "graph.m"), "a whole number"),
    **dict.fromkeys(("is_clique", "optimal", "significant", "complement", "weighted"), "true or false"),
    **dict.fromkeys(("log10_p", "weight", "upper_bound"), "a number"),
    "stopped": "text",
}
#: A claim beyond this is infinite, or too large to compute with as a float.
_LARGEST_CLAIM = 1e300


class Solution(NamedTuple):
    """The names of a set's vertices, and what the file claims about them, by field. Only JSON makes claims."""

    names: list[str]
    claims: dict[str, Any]


def read_solution(path: str, known: Container[str]) -> Solution:
    """Read a solution file. A line that is one of the `known` names is never split."""
    try:
        solution = _from_text(Source(path).text.decode(), known)
        repeated = [name for name, count in Counter(solution.names).items() if count > 1]
        if repeated:
            raise FormatError(f"it names {shown(repeated[0])} twice")
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    return solution


def _from_text(text: str, known: Container[str]) -> Solution:
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and lines[0] not in known and lines[0].lstrip()[0] in "{[":
        return _from_json(text)
    names = [name for line in lines for name in _from_line(line, known)]
    if not names:
        raise FormatError("it names no vertices")
    return Solution(names, {})


def _from_json(text: str) -> Solution:
    try:
        # A vertex that is written as a number keeps its spelling, so the names are read apart from the claims.
        spelled = json.loads(text, parse_int=str, parse_float=str)
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"damaged JSON: {error}") from None
    names = spelled.get("vertices") if isinstance(spelled, dict) else spelled
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise FormatError('JSON, but with no list of "vertices"')
    fields = content if isinstance(content, dict) else {}
    if isinstance(fields.get("graph"), dict):
        fields |= {f"graph.{name}": value for name, value in fields["graph"].items()}
    return Solution(names, {name: _checked(name, fields[name]) for name in _KINDS if fields.get(name) is not None})


def _checked(name: str, value: object) -> object:
    """A claim's value, if it is of the right kind. Some programs write the whole number 5 as 5.0."""
    kind = _KINDS[name]
    if isinstance(value, bool | str):
        if kind == ("text" if isinstance(value, str) else "true or false"):
            return value
    elif isinstance(value, int | float) and abs(value) < _LARGEST_CLAIM:
        if kind == "a number":
            return value
        if kind == "a whole number" and value == math.floor(value):
            return int(value)
    raise FormatError(f"its {name} must be {kind}, not {shown(json.dumps(value))}")


def _from_line(line: str, known: Container[str]) -> list[str]:
    for whole in line, line.strip():
        if whole in known:
            return [whole]
    readings = [[name for name in split(line, delimiter) if name] for delimiter in "\t;, "]
    for names in readings:
        if all(name in known for name in names):
            return names
    # A DIMACS solution has comments on `c` lines, its size on an `s` line, and its vertices on `v` lines.
    if re.match(r"\s*[#%]", line) or (re.match(r"[cs](\s|$)", line) and line[0] not in known):
        return []
    if re.match(r"v(\s+\d+)+\s*$", line) and "v" not in known:
        return line.split()[1:]
    return max(readings, key=lambda names: sum(name in known for name in names))
