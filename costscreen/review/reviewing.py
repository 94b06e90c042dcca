"""Ask every kind of question of the records.

A new kind is a function and a line in `QUESTION_KINDS`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from costscreen.cohort import Cohort
from costscreen.cohort.people import People
from costscreen.common.doubts import Answer, Answering, Doubt, Settled, settle
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, no_progress
from costscreen.records import ImportPlan, Records, Table
from costscreen.review import cells, columns, files, outcome, people
from costscreen.review.draft import Doubts, Draft, reask, with_answers_kept
from costscreen.study import Inputs


class Harm(IntEnum):
    """What a wrong answer does, worst first."""

    FLATTERS_THE_FIGURES = 0
    MISLABELS_PEOPLE = 1
    MISREADS_VALUES = 2
    WASTES_A_COLUMN = 3
    NONE = 4


@dataclass(frozen=True)
class QuestionKind:
    find: Callable[[Draft], Doubts]
    harm: Harm
    # Whether it is also asked of new records for a saved test, whose columns have their coding.
    of_new_records: bool = False


# In the order that they are looked for: each may rely on the answers to those above it.
QUESTION_KINDS = (
    QuestionKind(files.codebook, Harm.NONE),
    QuestionKind(files.unopened_form, Harm.MISLABELS_PEOPLE, of_new_records=True),
    QuestionKind(files.notation, Harm.MISREADS_VALUES, of_new_records=True),
    QuestionKind(people.facility, Harm.NONE),
    QuestionKind(people.numbers_restart, Harm.FLATTERS_THE_FIGURES),
    QuestionKind(columns.day_numbers, Harm.MISREADS_VALUES),
    QuestionKind(people.serial_number, Harm.FLATTERS_THE_FIGURES),
    QuestionKind(columns.bookkeeping, Harm.FLATTERS_THE_FIGURES),
    QuestionKind(columns.bands_as_dates, Harm.MISREADS_VALUES),
    QuestionKind(columns.all_that_apply, Harm.MISREADS_VALUES),
    QuestionKind(columns.identifying_heading, Harm.WASTES_A_COLUMN),
    QuestionKind(columns.perhaps_names, Harm.WASTES_A_COLUMN),
    QuestionKind(columns.codes_not_amounts, Harm.MISREADS_VALUES),
    QuestionKind(columns.one_answer_or_blank, Harm.WASTES_A_COLUMN),
    QuestionKind(cells.decimal_mark, Harm.MISREADS_VALUES),
    QuestionKind(cells.percent_signs, Harm.MISREADS_VALUES),
    QuestionKind(cells.missing_codes, Harm.MISREADS_VALUES),
    QuestionKind(cells.no_result_as_answer, Harm.FLATTERS_THE_FIGURES),
    QuestionKind(cells.bad_cells, Harm.MISREADS_VALUES),
    QuestionKind(cells.two_units, Harm.MISREADS_VALUES),
    QuestionKind(outcome.no_result, Harm.MISLABELS_PEOPLE),
    QuestionKind(outcome.blank_as_negative, Harm.MISLABELS_PEOPLE),
    QuestionKind(outcome.unscored_deficit, Harm.MISLABELS_PEOPLE),
    QuestionKind(outcome.deficit_direction, Harm.MISLABELS_PEOPLE),
    QuestionKind(people.spread_rows, Harm.WASTES_A_COLUMN),
    QuestionKind(people.copies, Harm.FLATTERS_THE_FIGURES),
    QuestionKind(people.unnamed_person, Harm.FLATTERS_THE_FIGURES),
    QuestionKind(outcome.leak, Harm.FLATTERS_THE_FIGURES),
)


@dataclass(frozen=True, eq=False)
class Review:
    """While `settled` has open questions, the rest is as it would be with their suggestions."""

    settled: Settled[Inputs]
    # With every answer in its plan.
    inputs: Inputs
    # None where `settled` has an error. The cohort is None too until there is an outcome.
    records: Records | None
    cohort: Cohort | None

    @property
    def notes(self) -> list[str]:
        """For the command line and Python: what was answered, and what is on offer."""
        offers = (
            f"{each.asks} {each.seen} ({each.suggested.same_as or each.option(each.suggested)})"
            for each in self.settled.offers
        )
        return [*(f"Answered: {answer}" for answer in self.settled.answers), *offers]

    def require(self) -> Records:
        """The records, unless a question is open or they cannot be used."""
        self.settled.require()
        assert self.records is not None
        return self.records


def review(
    inputs: Inputs,
    tables: Sequence[Table],
    answering: Answering | None = None,
    progress: Progress = no_progress,
    records: Records | None = None,
    cohort: Cohort | None = None,
) -> Review:
    """`tables` go with the plan's sources. Give its `records` and `cohort` if they are at hand."""
    assert inputs.plan is not None
    read = {} if records is None else {replace(inputs.plan, answers=()): records}
    draft = Draft(inputs, tables, read, progress)
    if cohort is not None:
        draft.cohort = cohort
    return _review(QUESTION_KINDS, draft, answering or Answering())


def review_new_records(
    plan: ImportPlan,
    tables: Sequence[Table],
    columns: Sequence[str],
    answering: Answering,
    who: People | None = None,
) -> Review:
    """The questions about a file as a whole, for a saved test that reads these columns.

    Give `who` where it matters which rows are one person's. Copies are looked for afresh.
    """
    kinds, inputs = [kind for kind in QUESTION_KINDS if kind.of_new_records], Inputs(plan)
    if who:
        kinds += [
            kind for kind in QUESTION_KINDS if kind.find in (people.numbers_restart, people.copies)
        ]
        inputs = reask(id_column=who.number, person_columns=who.alike_in)(inputs)
        if who.within:
            inputs = people.numbered_within(who.within, inputs)
    return _review(kinds, Draft(inputs, tables, {}, no_progress, columns), answering)


def _review(kinds: Sequence[QuestionKind], draft: Draft, answering: Answering) -> Review:
    harms: dict[str, Harm] = {}

    def stages(state: Inputs) -> Iterator[list[Doubt[Inputs]]]:
        nonlocal draft
        draft = draft.of(state)
        for kind in kinds:
            found = [each for each in kind.find(draft) if _is_open(each, draft.plan.answers)]
            harms.update((doubt.key, kind.harm) for doubt in found)
            yield found

    settled = settle(draft.inputs, stages, answering)
    settled = replace(settled, open=tuple(sorted(settled.open, key=lambda d: harms[d.key])))
    answered = with_answers_kept(settled.state, settled.answers)
    try:
        if settled.error is None:
            return Review(settled, answered, draft.records, draft.cohort)
    except InputError as error:
        settled = replace(settled, error=error)
    return Review(settled, answered, None, None)


def _is_open(doubt: Doubt[Inputs], answers: Sequence[Answer]) -> bool:
    """An answer that changed the reading leaves nothing to find, unless it has been undone."""
    said = (doubt.reply(a.reply) for a in answers if (a.key, a.asks) == (doubt.key, doubt.asks))
    return not any(reply and reply.change is None for reply in said)
