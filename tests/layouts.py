"""Random graphs, each written as a table in a random layout, for the tests and for `benchmarks/reading.py`."""

import csv
import io
import random
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone

import networkx as nx

import hiddenclique as hc
from hiddenclique.graph.edges import TIME
from hiddenclique.graph.graph import table_of

END_TITLES = [
    ("source", "target"),
    ("From", "To"),
    ("sender_id", "receiver_id"),
    ("node1", "node2"),
    ("gene_a", "gene_b"),
    ("u", "v"),
    ("srcAcct", "dstAcct"),
    ("user_id", "friend_id"),
    ("Absender", "Empfänger"),
    ("who", "whom"),
]
OTHER_TITLES = {
    "id": ["id", "transaction_id", "ref", "Nr", "row"],
    "time": ["time", "timestamp", "date", "when", "Zeitpunkt"],
    "amount": ["amount", "weight", "value", "Betrag", "minutes"],
    "type": ["type", "channel", "Art"],
}
#: Ways to write a moment, each with the seconds that it keeps.
TIME_STYLES = [
    (lambda moment: int(moment.timestamp()), 1),
    (lambda moment: 1000 * int(moment.timestamp()), 1),
    (lambda moment: f"{moment:%Y-%m-%d}", 86_400),
    (lambda moment: f"{moment:%Y-%m-%d %H:%M:%S}", 1),
    (lambda moment: f"{moment:%Y-%m-%dT%H:%M:%SZ}", 1),
    (lambda moment: moment.astimezone(timezone(timedelta(hours=2))).isoformat(), 1),
    (lambda moment: f"{moment:%d/%m/%Y %H:%M}", 60),
    (lambda moment: f"{moment:%m/%d/%Y %I:%M %p}", 60),
    (lambda moment: f"{moment:%d.%m.%Y}", 86_400),
    (lambda moment: f"{moment:%d %b %Y}", 86_400),
    (lambda moment: f"{moment:%a %b %d %H:%M:%S +0000 %Y}", 1),
]
#: Ways to write several names in one cell.
LIST_STYLES = ["; ".join, ";".join, "|".join, ", ".join, str]
#: For some kinds of names, a second way to write one.
SECOND_SPELLINGS = {
    "word": str.lower,
    "handle": "@{}".format,
    "phone": lambda name: name.removeprefix("+"),
    "mail": lambda name: f"{name.split('@')[0].replace('.', ' ').title()} <{name}>",
    "wallet": lambda name: "0x" + name[2:].upper(),
}


@dataclass
class Layout:
    """A table's text, the edges that it holds, and the options that say how it was written."""

    text: str
    edges: set[frozenset[str]]
    options: dict
    #: The name in `edges` for each second spelling.
    spellings: dict[str, str] = field(default_factory=dict)
    #: The seconds since 1970 of its rows, if a column has them.
    times: set[int] | None = None


def _word(rng):
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3)).title()


def _names(rng, n):
    """A kind of name, and so many of them."""
    first = rng.randrange(2)
    words = rng.sample(sorted({_word(rng) for _ in range(3 * n)}), n)
    network = rng.choice(["192.168", "10.0"])
    kinds = {
        "count": lambda: list(range(first, first + n)),
        "number": lambda: rng.sample(range(100, 100_000), n),
        "word": lambda: words,
        "words": lambda: [f"{word} {_word(rng)}" for word in words],
        "code": lambda: [f"C{number}" for number in rng.sample(range(10**8), n)],
        "handle": lambda: [word.lower() for word in words],
        "phone": lambda: [f"+4479{number:08}" for number in rng.sample(range(10**8), n)],
        "mail": lambda: [f"{word}.{_word(rng)}@example.org".lower() for word in words],
        "wallet": lambda: [f"0x{rng.getrandbits(160):040x}" for _ in words],
        "ip": lambda: [f"{network}.{100 + i // 150}.{100 + i % 150}" for i in rng.sample(range(450), n)],
        "long": lambda: rng.sample(range(10**18, 2 * 10**18), n),
    }
    # Small numbers are the hardest to tell from the other columns, so they keep a large share.
    kind = rng.choice([*kinds, "count", "count", "number"])
    return kind, kinds[kind]()


def _column(rng, kind, rows):
    first, step, top = rng.choice([0, 1, 5000]), rng.choice([1, 20, 7919]), rng.choice([5, 10, 100, 10_000])
    rising = sorted(rng.randrange(rows) * step for _ in range(rows))
    choices = {
        "id": [
            lambda i: first + i,
            lambda i: f"T{first + i}",
            lambda i: f"{rng.getrandbits(48):012x}",
        ],
        "time": [
            lambda i: 100_000 + rising[i],
            lambda i: rng.randint(1990, 2024),
        ],
        "amount": [
            lambda i: rng.randint(1, top),
            lambda i: f"{rng.uniform(0.01, top):.2f}",
            lambda i: f"{rng.randint(600, 9999):,}",
        ],
        "type": [lambda i: "KNOWS", lambda i: rng.choice(["wire", "card", "cash"])],
    }
    return list(map(rng.choice(choices[kind]), range(rows)))


def _times(rng, rows):
    """A column of times, or one of dates and one of times of day, and the seconds that they stand for."""
    write, unit = rng.choice(TIME_STYLES)
    is_split = rng.random() < 0.15
    if is_split:
        unit = 1
    start = rng.randrange(1_400_000_000, 1_700_000_000)
    span = rng.choice([5, 90, 1000]) * 86_400
    seconds = [(start + rng.randrange(span)) // unit * unit for _ in range(rows)]
    if rng.random() < 0.5:
        seconds.sort()
    moments = [datetime.fromtimestamp(second, UTC) for second in seconds]
    if is_split:
        columns = {"time": [f"{one:%Y-%m-%d}" for one in moments], "clock": [f"{one:%H:%M:%S}" for one in moments]}
    else:
        columns = {"time": list(map(write, moments))}
    return columns, set(seconds)


def _pairs(rng, n, seed):
    graph = nx.gnm_random_graph(n, rng.randint(3 * n // 2, 4 * n), seed)
    if rng.random() < 0.3:
        graph = nx.barabasi_albert_graph(n, rng.randint(2, 4), seed)
    pairs = list(graph.edges)
    if rng.random() < 0.7:
        pairs += rng.choices(pairs, k=rng.choice([0, 0, len(pairs) // 2]))
        pairs = [rng.sample(pair, 2) for pair in rng.sample(pairs, len(pairs))]
    return pairs


def _rows(pairs, most):
    """Each row's tail and its heads, of which it has at most so many."""
    rows = []
    latest = {}
    for tail, head in pairs:
        if tail not in latest or len(latest[tail]) == most:
            latest[tail] = []
            rows.append((tail, latest[tail]))
        latest[tail].append(head)
    return rows


def _end_columns(rng, kind, pairs, header):
    """The columns of the ends, and the name for each second spelling in them."""
    spellings = {}
    if kind in SECOND_SPELLINGS and rng.random() < 0.4:
        respell = SECOND_SPELLINGS[kind]
        spellings = {respell(name): name for pair in pairs for name in pair}
        share = rng.choice([0.5, 1])
        pairs = [(tail, respell(head) if rng.random() < share else head) for tail, head in pairs]
    form = rng.choices(["single", "list", "copy"], [15, 4, 2 if header else 0])[0]
    rows = _rows(pairs, {"single": 1, "list": 4, "copy": 2}[form])
    columns = {"tail": [tail for tail, _ in rows], "head": [heads[0] for _, heads in rows]}
    if form == "list":
        write = rng.choice(LIST_STYLES)
        columns["head"] = [write(list(map(str, heads))) for _, heads in rows]
    elif form == "copy":
        columns["copy"] = [heads[1] if heads[1:] else "" for _, heads in rows]
    return columns, spellings


def _text(rng, titles, columns, delimiter):
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
    writer = csv.writer(out, delimiter=delimiter, lineterminator=rng.choice(["\n", "\r\n"]), quoting=quoting)
    if titles:
        writer.writerow(titles)
    writer.writerows(zip(*columns, strict=True))
    return out.getvalue()


def random_layout(seed):
    rng = random.Random(seed)
    n = rng.choice([12, 16, 25, 60, 200])
    kind, names = _names(rng, n)
    pairs = [(names[u], names[v]) for u, v in _pairs(rng, n, seed)]
    header = rng.random() < 0.5
    columns, spellings = _end_columns(rng, kind, pairs, header)
    ends = list(columns)
    rows = len(columns["tail"])
    titles = dict(zip(("tail", "head"), rng.choice(END_TITLES), strict=True)) | {"copy": "Cc", "clock": "Uhrzeit"}
    times = None
    for other in rng.sample(sorted(OTHER_TITLES), rng.randint(0, 4)):
        titles[other] = rng.choice(OTHER_TITLES[other])
        if other == "time" and rng.random() < 0.75:
            time_columns, times = _times(rng, rows)
            columns |= time_columns
        else:
            columns[other] = _column(rng, other, rows)
    order = rng.sample(list(columns), len(columns)) if rng.random() < 0.7 else list(columns)
    # Between spaces, a blank cell could not be seen.
    delimiter = rng.choice(",,\t;|" if "copy" in columns else ",,\t; |")
    text = _text(rng, header and [titles[role] for role in order], [columns[role] for role in order], delimiter)
    edges = {frozenset(map(str, pair)) for pair in pairs}
    options = {"header": header, "delimiter": delimiter, "columns": {1 + order.index(end) for end in ends}}
    return Layout(text, edges, options, spellings, times)


def advice(error):
    """The options that a refusal offers, each as keywords of `hc.read`."""
    valued = r"--(columns|format|decimal|min-weight|index|time|date-order) '?([\w,.+-]*\w)"
    switches = r"--(no-|one-|two-)?(header|sided|lists|join-spellings|skip-incomplete|absolute|(?<=no-)time)\b"
    kinds = {"min-weight": float, "index": int}
    ways = []
    for name, value, prefix, switch in re.findall(f"{valued}|{switches}", str(error)):
        if name:
            ways.append({name.replace("-", "_"): kinds.get(name, str)(value)})
        else:
            ways.append({switch.replace("-", "_").replace("sided", "two_sided"): prefix not in ("no-", "one-")})
    return ways


def edges_of(graph):
    names = list(map(str, graph.labels))
    return {frozenset((names[u], names[v])) for u in range(graph.n) for v in graph.neighbours(u)}


def _is_right(layout, graph):
    """Whether a graph has the layout's edges, one vertex for each name, and no times but the layout's."""
    edges = {frozenset(layout.spellings.get(name, name) for name in edge) for edge in edges_of(graph)}
    if edges != layout.edges or graph.n != len(set().union(*edges)):
        return False
    table = table_of(graph)
    if table is None or TIME not in table.columns:
        return not layout.times or (table is not None and table.is_timed)
    return set(table.columns[TIME].astype("datetime64[s]").astype(int).tolist()) == layout.times


def outcome(layout, path, depth=3, **options):
    """`right`; `refused`, if following the message gives the right graph; `stuck`, if not; or `misread`."""
    path.write_bytes(layout.text.encode())
    try:
        return "right" if _is_right(layout, hc.read(path, **options)) else "misread"
    except hc.InputError as error:
        if not depth:
            return "stuck"
        ways = (outcome(layout, path, depth - 1, **options | way) for way in advice(error))
        return "refused" if any(way in ("right", "refused") for way in ways) else "stuck"
