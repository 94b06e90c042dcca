"""The most pressing thing that the records need from the analyst, with the buttons to settle it."""

from collections.abc import Callable
from functools import partial

from costscreen.api import with_presets
from costscreen.app.steps.records.inspection import Inspection
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.steps.records.presets_dialog import PresetsDialog
from costscreen.app.steps.step import SlowEdits
from costscreen.app.widgets import Banner
from costscreen.cohort.mapping import Mapping
from costscreen.common.phrases import counted
from costscreen.study.edits.presets import mapping_in_use, unconfirmed

Action = tuple[str, Callable[[], object]]


class ProblemNotice(Banner):
    """The review's questions, or else why the records cannot be read."""

    def __init__(self, editor: PlanEditor) -> None:
        super().__init__()
        self._editor, self._session = editor, editor.session
        self._shown: object = None

    def refresh(self, listed: bool) -> None:
        """`listed` says that the list of questions is itself on show."""
        session = self._session
        doubts = () if listed else session.doubts
        shown = (session.records_error, doubts, session.reading, session.history.undo_label)
        if shown == self._shown:
            return
        self._shown = shown
        if doubts and (session.questions or not session.records_error):
            self.say(
                doubts[0].asks + (f" And {len(doubts) - 1:,} more." if doubts[1:] else ""),
                "warning" if session.questions else "note",
                ("See the questions", session.questions_wanted.emit),
                ("Accept all suggestions", session.accept_suggestions),
            )
        elif session.records_error:
            self._show_error()
        else:
            self.clear()
        self.setEnabled(not session.reading)

    def _show_error(self) -> None:
        session = self._session
        actions: list[Action] = [] if session.tables else [("Try again", session.reload)]
        if not self._editor.awaited:
            # Nothing was changed here, so it is the file that has moved or changed.
            actions.append(("Find the file…", session.source_wanted.emit))
        elif label := session.history.undo_label:
            actions.append((f"Undo: {label}", session.undo))
        self.say(session.records_error, "error", *actions)


class PresetNotice(Banner):
    """Presets that were recognised and are waiting to be confirmed."""

    def __init__(self, editor: PlanEditor) -> None:
        super().__init__()
        self._editor, self._session = editor, editor.session
        self._edits = SlowEdits(self, editor.session, editor.on_error)
        self._found: Inspection | None = None
        self._waiting = Mapping(())

    def refresh(self, found: Inspection | None) -> None:
        self.setEnabled(found is not None and found.records is self._session.records)
        if found is self._found:
            return
        self._found = found
        if found is None:
            self.clear()
            return
        self._waiting = unconfirmed(found.proposal, found.records, self._editor.plan)
        if not self._waiting.matches:
            self.clear()
            return
        *others, last = sorted(self._waiting.presets)
        names = f"{', '.join(others)} and {last}" if others else last
        outcome = self._needs_outcome and self._proposed().index(found.records)
        also = ", and make the eFI the outcome" if outcome else ""
        self.say(
            f"{names} recognised in {counted(len(self._waiting.matches), 'column')}. The presets "
            f"set their types, labels and costs{also}.",
            "note",
            ("Use the presets", lambda: self._use(self._proposed(), self._needs_outcome)),
            ("Review…", self.review),
            ("Not now", self._dismiss),
        )

    def _dismiss(self) -> None:
        self.clear()
        # The rail asks for the presets to be confirmed while this shows.
        self._session.changed.emit()

    def review(self) -> None:
        if self._found is not None:
            records, mapping = self._found.records, self._proposed()
            index = self._session.inputs.question.index
            # An index that came from the presets follows a correction of them.
            follows = index is not None and index == mapping_in_use(records).index(
                records, index.above
            )
            as_outcome, inputs = self._needs_outcome or follows, self._session.study.source_paths
            PresetsDialog(self.window(), records, mapping, as_outcome, self._use, inputs).open()

    @property
    def _needs_outcome(self) -> bool:
        question = self._session.inputs.question
        return not (question.outcome or question.index)

    def _proposed(self) -> Mapping:
        assert self._found is not None
        return Mapping(mapping_in_use(self._found.records).matches + self._waiting.matches)

    def _use(self, mapping: Mapping, as_outcome: bool) -> None:
        assert self._found is not None
        records, matched = self._found.records, {match.column for match in mapping.matches}
        refused = [match.column for match in self._waiting.matches if match.column not in matched]
        self._edits.make(
            lambda inputs: with_presets(inputs, records, mapping, as_outcome, refused),
            partial(self._editor.edit, "Use the presets"),
        )
