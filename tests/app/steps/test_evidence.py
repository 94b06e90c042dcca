from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from costscreen.app.steps.test import TestStep
from costscreen.app.steps.test.charts import ChartPlot, RocExplorer
from costscreen.app.widgets import TableView
from costscreen.cohort import example_records
from costscreen.export.folder import export_choice


@pytest.fixture
def step(designed_session, show_step):
    return show_step(TestStep)


@pytest.fixture
def topic(step, qtbot):
    """Open a topic of the Evidence tab, and return the tab."""

    def show(title):
        panel = next(each for each in step.panels if each.title == "Evidence")
        step.tabs.setCurrentWidget(panel)
        qtbot.waitUntil(lambda: step.session.evidence.gathered is not None, timeout=30000)
        panel.topics.setCurrentItem(panel.topics.findItems(title, Qt.MatchFlag.MatchExactly)[0])
        QApplication.processEvents()
        return panel

    return show


def visible(panel, kind):
    return [each for each in panel.findChildren(kind) if each.isVisible()]


def test_every_topic_draws_its_plots_which_save_and_its_tables_which_copy(step, topic, tmp_path):
    topic("In practice")
    for section in step.session.evidence.gathered.sections:
        panel = topic(section.title)
        shown = [
            each.accessibleName()
            for kind in (ChartPlot, TableView)
            for each in visible(panel, kind)
        ]
        assert shown == [block.title for block in section.blocks if hasattr(block, "title")]
    panel = topic("Net benefit")
    visible(panel, ChartPlot)[0].save(tmp_path / "curve.svg")
    assert "Refer" in (tmp_path / "curve.svg").read_text()
    visible(panel, TableView)[0].copy_all()
    assert QApplication.clipboard().text().startswith("Worthwhile from\tThe test")


def test_a_dragged_cut_off_is_exploration_and_leaves_the_test_alone(step, topic, qtbot):
    chosen = step.session.chosen
    explorer = visible(topic("Cut-offs"), RocExplorer)[0]
    plot, before = explorer.plot, explorer.slider.value()
    corner = plot.mapFromScene(plot.panel.vb.mapViewToScene(QPointF(0.9, 1)))
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=corner)
    assert explorer.slider.value() < before
    assert explorer.reading.text().startswith("Exploring, not validated")
    assert step.session.chosen is chosen


def test_the_readers_assumptions_reach_the_exports(step, topic, qtbot, answers, tmp_path):
    panel = topic("In practice")
    qtbot.keyClicks(panel.prevalence.box, "10\r")
    qtbot.waitUntil(lambda: "Out of 100 residents, 10 of" in panel.view.sections[0].lead)
    topic("Subgroups").fill_columns()
    action = next(each for each in panel.columns.actions() if not each.isChecked())
    action.trigger()
    answers.next = [tmp_path / "screen.xlsx", tmp_path / "report.pdf"]
    for export, name in ((step.export_workbook, "screen.xlsx"), (step.export_report, "report.pdf")):
        export.click()
        qtbot.waitUntil(
            lambda name=name: f"{tmp_path / name}" in step.exporter.banner.text, timeout=30000
        )
    book = openpyxl.load_workbook(tmp_path / "screen.xlsx")
    assert "Out of 100 residents, 10 of" in book["In practice"]["A2"].value
    assert action.text() in [cell.value for cell in book["Subgroups"]["A"]]
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_forcing_an_item_out_reruns_and_compares_the_two_runs(step, topic, qtbot):
    session, forcing = step.session, topic("Items").forcing
    name, title = forcing.item.currentData(), forcing.item.currentText()
    forcing.force_out.click()
    qtbot.waitUntil(
        lambda: bool(getattr(step.tabs.currentWidget(), "against", None)), timeout=60000
    )
    compare = step.tabs.currentWidget()
    qtbot.waitUntil(lambda: bool(compare.view.sections), timeout=30000)
    assert name not in [column.name for column in session.chosen.choice.test.features]
    notes = " ".join(block.text for block in compare.view.sections[0].blocks[1:])
    assert title in notes.split("Only the second asks for:")[1]
    assert "is paired" in notes


def test_nothing_is_forced_from_stale_inputs(step, topic):
    forcing, session = topic("Items").forcing, step.session
    assert forcing.force_in.isEnabled()
    session.edit("Seed", replace(session.inputs, settings=replace(session.inputs.settings, seed=9)))
    assert not forcing.force_in.isEnabled()


def test_a_saved_test_is_checked_with_no_study_open(
    show_step, quick_study, qtbot, answers, tmp_path
):
    export_choice(quick_study.current.run, quick_study.choice(), tmp_path, ())
    records = example_records()
    frame = pd.DataFrame({each.name: records.text(each.name) for each in records.columns})
    frame.head(200).to_csv(tmp_path / "new.csv", index=False)
    dialog = show_step(TestStep).open_check()
    answers.next = [tmp_path / "new.csv", tmp_path / "screen.json", tmp_path / "check.pdf"]
    dialog.open_records.click()
    dialog.open_test.click()
    qtbot.waitUntil(
        lambda: dialog.checked is not None or dialog.banner.tone == "error", timeout=30000
    )
    assert [s.title for s in dialog.view.sections] == ["Accuracy and cost", "Drift", "Calibration"]
    dialog.save.click()
    qtbot.waitUntil((tmp_path / "check.pdf").exists, timeout=30000)
    dialog.reject()
