"""What every tab of the Test step is. A new one is one more entry in `PANELS`, in page.py."""

from typing import ClassVar

from PySide6.QtWidgets import QWidget

from costscreen.api import Chosen
from costscreen.app.session import Session


class Panel(QWidget):
    title: ClassVar[str]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def fill(self, chosen: Chosen) -> None:
        """Called once for each choice, when the tab is in view. Give slow work to a Runner."""
        raise NotImplementedError
