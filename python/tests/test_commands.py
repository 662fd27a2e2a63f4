"""Each command, through the installed wheel."""

import itertools
import json
import pickle
import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hitucc
from hitucc import _options, _program

PEOPLE: dict[str, list[Any]] = {"id": [1, 2, 3], "name": ["ann", "bob", "ann"], "city": ["Oslo", "Oslo", None]}
KEYS = [["id"], ["name", "city"]]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch, lambda data: pa.table(data).to_reader(2)])
def test_keys_are_those_of_brute_force(make: Callable[[dict[str, list[Any]]], Any]) -> None:
    kinds: list[list[Any]] = [[0, 1, 2, None], ["", "a", "b", "a long text, which is no view's own", None], [0.0, -0.0, 0.5, 1e300], [True, False]]
    for seed in range(15):
        chance = random.Random(seed)
        rows = chance.randint(2, 12)
        data = {name: chance.choices(chance.choice(kinds), k=rows) for name in "abcdef"}
        want: list[list[str]] = []
        for size in range(1, 7):
            for key in itertools.combinations(data, size):
                if len(set(zip(*(data[name] for name in key)))) == rows and not any(set(small) <= set(key) for small in want):
                    want.append(list(key))
        found = hitucc.keys(make(data))
        assert (found, found.complete) == (want, True), seed


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_many_batches(make: Callable[[dict[str, list[Any]]], Any]) -> None:
    rows = range(200_000)
    assert hitucc.keys(make({"low": [f"number {i % 1000:09}" for i in rows], "high": [i // 1000 for i in rows]})) == [["low", "high"]]


def test_keys_are_a_list() -> None:
    found = pickle.loads(pickle.dumps(hitucc.keys(pa.table(PEOPLE))))
    assert (found[0], json.dumps(found), found.complete, found.document["rows"]) == (["id"], json.dumps(KEYS), True, 3)


def test_paths_and_options(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    for name in "-a.csv", "verify":
        Path(name).write_text("title\nid;name\n1;NA\n2;-\n")
        assert hitucc.keys(name, skip_rows=1, null=["NA", "-"], trim=False, exclude=[]) == [["id"]]
    assert hitucc.keys([Path("-a.csv"), "verify"], skip_rows=1, distinct_rows=True, exclude=[0]) == [["name"]]


def test_top_and_tolerance() -> None:
    best = hitucc.keys(pa.table(PEOPLE), top=1)
    assert (best, best.document["count"]) == ([["id"]], 2)
    near = hitucc.keys(pa.table(PEOPLE), tolerance=1, exclude="id")
    assert (near, near.document["rows_to_remove"]) == ([["name"], ["city"]], [1, 1])


def test_verify_and_profile() -> None:
    frame = pl.DataFrame(PEOPLE)
    assert hitucc.verify(frame, keys=KEYS, dependencies=[(["id"], ["name", "city"])])
    broken = hitucc.verify(frame, keys=[["name"]])
    assert not broken and broken.document["checks"][0]["groups"][0]["values"] == ["ann"]
    with pytest.raises(TypeError, match="a list of columns"):
        hitucc.verify(frame, keys=["name", "city"])
    assert [column["nulls"] for column in hitucc.profile(frame)["columns"]] == [0, 0, 1]


def test_history(tmp_path: Path) -> None:
    path, frame = tmp_path / "people.hitucc", pd.DataFrame(PEOPLE)
    hitucc.prepare(frame, path)
    report = hitucc.update(path, append=pl.DataFrame({"id": [1], "name": ["cy"], "city": [None]}), delete=frame.iloc[1:2])
    assert [lost["key"] for lost in report["lost"]] == [["id"]]
    hitucc.update(path, delete=frame.head(1), effective="2026-03-31")
    assert [version["rows"] for version in hitucc.log(path)["versions"]] == [3, 3, 2]
    assert hitucc.keys(path, as_of=1) == KEYS


def test_a_refused_update_raises(tmp_path: Path) -> None:
    path, frame = tmp_path / "people.hitucc", pa.table(PEOPLE)
    hitucc.prepare(frame, path, effective="2026-01-01")
    subprocess.run([_program.PROGRAM, "update", path, "--enforce", "--key", "id"], check=True)
    with pytest.warns(hitucc.Notice), pytest.raises(hitucc.Error, match="would break a rule.*\"id\""):
        hitucc.update(path, append=frame)
    assert hitucc.keys(path, effective_at="2026-01-01") == KEYS == hitucc.keys(path)


def test_replay(tmp_path: Path) -> None:
    result, table = tmp_path / "keys.json", pa.table(PEOPLE)
    result.write_text(json.dumps(hitucc.keys(table).document))
    assert hitucc.replay(result, table)
    with pytest.warns(hitucc.Notice, match="^(input differs|keys differ): ") as caught:
        assert not hitucc.replay(result, table.slice(1))
    assert "input differs: 3 rows then, 2 now" in [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    "variables",
    [
        {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "1", "PMIX_RANK": "1"},
        {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "1", "PMI_RANK": "1", "PMI_SIZE": "2"},
    ],
)
def test_a_python_that_is_one_of_several_ranks(variables: dict[str, str], monkeypatch: pytest.MonkeyPatch) -> None:
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert hitucc.keys(pa.table(PEOPLE)) == KEYS


def test_notices_are_warnings_at_the_call() -> None:
    with pytest.warns(hitucc.Notice, match="differ only in letter case") as caught:
        hitucc.keys(pa.table({"a": ["x", "X"]}))
    assert [warning.filename for warning in caught] == [__file__]


def test_errors_raise(tmp_path: Path) -> None:
    with pytest.raises(hitucc.InputError, match="^cannot read .*missing.csv"):
        hitucc.keys(tmp_path / "missing.csv")
    with pytest.raises(hitucc.InputError, match="max-size"):  # while the table is still being written
        hitucc.keys(pa.table({"a": range(1_000_000)}), max_size=-1)
    with pytest.raises(hitucc.InputError, match="no columns"):
        hitucc.keys(pd.DataFrame())
    with pytest.raises(TypeError, match="'output'"):
        hitucc.keys("t.csv", output="keys.txt")  # type: ignore[call-arg]
    with pytest.raises(TypeError, match="comment wants a value"):
        hitucc.keys("t.csv", comment=True)  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="LazyFrame"):
        hitucc.keys(pl.LazyFrame(PEOPLE))  # type: ignore[arg-type]


def test_errors_hold_no_password(tmp_path: Path) -> None:
    hitucc.prepare(pa.table(PEOPLE), tmp_path / "t.hitucc")
    for location in f"postgres://ann:sesame@/shop?host={tmp_path}", "ann:sesame@tcp(h)/shop":
        with pytest.raises(hitucc.Error) as raised:
            hitucc.update(tmp_path / "t.hitucc", append=location, table="t")
        assert "ann" in str(raised.value) and "sesame" not in str(raised.value)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ([], _options.Searching),
        (["verify"], _options.Verifying),
        (["profile"], _options.Profiling),
        (["prepare"], _options.Preparing),
        (["update"], _options.Updating),
    ],
)
def test_options_are_the_flags(command: list[str], options: Any) -> None:
    def flags(text: str) -> set[str]:
        return {flag.replace("-", "_") for flag in re.findall(r"^  --([a-z-]+)", text, re.MULTILINE)}

    usage = subprocess.check_output([_program.PROGRAM, *command, "--help-all"], text=True)
    reading = "".join(re.findall(r"^(?:Reading|Comparing values):\n(?:.+\n)+", usage, re.MULTILINE))
    assert {"sheet", "trim"} <= flags(reading) <= options.__optional_keys__ <= flags(usage)
