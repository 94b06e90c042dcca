"""Find the test's columns in whatever was pasted, and read each as `apply` reads a file's."""

from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.workbook.defined_name import DefinedName

from costscreen.cohort.profiles import Profile
from costscreen.common.words import TICKS
from costscreen.export.workbook.formulas import CellRange, Tables, Workings
from costscreen.export.workbook.formulas.comparing import Comparison, Unlike
from costscreen.export.workbook.formulas.model import ModelFormulas
from costscreen.export.workbook.formulas.reading import UNKNOWN, UNREADABLE, tidied
from costscreen.export.workbook.styles import Formula, Value, WholeArray
from costscreen.records import BLANK_ANSWER
from costscreen.screening.new_records import with_usual

# The headings are looked for in this many rows and columns.
TOP_ROWS, MOST_COLUMNS = 10, 1000


class Pasted:
    """The checks on a paste. Rows by item follow the model's order."""

    def __init__(
        self, book: Workbook, sheet: str, model: ModelFormulas, id_heading: str, capacity: int
    ) -> None:
        # The whole sheet, so that deleting or moving rows and columns breaks no formula.
        book.defined_names["Pasted"] = DefinedName("Pasted", attr_text=f"'{sheet}'!$1:$1048576")
        self._model, self._checks = model, Tables(book, "Paste checks")
        self._each, self._capacity = model.positions, capacity
        self._find_columns(id_heading)
        self._check_length()

    def _find_columns(self, id_heading: str) -> None:
        checks, columns = self._checks, self._model.columns
        names = self._model.names
        wanted = checks.matrix(
            ["Wanted"] * len(columns), ([Formula(_heading(names[at]))] for at in self._each)
        )
        hits = checks.row(
            "Headings in each top row",
            (
                WholeArray(f"IF(COUNTA({_row(row)})=0,0,SUM({_headed(row, wanted)}))")
                for row in range(1, TOP_ROWS + 1)
            ),
        )
        # The lowest likely row: an export pasted below the sheet's own headings keeps its order.
        self.heading_row = checks.value(
            "Heading row",
            Formula(f"MAX(1,SUMPRODUCT(MAX((2*{hits}>MAX({hits}))*(COLUMN({hits})-1))))"),
        )
        is_item = [_headed(self.heading_row, f"INDEX({wanted},{at + 1},1)") for at in self._each]
        self.copies = checks.row("Columns so headed", (WholeArray(f"SUM({i})") for i in is_item))
        self._columns = checks.row(
            "Its column", (WholeArray(f"IFERROR(MATCH(1,{each},0),1)") for each in is_item)
        )
        self.found = checks.value(
            "Each found once", Formula(f"COUNTIF({self.copies},1)={len(columns)}")
        )
        named = f"MATCH(1,{_headed(self.heading_row, _heading(id_heading))},0)"
        first = f"IF(COUNTIF({self._columns},1)=0,1,0)"
        self.id_column = checks.value(
            "Column of the ID", WholeArray(f'IF({id_heading}="",{first},IFERROR({named},{first}))')
        )

    def _check_length(self) -> None:
        top, capacity = self.heading_row, self._capacity
        # Rows that are past the last one read, counted in the first item's column and the first.
        beyond = "+".join(
            f"COUNTA(INDEX(Pasted,{top}+{capacity + 1},{column}):INDEX(Pasted,1048576,{column}))"
            for column in (1, self._columns[0])
        )
        self.too_long = self._checks.value("Too many rows", Formula(f"{beyond}>0"))

    def codes(
        self, work: Workings, row: str, checked: str, profiles: Sequence[Profile]
    ) -> CellRange:
        """Add the steps that code each answer in the paste's row `row`.

        `checked` is the cell in which the analyst lists the columns that are right as they are.
        """
        checks, model = self._checks, self._model
        said = model.reader.read(
            work, [f"INDEX(Pasted,{row},{self._columns[at]})" for at in self._each]
        )
        bodies = [work.everyone(each, self._capacity) for each in said]
        listed = f'";"&SUBSTITUTE(SUBSTITUTE({_heading(checked)},"; ",";")," ;",";")&";"'
        trusted = checks.row(
            "Checked as right",
            (
                Formula(f'ISNUMBER(FIND(";"&SUBSTITUTE({wanted},"; ",";")&";",{listed}))')
                for wanted in (_heading(model.names[at]) for at in self._each)
            ),
        )
        at_design = {profile.feature: profile for profile in profiles}
        self._comparisons = comparisons = [
            Comparison(
                checks, model.reader, at, with_usual(c, at_design.get(c.name)), body, trusted[at]
            )
            for at, (c, body) in enumerate(zip(model.columns, bodies, strict=True))
        ]
        self.filled = checks.row(
            "Filled cells", (Formula(f'SUMPRODUCT(1*({body}<>""))') for body in bodies)
        )
        self.if_empty = self._empty_meanings(bodies)
        may_be_ticks = self._yes_or_blank(work.everyone(row, self._capacity), trusted)
        self.unlike = checks.row(
            "How it differs",
            (
                Formula(f"IF({may_be_ticks[at]}=1,{Unlike.TICKS},{comparisons[at].unlike})")
                for at in self._each
            ),
        )
        empty = checks.row(
            "An empty cell is coded",
            (
                Formula(f"IF({may_be_ticks[at]}=1,{UNREADABLE},{self.if_empty[at]})")
                for at in self._each
            ),
        )
        return work.steps(
            (column.name for column in model.columns),
            (
                f'IF({said[at]}="",{empty[at]},{comparisons[at].meaning(said[at])})'
                for at in self._each
            ),
        )

    def _yes_or_blank(self, rows: str, trusted: CellRange) -> CellRange:
        """1 for a column with many blanks and never a no, in which a blank may be a no."""
        checks = self._checks
        count = checks.value("Rows", Formula(f'COUNTIF({rows},">0")'))

        def lacks_noes(at: int) -> Value:
            if self._model.columns[at].kind != "yes_no":
                return 0
            many = f"AND({self.if_empty[at]}={UNKNOWN},{count}-{self.filled[at]}>=MAX(2,{count}/5))"
            noes, yeses = self._comparisons[at].meaning_count("=0"), self._comparisons[at].yeses
            return WholeArray(f"IF({many},IF({noes}>0,0,IF({yeses}>0,2,1)),0)")

        # Beside a column of yeses and blanks, one that is all blank may be all noes.
        lacking = checks.row("No noes (2: but yeses)", map(lacks_noes, self._each))
        return checks.row(
            "May be ticks",
            (
                Formula(f"IF({trusted[at]},0,({lacking[at]}>0)*(MAX({lacking})=2))")
                for at in self._each
            ),
        )

    def _empty_meanings(self, bodies: list[str]) -> CellRange:
        """An empty cell is unknown, except among ticks, where it is no, or if it is an answer."""
        checks, columns, filled = self._checks, self._model.columns, self.filled
        may_tick = [column.kind == "yes_no" and not column.blank_answer for column in columns]
        ticks = checks.row("Ticks", sorted(TICKS))

        def is_ticked(at: int) -> Value:
            if not may_tick[at]:
                return 0
            noes, yeses = (self._comparisons[at].meaning_count(f"={code}") for code in (0, 1))
            if columns[at].blank_is_no:
                return WholeArray(f"IF({noes}=0,1,0)")
            ticked = f"SUM(1*EXACT({bodies[at]},{ticks}))"
            only_ticks = f"IF({ticked}=0,0,IF({noes}+{yeses}={ticked},1,0))"
            return WholeArray(f"IF({filled[at]}=0,0,{only_ticks})")

        ticked = checks.row("Holds ticks", map(is_ticked, self._each))
        yes_no = checks.row("Yes or no", map(int, may_tick))
        by_preset = checks.row("Known as ticks", (int(column.blank_is_no) for column in columns))
        answered = f"{yes_no}*({filled}>0)"
        all_ticks = checks.value(
            "The whole paste uses ticks",
            Formula(
                f"AND(SUMPRODUCT({answered})>0,"
                f"SUMPRODUCT({answered}*(1-{ticked}*(1-{by_preset})))=0)"
            ),
        )
        return checks.row(
            "An empty cell means",
            (
                BLANK_ANSWER
                if columns[at].blank_answer
                else Formula(
                    f"IF(OR({ticked[at]}=1,AND({yes_no[at]}=1,{filled[at]}=0,{all_ticks})),"
                    f"0,{UNKNOWN})"
                )
                for at in self._each
            ),
        )


def _row(number: int | str) -> str:
    return f"INDEX(Pasted,{number},1):INDEX(Pasted,{number},{MOST_COLUMNS})"


def _heading(cells: str) -> str:
    return tidied(f'SUBSTITUTE(SUBSTITUTE({cells},CHAR(9)," "),CHAR(13)," ")')


def _headed(row: int | str, wanted: object) -> str:
    """1 for each cell of the row that holds the heading, and 0 for the rest, errors included."""
    return f"IFERROR(1*EXACT({wanted},{_heading(_row(row))}),0)"
