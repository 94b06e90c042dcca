"""Widgets that every step shares. Plots are in `widgets.plot`, which is slow to import."""

from costscreen.app.widgets.banner import Banner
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
from costscreen.app.widgets.text import Label, add_action, button, plain_caption, plain_tip

__all__ = [
    "Banner",
    "Card",
    "Label",
    "PageHeader",
    "Placeholder",
    "RowsModel",
    "TableView",
    "add_action",
    "button",
    "clear",
    "column",
    "plain_caption",
    "plain_tip",
    "row",
    "scrolling",
]
