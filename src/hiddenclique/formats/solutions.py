"""Files that name a set of vertices: our JSON, a plain list, or a DIMACS solution."""

import json
import re
from collections import Counter
from collections.abc import Container

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.formats.origin import shown
from hiddenclique.formats.source import Source
from hiddenclique.formats.tables.delimited import split


def read_solution(path: str, known: Container[str]) -> list[str]:
    """The names in a solution file. A line that is one of the `known` names is never split."""
    try:
        text = Source(path).text.decode()
        lines = [line for line in text.split("\n") if line.strip()]
        as_json = lines and lines[0] not in known and lines[0].lstrip()[0] in "{["
        names = _from_json(text) if as_json else [name for line in lines for name in _from_line(line, known)]
        if not names and not as_json:
            raise FormatError("it names no vertices")
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise FormatError(f"it names {shown(repeated[0])} twice")
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    return names


def _from_json(text: str) -> list[str]:
    try:
        content = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"damaged JSON: {error}") from None
    names = content.get("vertices") if isinstance(content, dict) else content
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise FormatError('JSON, but with no list of "vertices"')
    if isinstance(content, dict) and content.get("size", str(len(names))) != str(len(names)):
        raise FormatError(f"it claims the size {shown(content['size'])}, and lists {len(names)} vertices")
    return names


def _from_line(line: str, known: Container[str]) -> list[str]:
    for whole in line, line.strip():
        if whole in known:
            return [whole]
    readings = [[name for name in split(line, delimiter) if name] for delimiter in "\t;, "]
    for names in readings:
        if all(name in known for name in names):
            return names
    if re.match(r"\s*[#%]", line) or (re.match(r"[cs](\s|$)", line) and line[0] not in known):
        return []
    if re.match(r"v(\s+\d+)+\s*$", line) and "v" not in known:
        return line.split()[1:]
    return max(readings, key=lambda names: sum(name in known for name in names))
