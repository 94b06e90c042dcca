"""Widgets that every step shares. Plots are in `widgets.plot`, which is slow to import."""

from costscreen.app.widgets.banner import Banner
from costscreen.app.widgets.fields import (
    Field,
    Form,
    NumberField,
    Picker,
    TextField,
    TickField,
    form,
    named,
    numbered,
    search_box,
)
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
    size_window,
)
from costscreen.app.widgets.progress import ShareBar
from costscreen.app.widgets.table import RowsModel, TableView
from costscreen.app.widgets.text import (
    Label,
    add_action,
    button,
    menu_button,
    plain_caption,
    plain_tip,
    shortened,
)

__all__ = [
    "Banner",
    "Card",
    "Field",
    "Form",
    "FormDialog",
    "Grid",
    "GridColumn",
    "Label",
    "NumberField",
    "PageHeader",
    "Picker",
    "Placeholder",
    "RowsModel",
    "ShareBar",
    "TableView",
    "TextField",
    "TickField",
    "add_action",
    "button",
    "clear",
    "column",
    "form",
    "menu_button",
    "named",
    "numbered",
    "plain_caption",
    "plain_tip",
    "row",
    "scrolling",
    "search_box",
    "shortened",
    "size_window",
]
