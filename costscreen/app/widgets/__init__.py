"""Widgets that every step shares. Plots are in `widgets.plot`, which is slow to import."""

from costscreen.app.widgets.banner import Banner
from costscreen.app.widgets.fields import Picker, TextField, form, named
from costscreen.app.widgets.form_dialog import FormDialog
from costscreen.app.widgets.grid import Grid, GridColumn
from costscreen.app.widgets.layout import (
    Card,
    PageHeader,
    Placeholder,
    clear,
    column,
    row,
    scrolling,
)
from costscreen.app.widgets.table import RowsModel, TableView
from costscreen.app.widgets.text import (
    Label,
    add_action,
    button,
    menu_button,
    plain_caption,
    plain_tip,
)

__all__ = [
    "Banner",
    "Card",
    "FormDialog",
    "Grid",
    "GridColumn",
    "Label",
    "PageHeader",
    "Picker",
    "Placeholder",
    "RowsModel",
    "TableView",
    "TextField",
    "add_action",
    "button",
    "clear",
    "column",
    "form",
    "menu_button",
    "named",
    "plain_caption",
    "plain_tip",
    "row",
    "scrolling",
]
