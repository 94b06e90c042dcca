"""The dialog that imports NHANES."""

from costscreen.app.nhanes.dialog import NhanesDialog

__all__ = ["NhanesDialog"]
