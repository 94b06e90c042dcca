"""The index that a cost sheet marks, offered as the outcome."""

from collections.abc import Callable

from costscreen.app.session import Session
from costscreen.app.widgets import Banner
from costscreen.cohort.index import FrailtyIndex, index_from_sheet
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted
from costscreen.common.words import fold


class IndexOffer(Banner):
    def __init__(self, session: Session, on_error: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._on_error = session, on_error
        self._marked: frozenset[str] = frozenset()

    def refresh(self, wanted: bool) -> None:
        """It shows only if `wanted`, and if the marks are not the index that is in use."""
        question = self._session.inputs.question
        marked = frozenset(fold(row.feature) for row in question.costs.rows if row.deficit)
        deficits = question.index.deficits if question.index else ()
        if not wanted or marked == {fold(name) for each in deficits for name in each.columns}:
            marked = frozenset()
        if marked != self._marked:
            self._marked = marked
            words = f"The cost sheet marks {counted(len(marked), 'deficit')}." if marked else ""
            self.say(
                words,
                "note",
                ("Use their index as the outcome", self._use),
                ("Not now", self.clear),
            )

    def _use(self) -> None:
        question, records = self._session.inputs.question, self._session.records
        assert records is not None
        try:
            above = (question.index or FrailtyIndex(())).above
            index = index_from_sheet(question.costs, records, above)
        except InputError as error:
            self._on_error(str(error))
        else:
            self._session.edit_question("Use the cost sheet's index", index=index, outcome=None)
