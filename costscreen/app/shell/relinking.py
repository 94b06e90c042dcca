"""Ask what to do about source files that have moved, changed or gone."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from PySide6.QtWidgets import QWidget

from costscreen.app import dialogs
from costscreen.study.sources import SourceStatus, relink
from costscreen.study.study import Study

_FIND, _USE, _WITHOUT = "Find the file…", "Use this file", "Carry on without it"
_STILL_POSSIBLE = "Without it you can still view, compare and export results, but not run again."


def ask_for_links(
    parent: QWidget, study: Study, statuses: Sequence[SourceStatus]
) -> dict[str, Path]:
    """For each file that today's inputs need and that is not as it was: the one to use."""
    needed = {source.path for source in study.inputs.plan.sources} if study.inputs.plan else set()
    amiss = (each for each in statuses if each.state != "same" and each.path in needed)
    return {each.path: found for each in amiss if (found := _ask(parent, each))}


def relinked(study: Study, links: dict[str, Path]) -> Study:
    """It reads the files, so keep it off the window's thread."""
    for old, new in links.items():
        study = relink(study, old, new)
    return study


def find_file(parent: QWidget, path: str) -> Path | None:
    return dialogs.table_to_open(parent, f"Find {_name(path)}")


def _ask(parent: QWidget, status: SourceStatus) -> Path | None:
    name = _name(status.path)
    answers: tuple[str, ...]
    if status.state == "moved":
        question = f"{name} has moved."
        detail, answers = f"The same records are now at {status.found}.", (_USE, _FIND, _WITHOUT)
    elif status.state == "changed":
        question = f"{name} has changed since this study was saved."
        detail = (
            f"It is at {status.found}. The saved results come from the earlier records, so they "
            "will be marked out of date unless you find the original."
        )
        answers = (_USE, _FIND, "Decide later")
    else:
        question = f"{name} cannot be found."
        detail, answers = f"It was at {status.path}. {_STILL_POSSIBLE}", (_FIND, _WITHOUT)
    answer = dialogs.ask(parent, question, detail, answers)
    if answer == _FIND:
        return find_file(parent, status.path)
    return status.found if answer == _USE else None


def _name(path: str) -> str:
    # Windows paths split at either slash, so this suits a study from any system.
    return PureWindowsPath(path).name
