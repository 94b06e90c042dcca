"""Undo and redo. Studies are immutable and share their parts, so keeping many costs little."""

from collections import deque

from costscreen.study.study import Study

MOST_EDITS = 200


class History:
    """The current study, and the labelled edits either side of it."""

    def __init__(self, study: Study, most_edits: int = MOST_EDITS) -> None:
        self._study = study
        self._before: deque[tuple[str, Study]] = deque(maxlen=most_edits)
        self._after: deque[tuple[str, Study]] = deque()

    @property
    def study(self) -> Study:
        return self._study

    @property
    def undo_label(self) -> str | None:
        """The edit that `undo` would take back, if there is one."""
        return self._before[-1][0] if self._before else None

    @property
    def redo_label(self) -> str | None:
        return self._after[-1][0] if self._after else None

    def edit(self, study: Study, label: str, merge: bool = False) -> None:
        """With `merge`, an edit joins the one before if it has the same label, as in a drag."""
        if study == self._study:
            return
        if not (merge and label == self.undo_label and not self._after):
            self._before.append((label, self._study))
        self._after.clear()
        self._study = study

    def undo(self) -> Study:
        return self._step(self._before, self._after)

    def redo(self) -> Study:
        return self._step(self._after, self._before)

    def _step(self, source: deque[tuple[str, Study]], other: deque[tuple[str, Study]]) -> Study:
        if source:
            label, study = source.pop()
            other.append((label, self._study))
            self._study = study
        return self._study
