"""How the outcome was decided and people counted, so that new records are judged alike."""

from dataclasses import dataclass, field, replace

from costscreen.cohort.index import FrailtyIndex
from costscreen.cohort.outcome import Outcome
from costscreen.cohort.people import People
from costscreen.cohort.question import Question
from costscreen.records import Column, Records
from costscreen.records.column import ANY_OTHER
from costscreen.records.personal_answers import without_personal


@dataclass(frozen=True)
class Reference:
    """A column or an index, not both."""

    outcome: Outcome | None = None
    index: FrailtyIndex | None = None
    # The codings of the columns that it reads.
    columns: tuple[Column, ...] = ()
    people: People = field(default_factory=People)

    @classmethod
    def of(cls, question: Question, records: Records) -> "Reference":
        names = [question.outcome.column] if question.outcome else []
        for deficit in question.index.deficits if question.index else ():
            names += deficit.columns
        person = question.people.found_in(records).numbers(records)
        shareable = without_personal(records, question.named_answers, person)
        # An outcome is never guessed, so an answer that is not listed stops a check.
        columns = tuple(
            replace(column, levels=tuple(each for each in column.levels if each != ANY_OTHER))
            for column in dict.fromkeys(map(shareable.column, names))
        )
        return cls(question.outcome, question.index, columns, question.people)
