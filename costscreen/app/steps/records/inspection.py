"""What the step needs to know of the records, worked out off the window's thread."""

from dataclasses import dataclass

from costscreen.api import match_presets
from costscreen.cohort.mapping import Mapping
from costscreen.cohort.people import evident_id_column
from costscreen.common.progress import Progress
from costscreen.records.records import Problem, Records, filled


@dataclass(frozen=True, eq=False)
class Inspection:
    records: Records
    # The share of rows with no answer, by column.
    blank: dict[str, float]
    # How many cells cannot be read, for the columns that have any.
    bad: dict[str, int]
    problems: tuple[Problem, ...]
    proposal: Mapping
    evident_id: str | None


def inspect(records: Records, progress: Progress) -> Inspection:
    blank, bad = {}, {}
    for at, coded in enumerate(records.coded_columns):
        progress(at / len(records.columns))
        name = coded.column.name
        blank[name] = float(coded.cells.counts[~filled(coded)].sum()) / len(records)
        if count := records.bad_cell_count(name):
            bad[name] = count
    proposal = match_presets(records)
    return Inspection(records, blank, bad, records.problems, proposal, evident_id_column(records))
