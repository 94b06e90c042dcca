"""The test's numbers on the Model sheet, and the formulas that every kind of screen shares."""

from dataclasses import dataclass

from openpyxl import Workbook

from costscreen.export.workbook.formulas import CellRange, Tables, Workings
from costscreen.export.workbook.formulas.reading import NOT_ASKED, UNREADABLE, Reader
from costscreen.report.form_words import question_titles
from costscreen.screens import Result, ScreeningTest
from costscreen.screens.formulas import NEVER, Route
from costscreen.screens.screen import PrintableScreen
from costscreen.screens.wording import result_words

_RESULTS = (Result.NEGATIVE, Result.POSITIVE, Result.INCOMPLETE)


@dataclass(frozen=True)
class PersonCells:
    """References to one person's workings."""

    route: Route
    # The position of the first unreadable answer, from 1; 0 if there is none.
    unreadable: str
    # The round that needs an answer not given yet; NEVER if there is none.
    waiting_at: str
    # These cover the rounds before `waiting_at`.
    items: str
    cost: str
    # As `apply` writes it, and as a reader says it.
    result: str
    words: str


class ModelFormulas:
    """Rows by item follow the order of the screen's `items`."""

    def __init__(self, book: Workbook, test: ScreeningTest, screen: PrintableScreen) -> None:
        items, costs = screen.items, test.costs
        self.tables = tables = Tables(book, "Model")
        self.columns = [test.features[item] for item in items]
        self.positions = range(len(items))
        self.names = tables.row("Heading", (column.name for column in self.columns))
        titles = question_titles(test)
        self.questions = [titles[column.name] for column in self.columns]
        self.titles = tables.row("Item", self.questions)
        self.shows_score = screen.fits_a_page
        self.blanks = tables.row("A blank is", (c.blank_answer or "unknown" for c in self.columns))
        self._cutoff = tables.value("Positive when the risk is at least", test.cutoff)
        self._results = tables.row("Result", (result.name.lower() for result in _RESULTS))
        self._words = tables.row("In words", (result_words(test.target, r) for r in _RESULTS))
        self._prices = tables.row("Price", (costs.prices[item] for item in items))
        self._groups: tuple[CellRange, CellRange] | None = None
        if groups := [group for group in costs.groups if set(group.members) & set(items)]:
            self._groups = (
                tables.row("Group charge", (group.charge for group in groups)),
                tables.matrix(
                    [f"In group: {column.name}" for column in self.columns],
                    ([int(item in group.members) for group in groups] for item in items),
                ),
            )
        self._route = screen.formulas(test, tables)
        self.reader = Reader(tables, self.columns)

    def administer(self, work: Workings, codes: CellRange) -> PersonCells:
        route = self._route(work, codes)
        rounds, last = route.rounds, route.last_round
        unreadable = work.step("First unreadable", f"IFERROR(MATCH({UNREADABLE},{codes},0),0)")
        lacking = f"({codes}={NOT_ASKED})*({rounds}<={last})"
        waiting_at = work.step(
            "Waiting at round", f"{NEVER}-SUMPRODUCT(MAX({lacking}*({NEVER}-{rounds})))"
        )
        asked = f"({rounds}<={last})*({rounds}<{waiting_at})"
        items = work.step("Items", f"SUMPRODUCT({asked})")
        spent = f"SUMPRODUCT({asked}*{self._prices})"
        if self._groups:
            charges, members = self._groups
            spent += f"+SUMPRODUCT((MMULT({asked},{members})>0)*{charges})"
        cost = work.step("Cost", f"ROUND({spent},9)")
        incomplete = f"2*SUMPRODUCT({asked}*ISNUMBER({codes}))<{items}"
        which = work.step(
            "Which result", f"IF({incomplete},3,IF({route.risk}>={self._cutoff},2,1))"
        )
        result = work.step("Result", f"INDEX({self._results},1,{which})")
        words = work.step("In words", f"INDEX({self._words},1,{which})")
        return PersonCells(route, unreadable, waiting_at, items, cost, result, words)
