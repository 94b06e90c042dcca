"""Each job gives the same result through the window, the command line and Python."""

# The window's fixtures are imported, and then named as arguments.
# ruff: noqa: F811

import shlex
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import costscreen
from costscreen import api
from costscreen.app.steps.design import DesignStep
from costscreen.app.steps.screen import ScreenStep
from costscreen.app.steps.test import TestStep as ChosenTestStep
from costscreen.records import ImportPlan, Join, RowFilter, Source
from tests.app.analyst import Analyst
from tests.app.conftest import (  # noqa: F401
    answers,
    garbage_stays_on_the_windows_thread,
    like_the_product,
    session,
    show_step,
    themed_app,
)

# The window puts it in a list of results unasked. The other two do so only when it is named.
ID = "Resident ID"
ACFI = [f"Q{number}" for number in range(1, 13)]
PRICES = {"Age": 0, "Weight": 1, "Walks": 1, "Wing": 1, "Q1": 0, "Falls": 2, "Dizzy": 1}
QUICK = {"effort": "quick", "folds": 2, "references": False}


def residents(people, seed):
    """Synthetic and untidy: a code for no answer, several spellings of yes, and some blanks."""
    rng = np.random.default_rng(seed)
    need = rng.normal(size=people)

    def answered(*answers):
        level = pd.Series(need + rng.normal(size=people)).rank(pct=True)
        return np.array(answers)[np.ceil(level * len(answers)).astype(int) - 1]

    frame = pd.DataFrame(
        {
            "Resident ID": [f"R{seed}{number:03}" for number in range(people)],
            "Age": rng.integers(65, 100, people),
            "Weight": rng.normal(68 - 5 * need, 7).round(1),
            "Walks": answered("own", "stick", "frame"),
            "Wing": rng.integers(1, 4, people),
            **{name: answered(*"ABCD") for name in ACFI},
            "Falls": answered("No", "no ", "N", "Y", "Yes"),
            "Dizzy": answered("No", "Yes"),
            "frail": (need > 0.2).astype(int),
        }
    )
    frame.loc[::23, "Weight"] = 999
    frame.loc[5::31, "Walks"] = ""
    return frame


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame, joined = residents(200, seed=0), ["Falls", "Dizzy"]
    title = "Synthetic residents, all wings\n\n"
    Path("records.csv").write_text(title + frame.drop(columns=joined).to_csv(index=False), "utf-8")
    frame[["Resident ID", *joined]][:2:-1].to_csv("notes.csv", index=False)
    Path("codebook.csv").write_text("variable,label\nWeight,Weight in kg\nDizzy,Felt dizzy\n")
    pd.DataFrame(PRICES.items(), columns=["feature", "cost"]).to_csv("costs.csv", index=False)
    residents(120, seed=1).to_csv("new.csv", index=False)


class Python:
    """Each front has these methods. `choices` are any of "reading", "types" and "presets"."""

    def prepare(self, choices):
        """The study's inputs, once the records are ready for a run."""
        return self.design(choices, out=None).study.inputs

    def design(self, choices, out):
        plan, given = ImportPlan(Source("records.csv")), {"answers": {"codes:Weight": "blank"}}
        if "reading" in choices:
            join = Join(Source("notes.csv"), "Resident ID")
            older = RowFilter("Age", "at least", ("70",))
            plan = ImportPlan(plan.source, joins=(join,), filters=(older,))
            given |= {"codebook": "codebook.csv", "costs": "costs.csv"}
        if "types" in choices:
            given["types"] = {"Walks": "ordered:own|stick|frame", "Wing": "category"}
            given["missing"] = {"Age": 99}
        if "presets" in choices:
            given["presets"] = "auto"
        return costscreen.design(
            plan, outcome="frail", methods="staged", budget=3, out=out, **QUICK, **given
        )

    def screen(self, out, consent=False):
        with suppress(costscreen.InputError):
            costscreen.apply(
                "test/screen.json", "new.csv", id_column=ID, out=out, overwrite=consent
            )

    def check(self, out, consent=False):
        with suppress(costscreen.InputError):
            costscreen.check("test/screen.json", "new.csv", out=out, overwrite=consent)

    def export(self, out, consent=False):
        with suppress(costscreen.InputError):
            api.export_study("test.costscreen", out, overwrite=consent)

    def recommend(self, out, budget):
        files = ("pool.csv", "begun.csv", "costs.csv")
        api.recommend(*files, outcome="frail", budget=budget, id_column=ID, out=out)


class CommandLine:
    def __init__(self, command):
        self._command = command

    def _run(self, line, consent=False):
        return self._command(*shlex.split(line), *(["--overwrite"] if consent else []))

    def prepare(self, choices):
        self._design(choices, "--save-study cli.costscreen --out cli")
        return api.open_study("cli.costscreen").inputs

    def design(self, choices, out):
        self._design(choices, f"--out {out}")

    def _design(self, choices, outputs):
        options = {
            "reading": "--join notes.csv --on 'Resident ID' --filter 'Age at least 70' "
            "--codebook codebook.csv --costs costs.csv",
            "types": "--type Walks=ordered:own|stick|frame --type Wing=category --missing Age=99",
            "presets": "--preset auto",
        }
        ran = self._run(
            "design records.csv --outcome frail --answer codes:Weight=blank --method staged "
            f"--budget 3 --effort quick --folds 2 --no-references {outputs} "
            + " ".join(options[choice] for choice in choices)
        )
        assert ran.status == 0, ran.err

    def screen(self, out, consent=False):
        self._run(f"apply test/screen.json new.csv --id '{ID}' --out {out}", consent)

    def check(self, out, consent=False):
        self._run(f"check test/screen.json new.csv --out {out}", consent)

    def export(self, out, consent=False):
        self._run(f"export test.costscreen --out {out}", consent)

    def recommend(self, out, budget):
        options = f"--costs costs.csv --outcome frail --budget {budget} --id '{ID}' --out {out}"
        self._run(f"recommend pool.csv begun.csv {options}")


class Window:
    def __init__(self, analyst, session, answers):
        self._analyst, self._session, self._answers = analyst, session, answers

    def prepare(self, choices):
        analyst = self._analyst
        records = analyst.open(here("records.csv"))
        if "reading" in choices:
            analyst.click(analyst.records("Files"), "Join another file…", here("notes.csv"))
            analyst.menu(records, "Use a codebook…", here("codebook.csv"))
            filters = analyst.records("Rows").rows.filters
            analyst.pick(filters.subject, "Age")
            analyst.type(filters.answer, "70")
        analyst.click(analyst.records("Questions"), "It is no answer")
        if "types" in choices:
            self._set_types(records)
        if "presets" in choices:
            analyst.click(records.presets, "Use the presets")
        if "reading" in choices:
            analyst.click(analyst.costs(), "Load a cost sheet…", here("costs.csv"))
        analyst.tick(analyst.outcome("A column").column.columns, "frail")
        return self._session.inputs

    def _set_types(self, records):
        analyst, grid = self._analyst, self._analyst.records("Columns").columns.grid
        analyst.edit(grid, ["Wing"], "Type", "Category")
        analyst.select(grid, "Age")
        analyst.type(records.panel.codes, "99")
        analyst.select(grid, "Walks")
        analyst.pick(records.panel.kind, "Ordered")
        dialog = analyst.dialog()
        analyst.select(dialog.grid, "frame")
        for caption in ("Move down", "Move down", "Use these answers"):
            analyst.click(dialog, caption)

    def design(self, choices, out):
        self.prepare(choices)
        self._run("staged", budget="3", effort="Quick", folds="2")
        self._export(out)

    def _run(self, method, budget, effort, folds):
        analyst, step = self._analyst, self._analyst.step(DesignStep)
        fields = step.settings.fields
        for name, row in step.settings.methods.items():
            if row.tick.isChecked() != (name == method):
                row.tick.click()
        analyst.type(step.settings.questions.budget.box, budget)
        analyst.type(fields["folds"].box, folds)
        analyst.pick(fields["effort"], effort)
        fields["references"].click()
        analyst.click(step, "Run")
        analyst.wait()

    def screen(self, out, consent=False):
        analyst, step = self._analyst, self._analyst.step(ScreenStep)
        analyst.click(step, "Open a saved test…", here("test/screen.json"))
        step.pages.setCurrentWidget(step.file)
        analyst.click(step, "Screen a file…", here("new.csv"))
        self._save(step, "Export the list…", out, consent)

    def check(self, out, consent=False):
        analyst = self._analyst
        analyst.click(analyst.step(ChosenTestStep), "Check on new records…")
        dialog = analyst.dialog()
        analyst.click(dialog, "Open a saved test…", here("test/screen.json"))
        analyst.click(dialog, "Choose records…", here("new.csv"))
        self._save(dialog, "Save the findings…", out, consent)
        analyst.click(dialog, "Close")

    def export(self, out, consent=False):
        self._session.reset(api.open_study("test.costscreen"))
        self._export(out, consent)

    def _export(self, out, consent=False):
        self._save(self._analyst.step(ChosenTestStep), "Export all files…", out, consent)

    def recommend(self, out, budget):
        analyst = self._analyst
        analyst.open(here("pool.csv"))
        analyst.click(analyst.costs(), "Load a cost sheet…", here("costs.csv"))
        analyst.tick(analyst.outcome("A column").column.columns, "frail")
        # `recommend` has the default effort and folds. The fit's seed depends on the folds.
        self._run("icare", budget=str(budget), effort="Standard", folds="5")
        step = analyst.step(ScreenStep)
        analyst.pick(step.tests, "iCARE itself")
        step.pages.setCurrentWidget(step.file)
        analyst.click(step, "Blanks have not been asked yet")
        analyst.click(step, "Screen a file…", here("begun.csv"))
        self._save(step, "Export the list…", out)

    def _save(self, within, caption, out, consent=False):
        self._analyst.click(within, caption, here(out), "Replace" if consent else "Cancel")
        # Only a file that would be lost is asked about.
        self._answers.next.clear()


def here(name):
    return Path(name).resolve()


@pytest.fixture
def fronts(qtbot, answers, show_step, session, command, tmp_path):
    analyst = Analyst(qtbot, answers, show_step, tmp_path)
    window = Window(analyst, session, answers)
    return {"python": Python(), "command": CommandLine(command), "window": window}


@pytest.fixture
def saved_test(files):
    """Its study is test.costscreen, and its files are in the folder test."""
    designed = Python().design(("reading", "types"), out=None)
    api.export_choice(designed.run, designed.choice, "test", ())
    api.save_study(designed.study, "test.costscreen")


def assert_alike(found):
    assert found["command"] == found["python"]
    assert found["window"] == found["python"]


def as_prepared(inputs):
    records = api.load_records(inputs.plan)
    cohort = api.build_cohort(records, inputs.question)
    return {
        "columns": {column.name: column for column in records.columns},
        "rows": records.row_numbers.tolist(),
        "prices": dict(zip((c.name for c in cohort.features), cohort.costs.prices, strict=True)),
        "values": np.nan_to_num(cohort.values, nan=-9).tolist(),
        "outcome": cohort.positive.tolist(),
    }


def prepared_alike(fronts, *choices):
    found = {name: as_prepared(front.prepare(choices)) for name, front in fronts.items()}
    assert_alike(found)
    return found["python"]


def written_alike(fronts, job, suffix=".csv", read=Path.read_text):
    for name, front in fronts.items():
        getattr(front, job)(name + suffix)
    assert_alike({name: read(Path(name + suffix)) for name in fronts})
    return Path("python" + suffix)


def cells_of(workbook):
    return [row for sheet in openpyxl.load_workbook(workbook) for row in sheet.values]


def test_records_are_joined_filtered_described_and_asked_about_alike(fronts):
    found = prepared_alike(fronts, "reading")
    weight, falls = found["columns"]["Weight"], found["columns"]["Falls"]
    assert (weight.label, weight.missing_codes, falls.kind) == ("Weight in kg", ("999",), "yes_no")
    assert len(found["rows"]) == (residents(200, seed=0).Age >= 70).sum()
    assert found["prices"] == PRICES


def test_columns_are_typed_alike(fronts):
    columns = prepared_alike(fronts, "types")["columns"]
    assert (columns["Walks"].kind, columns["Walks"].levels) == (
        "ordered",
        ("own", "stick", "frame"),
    )
    assert (columns["Wing"].kind, columns["Age"].missing_codes) == ("category", ("99",))


def test_presets_are_applied_alike(fronts):
    found = prepared_alike(fronts, "presets")
    assert (found["columns"]["Q1"].label, found["prices"]["Q1"]) == ("Nutrition", 0)


def test_a_test_is_designed_and_exported_alike(fronts):
    found = {}
    for name, front in fronts.items():
        Path(name).mkdir()
        front.design(("reading", "types", "presets"), out=name)
        test = api.load_saved_screen(Path(name, "screen.json")).test
        found[name] = {
            "files": sorted(path.name for path in Path(name).iterdir()),
            "curve": Path(name, "curve.csv").read_text("utf-8"),
            "features": {column.name: column for column in test.features},
            "costs": test.costs,
            "test": (test.screen, test.cutoff, test.target),
        }
    assert_alike(found)
    assert pd.read_csv("python/curve.csv").auc.max() > 0.75


def test_a_file_is_screened_alike(fronts, saved_test):
    results = pd.read_csv(written_alike(fronts, "screen"))
    assert len(results) == 120
    assert results.result.nunique() > 1


def test_a_test_is_checked_alike(fronts, saved_test):
    assert "Sensitivity" in str(cells_of(written_alike(fronts, "check", ".xlsx", cells_of)))


def test_icare_is_fitted_alike(fronts, session):
    tidy = residents(100, seed=2)[["Resident ID", *PRICES, "frail"]].replace(999, np.nan)
    tidy[:80].to_csv("pool.csv", index=False)
    begun = tidy[80:].drop(columns="frail").assign(Weight=np.nan, Falls="", Dizzy="")
    begun.to_csv("begun.csv", index=False)
    fronts["window"].recommend("window.csv", budget=2)
    # The window offers the best test within its budget, and `recommend` spends all of its own.
    _, chosen = session.chosen.choice.original
    for name in ("python", "command"):
        fronts[name].recommend(f"{name}.csv", chosen.budget)
    assert_alike({name: Path(f"{name}.csv").read_text() for name in fronts})
    assert {"waiting", "positive"} <= set(pd.read_csv("python.csv").result)


@pytest.mark.parametrize("front", ["python", "command", "window"])
@pytest.mark.parametrize(
    ("job", "out", "written"),
    [("screen", "a.csv", "a.csv"), ("check", "a.xlsx", "a.xlsx"), ("export", ".", "curve.csv")],
)
def test_outputs_are_guarded_alike(fronts, saved_test, front, job, out, written):
    write, path = getattr(fronts[front], job), Path(written)
    an_input = Path("notes.csv" if job == "export" else "new.csv")
    before = an_input.read_bytes()
    path.hardlink_to(an_input)
    write(out, consent=True)
    assert path.read_bytes() == an_input.read_bytes() == before

    path.unlink()
    path.write_bytes(b"somebody's work")
    write(out)
    assert path.read_bytes() == b"somebody's work"
    write(out, consent=True)
    assert path.read_bytes() != b"somebody's work"
