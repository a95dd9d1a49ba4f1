"""Random graphs, each written as a table in a random layout, for the tests and for `benchmarks/reading.py`."""

import csv
import io
import random
import re
from dataclasses import dataclass

import networkx as nx

import hiddenclique as hc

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


@dataclass
class Layout:
    """A table's text, the edges that it holds, and the options that say how it was written."""

    text: str
    edges: set[frozenset[str]]
    options: dict


def _word(rng):
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3)).title()


def _names(rng, n):
    first, words = rng.randrange(2), {_word(rng) for _ in range(3 * n)}
    return rng.choice(
        [
            lambda: list(range(first, first + n)),
            lambda: rng.sample(range(100, 100_000), n),
            lambda: rng.sample(sorted(words), n),
            lambda: [f"{word} {_word(rng)}" for word in rng.sample(sorted(words), n)],
            lambda: [f"C{number}" for number in rng.sample(range(10**8), n)],
        ]
    )()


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
            lambda i: 1_400_000_000 + rising[i],
            lambda i: rng.randrange(1_400_000_000, 1_500_000_000),
            lambda i: 28_800 + rising[i],
            lambda i: f"2021-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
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


def random_layout(seed):
    rng = random.Random(seed)
    n = rng.choice([12, 16, 25, 60, 200])
    graph = nx.gnm_random_graph(n, rng.randint(3 * n // 2, 4 * n), seed)
    if rng.random() < 0.3:
        graph = nx.barabasi_albert_graph(n, rng.randint(2, 4), seed)
    names, pairs = _names(rng, n), list(graph.edges)
    if rng.random() < 0.7:
        pairs += rng.choices(pairs, k=rng.choice([0, 0, len(pairs) // 2]))
        pairs = [rng.sample(pair, 2) for pair in rng.sample(pairs, len(pairs))]
    titles = dict(zip(("tail", "head"), rng.choice(END_TITLES), strict=True))
    columns = {"tail": [names[u] for u, _ in pairs], "head": [names[v] for _, v in pairs]}
    for kind in rng.sample(sorted(OTHER_TITLES), rng.randint(0, 4)):
        titles[kind], columns[kind] = rng.choice(OTHER_TITLES[kind]), _column(rng, kind, len(pairs))
    order = rng.sample(list(columns), len(columns)) if rng.random() < 0.7 else list(columns)
    header = rng.random() < 0.5
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
    writer = csv.writer(
        out, delimiter=rng.choice(",,\t; |"), lineterminator=rng.choice(["\n", "\r\n"]), quoting=quoting
    )
    if header:
        writer.writerow(titles[kind] for kind in order)
    writer.writerows(zip(*(columns[kind] for kind in order), strict=True))
    edges = {frozenset((str(names[u]), str(names[v]))) for u, v in pairs}
    return Layout(
        out.getvalue(), edges, {"header": header, "columns": {1 + order.index(end) for end in ("tail", "head")}}
    )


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


def outcome(layout, path, depth=2, **options):
    """`right`; `refused`, if following the message gives the right graph; `stuck`, if not; or `misread`."""
    path.write_bytes(layout.text.encode())
    try:
        return "right" if edges_of(hc.read(path, **options)) == layout.edges else "misread"
    except hc.InputError as error:
        if not depth:
            return "stuck"
        ways = (outcome(layout, path, depth - 1, **options | way) for way in advice(error))
        return "refused" if any(way in ("right", "refused") for way in ways) else "stuck"
