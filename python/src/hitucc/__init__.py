"""Find every minimal key of a table: a data frame, a path, or a list of paths.

Each function runs the command of its name, and takes its flags as keyword
arguments, with _ for -. The names in __all__ keep working in later releases.
"""

import json
import os
import tempfile
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Unpack

from . import _options, _program
from ._errors import Error, InputError, Notice
from ._options import Columns, Path
from ._program import Document
from ._tables import Input, Table

__all__ = ["Error", "InputError", "Keys", "Notice", "Verdict", "keys", "log", "prepare", "profile", "replay", "update", "verify"]


class Keys(list[list[Hashable]]):
    """A list of keys, each a list of the table's own labels: smallest first, or with top the best first."""

    complete: bool = False
    """False if the search was stopped, so that there may be more."""
    document: Document
    """The command's JSON result."""

    def __repr__(self) -> str:
        return f"Keys({super().__repr__()}, complete={self.complete})"


@dataclass(frozen=True)
class Verdict:
    """What verify found. It is true if all checks hold."""

    holds: bool
    document: Document = field(repr=False)
    """The command's JSON report, with the rows that break each check."""

    def __bool__(self) -> bool:
        return self.holds


def keys(data: Table, /, **options: Unpack[_options.Searching]) -> Keys:
    """Finds each combination of columns in which no two rows agree, and from which none can be left out."""
    table = Input(data)
    flags = _options.flags(options, _options.Searching, table.record)
    document = _program.document(flags, table.paths, table.feed)
    label = dict(zip(document["columns"], table.labels or document["columns"], strict=True))
    found = Keys([label[name] for name in key] for key in document["keys"])
    found.complete, found.document = document["complete"], document
    return found


def verify(
    data: Table,
    /,
    *,
    keys: Iterable[Columns] = (),
    dependencies: Iterable[tuple[Columns, Columns]] = (),
    **options: Unpack[_options.Verifying],
) -> Verdict:
    """Checks keys, and functional dependencies as pairs of the columns that decide and those decided."""
    table = Input(data)
    flags = _options.flags(options, _options.Verifying, table.record)
    flags += [f"--key={table.record(key)}" for key in keys]
    flags += [f"--fd={table.record(left)}->{table.record(right)}" for left, right in dependencies]
    document = _program.document(["verify", *flags], table.paths, table.feed)
    return Verdict(document["holds"], document)


def profile(data: Table, /, **options: Unpack[_options.Profiling]) -> Document:
    """Describes the columns and how they relate, and returns the command's JSON report."""
    table = Input(data)
    flags = _options.flags(options, _options.Profiling, table.record)
    return _program.document(["profile", *flags], table.paths, table.feed)


def prepare(data: Table, path: Path, /, **options: Unpack[_options.Preparing]) -> None:
    """Codes a table into a file that loads fast and keeps its history."""
    table = Input(data)
    flags = _options.flags(options, _options.Preparing, table.record)
    _program.run(["prepare", f"--output={os.fspath(path)}", *flags], table.paths, table.feed)


def update(path: Path, /, *, append: Table | None = None, delete: Table | None = None, **options: Unpack[_options.Updating]) -> Document:
    """Adds a version to a prepared table, and returns the command's JSON report of the keys gained and lost."""
    appended, deleted = Input([] if append is None else append), Input([] if delete is None else delete)
    flags = _options.flags(options, _options.Updating, appended.record)
    with tempfile.NamedTemporaryFile(suffix=".arrows") as spool:
        if appended.feed and deleted.feed:  # only one of them can be standard input
            deleted.feed(spool.file)
            spool.flush()
            deleted = Input(spool.name)
        flags += [f"--append={path}" for path in appended.paths] + [f"--delete={path}" for path in deleted.paths]
        report = _program.document(["update", *flags], [os.fspath(path)], appended.feed or deleted.feed)
    if report["outcome"] == "refused":
        broken = next(check for check in report["checks"] if not check["holds"])
        raise Error(f"the update would break a rule of {os.fspath(path)}, which is unchanged: {json.dumps(broken)}")
    return report


def log(path: Path, /) -> Document:
    """Checks a prepared table for damage, and returns the command's JSON list of its versions."""
    return _program.document(["log"], [os.fspath(path)], None)


def replay(result: Path, data: Table | None = None, /, **options: Unpack[_options.Running]) -> bool:
    """Computes a JSON result again, from its own tables or from data, and tells whether it is identical."""
    table = Input([] if data is None else data)
    flags = _options.flags(options, _options.Running, table.record)
    return _program.run(["replay", *flags], [os.fspath(result), *table.paths], table.feed)
