"""Every question that interrupts. Call them as `dialogs.ask(...)`, so that tests can answer."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from costscreen.common.errors import InputError
from costscreen.common.overwriting import WouldOverwrite, check_outputs


def ask(parent: QWidget | None, question: str, detail: str, answers: Sequence[str]) -> str:
    """The answer that was clicked. The first is the default, and Escape gives the last."""
    box = QMessageBox(parent)
    box.setWindowTitle("costscreen")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}".strip())
    roles = QMessageBox.ButtonRole
    buttons = [box.addButton(answer, roles.AcceptRole) for answer in answers[:-1]]
    buttons.append(box.addButton(answers[-1], roles.RejectRole))
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is clicked), answers[-1])


def tell(parent: QWidget | None, message: str, detail: str = "") -> None:
    ask(parent, message, detail, ["OK"])


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    """`kinds` is a Qt filter: "Studies (*.costscreen)"."""
    return _remember(QFileDialog.getOpenFileName(parent, title, str(_last_folder()), kinds)[0])


def table_to_open(parent: QWidget, title: str) -> Path | None:
    """Records, a cost sheet, or anything else that is read as a table."""
    from costscreen.records.reading.files import SUFFIXES

    endings = " ".join(f"*{suffix}" for suffix in SUFFIXES)
    return file_to_open(parent, title, f"Tables ({endings});;All files (*)")


def file_to_save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(_last_folder() / name), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the ending itself, so that it asks before replacing the file really written.
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(
        lambda kind: dialog.setDefaultSuffix(kind.rpartition("*")[2].rstrip(")"))
    )
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remember(chosen)


def output_file(
    parent: QWidget,
    title: str,
    name: str,
    kinds: str,
    refuse: Callable[[str], object],
    inputs: Iterable[str | Path] = (),
) -> Path | None:
    """Where to save, once the analyst has agreed to whatever would be lost."""
    path = file_to_save(parent, title, name, kinds)
    if path and may_write(parent, partial(check_outputs, [path], inputs), refuse):
        return path
    return None


def may_write(parent: QWidget, check: Callable[[], None], refuse: Callable[[str], object]) -> bool:
    """Run one of the checks in `overwriting`, and ask where the command line needs --overwrite."""
    try:
        check()
    except WouldOverwrite as error:
        return ask(parent, error.loss, "Replace it?", ["Replace", "Cancel"]) == "Replace"
    except InputError as error:
        refuse(str(error))
        return False
    return True


def folder_to_fill(parent: QWidget, title: str) -> Path | None:
    return _remember(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())))


def printer_to_use(parent: QWidget, name: str, paper: QPageSize) -> QPrinter | None:
    """The only place that makes a QPrinter, since making one asks the system's print service."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(name)
    printer.setPageSize(paper)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    # It could write over any file. "Save form…" checks first.
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintToFile, False)
    wanted = bool(dialog.exec())
    dialog.deleteLater()
    # The pages have margins of their own.
    printer.setFullPage(True)
    return printer if wanted else None


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(str(QSettings().value("folder", documents)))


def _remember(chosen: str) -> Path | None:
    if not chosen:
        return None
    QSettings().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
