"""Which lines of a matrix hold measurements, and which only describe the lines that cross them.

A *line* is a row or a column, and both are judged by one rule. The measurements are the largest block of numbers. Lines
of text describe, and so do lines at the edge of the block whose titles say so. Where that leaves a doubt, we ask.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.titles import words_of

#: Lines that describe are looked for among so many at each edge.
EDGE = 50
#: A message names at most so many lines.
_MOST_NAMED = 8
#: What holds for this share of the lines holds for the block.
_NEARLY_ALL = 0.8
#: Values are compared in up to so many crossing lines. With fewer than the least, quartiles say too little.
_MOST_COMPARED = 200
_LEAST_COMPARED = 4
#: Tukey's fences lie so many interquartile ranges beyond the quartiles.
_FENCE = 1.5
#: Lines are interchangeable if each is above the median, and below it, in at least this share of its cells.
_EITHER_SIDE = 0.1

#: Words for what is never a measurement: names, places in a genome or a spectrum, and statistics of the other lines.
_DESCRIBING = frozenset(
    "id identifier name symbol description annotation accession entrez entrezid entrezgene geneid taxid gi taxonomy "  # noqa: SIM905
    "index idx unnamed chr chrom chromosome start end stop strand position locus mz mean average avg median stdev "
    "total sum pvalue pval padj qvalue qval fdr fc logfc fold batch gweight eweight".split()
)
#: Words for what describes samples or genes, but is one more measurement in a table of unlike variables.
_TRAITS = frozenset(
    "length len width size pos bp gc rt retention mass age sex gender dose time year class label group cluster "  # noqa: SIM905
    "condition replicate plate lat latitude lon longitude sd".split()
)
#: Words that only qualify those, as in `gene_length` and `log2FoldChange`.
_QUALIFYING = frozenset(
    "gene transcript tx exon exonic feature probe sample row effective eff base grand log change content percent "  # noqa: SIM905
    "pct kb of 0 2".split()
)
#: A table that places its rows in a genome has samples for columns, whatever they are called.
_PLACES = {"chr", "chrom", "chromosome", "strand"}
#: A p-value is named anywhere in a title, as in `adj.P.Val` and `s1.Detection Pval`.
_P_VALUE = re.compile(r"(?i)(?<![a-z])(adj\W?)?([pq][\W_]?(val(ue)?|adj)|fdr)(?![a-z])")
#: The counters that HTSeq and STAR put among the genes.
_COUNTERS = re.compile(r"__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)")


def describes(title: str) -> bool:
    """Whether a title says that its line holds no measurements."""
    words = words_of(title) - _QUALIFYING
    is_id = "id" in words and not _is_numbered(title)
    is_statistic = bool(_P_VALUE.search(title) or re.fullmatch(r"(?i)(row )?m/z", title))
    return is_id or is_statistic or bool(words and words <= _DESCRIBING) or bool(_COUNTERS.fullmatch(title))


def _is_trait(title: str) -> bool:
    words = words_of(title) - _QUALIFYING
    return bool(words) and words <= _TRAITS | _DESCRIBING


def _is_numbered(title: str) -> bool:
    return bool(re.search(r"\d", title))


def _stem(title: str) -> str:
    """What titles such as s1 and s17 have in common."""
    return re.sub(r"\d+", "0", title)


def _is_like(title: str, others: list[str]) -> bool:
    """Whether a title belongs to a series among the others or, if they form none, is a code as they are."""
    stems = set(map(_stem, others))
    if title and _stem(title) in stems:
        return True
    form_series = 2 * len(stems) <= len(others)
    return not form_series and (_is_numbered(title) or (title.isupper() and all(map(str.isupper, others))))


def _are_samples(titles: list[str]) -> bool:
    """Whether titles name things of one kind, since nearly all hold a number or share a word."""
    numbered = sum(map(_is_numbered, titles))
    words = Counter(word for title in titles for word in words_of(title))
    return max([numbered, *words.values()]) >= _NEARLY_ALL * len(titles)


@dataclass(frozen=True)
class MatrixOptions:
    """What the caller says of a table. `load_matrix` explains each option."""

    row_titles: bool | None = None
    rows: str | None = None
    columns: str | None = None


@dataclass
class Lines:
    """The rows of a table, or its columns."""

    origin: Origin
    #: It is `row` or `column`.
    noun: str
    #: One for each line, which may be blank.
    titles: Sequence[object]
    #: The caller's own choice of the lines of measurements, such as `3:10,12`.
    choice: str | None = None

    def title(self, line: int) -> str:
        """A line's title as text."""
        return str(self.titles[line])

    def measured(self, text: Sequence[int] = (), variables: Container[str] = (), blank: Sequence[int] = ()) -> Array:
        """Which lines hold measurements, given the `text` and `blank` ones. Any `variables` may title them."""
        if self.choice is not None:
            return self._chosen(self.choice)
        kept = np.ones(len(self.titles), np.bool_)
        kept[list(text)] = False
        cut_off = _outside_longest_run(kept)
        kept[list(blank)] = False
        near_edge = [line for line in self._near_edge(kept) if self.title(line) not in variables]
        titled = [line for line in near_edge if describes(self.title(line)) or _is_trait(self.title(line))]
        if any(_P_VALUE.search(self.title(line)) for line in titled):
            # Each sample may have one beside it.
            titled = sorted({*titled, *(i for i in np.flatnonzero(kept).tolist() if _P_VALUE.search(self.title(i)))})
        block = kept & ~cut_off
        block[titled] = False
        block_titles = [self.title(line) for line in self._near_edge(block)]
        if not block_titles:
            return kept
        has_places = any(self.title(line).lower() in _PLACES for line in range(min(EDGE, len(kept))))
        are_samples = has_places or _are_samples(block_titles)
        if not are_samples:
            # Among words, such as those that a table counts, any may chance to be `length`.
            first, last = np.flatnonzero(block)[[0, -1]]
            titled = [line for line in titled if not first < line < last]
        kept[[line for line in titled if describes(self.title(line))]] = False
        stems = set(map(_stem, block_titles)) - {""}
        suspects = sorted({*titled, *np.flatnonzero(cut_off).tolist()})
        doubted = [line for line in suspects if kept[line] and _stem(self.title(line)) not in stems]
        if doubted and (not are_samples or any(_is_numbered(self.title(line)) for line in doubted)):
            raise self._question(kept, doubted, "by title or by place")
        kept[doubted] = False
        return kept

    def check_values(self, kept: Array, values: Array) -> None:
        """Ask about lines at the edge whose values are unlike the rest. `values` has a row for each line of `kept`."""
        if self.choice is not None or min(values.shape) < _LEAST_COMPARED:
            return
        near_edge = self._near_edge(np.ones(len(values), np.bool_))
        lines = np.flatnonzero(kept)[near_edge]
        step = 1 + values.shape[1] // _MOST_COMPARED
        compared = values[:, ::step][near_edge].astype(np.float64)
        if beside := _unlike_series(list(map(self.title, lines)), compared):
            raise self._question(kept, lines[beside].tolist(), "by title and by value")
        apart, interchangeable = _compare(compared)
        if not apart.any() or _outside_longest_run(~apart).any():
            return
        others = [self.title(line) for line in lines[~apart]]
        doubted = [line for line in lines[apart].tolist() if not _is_like(self.title(line), others)]
        if doubted and (interchangeable or _are_samples(others)):
            raise self._question(kept, doubted, "by value")

    def note(self, left_out: Array) -> None:
        """Name the lines that were left out."""
        lines = np.flatnonzero(left_out).tolist()
        if lines:
            self.origin.notes.append(f"left out {self._named(lines)}")

    def _near_edge(self, among: Array) -> list[int]:
        lines = np.flatnonzero(among)
        return sorted({*lines[:EDGE].tolist(), *lines[-EDGE:].tolist()})

    def _named(self, lines: list[int]) -> str:
        names = [shown(self.title(line)) if self.title(line) else str(line + 1) for line in lines[:_MOST_NAMED]]
        if len(lines) > _MOST_NAMED:
            names.append(f"and {len(lines) - _MOST_NAMED:,} more")
        return f"the {self.noun}{'s' if len(lines) > 1 else ''} {', '.join(names)}"

    def _question(self, kept: Array, doubted: list[int], evidence: str) -> FormatError:
        without = kept.copy()
        without[doubted] = False
        option = f"{self.noun}s"
        return FormatError(
            f"{self._named(doubted)} may describe the matrix and be no part of it, being unlike the other {option} "
            f"{evidence}.\nFor a description, give {self.origin.option(option, _spelled(without))}\n"
            f"For measurements, give {self.origin.option(option, _spelled(kept))}"
        )

    def _chosen(self, choice: str) -> Array:
        kept = np.zeros(len(self.titles), np.bool_)
        titles = list(map(str, self.titles))
        for part in map(str.strip, choice.split(",")):
            if ":" not in part or part in titles:
                kept[self._line(part, titles)] = True
                continue
            first, _, last = part.partition(":")
            start = self._line(first, titles) if first else 0
            stop = self._line(last, titles) + 1 if last else len(titles)
            if stop <= start:
                raise InputError(f"the range of {self.noun}s {shown(part)} runs backwards")
            kept[start:stop] = True
        return kept

    def _line(self, name: str, titles: list[str]) -> int:
        """The line with this number from 1, or else with this title."""
        if re.fullmatch(r"[0-9]{1,18}", name) and 1 <= int(name) <= len(titles):
            return int(name) - 1
        if name and titles.count(name) == 1:
            return titles.index(name)
        cause = "several have that title" if name and name in titles else "none has that title"
        raise InputError(f"{shown(name)} is no {self.noun}: {cause}, and their numbers are 1 to {len(titles):,}")


def _runs(marked: Array) -> Array:
    """The start and the stop of each run of marked lines."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


def _outside_longest_run(marked: Array) -> Array:
    outside = marked.copy()
    if marked.any():
        start, stop = max(_runs(marked).tolist(), key=lambda run: run[1] - run[0])
        outside[start:stop] = False
    return outside


def _spelled(kept: Array) -> str:
    """Lines as the value of the option that chooses them."""
    return ",".join(f"{start + 1}:{stop}" if stop > start + 1 else str(stop) for start, stop in _runs(kept).tolist())


def _unlike_series(titles: list[str], values: Array) -> list[int]:
    """The rows around a run of numbered samples, if several have no number and one lies beyond the samples' values.

    Several descriptions would hide each other from `_compare`.
    """
    stems = Counter(_stem(title) for title in titles if _is_numbered(title))
    in_series = np.array([stems[_stem(title)] > 1 for title in titles])
    worded = [i for i, title in enumerate(titles) if not _is_numbered(title)]
    if len(worded) < 2 or len(_runs(in_series)) != 1 or in_series.sum() < max(_LEAST_COMPARED, len(titles) / 2):
        return []
    samples = values[in_series]
    above = (values[worded] > np.fmax.reduce(samples)).mean(axis=1)
    below = (values[worded] < np.fmin.reduce(samples)).mean(axis=1)
    # Variables such as IL2, IL6 and TNF each have a level of their own, and samples do not.
    _, interchangeable = _compare(samples)
    if interchangeable and max(*above, *below) >= _NEARLY_ALL:
        return list(np.flatnonzero(~in_series))
    return []


def _compare(values: Array) -> tuple[Array, bool]:
    """Which rows are outliers in most of their cells, and whether the others are interchangeable."""
    known = np.isfinite(values)
    comparable = known.sum(axis=0) >= _LEAST_COMPARED
    values = np.where(known, values, np.nan)[:, comparable]
    if values.shape[1] < _LEAST_COMPARED:
        return np.zeros(len(values), np.bool_), False
    low, median, high = np.nanquantile(values, [0.25, 0.5, 0.75], axis=0)
    reach = _FENCE * (high - low)
    # Where most values are equal, as the zeros of sparse counts are, any other would be an outlier.
    outlying = (reach > 0) & ((values < low - reach) | (values > high + reach))
    apart = 2 * outlying.sum(axis=1) > max(_LEAST_COMPARED, np.count_nonzero(reach))
    rarer_side = np.minimum((values >= median).mean(axis=1), (values <= median).mean(axis=1))
    on_both_sides = rarer_side[~apart] >= _EITHER_SIDE
    return apart, bool(on_both_sides.sum() >= _NEARLY_ALL * len(on_both_sides))
