"""A sweep's rows: their fields, and getting them back from a data frame. There is a row for each trial."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from hiddenclique.core.display import unguarded
from hiddenclique.core.errors import InputError

Row: TypeAlias = dict[str, Any]
#: What identifies a trial.
Key: TypeAlias = tuple[Any, ...]

#: The one model whose trials are on matrices, and not on graphs.
BLOCK = "block"
#: The fields that every stored row has.
FIELDS = (
    "method",
    "model",
    "n",
    "k",
    "p",
    "q",
    "told_k",
    "trial",
    "c",
    "seed",
    "time_limit",
    "exact",
    "overlap",
    "size",
    "seconds",
    "stopped",
    "error",
)
#: The fields that rows from release 0.1.0 lack, and what to assume for those rows.
OPTIONAL: Row = {"cleaned": None, "version": "0.1.0"}
#: The fields that only rows of detection or of the block model have, and what to assume for the others.
FORMAT_2: Row = {"task": "recover", "role": "planted", "mean": None, "f1": None, "statistic": None}
#: The fields that tell one trial from another, in the order by which rows are sorted.
_KEY = ("task", "method", "model", "n", "role", "k", "p", "q", "mean", "told_k", "trial")
#: The fields without which a row cannot be summarised.
_NEEDED_TO_SUMMARISE = ("method", "model", "n", "k", "p", "q", "told_k", "exact", "overlap", "seconds", "stopped")
#: The fields without which a row's trial cannot be run again.
NEEDED_TO_REPLAY = ("method", "model", "n", "k", "p", "q", "told_k", "trial", "seed", "time_limit")


def key_of(row: Row) -> Key:
    """What identifies a row's trial. A blank number becomes -1, which no field holds, so that keys can be sorted."""
    filled = FORMAT_2 | row
    return tuple(-1 if filled[name] is None else filled[name] for name in _KEY)


def format_of(row: Row) -> int:
    """The lowest format of store in which a row is read correctly."""
    return 2 if "task" in row else 1


def encodable(text: str) -> str:
    """Text that UTF-8 can hold: a lone surrogate, as in the name of an undecodable file, is spelled out."""
    return text.encode(errors="backslashreplace").decode()


def _whole(value: Any) -> int:
    return int(float(value))


def _truth(value: Any) -> bool:
    word = str(value).lower()
    if word in ("true", "false"):
        return word == "true"
    return float(value) != 0


def _text(value: Any) -> str:
    return unguarded([str(value)])[0]


_TYPES: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("n", "k", "trial", "seed", "size"), _whole),
    **dict.fromkeys(("p", "q", "c", "mean", "time_limit", "overlap", "seconds", "f1", "statistic"), float),
    **dict.fromkeys(("told_k", "exact", "cleaned"), _truth),
    **dict.fromkeys(("method", "model", "task", "role", "stopped", "error", "version"), _text),
}
_IF_BLANK: Row = OPTIONAL | FORMAT_2 | {"error": ""}


def as_rows(given: Any, needed: Iterable[str] = _NEEDED_TO_SUMMARISE) -> list[Row]:
    """Rows in which every field has its proper type and the optional ones are filled in.

    `given` holds dicts, or is a data frame. A frame that was read from CSV has NaN for a blank, 1 and 0 for true and
    false, and may have floats or text for whole numbers.
    """
    import narwhals

    frame = narwhals.from_native(given, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.DataFrame):
        given = frame.iter_rows(named=True)
    elif isinstance(given, str | os.PathLike | Mapping) or not isinstance(given, Iterable):
        raise InputError("the rows must be a list of dicts or a data frame; load_sweep reads them from a store")
    return [_typed(row, number, needed) for number, row in enumerate(given, 1)]


def _typed(given: Any, number: int, needed: Iterable[str]) -> Row:
    if not hasattr(given, "items"):
        raise InputError(f"row {number} is not a dict of a sweep's fields")
    row = dict(_IF_BLANK)
    for name, value in given.items():
        if name not in _TYPES:
            continue
        try:
            row[name] = _IF_BLANK.get(name) if _is_blank(value) else _TYPES[name](value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"row {number} has {value!r} as its {name}, which no sweep writes") from None
    lacking = _lacking(row, needed)
    if lacking:
        raise InputError(f"row {number} has no {', '.join(lacking)}; keep all the columns that the sweep wrote")
    return row


def _lacking(row: Row, needed: Iterable[str]) -> list[str]:
    """Those of the `needed` fields, and of the ones that its task and model add, for which a row has no value."""
    is_block = row.get("model") == BLOCK
    needed = list(needed)
    if is_block and row["role"] == "planted":
        needed.append("mean")
    if row.get("stopped") == "done":
        if row["task"] == "detect":
            needed.append("statistic")
        elif is_block:
            needed.append("f1")
    may_be_blank = ("time_limit", "p", "q") if is_block else ("time_limit",)
    return [name for name in needed if name not in row or (row[name] is None and name not in may_be_blank)]


def _is_blank(value: Any) -> bool:
    """Whether a value is one of the ways in which CSV, pandas and Polars say that there is none."""
    if isinstance(value, float):
        return math.isnan(value)
    if isinstance(value, str):
        return not value
    return value is None or type(value).__name__ == "NAType"
