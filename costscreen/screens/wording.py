"""The results of a test, and its answers and questions, as a reader says them."""

from enum import IntEnum

from costscreen.cohort.cohort import Target
from costscreen.common.phrases import capitalised, number_text, percent
from costscreen.models.terms import Term
from costscreen.records import BLANK_ANSWER, Column, fold

_UNKNOWN = ("Unknown", "Unobtainable", "Not known")
ADDING_RULE = "Collect every item and add up the points."
STOPPING_RULE = (
    "Collect one round at a time and add up the points. Stop as soon as the total is past that "
    "round's bounds, unless more than half of the items so far are unknown."
)
INCOMPLETE_RULE = (
    "If more than half of the items asked are unknown, the result is incomplete: refer the person."
)


class Result(IntEnum):
    NEGATIVE = 0
    POSITIVE = 1
    # More than half of what was asked could not be obtained. Such a person is referred.
    INCOMPLETE = 2
    # On a form being filled in: the test wants an answer that has not been given yet.
    WAITING = 3
    # In a file: one of the row's answers cannot be read, so it gets no result.
    CHECK = 4


def plain_heading(name: str) -> str:
    """`poor_sight` as "Poor sight". A word with capitals of its own, such as eGFR, keeps them."""
    text = " ".join(name.replace("_", " ").split()) or name
    return capitalised(text) if text.partition(" ")[0].islower() else text


def answer_names(column: Column) -> tuple[str, ...]:
    """The levels, with a plain 0 and 1, or no and yes, called No and Yes."""
    plain = column.kind == "yes_no" and column.levels in (("0", "1"), ("no", "yes"))
    return ("No", "Yes") if plain else column.levels


def answers_offered(column: Column) -> dict[float, str]:
    """What a form lists, by coded value. For a number, that is only what a blank means."""
    answers = {float(code): name for code, name in enumerate(answer_names(column))}
    if not (blank := column.blank_answer):
        return answers
    # A level of the same name is read as the blank is.
    others = {code: name for code, name in answers.items() if fold(name) != fold(blank)}
    return others | {BLANK_ANSWER: blank}


def result_words(target: Target, result: Result) -> str:
    return {
        Result.POSITIVE: f"likely {target.positive_name}",
        Result.NEGATIVE: f"likely {target.negative_name}",
        Result.INCOMPLETE: "incomplete, refer for assessment",
        Result.WAITING: "waiting for answers",
        Result.CHECK: "no result, check the answers",
    }[result]


def cutoff_sentence(target: Target, cutoff: float) -> str:
    positive = result_words(target, Result.POSITIVE)
    return f"The result is {positive} when the risk is {percent(cutoff)} or more."


def unknown_word(column: Column) -> str:
    """What to answer when the item cannot be obtained. "Unknown" may be one of its levels."""
    levels = {fold(level) for level in column.levels}
    return next((word for word in _UNKNOWN if fold(word) not in levels), _UNKNOWN[-1])


def question_words(term: Term, column: Column) -> str:
    """A flowchart's question, such as "Age: 85 or more?"."""
    if term.shape == "blank":
        return f"{column.title}: {unknown_word(column).lower()}?"
    if term.at == BLANK_ANSWER:
        return f"{column.title}: {column.blank_answer}?"
    aside = f" ({column.blank_answer} counts as no)" if column.blank_answer else ""
    if column.kind == "number":
        more = " or more" if term.shape == "from" else ""
        return f"{column.title}: {number_text(term.at)}{more}?{aside}"
    yeses = [
        name
        for code, name in answers_offered(column).items()
        if (code >= term.at if term.shape == "from" else code == term.at)
    ]
    question = column.title if yeses == ["Yes"] else f"{column.title}: {' or '.join(yeses)}"
    return f"{question}?{aside}"
