"""The index builder: the deficits, the histogram with its cut-off, and the advice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from costscreen.api import check_index, index_of, score_deficits
from costscreen.app.jobs import Follower
from costscreen.app.session import Session
from costscreen.app.steps.findings import FindingsCard
from costscreen.app.steps.outcome.deficit_dialog import DeficitDialog
from costscreen.app.steps.outcome.histogram import Histogram
from costscreen.app.widgets import Card, EditableTable, Label, TableColumn, button, column, row
from costscreen.cohort.checks import Finding
from costscreen.cohort.index import Deficit, FrailtyIndex
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, listed, whole_percent
from costscreen.common.progress import Progress
from costscreen.common.types import Floats
from costscreen.records.records import Records
from costscreen.study.edits import index as edits
from costscreen.study.edits.index import Candidate

_MOST_COMBINED = 30


@dataclass(frozen=True, eq=False)
class IndexFigures:
    # Each row's index, in rising order, without the rows that have none.
    values: Floats
    # By deficit: its mean score, and the share of rows in which it is blank.
    shares: dict[Deficit, tuple[float, float]]
    advice: tuple[Finding, ...]


class IndexTab(QWidget):
    def __init__(self, session: Session, tell: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._tell = session, tell
        self._shown: object = None
        self._shares: dict[Deficit, tuple[float, float]] = {}
        # Deficits that come from elsewhere are listed first. Those ticked here stay in place.
        self._first: set[str] = set()
        self._editing = False
        self.figures = Follower(self)
        self.grid: EditableTable[Candidate] = EditableTable(
            "Deficits",
            [
                TableColumn(
                    "Deficit", lambda c: c.title, ticked=lambda c: c.counted, tick=self._tick
                ),
                TableColumn("Present when", lambda c: c.rule),
                TableColumn("Present", partial(self._share, 0), 7, numeric=True),
                TableColumn("Blank", partial(self._share, 1), 6, numeric=True),
            ],
            key=lambda c: (c.deficit.columns[0], c.deficit.name),
            tone=lambda c: "" if c.counted else "muted",
        )
        self.grid.selection_changed.connect(self._offer_rule)
        self.grid.activated.connect(lambda index: self._edit_rule([self.grid.rows[index.row()]]))
        self._rule = button("Set the rule…", lambda: self._edit_rule(self.grid.selected))
        self._count = Label(role="muted")
        self.advice = FindingsCard("Advice on the index (Searle, Theou)", session)
        left = column(row(self.grid.search, self._count, None, self._rule), (self.grid, 1))
        right = column((self._cut_off_card(), 6), (self.advice, 5), spacing=10)
        self.setLayout(row((left, 3), (right, 2), spacing=12))

    def _cut_off_card(self) -> Card:
        self.histogram = Histogram()
        self.cut_off = QDoubleSpinBox(decimals=3, maximum=0.99, singleStep=0.01)
        self.cut_off.setAccessibleName("Cut-off of the index")
        self.cut_off.setKeyboardTracking(False)
        self.cut_off.valueChanged.connect(partial(self._set_cut_off, merge=True))
        self.histogram.dragged.connect(self._show_cut_off)
        self.histogram.dropped.connect(self._set_cut_off)
        self._above = Label(role="muted")
        heading = row(Label("Positive above", "heading"), self.cut_off, None, self._above)
        return Card("", heading, (self.histogram, 1))

    def refresh(self) -> None:
        records, index = self._session.records, edits.index_being_built(self._session.study)
        assert records is not None
        deficits = index.deficits if index else ()
        self.cut_off.setEnabled(self._session.inputs.question.index is not None)
        if not (self.histogram.dragging or (index and index.above == self.histogram.above)):
            self._show_cut_off(index.above if index else FrailtyIndex.above)
        if (records, deficits) == self._shown:
            return
        self._shown = records, deficits
        if not self._editing:
            self._first = {deficit.columns[0] for deficit in deficits}
        self.grid.show_rows(edits.candidates(records, index, self._first))
        self._count.setText(f"{counted(len(deficits), 'deficit')} ticked")
        self._offer_rule()
        if deficits:
            work = partial(index_figures, records, deficits)
            self.figures.follow(self._shown, work, self._show_figures, self._show_nothing)
        else:
            self.figures.forget()
            self._show_nothing(
                "Tick the columns that are deficits: select many and press Space. A person's "
                "index is the share of their deficits that are present."
            )

    def _show_figures(self, figures: IndexFigures, otherwise: str = "") -> None:
        self._shares = figures.shares
        self.grid.viewport().update()
        self.histogram.show_values(figures.values, max(len(figures.shares), 1))
        self._show_cut_off(self.histogram.above)
        self.advice.show_findings(figures.advice, otherwise or "The index passes the usual checks.")

    def _show_nothing(self, why: str) -> None:
        self._show_figures(IndexFigures(np.empty(0), {}, ()), why)

    def _share(self, which: int, candidate: Candidate) -> str:
        shares = self._shares.get(candidate.deficit) if candidate.counted else None
        return whole_percent(shares[which]) if shares and (shares[which] or not which) else ""

    def _show_cut_off(self, above: float) -> None:
        self.histogram.show_cut_off(above)
        if self.cut_off.value() != above:
            self.cut_off.blockSignals(True)
            self.cut_off.setValue(above)
            self.cut_off.blockSignals(False)
        share = self.histogram.share_above
        self._above.setText("" if share is None else f"{whole_percent(share)} of rows")

    def _set_cut_off(self, above: float, merge: bool = False) -> None:
        inputs = self._session.inputs
        if index := inputs.question.index:
            question = replace(inputs.question, index=replace(index, above=round(above, 3)))
            self._session.edit("Move the cut-off", replace(inputs, question=question), merge)

    def _change(self, label: str, added: Sequence[Deficit], removed: Sequence[Deficit]) -> None:
        study = edits.with_deficits(self._session.study, added, removed)
        self._editing = True
        self._session.edit(label, study)
        self._editing = False

    def _tick(self, chosen: list[Candidate], ticked: bool) -> None:
        records = self._session.records
        assert records is not None
        changing = [each.deficit for each in chosen if each.counted != ticked]
        if not ticked:
            self._change("Take out of the index", (), changing)
            return
        ready = {each.name: edits.evident_deficit(records, each.name) for each in changing}
        unready = [name for name, deficit in ready.items() if deficit is None]
        if len(chosen) == 1 and not all(edits.stands_alone(records, name) for name in ready):
            self._edit_rule(chosen)
            return
        try:
            self._change("Add to the index", list(filter(None, ready.values())), ())
        except InputError as error:
            self._tell(str(error))
        else:
            if unready:
                self._tell(f"Tick these one at a time, as each needs a rule: {listed(unready)}.")

    def _offer_rule(self) -> None:
        chosen = len(self.grid.selected)
        self._rule.setEnabled(0 < chosen <= _MOST_COMBINED)
        self._rule.setText(f"Combine {chosen:,} as one deficit…" if chosen > 1 else "Set the rule…")

    def _edit_rule(self, chosen: list[Candidate]) -> None:
        records = self._session.records
        assert records is not None
        signs = [sign for each in chosen for sign in each.deficit.signs if sign.column in records]
        signs = [sign for sign in signs if edits.can_show_deficit(records.column(sign.column))]
        if not signs:
            self._tell("The records no longer have a usable column for this deficit. Untick it.")
            return
        replaced = [each.deficit for each in chosen if each.counted]
        name = chosen[0].deficit.name if len(chosen) == 1 else ""

        def confirm(deficit: Deficit) -> None:
            self._change("Set a deficit's rule", [deficit], replaced)

        DeficitDialog(self, records, name, signs, confirm).open()


def index_figures(
    records: Records, deficits: tuple[Deficit, ...], progress: Progress
) -> IndexFigures:
    scores = score_deficits(records, deficits, progress)
    values, shares = index_of(scores), {}
    for deficit, each in zip(deficits, scores.T, strict=True):
        progress(1)
        known = each[~np.isnan(each)]
        shares[deficit] = float(known.sum()) / max(len(known), 1), 1 - len(known) / len(each)
    advice = check_index(records, FrailtyIndex(deficits))
    return IndexFigures(np.sort(values[~np.isnan(values)]), shares, advice)
