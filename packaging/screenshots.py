"""Remake the manual's pictures, from synthetic records: python packaging/screenshots.py"""

import os
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings

from costscreen.app.jobs import jobs_running, stop_all_jobs
from costscreen.app.launch import Application
from costscreen.app.theme import LIGHT, apply_theme
from costscreen.cohort import write_example_export

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def take_pictures(scratch: Path) -> None:
    os.environ["COSTSCREEN_HOME"] = str(scratch)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(scratch))
    app = Application()
    apply_theme(app, LIGHT)
    app.window.resize(1280, 760)
    app.window.show()
    workspace = app.window.load_workspace()

    def settle() -> None:
        app.processEvents()
        while jobs_running():
            time.sleep(0.02)
            app.processEvents()
        app.processEvents()

    def picture(title: str) -> None:
        workspace.show_titled(title)
        settle()
        path = IMAGES / f"{title.lower()}.png"
        app.window.grab().save(str(path))
        Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
            path, optimize=True
        )

    IMAGES.mkdir(exist_ok=True)
    settle()
    write_example_export(practice := scratch / "Synthetic practice export.xlsx")
    workspace.open_files([practice])
    settle()
    picture("Records")
    # Nothing is then left to ask about saving.
    workspace.session.undo()
    workspace.document.open_example()
    workspace.session.live.start()
    settle()
    picture("Design")
    picture("Test")
    workspace.shut()
    stop_all_jobs()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        take_pictures(Path(folder))
