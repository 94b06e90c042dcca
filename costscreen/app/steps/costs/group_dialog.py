"""Put features in a group with one shared charge."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from costscreen.app.widgets import FormDialog, Picker, TextField, form, named
from costscreen.cohort.sheet import CostRow, CostSheet
from costscreen.common.phrases import counted, number_text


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
