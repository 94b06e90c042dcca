"""Each example on the architecture page works as it is printed."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import costscreen
from costscreen.methods.method import Task
from costscreen.records import read_records
from costscreen.records.reading import files
from costscreen.review import columns, reviewing
from tests.cohorts import mixed

PAGE = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")


def example(defines, beside=None):
    """It runs with the imports of the module that it would be written in."""
    blocks = (part.split("```")[0] for part in PAGE.split("```python")[1:])
    names = {"__name__": __name__, **(beside or {})}
    exec(next(block for block in blocks if defines in block), names)
    return names[defines]


def test_the_method():
    method = example("COMPLETE_FIRST")
    (test,) = method.design(Task(mixed(), (3.0,)), method.options())
    assert test.screen.items == (0, 1, 2)


def test_the_question(tmp_path, monkeypatch):
    from costscreen.review.draft import where

    find = example(
        "heights_in_feet", vars(columns) | {"where": where, "partial": partial, "replace": replace}
    )
    kind = reviewing.QuestionKind(find, reviewing.Harm.MISREADS_VALUES)
    monkeypatch.setattr(reviewing, "QUESTION_KINDS", (kind, *reviewing.QUESTION_KINDS))
    rows = (f"{5.5 if row == 3 else 150 + row % 37},{row % 2}\n" for row in range(60))
    (tmp_path / "records.csv").write_text("height,frail\n" + "".join(rows))
    with pytest.raises(costscreen.OpenQuestions, match="feet:height=feet"):
        costscreen.design(tmp_path / "records.csv", outcome="frail")


def test_the_file_format(tmp_path, monkeypatch):
    monkeypatch.setitem(files.READERS, ".jsonl", example("read_lines"))
    rows = [["Age", "Falls"], [81, "Yes"], [90.5, "No"]]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert read_records(tmp_path / "rows.jsonl").values("Age").tolist() == [81, 90.5]
