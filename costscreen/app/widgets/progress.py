"""A thin bar for a share, such as how much of a job is done."""

from PySide6.QtWidgets import QProgressBar

_STEPS = 1000


class ShareBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(maximum=_STEPS, textVisible=False)
        self.setAccessibleName(name)

    def put(self, share: float) -> None:
        self.setValue(round(_STEPS * share))
