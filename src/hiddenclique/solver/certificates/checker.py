"""Checks a certificate that no clique of a graph is better than a given one. It needs only Python itself.

    python checker.py GRAPH CERTIFICATE

GRAPH has a line `u v` or `e u v` for each edge. A line `n v w` gives a vertex the whole weight w, where others weigh 1.
Lines that start with `c `, `p `, `#` or `%` are skipped. In a task, a set of members is the bits of an integer.
"""

import gzip
import hashlib
import json
import struct
import sys
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from pathlib import Path

FIRST_LINE = b"hiddenclique certificate 1\n"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def numbers_in(stream: BufferedIOBase) -> Iterator[int]:
    while block := stream.read(1 << 16):
        yield from struct.unpack(f"<{len(block) // 2}H", block)


def next_list(numbers: Iterator[int]) -> list[int]:
    return [next(numbers) for _ in range(next(numbers))]


def check_node(numbers: Iterator[int], rows: list[int], weights: list[int], candidates: int, room: int) -> None:
    """Confirm that no clique among the candidates weighs more than `room`. A member's row holds its neighbours."""
    require(room >= 0, "there is a better clique")
    if not candidates:
        return
    unpaid = {v: weight for v, weight in enumerate(weights) if candidates >> v & 1}
    classes, funds = [], []
    # A clique has at most one member of a class, so the class can pay for all its members at the price of one.
    while members := next_list(numbers):
        fund = min(unpaid[v] for v in members)
        together = 0
        for v in members:
            require(not together & (rows[v] | 1 << v), "a class has an edge inside, or a member twice")
            together |= 1 << v
            unpaid[v] -= fund
        classes.append(together)
        funds.append(fund)
    require(sum(funds) <= room, "the classes weigh too much")
    # If a clique with v must miss one of some classes, then each of those can spare a part of its fund for v.
    while involved := next_list(numbers):
        v = next(numbers)
        alive = rows[v] | 1 << v
        for i in involved[:0:-1]:
            forced = classes[i] & alive
            require(forced.bit_count() == 1, "a class of a conflict forces no choice")
            alive &= rows[forced.bit_length() - 1] | forced
        require(not classes[involved[0]] & alive and len(set(involved)) == len(involved), "a conflict is none")
        amount = min(unpaid[v], *(funds[i] for i in involved))
        unpaid[v] -= amount
        for i in involved:
            funds[i] -= amount
    # Any other clique has a member that is not paid for, and each of those gets a node of its own.
    branches = {v for v, weight in unpaid.items() if weight}
    while branches:
        v = next(numbers)
        branches.remove(v)
        candidates ^= 1 << v
        check_node(numbers, rows, weights, candidates & rows[v], room - weights[v])


def check_tasks(numbers: Iterator[int], later: list[set[int]], weights: list[int], bound: int) -> None:
    """Confirm the bound for the cliques that start at each place. `later` has each place's neighbours after it."""
    for place in reversed(range(len(later))):
        ascending = sorted(later[place])
        members = [ascending[next(numbers)] for _ in ascending]
        number = {member: v for v, member in enumerate(members)}
        require(len(number) == len(members), "a task lists a member twice")
        rows = [0] * len(members)
        for v, member in enumerate(members):
            for neighbour in later[member] & later[place]:
                rows[v] |= 1 << number[neighbour]
                rows[number[neighbour]] |= 1 << v
        check_node(numbers, rows, [weights[u] for u in members], (1 << len(members)) - 1, bound - weights[place])
    require(next(numbers, None) is None, "it goes on after the proof")


def check(path: str, edges: Iterable[tuple[str, str]], weight_of: dict[str, int]) -> tuple[str, int]:
    """What a certificate is about, and the best value that it proves. A `ValueError` says why it proves nothing."""
    try:
        with gzip.open(path) as stream:
            require(stream.readline(len(FIRST_LINE)) == FIRST_LINE, "it is no certificate of format 1")
            header = json.loads(stream.readline())
            place = {name: i for i, name in enumerate(header["order"])}
            require(len(place) == len(header["order"]) and weight_of.keys() <= place.keys(), "it is for another graph")
            weights = [weight_of.get(name, 1) for name in place]
            require(weights == header["weights"] and min(weights, default=0) >= 0, "it is for other weights")
            later: list[set[int]] = [set() for _ in place]
            for u, v in edges:
                require(u == v or (u in place and v in place), "it is for another graph")
                if u != v:
                    later[min(place[u], place[v])].add(max(place[u], place[v]))
            text = "".join(f"{i} {j}\n" for i, others in enumerate(later) for j in sorted(others))
            require(hashlib.sha256(text.encode()).hexdigest() == header["edges"], "it is for another graph")
            if header["sets"] != "cliques":
                require(header["sets"] == "independent sets", "it is about sets of an unknown kind")
                later = [set(range(i + 1, len(later))) - others for i, others in enumerate(later)]
            best = sorted({place[name] for name in header["best"]})
            require(all(later[i] >= set(best[k + 1 :]) for k, i in enumerate(best)), "its own best set is none")
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + max(map(len, later), default=0)))
            bound = sum(weights[i] for i in best)
            check_tasks(numbers_in(stream), later, weights, bound)
            return header["sets"], bound
    except (OSError, EOFError, LookupError, TypeError, StopIteration, struct.error, zlib.error) as error:
        raise ValueError("it is cut short or damaged") from error


if __name__ == "__main__":
    pairs, given = [], {}
    try:
        for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
            match line.split():
                case ["e", u, v] | [u, v] if not line.startswith(("#", "%", "c ")):
                    pairs.append((u, v))
                case ["n", v, weight]:
                    given[v] = int(weight)
                case words:
                    require(not words or words[0] in ("c", "p") or line[0] in "#%", f"cannot read the line {line!r}")
        print("proved: the best of the {} has the value {}".format(*check(sys.argv[2], pairs, given)))
    except ValueError as fault:
        sys.exit(f"rejected: {fault}")
