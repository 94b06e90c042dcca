"""Drop or move a card's items, or change a number's limits, and see what that does."""

from PySide6.QtWidgets import QListWidget, QWidget

from costscreen.api import CardEdit, Chosen
from costscreen.app.session import Session
from costscreen.app.steps.test.wording import card_lines
from costscreen.app.widgets import Label, NumberField, RowsModel, TableView, button, column, row
from costscreen.common.phrases import amount, percent
from costscreen.methods.card.edits import card_of
from costscreen.screens.card import MOST_BANDS
from costscreen.validation.curve import Edited, Figures

_HINT = "Each edit is validated again, with fresh stop lines. Undo takes it back."
_MEASURES = ("Sensitivity", "Specificity", "Mean cost")


class CardItems(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chosen: Chosen | None = None
        # The features' names, down the card.
        self._names: list[str] = []
        self.list = QListWidget()
        self.list.setAccessibleName("The card's items")
        self.list.setMinimumHeight(80)
        self.list.setSpacing(1)
        self.list.currentRowChanged.connect(lambda _: self._show_limits())
        self.first = button("Ask first", lambda: self._move(0))
        self.up = button("Move up", lambda: self._move(self.list.currentRow() - 1))
        self.down = button("Move down", lambda: self._move(self.list.currentRow() + 1))
        self.drop = button("Drop", lambda: self._edit(CardEdit("drop", self._name)))
        self.limits = [NumberField(None) for _ in range(MOST_BANDS - 1)]
        for number, field in enumerate(self.limits, 1):
            field.box.setAccessibleName(f"Limit {number}")
            field.box.returnPressed.connect(self._change_limits)
        self.change = button("Change limits", self._change_limits)
        self.effect = RowsModel(self)
        self._table = TableView(self.effect, "The effect of the edits")
        self.state = Label(wrap=True)
        self.state.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        moves = column(self.first, self.up, self.down, self.drop, None, spacing=6)
        limits = row(*self.limits, None, self.change)
        layout = column((row((self.list, 1), moves), 1), limits, self._table, self.state, spacing=6)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        session.changed.connect(self._show_state)

    def fill(self, chosen: Chosen) -> None:
        test, before, at = chosen.choice.test, self._name, self.list.currentRow()
        lines = card_lines(test)
        self._chosen, self._names = chosen, [item.feature for item in lines]
        self.list.clear()
        self.list.addItems(
            [
                f"{n}. {test.wording.of(item.feature) or item.title}"
                for n, item in enumerate(lines, 1)
            ]
        )
        # The selection follows an item that has moved.
        at = self._names.index(before) if before in self._names else min(at, len(lines) - 1)
        self.list.setCurrentRow(max(at, 0))
        columns = _stages(chosen)
        rows = zip(_MEASURES, *map(_cells, columns.values()), strict=True)
        self.effect.set_rows(("", *columns), list(rows), range(1, len(columns) + 1))
        self._table.fit_rows()
        self._table.share_width()

    @property
    def _name(self) -> str:
        at = self.list.currentRow()
        return self._names[at] if 0 <= at < len(self._names) else ""

    @property
    def _limits(self) -> tuple[float, ...]:
        if self._chosen is None or not self._name:
            return ()
        return card_of(self._chosen.choice.test).rows[self.list.currentRow()].limits

    def _show_limits(self) -> None:
        limits = self._limits
        for at, field in enumerate(self.limits):
            field.setVisible(at < len(limits))
            # Twice, to clear whatever was half typed for another item.
            field.put(None)
            field.put(limits[at] if at < len(limits) else 0)
        self._show_state()

    def _show_state(self) -> None:
        cards, chosen, at = self._session.cards, self._chosen, self.list.currentRow()
        ready = chosen is not None and chosen is self._session.chosen and not cards.busy
        for control, apt in (
            (self.first, at > 0),
            (self.up, at > 0),
            (self.down, at < len(self._names) - 1),
            (self.drop, True),
            (self.change, bool(self._limits)),
        ):
            control.setEnabled(ready and apt)
        role, text = "muted", _HINT
        if cards.refusal:
            role, text = "error", cards.refusal
        elif chosen and not ready:
            text = "Validating the edited card…"
        elif chosen and chosen.choice.curve.edited and (checked := chosen.choice.checked):
            role, text = "good", f"Edited, and since checked on {checked.records}."
        elif chosen and chosen.choice.curve.edited:
            role, text = "warning", "Edited after seeing results. Check it on new records."
        self.state.set_role(role)
        self.state.setText(text)

    def _move(self, to: int) -> None:
        self._edit(CardEdit("move", self._name, place=to + 1))

    def _change_limits(self) -> None:
        fields = self.limits[: len(self._limits)]
        for field in fields:
            field.commit()
        typed = tuple(field.value for field in fields if field.value is not None)
        sound = not any(field.fault.text() for field in fields)
        if sound and typed != self._limits and self.change.isEnabled():
            self._edit(CardEdit("limits", self._name, limits=typed))

    def _edit(self, edit: CardEdit) -> None:
        # The buttons are about to be disabled, which would send the focus off the tab.
        self.list.setFocus()
        self._session.cards.edit(edit)


def _stages(chosen: Chosen) -> dict[str, Figures]:
    """The card as it was designed, before its last edit, and now: each as it would be quoted."""
    choice, run = chosen.choice, chosen.run
    stages = {}
    if (edited := choice.curve.edited) and (designed := run.curve(edited.curve)):
        stages["As designed"] = choice.offers[designed.at_budget(edited.budget)]
        earlier = Edited(edited.curve, edited.budget, edited.edits[:-1])
        for curve in run.curves:
            if curve.edited == earlier:
                stages["Before"] = choice.offers[curve.points[0]]
    return stages | {"Now" if stages else "As designed": choice.figures}


def _cells(figures: Figures) -> tuple[str, str, str]:
    table = figures.table
    shares = (percent(table.sensitivity.value), percent(table.specificity.value))
    return (*shares, amount(figures.mean_cost.value))
