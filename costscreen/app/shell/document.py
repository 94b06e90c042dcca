"""The study as a file: new, open, save, finding its records, and never losing unsaved work."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from costscreen.api import check_study_file, example_inputs, open_study, save_study
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.shell.autosave import Autosaver
from costscreen.common.overwriting import WouldOverwrite, same_file
from costscreen.common.progress import Progress
from costscreen.study.autosave import remember_file
from costscreen.study.sources import SourceStatus, check_sources, fingerprint, relink
from costscreen.study.study import EXAMPLE_SOURCE, STUDY_SUFFIX, Inputs, Study

_KINDS = f"Studies (*{STUDY_SUFFIX})"
_SAVED_ELSEWHERE = "was changed by another window or program since this window read it."
Then = Callable[[], object]
_FIND, _USE, _WITHOUT = "Find the file…", "Use this file", "Carry on without it"
_STILL_POSSIBLE = "Without it you can still view, compare and export results, but not run again."


class Document(QObject):
    """Files are read and written on a thread, so what must follow is passed as `then`."""

    changed = Signal()
    # Another study has taken the last one's place.
    replaced = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.path: Path | None = None
        # The file's fingerprint when this window last read or wrote it.
        self._on_disk = ""
        self._session, self._window = session, window
        self._saved: Study | None = session.study
        self._reader, self._writer = Runner(self), Runner(self)
        # What was asked for while a save was under way.
        self._after_save: Then | None = None
        self.autosaver = Autosaver(window, self._unsaved)
        session.study_changed.connect(self.autosaver.soon)
        session.study_changed.connect(self.changed)
        session.source_wanted.connect(self.find_records)
        for runner in (self._reader, self._writer):
            runner.started.connect(self.changed)
            runner.ended.connect(self.changed)

    @property
    def modified(self) -> bool:
        return self._session.study != self._saved

    @property
    def name(self) -> str:
        plan = self._session.inputs.plan
        example = plan is not None and plan.source.path == EXAMPLE_SOURCE.path
        return self.path.stem if self.path else "Synthetic example" if example else "New study"

    @property
    def activity(self) -> str:
        return "Saving…" if self._writer.busy else "Opening…" if self._reader.busy else ""

    def new(self) -> None:
        self.leave(lambda: self._begin(Study()))

    def open_example(self) -> None:
        self.leave(lambda: self._begin(Study(example_inputs())))

    def begin_with(self, inputs: Inputs) -> None:
        self.leave(lambda: self._begin(Study(inputs)))

    def ask_to_open(self) -> None:
        if path := dialogs.file_to_open(self._window, "Open a study", _KINDS):
            self.open(path)

    def open(self, path: Path) -> None:
        on_disk = ""

        def read(progress: Progress) -> Study:
            nonlocal on_disk
            on_disk = fingerprint(path)
            return open_study(path, progress)

        def begin(study: Study, as_read: Study) -> None:
            remember_file(path)
            self._on_disk = on_disk
            self._begin(study, path)
            self._mark_saved(as_read)

        self.leave(lambda: self._read(read, path, begin, self._complain))

    def recover(self) -> bool:
        """Offer what a crash left behind. Returns whether it is being opened."""
        if (left := self.autosaver.offer_recovery()) is None:
            return False

        def begin(study: Study, as_read: Study) -> None:
            self.autosaver.adopt(left)
            self._on_disk = left.original_fingerprint
            self._begin(study, left.original)
            self._mark_saved(None)

        def fail(message: str) -> None:
            left.close()
            self._complain(message)

        self._read(lambda progress: left.recover(), left.original or Path(), begin, fail)
        return True

    def save(self, then: Then | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def save_as(self, then: Then | None = None) -> None:
        name = f"{self.name}{STUDY_SUFFIX}"
        if path := dialogs.file_to_save(self._window, "Save the study", name, _KINDS):
            self._write(path, then)

    def find_records(self) -> None:
        """Point the study at its main file's new place."""
        study = self._session.study
        old = study.inputs.plan.source.path if study.inputs.plan else ""
        if path := find_file(self._window, old):

            def use(linked: Study) -> None:
                if self._session.study is study:
                    self._session.edit("Find the records", linked)
                    self._session.reload()

            self._reader.start(lambda _: relinked(study, {old: path}), use, self._complain)

    def leave(self, then: Then) -> None:
        """Do `then` once nothing would be lost by it, or never if the analyst thinks again."""
        if self._writer.busy:
            self._after_save = partial(self.leave, then)
            return
        if self._session.live.busy:
            answers = ["Stop the run", "Let it go on"]
            if dialogs.ask(self._window, "A run is under way.", "", answers) != answers[0]:
                return
            self._session.live.cancel()
        if not self.modified:
            then()
            return
        answers = ["Save", "Don't save", "Cancel"]
        answer = dialogs.ask(self._window, f"Save the changes to “{self.name}”?", "", answers)
        if answer == "Save":
            self.save(then)
        elif answer == "Don't save":
            then()

    def _unsaved(self) -> tuple[Study, Path | None, str] | None:
        return (self._session.study, self.path, self._on_disk) if self.modified else None

    def _begin(self, study: Study, path: Path | None = None) -> None:
        self._reader.cancel()
        self.path = path
        self._session.reset(study)
        self._mark_saved(study)
        self.replaced.emit()

    def _mark_saved(self, study: Study | None) -> None:
        self._saved = study
        self.autosaver.soon()
        self.changed.emit()

    def _read(
        self,
        read: Callable[[Progress], Study],
        path: Path,
        begin: Callable[[Study, Study], None],
        fail: Callable[[str], None],
    ) -> None:
        """`begin` gets the study with its sources found, and the study as it was read."""
        before = self._session.study

        def work(progress: Progress) -> tuple[Study, tuple[SourceStatus, ...]]:
            study = read(progress)
            return study, check_sources(study, path)

        def find_sources(opened: tuple[Study, tuple[SourceStatus, ...]]) -> None:
            links = ask_for_links(self._window, *opened)
            self._reader.start(lambda _: (relinked(opened[0], links), opened[0]), finish, fail)

        def finish(studies: tuple[Study, Study]) -> None:
            # A slow drive leaves time to edit the study that is about to be replaced.
            if self._session.study is before:
                begin(*studies)
            else:
                self.leave(lambda: begin(*studies))

        self._reader.start(work, find_sources, fail)

    def _write(self, path: Path, then: Then | None, overwrite: bool = False) -> None:
        if self._writer.busy:
            self._after_save = partial(self._write, path, then, overwrite)
            return
        study, own, last_seen = self._session.study, self.path, self._on_disk

        def work(progress: Progress) -> str | WouldOverwrite:
            is_own = own is not None and same_file(path, own)
            if is_own and not overwrite and fingerprint(path) != last_seen:
                return WouldOverwrite(f"{path.name} {_SAVED_ELSEWHERE}")
            try:
                check_study_file(study, path, overwrite or is_own)
            except WouldOverwrite as error:
                return error
            save_study(study, path, progress, overwrite=True)
            return fingerprint(path)

        def done(on_disk: str | WouldOverwrite) -> None:
            if isinstance(on_disk, WouldOverwrite):
                self._after_save = None
                self._ask_to_replace(path, on_disk.loss, then)
                return
            self.path, self._on_disk = path, on_disk
            remember_file(path)
            self._mark_saved(study)
            waiting, self._after_save = self._after_save, None
            if then is not None:
                self.leave(then)
            elif waiting is not None:
                waiting()

        def fail(message: str) -> None:
            self._after_save = None
            self._complain(message)

        self._writer.start(work, done, fail)

    def _ask_to_replace(self, path: Path, loss: str, then: Then | None) -> None:
        answers = ["Save by another name…", "Replace", "Cancel"]
        answer = dialogs.ask(self._window, loss, "Replacing it loses what it holds.", answers)
        if answer == answers[0]:
            self.save_as(then)
        elif answer == "Replace":
            self._write(path, then, overwrite=True)

    def _complain(self, message: str) -> None:
        dialogs.tell(self._window, message)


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
