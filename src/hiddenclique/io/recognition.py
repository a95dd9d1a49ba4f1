"""Telling a file's format from its content. The extension only settles what the content cannot."""

import re

from hiddenclique.core.errors import FormatError
from hiddenclique.io.formats import dimacs, graph6, matrix_market, metis
from hiddenclique.io.origin import shown
from hiddenclique.io.source import HEAD, Source, first_line, plain_lines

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
}
_FOREIGN_SUFFIXES |= {".tgf": "Trivial Graph Format (TGF)", ".dl": "UCINET DL", ".yaml": "YAML", ".yml": "YAML"}
_DIMACS_PROBLEM = re.compile(rb"(?mi)^[ \t]*p[ \t]+(edges?|col|clq|sp|cnf)[ \t]+\d+[ \t]+\d")
#: A problem line that is cut off, or DIMACS edges under none that we know.
_DIMACS_REMAINS = re.compile(rb"p\s+(edges?|col)(\s+\d+)?\s*\Z|(p\s.*\n)?(e[ \t]+\d+[ \t]+\d+[ \t]*\n){3}")


def _foreign(name: str) -> FormatError:
    return FormatError(f"{name}, which is not a format that we read: export a table of the edges, or GraphML")


def recognise(source: Source) -> str | None:
    """The name of a file's format, or None for delimited text, which is an edge list or a matrix."""
    if format := binary_format(source):
        return format
    head = plain_lines(source.decoded[:HEAD])
    return _declared(head, source.suffix) or _by_its_lines(head, source.suffix, source)


def binary_format(source: Source) -> str | None:
    """The name of a format that shows in a file's bytes, before they are decoded. XML is one of those."""
    start = source.data[:HEAD]
    if source.members:
        return "npz" if source.members[0].endswith(".npy") else "workbook"
    for magic, name in _MAGIC.items():
        if start.startswith(magic) and (name != "parquet" or b"\0" in start):
            return name
    for pattern, name in _FOREIGN_BYTES.items():
        if re.match(pattern, start):
            raise _foreign(name)
    if dimacs.BINARY_START.match(start) and (source.suffix == ".b" or dimacs.PROBLEM_LINE.search(start)):
        return "dimacs-binary"
    markup = start[:100_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if re.match(rb"(?i)<(\?xml|!--|!doctype|(\w+:)?(graphml|html|gexf|graph|gxl|table)[\s>])", markup):
        root = re.search(rb"<(?:\w+:)?(\w+)[\s/>]", re.sub(rb"(?s)<!--.*?-->", b"", markup))
        if root and root[1] not in (b"graphml", b"gexf"):
            raise _foreign(
                {b"graph": "XGMML", b"html": "HTML"}.get(root[1].lower(), f"XML with the root {shown(root[1])}")
            )
        return root[1].decode() if root else "graphml"
    return None


def _declared(head: bytes, suffix: str) -> str | None:
    """A text format that has marks of its own."""
    first, edges = first_line(head, b"%#/"), first_line(head, b"c%#")
    if re.match(rb'\s*(\{\s*("[^"\n]*"\s*:|\})|\[\s*[\[{])', head):
        return "json"
    for pattern, name in _FOREIGN_TEXT.items():
        if any(line and re.compile(pattern).match(head[:100_000], line.start(1)) for line in (first, edges)):
            raise _foreign(name)
    if matrix_market.BANNER.search(head):
        return "matrixmarket"
    if re.search(rb"(?mi)^[ \t]*\*vertices[ \t]+\d", head):
        return "pajek"
    if re.search(rb"(?m)^\s?[ \t]*(?:\w+ +\S+ +)?graph\s*\[(?:\s|node|directed)", head):
        return "gml"
    if _DIMACS_PROBLEM.search(head) or (edges and _DIMACS_REMAINS.match(head, edges.start(1))):
        return "dimacs"
    if (
        edges
        and re.fullmatch(rb"p\s+[a-z]+\s+\d+\s+\d+\s*", edges[1])
        and not re.match(rb"\s*[^\d\sc]", head[edges.end() :])
    ):
        return "pace"
    if suffix in (".clq", ".col", ".dimacs", ".gr") and (not edges or re.match(rb"[pe](\s|$)", edges[1])):
        return "dimacs"
    opening = [line.strip() for line in head[first.start() :].split(b"\n", 2)[:2] if line.strip()] if first else []
    if suffix in (".g6", ".s6", ".graph6", ".sparse6") or (first and all(map(graph6.looks_like_graph6, opening))):
        return "sparse6" if first and re.match(rb":|>>sparse6", first[1]) else "graph6"
    if suffix in _FOREIGN_SUFFIXES:
        raise _foreign(_FOREIGN_SUFFIXES[suffix])
    return {".gml": "gml", ".gexf": "gexf", ".cyjs": "json"}.get(suffix)


def _by_its_lines(head: bytes, suffix: str, source: Source) -> str | None:
    """A text format that only the shape of its lines tells from a table. The options for tables overrule this."""
    if source.columns or source.delimiter or source.header is not None:
        return None
    lines = [line.strip() for line in head.split(b"\n", 1000)[:-1] if line.strip()]
    rows = [line.split(b"\t" if b"\t" in line else None) for line in lines if not line.startswith((b"#", b"%"))]
    # LAD has the number of vertices, and then each line starts with the number of the others on it.
    if (
        len(rows) > 3
        and rows[0][0].isdigit()
        and all(x[0] == b"%d" % (len(x) - 1) for x in rows[1:-1])
        and not rows[0][1:]
    ):
        raise _foreign("LAD")
    if _looks_like_lgl(lines):
        raise _foreign("LGL")
    if re.search(rb"(?m)^[^\s#]+ [1-9]\d*\n\S+ \{", head[:10_000]):
        return "multiline-adjlist"
    by_networkx, ragged = re.match(rb"#.*\n# GMT .*\n#.*\n", head), len(set(map(len, rows))) > 1
    with_colons = len(rows) > 1 and all(re.fullmatch(rb"[^\s:]+:", row[0]) for row in rows)
    if suffix == ".adjlist" or (suffix == ".adj" and ragged) or by_networkx or with_colons:
        return "adjlist"
    if metis.looks_like_metis(head, suffix):
        return "metis"
    return "sif" if suffix == ".sif" or (ragged and _looks_like_sif(rows)) else None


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
    types, firsts = {row[1] for row in rows if row[1:]}, {row[0] for row in rows}
    partners = [cell for row in rows for cell in row[2:]]
    few = 2 * len(types) < len(firsts) and all(re.fullmatch(rb"[a-z][-\w]*", word) for word in types)
    # In a table that spaces cut unevenly, the later cells of long rows are no vertices.
    later = [cell for row in rows for cell in row[3:]] or partners
    return (
        few
        and 2 not in map(len, rows)
        and not types & {*firsts, *partners}
        and 3 * sum(x in firsts for x in later) > len(later)
    )
