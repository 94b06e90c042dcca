"""Controls for editing a study's inputs, shared by the Records, Outcome and Costs steps."""

from costscreen.app.steps.records.controls.background import SlowEdits, Watcher
from costscreen.app.steps.records.controls.fields import (
    FormDialog,
    Picker,
    TextField,
    form,
    menu_button,
    named,
)
from costscreen.app.steps.records.controls.grid import Field, Grid

__all__ = [
    "Field",
    "FormDialog",
    "Grid",
    "Picker",
    "SlowEdits",
    "TextField",
    "Watcher",
    "form",
    "menu_button",
    "named",
]
