"""Seeing, wording, editing, checking, keeping and printing a card."""

import io
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QMarginsF, Qt
from PySide6.QtGui import QPdfWriter

from costscreen import api
from costscreen.app import dialogs
from costscreen.app.steps.design import DesignStep
from costscreen.app.steps.screen import ScreenStep
from costscreen.app.steps.test import TestStep
from costscreen.common.phrases import percent
from costscreen.study import Picked

MARK = "edited after seeing results"


@pytest.fixture
def step(card_session, analyst):
    return analyst.step(TestStep)


@pytest.fixture
def tab(step, analyst):
    def show(title):
        panel = next(panel for panel in step.panels if panel.title == title)
        step.tabs.setCurrentWidget(panel)
        analyst.wait()
        return panel

    return show


@pytest.fixture
def form(step):
    return step.tabs.currentWidget()


@pytest.fixture
def items(form, analyst):
    form.sides.setCurrentWidget(form.items)
    analyst.wait()
    return form.items


def asked(session):
    test = session.chosen.choice.test
    return [test.features[item].name for item in test.screen.items]


def text_of(path):
    return " ".join(PdfReader(path).pages[0].extract_text().split())


def ink(pdf, scale):
    with pypdfium2.PdfDocument(pdf) as document:
        return np.array(document[0].render(scale=scale).to_pil().convert("L"))


def on_screen(form):
    image = form.view.pages[0].image
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 1]


def test_the_page_on_show_is_the_form_that_is_saved(form, analyst, tmp_path):
    analyst.click(form, "Save form…", tmp_path / "form.pdf")
    shown, width = on_screen(form), PdfReader(tmp_path / "form.pdf").pages[0].mediabox.width
    assert shown.shape[1] == round(form.view.width() * form.devicePixelRatioF())
    saved = ink(tmp_path / "form.pdf", (shown.shape[1] - 0.01) / width)
    assert saved.shape == shown.shape and (saved < 128).mean() > 0.01
    assert np.abs(saved.astype(int) - shown).mean() < 0.5


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_it_prints_at_true_size(form, analyst, monkeypatch, tmp_path, paper, size):
    def to_a_file(parent, name, paper):
        printer = QPdfWriter(str(tmp_path / "printed.pdf"))
        printer.setPageSize(paper)
        printer.setPageMargins(QMarginsF())
        return printer

    monkeypatch.setattr(dialogs, "printer_to_use", to_a_file)
    analyst.pick(form.wording.paper, paper)
    analyst.click(form, "Print…")
    [page] = PdfReader(tmp_path / "printed.pdf").pages
    assert (page.mediabox.width, page.mediabox.height) == pytest.approx(size, abs=1)
    chosen = form.session.chosen
    corners = []
    for pdf in (tmp_path / "printed.pdf", io.BytesIO(api.form_bytes(chosen.run, chosen.choice))):
        down, across = np.nonzero(ink(pdf, 2) < 200)
        corners.append((down.min(), down.max(), across.min(), across.max()))
    assert corners[0] == pytest.approx(corners[1], abs=2)


def test_wording_shows_at_once_and_costs_no_result(step, form, tab, analyst, qtbot, tmp_path):
    session = step.session
    tab("Evidence"), tab("Form")
    evidence, page, fields = session.evidence.gathered, on_screen(form), form.wording
    field = fields.texts["Falls", ""]
    assert field.text() == "Falls" and evidence is not None
    step.activateWindow()
    field.setFocus()
    qtbot.waitUntil(field.hasFocus)
    field.selectAll()
    with qtbot.assertNotEmitted(session.choice_changed):
        for word in ("Any ", "<i>falls</i> ", "this year?"):
            qtbot.keyClicks(field, word)
            assert form.view.pages
            analyst.wait()
    assert field.hasFocus() and not np.array_equal(on_screen(form), page)
    session.undo()
    assert field.text() == "Falls"
    session.redo()
    analyst.type(fields.texts["Falls", "Yes"], "One or more")
    analyst.type(fields.name, "Elm check")
    analyst.type(fields.if_positive, "Ring the GP.")
    assert session.evidence.gathered is evidence and not session.stale
    analyst.click(step, "Export all files…", tmp_path)
    for words in ("Any <i>falls</i> this year?", "One or more", "Elm check", "Ring the GP."):
        assert words in text_of(tmp_path / "form.pdf")
    analyst.type(field, "")
    assert field.text() == "Falls" and not session.study.wording.of("Falls")


def test_a_new_label_reaches_the_form_and_every_tab_still_works(step, form, tab, analyst):
    session = step.session
    tab("Evidence")
    session.edit_plan("Label", labels=(("Falls", "Tumbles"),))
    analyst.wait()
    for panel in step.panels:
        tab(panel.title)
    assert not session.stale and form.wording.texts["Falls", ""].text() == "Tumbles"
    assert "Tumbles" in tab("Order").order.pictures.names
    gathered = session.evidence.gathered
    assert gathered.subject.residents and "Tumbles" in repr(gathered.sections)
    screen = analyst.step(ScreenStep)
    screen.file.screen_own_records()
    analyst.wait()
    assert screen.file.screened is not None


def test_items_are_moved_and_dropped_and_undo_takes_it_back(step, items, analyst):
    session, designed = step.session, step.session.chosen.choice
    first, second, third, *rest = asked(session)
    items.list.setCurrentRow(2)
    analyst.click(items, "Ask first")
    assert asked(session) == [third, first, second, *rest]
    analyst.click(items, "Move down")
    assert asked(session) == [first, third, second, *rest]
    analyst.click(items, "Move up")
    before = session.chosen.choice.point
    analyst.click(items, "Drop")
    now = session.chosen.choice
    assert asked(session) == [first, second, *rest]
    stages = (now.offers[designed.point], now.offers[before], now.figures)
    assert items.effect.rows[0][1:] == tuple(percent(s.table.sensitivity.value) for s in stages)
    assert MARK in step.banner.text and MARK in items.state.text().lower()
    series = analyst.step(DesignStep).results.plot.picture.series
    assert [each.curve for each in series if each.curve.edited] == [now.curve]
    analyst.click(analyst.step(DesignStep), "Use the test on a computer")
    analyst.click(analyst.step(TestStep), "Back to the card")
    assert session.chosen.choice.point is now.point
    while session.history.undo_label:
        session.undo()
    analyst.wait()
    assert session.chosen.choice.point is designed.point and MARK not in step.banner.text
    # Edits that were undone were still tried.
    assert sum(bool(curve.edited) for curve in session.chosen.run.curves) == 4
    assert session.history.redo_label
    analyst.click(items, "Drop")
    assert sum(bool(curve.edited) for curve in session.chosen.run.curves) == 5


def test_limits_are_changed_and_a_refusal_is_shown(step, form, items, analyst):
    items.list.setCurrentRow(asked(step.session).index("Age"))
    lowest, highest = (field.box for field in items.limits[:2])
    analyst.type(lowest, "120")
    assert highest.isVisible() and "lowest first" in items.state.text()
    assert not step.session.chosen.choice.curve.edited
    analyst.type(lowest, "67")
    assert ("Age", "Under 67") in form.wording.texts


@pytest.fixture
def held_edit(monkeypatch):
    """Set it to let an edit go on."""
    go_on, edit = threading.Event(), api.CardEditing.edit
    monkeypatch.setattr(api.CardEditing, "edit", lambda *given: go_on.wait(30) and edit(*given))
    return go_on


def test_wording_typed_during_an_edit_is_kept(step, form, items, held_edit, analyst, qtbot):
    count = len(asked(step.session))
    items.drop.click()
    assert not items.drop.isEnabled()
    form.wording.name.selectAll()
    qtbot.keyClicks(form.wording.name, "Elm")
    held_edit.set()
    analyst.wait()
    assert (len(asked(step.session)), step.session.chosen.words.title) == (count - 1, "Elm")


def test_a_pick_made_during_an_edit_is_kept(step, items, held_edit, analyst):
    items.drop.click()
    step.session.edit("Pick", step.session.study.with_pick(Picked("card", 1)))
    held_edit.set()
    analyst.wait()
    assert step.session.study.current.picked == Picked("card", 1)
    assert "meanwhile" in items.state.text()


def test_another_study_gets_neither_an_edit_under_way_nor_those_tried(
    step, items, card_study, held_edit, analyst
):
    items.drop.click()
    step.session.reset(card_study)
    held_edit.set()
    analyst.wait()
    assert step.session.study == card_study
    analyst.click(items, "Move down")
    assert sum(bool(curve.edited) for curve in step.session.chosen.run.curves) == 1


def test_only_new_records_with_an_outcome_clear_the_mark(step, items, analyst, next_year, tmp_path):
    session = step.session
    analyst.click(items, "Move down")
    copy = tmp_path / "copy.csv"
    copy.write_text(Path(session.inputs.plan.source.path).read_text().rsplit("\n", 9)[0])
    analyst.click(step, "Check on new records…")
    dialog = analyst.dialog()
    analyst.click(dialog, "Choose records…", copy)
    assert dialog.checked.figures and MARK in step.banner.text
    analyst.click(dialog, "Choose records…", next_year)
    assert session.chosen.choice.checked.table == dialog.checked.figures.table
    assert MARK not in step.banner.text and "next year.csv" in items.state.text()
    session.undo()
    analyst.pick(dialog.outcome, "None: check cost and drift only")
    assert dialog.checked and MARK in step.banner.text
    dialog.reject()


def test_tests_are_kept_side_by_side_and_adopted_from_an_earlier_run(
    step, form, items, tab, analyst, qtbot
):
    session = step.session
    analyst.click(items, "Drop")
    short, kept = session.chosen.choice, tab("Compare").kept
    analyst.type(kept.name, "Short")
    first = session.study.current
    session.edit("Run", session.study.with_run(first.inputs, replace(first.run)))
    analyst.wait()
    analyst.type(kept.name, "Short")
    assert "Another test is called" in kept.note.text()
    analyst.type(kept.name, "Full")
    count = len(short.test.screen.items)
    assert [(*row[:3], row[-1].lower()) for row in kept.rows.rows] == [
        ("Short", "1", str(count), MARK),
        ("Full", "2", str(count + 1), "as designed"),
    ]
    found = short.figures.table.sensitivity
    assert kept.rows.rows[0][4] == "{} ({} to {})".format(
        *map(percent, (found.value, found.low, found.high))
    )
    cell = kept.table.visualRect(kept.rows.index(0, 0)).center()
    qtbot.mouseClick(kept.table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    analyst.click(kept, "Adopt")
    assert (session.study.shown, session.chosen.choice.point) == (0, short.point)
    assert tab("Form").wording.name.text() == "Short"
    analyst.type(form.wording.name, "Brief check")
    assert tab("Compare").kept.rows.rows[0][0] == "Brief check"
    kept.table.selectRow(1)
    analyst.click(kept, "Remove")
    assert len(kept.rows.rows) == 1
