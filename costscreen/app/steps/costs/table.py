"""The table of features, and the buttons that price many of them at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.step import SlowEdits
from costscreen.app.widgets import (
    EditableTable,
    FormDialog,
    Label,
    Picker,
    TableColumn,
    TextField,
    button,
    column,
    form,
    menu_button,
    named,
    row,
)
from costscreen.cohort.sheet import NOT_NEEDED, SURVEY_COSTS, CostRow, CostSheet
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, number_text
from costscreen.study.edits.sheet import USES, Line, lines_of, with_cells, with_pasted
from costscreen.study.study import Inputs

# Cost and Group, which take only the room that they need, and their least width in letters.
_FITTED = {2: 7, 4: 6}
_USE_WORDS = {use: words for words, use in USES.items()}


class CostTable(QWidget):
    def __init__(self, session: Session, on_error: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._on_error = session, on_error
        self._edits = SlowEdits(self, session, on_error)
        self._shown: object = None
        self.grid: EditableTable[Line] = EditableTable(
            "Features", self._fields(), lambda x: x.row.feature, _tone
        )
        paste = QAction("Paste", self.grid)
        paste.setShortcut(QKeySequence.StandardKey.Paste)
        paste.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        paste.triggered.connect(self.paste)
        self.grid.addAction(paste)
        self._chosen = Label(role="muted")
        self._chosen.setMinimumWidth(1)
        self._tools = self._make_tools()
        self.grid.selection_changed.connect(self._show_selection)
        self._show_selection()
        self.setLayout(
            column(row(self.grid.search, (self._chosen, 1), self._tools), (self.grid, 1))
        )

    def _fields(self) -> list[TableColumn[Line]]:
        def groups() -> list[str]:
            return sorted({each.group for each in self._session.inputs.question.costs.rows})

        return [
            TableColumn("Feature", lambda x: x.row.feature),
            TableColumn("About", lambda x: f"Not used: {x.note}" if x.note else x.label, 14),
            TableColumn(
                "Cost",
                lambda x: x.row.category or number_text(x.row.cost),
                12,
                edit=partial(self._set, "cost"),
                choices=lambda: list(self._session.inputs.question.costs.category_costs),
                typed=True,
            ),
            TableColumn("Amount", lambda x: number_text(x.row.cost), 7, numeric=True),
            TableColumn(
                "Group", lambda x: x.row.group, 10, False, partial(self._set, "group"), groups, True
            ),
            TableColumn(
                "Group cost",
                lambda x: number_text(x.row.group_cost) if x.row.group else "",
                9,
                numeric=True,
                edit=partial(self._set, "group cost"),
            ),
            TableColumn(
                "Deficit",
                lambda x: "yes" if x.row.deficit else "",
                6,
                edit=self._set_deficit,
                choices=lambda: ["yes", "no"],
            ),
            TableColumn(
                "Use",
                lambda x: _USE_WORDS[x.row.use],
                10,
                edit=partial(self._set, "use"),
                choices=lambda: list(USES),
            ),
            TableColumn(
                "Blank means",
                lambda x: x.row.blank_answer,
                11,
                edit=partial(self._set, "blank means"),
                choices=lambda: ["Unknown", NOT_NEEDED],
                typed=True,
            ),
        ]

    def _make_tools(self) -> QWidget:
        def setting(heading: str, text: str) -> Callable[[], None]:
            return lambda: self._set(heading, self.grid.selected, text)

        self.typed = TextField("Cost of the selected features", hint="Cost")
        self.typed.setFixedWidth(64)
        self.typed.returnPressed.connect(self._set_typed)
        tools = QWidget()
        tools.setLayout(
            row(
                button("Low", setting("cost", "low")),
                button("High", setting("cost", "high")),
                menu_button(
                    "Survey", *((c.capitalize(), setting("cost", c)) for c in SURVEY_COSTS)
                ),
                self.typed,
                button("Group…", self._group),
                menu_button("Use", *((use.capitalize(), setting("use", use)) for use in USES)),
                spacing=6,
            )
        )
        return tools

    def refresh(self) -> None:
        session, records = self._session, self._session.records
        assert records is not None
        question = session.inputs.question
        dropped = {d.column: d.reason for d in session.cohort.dropped} if session.cohort else {}
        shown = (records, question.costs, question.index and question.index.deficits, dropped)
        if shown != self._shown:
            self._shown = shown
            lines = lines_of(question, records, dropped)
            self.grid.show_rows(lines)
            for at, least in _FITTED.items():
                self.grid.fit_column(at, least)
            self.grid.setColumnHidden(1, not any(line.note or line.label for line in lines))

    def paste(self) -> None:
        grid, records, text = self.grid, self._session.records, QApplication.clipboard().text()
        assert records is not None
        selected = [line.row.feature for line in grid.selected]
        features = [line.row.feature for line in grid.rows]
        below = features[features.index(selected[0]) if selected else 0 :]
        headings, at = [field.heading for field in grid.fields], grid.currentIndex().column()

        def pasted(inputs: Inputs) -> Inputs:
            sheet = with_pasted(inputs.question.costs, records, text, headings, below, selected, at)
            return replace(inputs, question=replace(inputs.question, costs=sheet))

        self._edits.make(pasted, partial(self._session.edit, "Paste costs"))

    def _show_selection(self) -> None:
        chosen = len(self.grid.selected)
        self._tools.setEnabled(chosen > 0)
        self._chosen.setText(f"{chosen:,} selected" if chosen else "Select rows")

    def _change(self, label: str, lines: list[Line], cells: dict[str, str]) -> None:
        sheet, records = self._session.inputs.question.costs, self._session.records
        assert records is not None
        for heading, text in cells.items():
            sheet = with_cells(sheet, records, heading, [x.row.feature for x in lines], text)
        self._session.edit_question(label, costs=sheet)

    def _set(self, heading: str, lines: list[Line], text: str) -> None:
        try:
            self._change(
                "Say what a blank means" if heading == "blank means" else f"Set the {heading}",
                lines,
                {heading: text},
            )
        except InputError as error:
            self._on_error(str(error))

    def _set_typed(self) -> None:
        self._set("cost", self.grid.selected, self.typed.text().strip())
        self.typed.clear()
        self.grid.setFocus()

    def _set_deficit(self, lines: list[Line], text: str) -> None:
        if self._session.inputs.question.index:
            self._on_error("The deficits are those of the index. Change them in the Outcome step.")
        else:
            self._set("deficit", lines, text)

    def _group(self) -> None:
        lines = self.grid.selected

        def confirm(group: str, charge: str) -> None:
            self._change("Set the group", lines, {"group": group, "group cost": charge})

        sheet = self._session.inputs.question.costs
        GroupDialog(self, sheet, [line.row for line in lines], confirm).open()


class GroupDialog(FormDialog):
    """`on_confirm` gets the group's name and its charge, as typed."""

    def __init__(
        self,
        parent: QWidget,
        sheet: CostSheet,
        rows: Sequence[CostRow],
        on_confirm: Callable[[str, str], object],
    ) -> None:
        super().__init__(
            parent,
            f"Group {counted(len(rows), 'feature')}",
            "A group's charge is paid once, for the first of its features that is collected: a "
            "blood draw, or opening the notes. Leave the name blank for no group.",
            "Set the group",
        )
        self._on_confirm = on_confirm
        charges = {row.group: number_text(row.group_cost) for row in sheet.rows if row.group}
        self.charge = TextField("Charge", hint="0")
        self.charge.setText(charges.get(rows[0].group, ""))
        self.group = Picker("Group", lambda name: self.charge.setText(charges[name]))
        self.group.setEditable(True)
        self.group.offer(named(charges), rows[0].group)
        self._charges = charges
        self.lay_out(form(("Group", self.group), (f"Charge, in {sheet.unit}", self.charge)))
        self.setMinimumWidth(460)

    def apply(self) -> None:
        name = self.group.currentText().strip()
        charge = self.charge.text().strip() or self._charges.get(name, "")
        self._on_confirm(name, charge if name else "")


def _tone(line: Line) -> str:
    return "muted" if line.note or line.row.use == "never" else ""
