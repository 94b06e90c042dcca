"""Read new records as a test's own were read. Screening and checking both begin here."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from costscreen.api.reading import FilePath, GivenRecords, Import, MissingCodes, plan_of
from costscreen.cohort.people import People
from costscreen.common.doubts import Answering, Doubt, OpenQuestions, Reply, Settled, settle
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, no_progress
from costscreen.common.words import Headings
from costscreen.records import Column, ImportPlan, Join, Records, fold, sheet_names
from costscreen.records.forms import with_side_rows_completed
from costscreen.records.saved_coding import headings_read, refuse_absent
from costscreen.review import review_new_records
from costscreen.screening.new_records import NewRecords, compare_with_design
from costscreen.screening.screen_file import load_saved_screen
from costscreen.screens import ScreeningTest
from costscreen.study.running import shared_reading
from costscreen.study.study import StudyRun
from costscreen.validation import DataSummary


@dataclass(frozen=True, eq=False)
class DesignedTest:
    test: ScreeningTest
    # What it was designed on. Without it, the test has only its own coding to go by.
    data: DataSummary | None = None
    # The files that it came from, which must not be written over.
    files: tuple[str, ...] = ()
    # Where a study keeps the files that were joined to the records. A saved test has only names.
    joined_files: tuple[str, ...] = ()

    @classmethod
    def of_run(cls, shown: StudyRun, test: ScreeningTest) -> "DesignedTest":
        plan = shown.inputs.plan
        if plan is None:
            return cls(test, shown.run.data)
        paths = tuple(source.path for source in plan.sources)
        return cls(test, replace(shown.run.data, reading=shared_reading(plan)), paths, paths[1:])

    @classmethod
    def of_file(cls, path: FilePath) -> "DesignedTest":
        saved = load_saved_screen(path)
        return cls(saved.test, saved.evidence.data, (os.fspath(path),))


def read_new_records(
    used: DesignedTest,
    given: GivenRecords | Records,
    answering: Answering,
    missing: MissingCodes | None = None,
    part_filled: bool = False,
    progress: Progress = no_progress,
    also: Sequence[Column] = (),
    id_column: str | None = None,
    counts_people: bool = False,
) -> NewRecords:
    """It raises one OpenQuestions for all that is in doubt. `also` are further columns to read.

    Who is one person is asked only where the caller `counts_people`, or keeps their latest rows.
    """
    test, data = used.test, used.data
    answering = replace(answering, carried=data.answers if data else ())
    asked = [test.features[item] for item in test.screen.items]
    people = data.reference.people if data and data.reference else People()
    steps: list[Settled] = []
    files: tuple[str, ...] = ()
    try:
        if isinstance(given, Records):
            records = given
        else:
            reading, joining = _read(used, given, [*asked, *also], answering, progress)
            reading.set_missing(missing or {})
            steps.append(joining)
            files = tuple(source.path for source in reading.plan.sources)
            wanted = [name for column in (*asked, *also) for name in headings_read(column)]
            if data and data.reading and data.reading.spread:
                _gather(reading, data.reading.spread, () if counts_people else wanted)
            latest, who = reading.plan.latest, None
            if latest or counts_people:
                number = id_column or (latest.resident if latest else None)
                who = people.found_in(reading.before_review(), number)
            reviewed = review_new_records(reading.plan, reading.tables, wanted, answering, who)
            people = reviewed.inputs.question.people
            steps.append(reviewed.settled)
            if reviewed.settled.error:
                raise reviewed.settled.error
            assert reviewed.records is not None
            records = reviewed.records
        compared = compare_with_design(test, records, answering, data, part_filled, also)
        steps.append(compared)
        _refuse_absent(records, asked, part_filled, data)
        error = compared.error
    except InputError as found:
        error = found
    if questions := [doubt for step in steps for doubt in step.open]:
        raise OpenQuestions(questions, error)
    if error:
        raise error
    answers = tuple(answer for step in steps for answer in step.answers)
    return replace(
        compared.state, answers=answers, offers=compared.offers, people=people, files=files
    )


def _gather(reading: Import, spread: Sequence[str], wanted: Sequence[str]) -> None:
    """An assessment that is spread over several rows is put together as it was at design."""
    table, *others = reading.tables

    def headings(names: Sequence[str]) -> tuple[str, ...]:
        found = map(Headings(table.headings, table.name).find, names)
        return tuple(table.headings[at] for at in found if at is not None)

    if headings(spread[:1]) and not reading.plan.spread:
        reading.plan = replace(reading.plan, spread=headings(spread))
        reading.tables = (
            with_side_rows_completed(table, headings(spread), headings(wanted)),
            *others,
        )


def _read(
    used: DesignedTest,
    given: GivenRecords,
    columns: Sequence[Column],
    answering: Answering,
    progress: Progress,
) -> tuple[Import, Settled[ImportPlan]]:
    design = used.data and used.data.reading
    if design and not isinstance(given, pd.DataFrame):
        given = _like_design(plan_of(given), design)
    reading = Import(given, progress)
    if (
        not (design and design.joins)
        or reading.plan.joins
        or not Path(reading.plan.source.path).is_file()
    ):
        return reading, Settled(reading.plan)
    records = reading.records()
    if all(any(name in records for name in headings_read(column)[:2]) for column in columns):
        return reading, Settled(reading.plan)
    joining = settle(reading.plan, lambda plan: [_joins(used, design, plan, records)], answering)
    if joining.state != reading.plan:
        reading = Import(joining.state, progress)
    return reading, joining


def _like_design(plan: ImportPlan, design: ImportPlan) -> ImportPlan:
    """What the caller has not said is as at design, wherever the file allows it."""
    sheet = plan.source.sheet
    with suppress(InputError):
        if (
            not sheet
            and design.source.sheet
            and design.source.sheet in sheet_names(plan.source.path)
        ):
            sheet = design.source.sheet
    joins = list(plan.joins)
    for at, (join, then) in enumerate(zip(joins, design.joins, strict=False)):
        if fold(join.key) == fold(then.key) and not (join.latest_by or join.listed_in):
            joins[at] = replace(
                join,
                other_key=join.other_key or then.other_key,
                latest_by=then.latest_by,
                listed_in=then.listed_in,
            )
    return replace(plan, source=replace(plan.source, sheet=sheet), joins=tuple(joins))


def _joins(
    used: DesignedTest, design: ImportPlan, plan: ImportPlan, records: Records
) -> Iterable[Doubt[ImportPlan]]:
    main = Path(plan.source.path)
    for at, join in enumerate(design.joins):
        name = join.source.path
        places = [main if name == design.source.path else main.with_name(Path(name).name)]
        places += map(Path, used.joined_files[at : at + 1])
        path = next((place for place in places if place.is_file()), None)
        if path is None or join.key not in records:
            continue
        again = replace(join, source=replace(join.source, path=str(path)))

        def add(plan: ImportPlan, again: Join = again) -> ImportPlan:
            return replace(plan, joins=(*plan.joins, again))

        what = f'the sheet "{join.source.sheet}"' if path == main else name
        yield Doubt(
            "join",
            join.source.sheet if path == main else name,
            f'Should {what} be joined on "{join.key}", as it was at design?',
            f"{main.name} lacks columns that the test needs. {path} would supply them, if it is "
            "up to date.",
            (Reply("join", "Join it", add, f'--join "{path}" --on "{join.key}"'),),
        )


def _refuse_absent(
    records: Records, columns: Sequence[Column], part_filled: bool, data: DataSummary | None
) -> None:
    try:
        refuse_absent(records, columns, part_filled)
    except InputError as error:
        if not (data and data.reading and data.reading.joins):
            raise
        join = data.reading.joins[0]
        raise InputError(
            f'{error} At design, {join.source.path} was joined on "{join.key}". Put the new one '
            "beside the records, under that name.",
            f'--join FILE --on "{join.key}"',
        ) from error
