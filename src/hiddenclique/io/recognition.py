"""Telling a file's format from its content. The extension only settles what the content cannot."""

import json
import re

from hiddenclique.core.errors import FormatError
from hiddenclique.io.formats import dimacs, graph6, matrix_market, metis
from hiddenclique.io.origin import shown
from hiddenclique.io.source import HEAD, Source
from hiddenclique.io.text import first_line, plain_lines

_MAGIC = {b"\x93NUMPY": "npy", b"PAR1": "parquet", b"\xd0\xcf\x11\xe0": "workbook"}
#: Formats that we do not read, by their first bytes, by the start of their text, and by their extension.
_FOREIGN_BYTES = {
    rb"\x28\xb5\x2f\xfd": "compressed with zstd",
    rb"7z\xbc\xaf|Rar!": "a 7z or RAR archive",
    rb"(?s).{257}ustar": "a tar archive",
    rb"\x89HDF|MATLAB \d": "HDF5 or MATLAB data",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"RD[XA]\d\n|X\n\0\0": "R data",
    rb"SQLite format": "an SQLite database",
    rb"ARROW1|FEA1": "Feather",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "a PDF or a picture",
    rb"\xe2\x9b\xbe gt": "graph-tool's binary format",
    rb"version https://git-lfs": "a Git LFS pointer to a file",
}
_FOREIGN_TEXT = {
    rb"(?is)(/\*.*?\*/\s*)?(strict\s+)?(di)?graph\b[^\n\[]*\s*\{": "Graphviz DOT",
    rb"(?:```mermaid\n)?(graph|flowchart) +(TD|TB|BT|LR|RL)\b": "Mermaid",
    rb"(?i)dl[\s,]+(n[rcm]? *=|n +\d|format\b)": "UCINET DL",
    rb"(?i)nodedef>": "GUESS GDF",
    rb"(?i)\*node +data": "Netdraw VNA",
    rb"\[? *\([^(),]+,[^()]+\) *[,\]\n]": "a list of Python tuples",
    rb"\[[^][,]+,[^][]+\] *,\s*\[": "a list of lists without its outer brackets",
    rb"```": "text in a Markdown code fence",
    rb"LEDA\.GRAPH": "LEDA",
    rb"\(tlp\b": "Tulip TLP",
    rb"(?i)33D32945": "SteinLib STP",
    rb"NAME *:.*\n(.*\n){0,9}DIMENSION *:": "TSPLIB",
    rb"@prefix |<\S+> +<\S+> +\S.* \.\s*\n": "RDF",
    rb"(?i)(CREATE|MERGE) *\(\w*:|(CREATE TABLE|INSERT INTO) ": "a database script",
    rb"(---\n)?(nodes|edges|graph):\s*\n\s*[-\w]": "YAML",
    rb"p +(ocr|hs|htd|cnf|wcnf) +\d": "a DIMACS or PACE problem that is no plain graph",
    rb"(>>digraph6<<)?&[?-~]+\n": "digraph6",
    rb"(\S+( .*)?\n)+?# *\n(\S+ \S+.*\n)+\Z": "Trivial Graph Format (TGF)",
}
_FOREIGN_SUFFIXES = {
    ".dot": "Graphviz DOT",
    ".gv": "Graphviz DOT",
    ".lgl": "LGL",
    ".lad": "LAD",
    ".hgr": "an hMETIS hypergraph",
    ".tgf": "Trivial Graph Format (TGF)",
    ".dl": "UCINET DL",
    ".yaml": "YAML",
    ".yml": "YAML",
}
_FOREIGN_ROOTS = {b"graph": "XGMML", b"html": "HTML"}
_EXPORT_EDGES = "export a table of the edges, or GraphML"
#: Patterns that may backtrack look at only so many bytes.
_SEARCHED = 100_000
#: A multiline adjacency list shows its first edge within so many bytes.
_FIRST_EDGE_WITHIN = 10_000
#: The shape of a text's lines is judged from so many.
_JUDGED_LINES = 1000
#: JSON that lists nodes, or whose first item is an element of Cytoscape's, is no table of edges.
_JSON_GRAPH = re.compile(rb'"(nodes|elements)"\s*:\s*[\[{]|\A\s*\[\s*\{[^{}]*"data"\s*:\s*\{')
_DIMACS_PROBLEM = re.compile(rb"(?mi)^[ \t]*p[ \t]+(edges?|col|clq|sp|cnf)[ \t]+\d+[ \t]+\d")
#: A problem line that is cut off, or DIMACS edges under none that we know.
_DIMACS_REMAINS = re.compile(rb"p\s+(edges?|col)(\s+\d+)?\s*\Z|(p\s.*\n)?(e[ \t]+\d+[ \t]+\d+[ \t]*\n){3}")


def _foreign(name: str, advice: str = _EXPORT_EDGES) -> FormatError:
    return FormatError(f"{name}, which is not a format that we read: {advice}")


def recognise(source: Source) -> str | None:
    """The name of a file's format, or None for delimited text, which is an edge list or a matrix."""
    if format := binary_format(source):
        return format
    head = plain_lines(source.decoded[:HEAD])
    return _by_its_marks(head, source.suffix) or _by_its_lines(head, source)


def binary_format(source: Source, advice: str = _EXPORT_EDGES) -> str | None:
    """The name of a format that shows in a file's bytes, before they are decoded. XML is one of those.

    One that we do not read is refused with the `advice`.
    """
    start = source.data[:HEAD]
    if source.members:
        return "npz" if source.members[0].endswith(".npy") else "workbook"
    for magic, name in _MAGIC.items():
        if start.startswith(magic) and (name != "parquet" or b"\0" in start):
            return name
    for pattern, name in _FOREIGN_BYTES.items():
        if re.match(pattern, start):
            raise _foreign(name, advice)
    if dimacs.BINARY_START.match(start) and (source.suffix == ".b" or dimacs.PROBLEM_LINE.search(start)):
        return "dimacs-binary"
    return _xml_format(start, advice)


def _xml_format(start: bytes, advice: str) -> str | None:
    # Without its zero bytes and its byte-order mark, markup in UTF-16 looks like any other.
    markup = start[:_SEARCHED].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if not re.match(rb"(?i)<(\?xml|!--|!doctype|(\w+:)?(graphml|html|gexf|graph|gxl|table)[\s>])", markup):
        return None
    root = re.search(rb"<(?:\w+:)?(\w+)[\s/>]", re.sub(rb"(?s)<!--.*?-->", b"", markup))
    if not root:
        return "graphml"
    if root[1] not in (b"graphml", b"gexf"):
        raise _foreign(_FOREIGN_ROOTS.get(root[1].lower(), f"XML with the root {shown(root[1])}"), advice)
    return root[1].decode()


def _by_its_marks(head: bytes, suffix: str) -> str | None:
    """A text format that has marks of its own."""
    if _holds_json_records(head, suffix):
        return "jsonl"
    if re.match(rb'\s*(\{\s*("[^"\n]*"\s*:|\})|\[\s*[\[{])', head):
        return "json"
    first = first_line(head, b"%#/")
    # In DIMACS and PACE, a line that starts with c is a comment.
    first_of_dimacs = first_line(head, b"c%#")
    starts = [line.start(1) for line in (first, first_of_dimacs) if line]
    for pattern, name in _FOREIGN_TEXT.items():
        if any(re.compile(pattern).match(head[:_SEARCHED], start) for start in starts):
            raise _foreign(name)
    if matrix_market.BANNER.search(head):
        return "matrixmarket"
    if re.search(rb"(?mi)^[ \t]*\*vertices[ \t]+\d", head):
        return "pajek"
    if re.search(rb"(?m)^\s?[ \t]*(?:\w+ +\S+ +)?graph\s*\[(?:\s|node|directed)", head):
        return "gml"
    if format := _dimacs_or_pace(head, suffix, first_of_dimacs):
        return format
    if suffix in (".g6", ".s6", ".graph6", ".sparse6") or (first and _opens_like_graph6(head[first.start() :])):
        return "sparse6" if first and re.match(rb":|>>sparse6", first[1]) else "graph6"
    if suffix in _FOREIGN_SUFFIXES:
        raise _foreign(_FOREIGN_SUFFIXES[suffix])
    return {".gml": "gml", ".gexf": "gexf", ".cyjs": "json"}.get(suffix)


def _holds_json_records(head: bytes, suffix: str) -> bool:
    """Whether the text is an array of objects or of arrays, or has one of them on each line, and none is a graph."""
    first, _, rest = head.lstrip().partition(b"\n")
    if re.match(rb"\s*\[\s*[\[{]", head):
        return not _JSON_GRAPH.search(head[:_SEARCHED])
    try:
        record = json.loads(first)
    except (ValueError, RecursionError):
        return False
    if isinstance(record, list) and not rest.strip():
        return True
    has_more = rest.lstrip().startswith(first[:1]) or suffix in (".jsonl", ".ndjson")
    is_flat = isinstance(record, dict) and len(record) > 1 and not re.search(rb":\s*[\[{]", first)
    return isinstance(record, dict | list) and (has_more or is_flat) and not _JSON_GRAPH.search(first)


def _dimacs_or_pace(head: bytes, suffix: str, first: re.Match[bytes] | None) -> str | None:
    if _DIMACS_PROBLEM.search(head) or (first and _DIMACS_REMAINS.match(head, first.start(1))):
        return "dimacs"
    if first and re.fullmatch(rb"p\s+[a-z]+\s+\d+\s+\d+\s*", first[1]):
        edges_have_letters = re.match(rb"\s*[^\d\sc]", head[first.end() :])
        if not edges_have_letters:
            return "pace"
    if suffix in (".clq", ".col", ".dimacs", ".gr") and (not first or re.match(rb"[pe](\s|$)", first[1])):
        return "dimacs"
    return None


def _opens_like_graph6(text: bytes) -> bool:
    two_lines = [line.strip() for line in text.split(b"\n", 2)[:2]]
    return all(graph6.looks_like_graph6(line) for line in two_lines if line)


def _by_its_lines(head: bytes, source: Source) -> str | None:
    """A text format that only the shape of its lines tells from a table. The options for tables overrule this."""
    if source.columns or source.delimiter or source.header is not None:
        return None
    suffix = source.suffix
    written = [line for line in head.split(b"\n", _JUDGED_LINES)[:-1] if line.strip()]
    lines = [line.strip() for line in written]
    rows = [line.split(b"\t" if b"\t" in line else None) for line in lines if not line.startswith((b"#", b"%"))]
    if _looks_like_lad(rows):
        raise _foreign("LAD")
    if _looks_like_nde(rows, source):
        raise FormatError(
            "NDE, which is not a format that we read: it lists each vertex with its degree before the edges. "
            f"Delete its first {int(rows[0][0]) + 1:,} lines, and the rest is a table of the edges"
        )
    if _looks_like_lgl(lines):
        raise _foreign("LGL")
    if re.search(rb"(?m)^[^\s#]+ [1-9]\d*\n\S+ \{", head[:_FIRST_EDGE_WITHIN]):
        return "multiline-adjlist"
    by_networkx = re.match(rb"#.*\n# GMT .*\n#.*\n", head)
    ragged = len(set(map(len, rows))) > 1
    with_colons = len(rows) > 1 and all(re.fullmatch(rb"[^\s:]+:", row[0]) for row in rows)
    if suffix == ".adjlist" or (suffix == ".adj" and ragged) or by_networkx or with_colons:
        return "adjlist"
    if metis.looks_like_metis(head, suffix):
        return "metis"
    # Where every line has as many tabs, a short one is a row of a table that ends in blank cells.
    tabs = {line.count(b"\t") for line in written if not line.startswith((b"#", b"%"))}
    is_table = len(tabs) == 1 and tabs != {0}
    # Spaces may also cut a table's rows into more cells than its header.
    is_table |= len(set(map(len, rows[1:]))) == 1
    if suffix == ".sif" or (ragged and not is_table and _looks_like_sif(rows)):
        return "sif"
    return None


def _looks_like_lad(rows: list[list[bytes]]) -> bool:
    """Whether the number of vertices stands alone, and then each line starts with the number of the others on it."""
    if len(rows) <= 3 or len(rows[0]) > 1 or not rows[0][0].isdigit():
        return False
    return all(row[0] == b"%d" % (len(row) - 1) for row in rows[1:-1])


def _looks_like_nde(rows: list[list[bytes]], source: Source) -> bool:
    """Whether a lone number n is followed by n vertices with their degrees, and then by as many edges as those give."""
    if len(rows) <= 3 or not re.fullmatch(rb"\d{1,9}", b" ".join(rows[0])):
        return False
    n = int(rows[0][0])
    listed = rows[1 : n + 1]
    if any(len(row) != 2 for row in rows[1:]) or len({row[0] for row in listed}) < len(listed):
        return False
    _, *fields, edges = source.decoded.split(None, 2 * n + 1)
    degrees = fields[1::2]
    if len(degrees) < n or not all(degree.isdigit() and len(degree) <= len(rows[0][0]) for degree in degrees):
        return False
    return sum(map(int, degrees)) == 2 * len(edges.strip().splitlines())


def _looks_like_lgl(lines: list[bytes]) -> bool:
    """Whether lines `# name` each head some neighbours, which have at most a weight."""
    marked = [i for i, line in enumerate(lines) if re.fullmatch(rb"# \S+", line)]
    others = [re.fullmatch(rb"(\S+)(\s+[-+.\de]+)?", line) for line in lines if not re.fullmatch(rb"# \S+", line)]
    if marked[:1] != [0] or marked[-1] < len(marked) or not all(others):
        return False
    # Numbers in pairs are an edge list among comments, unless the comments name vertices.
    named = {lines[i][2:] for i in marked}
    return any(not row[2] or not row[1].isdigit() or row[1] in named for row in others if row)


def _looks_like_sif(rows: list[list[bytes]]) -> bool:
    """Whether the second cells are a few words that name no vertex, and the fourth and later ones name vertices."""
    if any(len(row) == 2 for row in rows):
        return False
    firsts = {row[0] for row in rows}
    types = {row[1] for row in rows if len(row) > 1}
    partners = [cell for row in rows for cell in row[2:]]
    are_few_words = 2 * len(types) < len(firsts) and all(re.fullmatch(rb"[a-z][-\w]*", word) for word in types)
    if not are_few_words or types & {*firsts, *partners}:
        return False
    # In a table that spaces cut unevenly, the later cells of long rows are no vertices. Here over a third must be.
    later = [cell for row in rows for cell in row[3:]]
    if not later:
        later = partners
    return 3 * sum(cell in firsts for cell in later) > len(later)
