"""Give a test to a file of records: a result for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from costscreen.common.doubts import Doubt
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Flags, Floats
from costscreen.records import Records, code_like, read_records
from costscreen.records.prepare import PathOrPlan
from costscreen.records.records import with_id_first
from costscreen.screening.new_records import NewRecords, compare_with_design
from costscreen.screening.one_resident import results_so_far
from costscreen.screens import Result, Results, ScreeningTest, administer
from costscreen.screens.screen import AdvisingScreen, Known

_RANKED = 3
_RESULT_NAMES = np.array([result.name.lower() for result in sorted(Result)], object)


@dataclass(frozen=True, eq=False)
class Screened:
    """Every array has a row for each row of the records, in order."""

    test: ScreeningTest
    records: Records
    # (rows, features), coded; NaN for the features that the test never asks.
    values: Floats
    # (rows, features): what has not been asked yet, in a part-filled file.
    unanswered: Flags
    # (rows, features): the answers that leave a row with no result.
    unreadable: Flags
    results: Results
    id_column: str | None
    part_filled: bool
    warnings: tuple[str, ...]
    offers: tuple[Doubt[NewRecords], ...] = ()
    # Further columns of results, from an advising screen.
    advice: dict[str, list] = field(default_factory=dict)
    # The files behind it, which must not be written over.
    inputs: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.records)

    def count(self, result: Result) -> int:
        return int(np.count_nonzero(self.results.result == result))

    @cached_property
    def columns(self) -> dict[str, list]:
        """The table of results by heading. A row with no result has no risk."""
        results, names = self.results, [column.name for column in self.test.features]
        no_result = results.result >= Result.WAITING
        table = {
            "result": _RESULT_NAMES[results.result].tolist(),
            "risk": np.where(no_result, np.array(None), results.risk).tolist(),
            "cost": results.cost.round(9).tolist(),
            "asked": _listed(results.round_asked, names),
        }
        totals = self.test.screen.total(Known(self.values, results.round_asked > 0))
        if totals is not None:
            table["score"] = np.where(no_result, np.array(None), totals).tolist()
        if self.part_filled:
            table["next"] = _listed(results.wanted, names)
        if (results.likeliest >= 0).all() and len(self.test.target.classes) > 2:
            table["likeliest"] = [
                "" if result == Result.CHECK else self.test.target.classes[at]
                for at, result in zip(results.likeliest, results.result, strict=True)
            ]
        table["row"] = self.records.row_numbers.tolist()
        if self.unreadable.any():
            lists = _listed(self.unreadable, names)
            table["problem"] = [each and f"cannot read {each}" for each in lists]
        table |= self.advice
        if self.id_column is None:
            return table
        return with_id_first(table, self.id_column, self.records.text(self.id_column).tolist())


def screen_records(
    test: ScreeningTest,
    path_or_records: PathOrPlan | Records | NewRecords,
    id_column: str | None = None,
    part_filled: bool = False,
    progress: Progress = no_progress,
    *,
    every_row: bool = True,
) -> Screened:
    """Only the columns that the test may ask for need be there.

    A blank is unobtainable or, in a `part_filled` file, not yet asked. Without `every_row`, a
    row that is blank throughout never gets a result. A column that is unlike the design's raises
    OpenQuestions, unless `compare_with_design` has settled it.
    """
    items = list(test.screen.items)
    new = path_or_records
    if not isinstance(new, Records | NewRecords):
        new = read_records(new, part_of(progress, 0, 0.5))
    if isinstance(new, Records):
        new = compare_with_design(test, new, part_filled=part_filled).require()
    columns = new.columns[: len(items)]
    coded = code_like(new.records, columns, part_of(progress, 0.5, 0.6), part_filled=part_filled)
    for at, column in enumerate(columns):
        coded.unreadable[:, at] |= new.flagged.get(column.name, False)
    if id_column is None and every_row:
        coded = coded.with_blank_rows()
    records = coded.records
    if id_column is not None:
        id_column = records.column(id_column).name
    values = np.full((len(records), len(test.features)), np.nan)
    values[:, items] = coded.values
    unanswered = np.zeros(values.shape, bool)
    if part_filled:
        unanswered = np.isnan(values)
        unanswered[:, items] &= ~coded.unknown
    results = administer(test, values, unanswered, part_of(progress, 0.6, 0.8))
    unreadable = np.zeros(values.shape, bool)
    unreadable[:, items] = coded.unreadable
    flagged = unreadable.any(axis=1)
    results.result[flagged], results.wanted[flagged] = Result.CHECK, False
    warnings = (*(f"Answered: {answer}" for answer in new.answers), *coded.warnings)
    screened = Screened(
        test,
        records,
        values,
        unanswered,
        unreadable,
        results,
        id_column,
        part_filled,
        warnings,
        new.offers,
    )
    advising = test.screen.advising
    return _advised(screened, advising, part_of(progress, 0.8, 1)) if advising else screened


def _advised(screened: Screened, screen: AdvisingScreen, progress: Progress) -> Screened:
    """Flag unusual people and, in a part-filled file, rank what each one lacks."""
    test, results, unlike, ranked = screened.test, screened.results, [], []
    for person, values in enumerate(screened.values):
        progress(person / len(screened))
        if results.result[person] == Result.CHECK:
            ranked.append("")
        elif screened.part_filled:
            unanswered = screened.unanswered[person]
            own = results_so_far(test, values, unanswered)
            for part in fields(Results):
                getattr(results, part.name)[person] = getattr(own, part.name)[0]
            best = screen.recommendations(values, ~unanswered)[:_RANKED]
            ranked.append(";".join(test.features[each.feature].name for each in best))
        is_unlike = screen.unlike_anyone(values, results.round_asked[person] > 0)
        unlike.append("yes" if is_unlike else "no")
    advice = {"ranked": ranked} if screened.part_filled else {}
    return replace(screened, advice=advice | {"unlike_anyone": unlike})


def _listed(rounds: np.ndarray, names: Sequence[str]) -> list[str]:
    """Each person's features in the order of their rounds. People share a few such lists."""
    lists: dict[bytes, str] = {}
    listed = []
    for row in rounds:
        key = row.tobytes()
        if key not in lists:
            asked = np.flatnonzero(row)
            in_order = asked[np.argsort(row[asked], kind="stable")]
            lists[key] = ";".join(names[item] for item in in_order.tolist())
        listed.append(lists[key])
    return listed
