"""The whole window under random use, and on awkward records.

COSTSCREEN_ROUGH="seed moves method method ..." makes the random use longer or different.
"""

import os
import random
import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QListWidget, QTabBar

from costscreen.app import dialogs
from costscreen.app.jobs import jobs_running
from costscreen.app.steps.design.drawing import Spot
from costscreen.cohort import CostRow, CostSheet, Outcome, Question
from costscreen.records import ImportPlan, Source
from costscreen.screening.screen_file import load_saved_screen
from costscreen.study import Inputs, Study, open_study, save_study
from costscreen.validation import MethodChoice, Settings

SEED, MOVES, *METHODS = os.environ.get("COSTSCREEN_ROUGH", "0 300 staged").split()
PRICES = {"âge": 0, "grip": 1, "falls": 2, "=aid": 3}


def synthetic(people=160, share=0.4):
    rng = np.random.default_rng(0)
    age, grip, falls, aid, noise = rng.normal(size=(5, people))
    frailty = age - grip + falls + noise
    return pd.DataFrame(
        {
            "âge": (85 + 5 * age).round(),
            "grip": (20 + 4 * grip).round(1),
            "falls": np.where(falls > 0, "yes", "no"),
            "=aid": np.array(["own", "<b>stick", "frame"])[np.digitize(aid, [-0.5, 0.5])],
            "state": np.where(frailty > np.quantile(frailty, 1 - share), "frail", "well"),
        }
    )


def study_of(table, folder, prices=PRICES):
    """Saved beside its records, with nothing run."""
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "résidents.csv", index=False)
    costs = CostSheet(tuple(CostRow(name, price) for name, price in prices.items()))
    inputs = Inputs(
        ImportPlan(Source(str(folder / "résidents.csv"))),
        Question(Outcome("state", ("frail",)), costs=costs),
        Settings(tuple(map(MethodChoice, METHODS)), folds=2, effort="quick"),
    )
    save_study(Study(inputs), folder / "étude.costscreen")
    return folder / "étude.costscreen"


def trigger(workspace, caption):
    """A menu item, if it is enabled. Returns whether it was."""
    actions = workspace.window().findChildren(QAction)
    action = next(a for a in actions if a.text().replace("&", "").split(":")[0] == caption)
    enabled = action.isEnabled()
    action.trigger()
    return enabled


def on_show(workspace, kind):
    return [each for each in workspace.findChildren(kind) if each.isVisible() and each.isEnabled()]


class Fidget:
    """An analyst who never waits, and answers every question at random."""

    def __init__(self, launch, study, monkeypatch):
        self.rng, self.launch, self.study = random.Random(int(SEED)), launch, study
        self.workspace = launch()
        # Each export's folder, and the test that was on show when it was asked for.
        self.exports = {}
        self.runs, self.screened = set(), 0
        monkeypatch.setattr(dialogs, "ask", self.answer)
        monkeypatch.setattr(dialogs, "file_to_open", lambda *_: study)
        monkeypatch.setattr(dialogs, "file_to_save", lambda *_: study)
        monkeypatch.setattr(dialogs, "folder_to_fill", self.folder)

    @property
    def session(self):
        return self.workspace.session

    def answer(self, parent, question, detail, answers):
        assert len(answers) > 1, f"nothing should have gone wrong: {question}"
        # A real dialog lets jobs end while it is open.
        self.pause()
        return self.rng.choice(answers)

    def folder(self, *_):
        path = self.study.with_name(f"export {len(self.exports)}")
        self.exports[path] = self.session.chosen.choice.test
        self.pause()
        return path

    def pause(self, most=0.02):
        until = time.monotonic() + self.rng.choice((0, 0, most))
        QApplication.processEvents()
        while jobs_running() and time.monotonic() < until:
            time.sleep(0.003)
            QApplication.processEvents()

    def moves(self, count):
        """A shuffled deck, so that every kind of move is made however long the jobs take."""
        menu = {"Run": 10, "Cancel the run": 3, "Undo": 4, "Redo": 3, "Save": 2, "Open a study…": 1}
        menu["Read the records again"] = 1
        others = {self.step: 6, self.tab: 4, self.setting: 4, self.price: 2, self.pick: 3}
        others |= {
            self.screen: 2,
            self.other_run: 2,
            self.let_it_finish: 1,
            self.export: 1,
            self.close: 1,
        }
        deck = [move for move, times in (menu | others).items() for _ in range(times)]
        deck *= -(-count // len(deck))
        random.Random(int(SEED)).shuffle(deck)
        for move in deck:
            while self.session.inputs.plan is None:
                trigger(self.workspace, "Open a study…")
                self.let_it_finish()
            trigger(self.workspace, move) if move in menu else move()
            self.pause()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            yield

    def have_a_test(self):
        while self.session.chosen is None:
            if not self.session.choosing:
                trigger(self.workspace, "Run" if self.session.inputs.plan else "Open a study…")
            self.let_it_finish()
            self.check()

    def export(self):
        self.have_a_test()
        trigger(self.workspace, "Run")
        assert trigger(self.workspace, "Export all files…")

    def let_it_finish(self):
        deadline = time.monotonic() + 600
        while jobs_running():
            assert time.monotonic() < deadline, "the window's work has hung"
            time.sleep(0.005)
            QApplication.processEvents()

    def step(self):
        self.rng.choice(self.workspace.rail.entries).click()

    def tab(self):
        for bar in on_show(self.workspace, QTabBar):
            bar.setCurrentIndex(
                self.rng.choice([at for at in range(bar.count()) if bar.isTabVisible(at)])
            )

    def setting(self):
        settings = self.workspace.show_titled("Design").settings
        fields = settings.fields | {"budget": settings.questions.budget}
        name = self.rng.choice(("seed", "budget", "score_cards"))
        if name == "score_cards":
            fields[name].click()
        else:
            fields[name].box.selectAll()
            QTest.keyClicks(fields[name].box, f"{self.rng.randrange(4)}\r")

    def price(self):
        table = self.workspace.show_titled("Costs").table
        if table.isVisible():
            table.grid.selectRow(self.rng.randrange(len(PRICES)))
            QTest.keyClicks(table.typed, f"{self.rng.randrange(4)}\r")

    def pick(self):
        plot = self.workspace.show_titled("Design").results.plot
        if plot.isVisible() and plot.picture.series:
            series = self.rng.choice(plot.picture.series)
            spot = Spot(series, self.rng.randrange(len(series.costs)))
            QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(spot))

    def screen(self):
        self.have_a_test()
        step = self.workspace.show_titled("Screen")
        if step.tests.isVisible():
            QTest.keyClick(step.tests, self.rng.choice((Qt.Key.Key_Up, Qt.Key.Key_Down)))
        if step.pages.isVisible():
            step.pages.setCurrentWidget(step.file)
            step.file.own.click()
            if self.rng.random() < 0.5:
                self.let_it_finish()

    def other_run(self):
        runs = self.workspace.show_titled("Design").results.runs.shown
        if runs.isVisible():
            QTest.keyClick(runs, self.rng.choice((Qt.Key.Key_Up, Qt.Key.Key_Down)))

    def close(self):
        window = self.workspace.window()
        window.close()
        self.let_it_finish()
        QApplication.processEvents()
        if not window.isVisible():
            assert not self.session.live.busy
            self.workspace = self.launch()

    def check(self):
        session, screen = self.session, self.workspace.steps[-1]
        self.runs.update(each.run for each in session.study.runs)
        assert all(each.run.settings == each.inputs.settings for each in session.study.runs)
        assert not (session.live.error or session.choice_error or session.cohort_error)
        if session.chosen is None:
            assert not screen.pages.isVisible()
            assert not any("Export" in b.text() for b in on_show(self.workspace, QAbstractButton))
            return
        choice = session.chosen.choice
        assert session.chosen.run is session.study.current.run
        assert choice.curve in session.chosen.run.curves
        if session.evidence.gathered:
            assert session.evidence.gathered.subject.choice is choice
        if screen.pages.isVisible() and screen.tests.currentIndex() == 0:
            assert screen.test is choice.test
        if screen.pages.isVisible() and screen.file.screened:
            self.screened += 1
            assert screen.file.screened.test is screen.test


def test_random_use_never_crashes_hangs_or_shows_another_runs_result(launch, tmp_path, monkeypatch):
    fidget = Fidget(launch, study_of(synthetic(), tmp_path / "病棟 é"), monkeypatch)
    for _ in fidget.moves(int(MOVES)):
        fidget.check()
    fidget.let_it_finish()
    session = fidget.session
    assert not (session.live.busy or session.loading or session.choosing)
    assert len(fidget.runs) >= 3 and fidget.screened and fidget.exports
    for folder, test in fidget.exports.items():
        written = load_saved_screen(folder / "screen.json").test
        assert written.cutoff == test.cutoff
        assert [written.features[item].name for item in written.screen.items] == [
            test.features[item].name for item in test.screen.items
        ]
    open_study(fidget.study)


def visit_everything(workspace, idle):
    for at in range(len(workspace.steps)):
        workspace.show_step(at)
        idle()
        workspace.grab()
        for bar in on_show(workspace, QTabBar):
            for tab in filter(bar.isTabVisible, range(bar.count())):
                bar.setCurrentIndex(tab)
                idle()
                workspace.grab()
                for topics in on_show(workspace, QListWidget):
                    for topic in range(topics.count()):
                        topics.setCurrentRow(topic)
                        workspace.grab()


def three_classes(table):
    return table.assign(state=table.state.where(table.index % 3 > 0, "pre-frail"))


AWKWARD = {
    "30 rows": (synthetic(30), PRICES),
    "1% prevalence": (synthetic(1200, 0.01), PRICES),
    "all costs zero": (synthetic(), dict.fromkeys(PRICES, 0)),
    "no free feature": (synthetic(), dict.fromkeys(PRICES, 2.5)),
    "perfect separation": (
        synthetic().assign(grip=lambda t: t.grip + 50 * (t.state == "well")),
        PRICES,
    ),
    "an all-blank column": (synthetic().assign(grip=None), PRICES),
    "three classes": (three_classes(synthetic()), PRICES),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_records_show_on_every_tab_and_export(workspace, idle, answers, tmp_path, kind):
    table, prices = AWKWARD[kind]
    workspace.document.open(study_of(table, tmp_path / "病棟 é", prices))
    idle()
    assert trigger(workspace, "Run")
    idle()
    session = workspace.session
    assert session.chosen is not None, session.live.error
    visit_everything(workspace, idle)
    assert session.evidence.gathered is not None
    workspace.step.file.own.click()
    answers.next = [tmp_path / "résultats"]
    assert trigger(workspace, "Export all files…")
    idle()
    assert len(workspace.steps[-1].file.screened) == len(table)
    assert {"screen.xlsx", "report.pdf"} <= {
        path.name for path in (tmp_path / "résultats").iterdir()
    }


def test_too_few_cases_is_said_and_every_tab_still_shows(workspace, idle, tmp_path):
    workspace.document.open(study_of(synthetic(100, 0.01), tmp_path / "ward"))
    idle()
    trigger(workspace, "Run")
    idle()
    assert workspace.step.banner.tone == "error" and "Too few" in workspace.step.banner.text
    visit_everything(workspace, idle)
    assert workspace.session.chosen is None


def test_a_read_only_folder_loses_nothing(workspace, quick_study, idle, answers, tmp_path):
    folder = tmp_path / "read only"
    folder.mkdir(mode=0o500)
    if os.access(folder, os.W_OK):
        # An administrator can write anywhere but inside a file.
        (folder := folder / "file").touch()
    workspace.session.reset(quick_study)
    idle()
    answers.next = [folder / "screen.xlsx", folder / "study.costscreen"]
    assert trigger(workspace, "Export workbook…") and trigger(workspace, "Save")
    idle()
    assert workspace.step.exporter.banner.tone == "error"
    assert str(folder) in workspace.step.exporter.banner.text
    assert "study.costscreen" in answers.asked[-1]
    assert workspace.document.modified and workspace.session.study is quick_study
