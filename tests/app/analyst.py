"""A stand-in for the analyst at the window."""

import csv

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLabel, QLineEdit

from costscreen.app.jobs import jobs_running
from costscreen.app.steps.costs import CostsStep
from costscreen.app.steps.outcome import OutcomeStep
from costscreen.app.steps.records import RecordsStep


class Analyst:
    """Uses the steps with the mouse and keyboard, and waits for each thing to finish."""

    def __init__(self, qtbot, answers, show_step, folder):
        self._qtbot, self._answers, self._show_step, self.folder = qtbot, answers, show_step, folder
        self._steps = {}

    def step(self, kind):
        if kind not in self._steps:
            self._steps[kind] = self._show_step(kind)
        for step in self._steps.values():
            step.setVisible(isinstance(step, kind))
        self.wait()
        return self._steps[kind]

    def records(self, tab=None):
        return self._on_tab(self.step(RecordsStep), tab)

    def outcome(self, tab=None):
        return self._on_tab(self.step(OutcomeStep), tab)

    def costs(self):
        return self.step(CostsStep)

    def _on_tab(self, step, tab):
        if tab:
            bar = step.tabs.tabBar()
            [at] = [at for at in range(bar.count()) if bar.tabText(at).startswith(tab)]
            self._qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(at).center())
            self.wait()
        return step

    def wait(self):
        self._qtbot.waitUntil(lambda: not jobs_running(), timeout=60000)
        # Buttons that were just made appear on the next turn of the event loop.
        QApplication.processEvents()

    def write(self, name, rows, separator=","):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
        return self.folder / name

    def open(self, path, *replies):
        step = self.records()
        self.click(step, "Open records…", path, *replies)
        return step

    def click(self, within, caption, *replies):
        """`replies` answer the dialogs that the button brings up."""
        self._answers.next += replies
        buttons = within.findChildren(QAbstractButton)
        [button, *_] = [b for b in buttons if b.text() == caption and b.isVisible()]
        assert button.isEnabled()
        button.click()
        self.wait()

    def menu(self, within, caption, *replies):
        self._answers.next += replies
        menus = [b.menu() for b in within.findChildren(QAbstractButton) if hasattr(b, "menu")]
        [action] = [a for menu in menus if menu for a in menu.actions() if a.text() == caption]
        action.trigger()
        self.wait()

    def pick(self, box, caption):
        assert box.isEnabled()
        box.setCurrentIndex([box.itemText(at) for at in range(box.count())].index(caption))
        box.activated.emit(box.currentIndex())
        self.wait()

    def type(self, field, text, enter=True):
        field = field.lineEdit() if isinstance(field, QComboBox) else field
        field.selectAll()
        self._qtbot.keyClick(field, Qt.Key.Key_Delete)
        self._qtbot.keyClicks(field, text)
        if enter:
            self.press(field, Qt.Key.Key_Return)

    def press(self, widget, key, modifier=Qt.KeyboardModifier.NoModifier):
        self._qtbot.keyClick(widget, key, modifier)
        QApplication.processEvents()
        self.wait()

    def cells(self, grid, heading=None):
        model, at = grid.model(), self._column(grid, heading)
        return [model.index(row, at).data() for row in range(model.rowCount())]

    def cell(self, grid, name, heading):
        return self.cells(grid, heading)[self.cells(grid).index(name)]

    def select(self, grid, *names, under=None):
        shown = self.cells(grid)
        grid.clearSelection()
        for name in names:
            index = grid.model().index(shown.index(name), self._column(grid, under))
            grid.scrollTo(index)
            spot = grid.visualRect(index).center()
            held = Qt.KeyboardModifier.ControlModifier
            self._qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, held, spot)
        self.wait()

    def tick(self, grid, *names):
        """One row with the mouse; several with the space bar."""
        if len(names) > 1:
            self.select(grid, *names)
            self.press(grid, Qt.Key.Key_Space)
            return
        grid.clearSelection()
        index = grid.model().index(self.cells(grid).index(names[0]), 0)
        grid.scrollTo(index)
        area = grid.visualRect(index)
        box = QPoint(area.left() + 13, area.center().y())
        self._qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=box)
        self.wait()

    def edit(self, grid, names, heading, text):
        self.select(grid, *names, under=heading)
        self.press(grid, Qt.Key.Key_F2)
        editor = grid.indexWidget(grid.currentIndex())
        if isinstance(editor, QLineEdit) or editor.isEditable():
            self.type(editor, text, enter=False)
        else:
            self.pick(editor, text)
        self.press(editor, Qt.Key.Key_Return)

    def dialog(self):
        [shown] = [
            w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()
        ]
        return shown

    def reads(self, within):
        return "\n".join(label.text() for label in within.findChildren(QLabel) if label.isVisible())

    def _column(self, grid, heading):
        return [field.heading for field in grid.fields].index(heading) if heading else 0
