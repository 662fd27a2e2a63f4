"""The keyword arguments. Each is the command's flag of that name, with _ for -."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict, get_type_hints

Path: TypeAlias = str | os.PathLike[str]
Columns: TypeAlias = Sequence[Hashable]


class Running(TypedDict, total=False):
    threads: int
    memory: int | str


class Reading(Running, total=False):
    nulls: Literal["equal", "distinct", "forbid"]
    null: str | Sequence[str]
    trim: bool
    ignore_case: bool
    quoted_empty: bool

    delimiter: str
    quote: str
    escape: str
    line_end: Literal["lf", "crlf"]
    no_header: bool
    skip_rows: int
    skip_footer: int
    comment: str
    pad_rows: bool
    skip_bad_rows: bool
    keep_empty_rows: bool
    encoding: str
    sheet: str
    table: str
    query: str
    partition_columns: bool


class Loading(Reading, total=False):
    as_of: int | str
    effective_at: str


class Choosing(Loading, total=False):
    columns: Columns
    exclude: Columns
    distinct_rows: bool
    max_size: int
    limit: int


class Searching(Choosing, total=False):
    require: Columns
    top: int
    tolerance: int | str
    time_limit: float | str


class Verifying(Loading, total=False):
    show: int


class Profiling(Choosing, total=False):
    budget: int
    representatives: int


class Updating(Reading, total=False):
    effective: str


class Preparing(Loading, Updating):
    pass


def flags(options: Mapping[str, object], known: type, record: Callable[[Columns], str]) -> list[str]:
    """Spells options, which known declares, as flags, and lists of columns by record. None leaves an option out."""
    spelt, kinds = [], get_type_hints(known)
    for name, value in options.items():
        if name not in kinds:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if isinstance(value, bool) and kinds[name] is not bool:
            raise TypeError(f"{name} wants a value, not {value}")
        if value is None:
            continue
        flag = "--" + name.replace("_", "-")
        if name == "null":
            spelt += [f"{flag}={text}" for text in _listed(value)]
        elif name not in ("columns", "exclude", "require"):
            spelt.append(f"{flag}={value}")
        elif (columns := _listed(value)) or name == "columns":
            spelt.append(f"{flag}={record(columns)}")
    return spelt


def _listed(value: object) -> list[Hashable]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
