"""Light and dark looks, following the platform.

Widgets take their look from `resources/style.qss` through a `role` property. Whatever paints for
itself reads `colours()` as it paints.
"""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from costscreen.common.files import resource_path


@dataclass(frozen=True)
class Colours:
    page: str
    card: str
    rail: str
    stripe: str
    border: str
    outline: str
    text: str
    muted: str
    accent: str
    accent_hover: str
    on_accent: str
    accent_soft: str
    good: str
    good_soft: str
    warning: str
    warning_soft: str
    error: str
    error_soft: str
    # For a positive and a negative result, wherever the two are drawn.
    positive: str
    negative: str
    # After Okabe and Ito: told apart with any kind of colour blindness.
    series: tuple[str, ...]


LIGHT = Colours(
    page="#f4f6f8",
    card="#ffffff",
    rail="#e9edf2",
    stripe="#f7f9fb",
    border="#dde2e8",
    outline="#b4bdc8",
    text="#18212c",
    muted="#566272",
    accent="#0b66b0",
    accent_hover="#09548f",
    on_accent="#ffffff",
    accent_soft="#e0eefa",
    good="#0a7558",
    good_soft="#e1f4ed",
    warning="#8f5a00",
    warning_soft="#fdf2d9",
    error="#b3301c",
    error_soft="#fce9e5",
    positive="#d55e00",
    negative="#0072b2",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5d3a9b"),
)
DARK = Colours(
    page="#15191f",
    card="#1e242c",
    rail="#101318",
    stripe="#232a33",
    border="#313a46",
    outline="#556170",
    text="#e7ebf0",
    muted="#9daab9",
    accent="#5cb0f0",
    accent_hover="#83c4f5",
    on_accent="#0b1620",
    accent_soft="#1d3549",
    good="#4fcca4",
    good_soft="#17362e",
    warning="#efb94f",
    warning_soft="#3a3018",
    error="#ff9280",
    error_soft="#42231f",
    positive="#f58a3c",
    negative="#56b4e9",
    series=("#56b4e9", "#f58a3c", "#2fc79b", "#e394c0", "#f0e442", "#4f86f0", "#b79df0"),
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_platform(app: QApplication) -> None:
    app.setStyle("Fusion")
    hints = app.styleHints()

    def follow() -> None:
        apply_theme(app, DARK if hints.colorScheme() == Qt.ColorScheme.Dark else LIGHT)

    hints.colorSchemeChanged.connect(follow)
    follow()


def apply_theme(app: QApplication, theme: Colours) -> None:
    palette, role = QPalette(QColor(theme.card), QColor(theme.page)), QPalette.ColorRole
    for colour, roles in (
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.stripe, (role.AlternateBase,)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.outline))
    app.setPalette(palette)
    size = app.font().pointSizeF()
    app.setStyleSheet(
        Template(resource_path("style.qss").read_text(encoding="utf-8")).substitute(
            asdict(theme),
            icons=resource_path("icons").as_posix(),
            heading_size=f"{size * 1.12:.1f}pt",
            title_size=f"{size * 1.7:.1f}pt",
            display_size=f"{size * 2.5:.1f}pt",
        )
    )


def set_role(widget: QWidget, role: str) -> None:
    """Give a widget one of the style sheet's looks, or change it."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
