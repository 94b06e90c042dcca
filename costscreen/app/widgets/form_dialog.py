"""A dialog that edits something, and stays open until what is in it will do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from costscreen.app.theme import set_role
from costscreen.app.widgets.banner import Banner
from costscreen.app.widgets.layout import Part, column
from costscreen.app.widgets.text import Label
from costscreen.common.errors import InputError


class FormDialog(QDialog):
    """Show it with `open`. It stays open, with the reason, if `apply` raises InputError."""

    def __init__(self, parent: QWidget, title: str, explanation: str, confirm: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner = Banner()
        self.buttons = QDialogButtonBox()
        roles = QDialogButtonBox.ButtonRole
        confirming = self.buttons.addButton(confirm, roles.AcceptRole)
        confirming.setDefault(True)
        set_role(confirming, "primary")
        self.buttons.addButton("Cancel", roles.RejectRole).setAutoDefault(False)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._top = (Label(title, "heading"), Label(explanation, "muted", wrap=True))

    def lay_out(self, *parts: Part) -> None:
        layout = column(*self._top, *parts, self.banner, self.buttons, spacing=10)
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except InputError as error:
            self.banner.show_error(str(error))
        else:
            super().accept()
