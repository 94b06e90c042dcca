"""What the analyst decides before designing a test, and the part of it that the test keeps."""

from dataclasses import dataclass, field, replace

from costscreen.cohort.index import FrailtyIndex
from costscreen.cohort.outcome import Outcome
from costscreen.cohort.people import People, SameRows
from costscreen.cohort.sheet import CostSheet
from costscreen.records import Column, Records
from costscreen.records.column import ANY_OTHER
from costscreen.records.personal_answers import without_personal


@dataclass(frozen=True)
class Question:
    """What is predicted (a column or an index, not both), from what, and at what price."""

    outcome: Outcome | None = None
    index: FrailtyIndex | None = None
    costs: CostSheet = field(default_factory=lambda: CostSheet(()))
    # Rows with the same value here are one person's. Unnamed, an evident one is used.
    id_column: str | None = None
    facility_column: str | None = None
    # Keep copies of a row. They then count as one person, and stay in one fold.
    keep_copies: bool = False
    # Each home numbers its own residents, so one number in two homes is two people.
    ids_within_facility: bool = False
    # With no resident's number: the columns that together tell one person from another.
    person_columns: tuple[str, ...] = ()
    # What rows with the same answers are. Unsaid, they are people if each has a resident's number.
    same_rows: SameRows | None = None

    @property
    def people(self) -> People:
        within = self.facility_column if self.ids_within_facility else None
        return People(self.id_column, within, self.person_columns, self.same_rows)

    @property
    def named_answers(self) -> list[str]:
        """The answers that the analyst chose as positive, or as signs of a deficit."""
        named = list(self.outcome.positive if self.outcome else ())
        for deficit in self.index.deficits if self.index else ():
            for sign in deficit.signs:
                named += [*sign.levels, *dict(sign.grades)]
        return named


@dataclass(frozen=True)
class Reference:
    """How the outcome was decided and people counted, so that new records are judged alike."""

    # A column or an index, not both.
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
