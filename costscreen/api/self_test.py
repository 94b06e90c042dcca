"""The main job on the synthetic example, once with each method. A check raises if it fails."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from costscreen.api.designing import design
from costscreen.api.result import Design
from costscreen.api.screening import screen
from costscreen.cohort import example_question, example_records, write_example_export
from costscreen.free_text.finder import Finder
from costscreen.methods.registry import METHODS
from costscreen.records import ImportPlan, read_records
from costscreen.screens import Result
from costscreen.study import EXAMPLE_SOURCE, open_study

# Every method does far better than this on the example, and a coin would score 0.5.
_LEAST_AUC = 0.6


def checks(folder: Path) -> dict[str, Callable[[], str]]:
    """By title. Each writes in `folder`, and says what it found."""
    methods = {
        name: partial(_main_job, folder / name, name)
        for name, method in METHODS.items()
        if not method.reference
    }
    formats = partial(_read_formats, folder)
    return {"file formats": formats, "deficits": _read_a_note, **methods, "shap": _explain_a_forest}


def _read_a_note() -> str:
    found = [
        each.deficit for each in Finder().mentions("Hypertention. No falls") if not each.why_not
    ]
    _require(found == ["Hypertension"], "a note was misread")
    return "it reads a misspelling and a denial"


def _read_formats(folder: Path) -> str:
    import pyreadstat

    workbook, spss, text = (folder / f"données.{kind}" for kind in ("xlsx", "sav", "csv"))
    write_example_export(workbook)
    _require(len(read_records(workbook)) >= len(example_records()), "the workbook lost rows")
    frame = pd.DataFrame({"age": [81.0, 92.5], "café": [0.0, 1.0]})
    pyreadstat.write_sav(frame, folder / "plain.sav")
    (folder / "plain.sav").replace(spss)
    frame.to_csv(text, sep=";", decimal=",", index=False, encoding="cp1252")
    for path in (spss, text):
        _require(list(read_records(path).values("age")) == [81, 92.5], f"{path.name} was misread")
    return "Excel, SPSS and CSV"


def _main_job(folder: Path, method: str) -> str:
    question, example = example_question(), ImportPlan(EXAMPLE_SOURCE)
    designed = design(
        example,
        question.costs,
        index_above=0.21,
        methods=method,
        budget=4,
        folds=2,
        effort="quick",
        references=False,
        out=folder,
        save_study=folder / "synthetic.costscreen",
    )
    auc = designed.curve.auc[designed.curve.chosen].item()
    _require(auc >= _LEAST_AUC, f"the held-out AUC is only {auc:.2f}")
    reopened = Design.of(open_study(folder / "synthetic.costscreen"))
    _require(str(reopened) == str(designed), "the saved study gives another test")
    for path in folder.glob("*.json"):
        screened = screen(path, example, out=folder / "results.xlsx")
        both = screened.count(Result.POSITIVE) and screened.count(Result.NEGATIVE)
        _require(bool(both), f"{path.name} gives everyone the same result")
    return f"AUC {auc:.2f}; {', '.join(path.name for path in designed.files)}"


def _explain_a_forest() -> str:
    """The libraries behind iCARE's forest option, a whole run of which takes minutes."""
    import shap
    from sklearn.ensemble import RandomForestRegressor

    answers = np.random.default_rng(0).random((60, 3))
    forest = RandomForestRegressor(5, random_state=0).fit(answers, answers[:, 1])
    importance = np.abs(shap.TreeExplainer(forest).shap_values(answers)).mean(axis=0)
    _require(importance.argmax() == 1, "it missed the one feature that matters")
    return "it finds the feature that matters"


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)
