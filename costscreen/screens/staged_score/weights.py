"""A staged score as tables of weights, from which a reader can work out any risk."""

from costscreen.common.sections import Block, Text, TextTable
from costscreen.models.terms import Term
from costscreen.records.column import Column
from costscreen.screens.screen import ScreeningTest
from costscreen.screens.staged_score.stages import Stages
from costscreen.screens.wording import answer_names, question_words

_ROUNDS_ACROSS = 6


def weight_tables(test: ScreeningTest, screen: Stages) -> tuple[Block, ...]:
    how = Text(
        "The score after a round is its starting score plus each term times its weight. A "
        "question is worth 1 for yes and 0 for no. The risk is 1 / (1 + exp(-(slope times "
        f"score + offset))), and the cut-off is {test.cutoff:.6g}."
    )
    firsts = range(0, len(screen.stages), _ROUNDS_ACROSS)
    return (how, *(_weights(test, screen, slice(at, at + _ROUNDS_ACROSS)) for at in firsts))


def _weights(test: ScreeningTest, screen: Stages, shown: slice) -> TextTable:
    starts, weights = (each[shown] for each in screen.collected_weights())
    stages, names = screen.stages[shown], screen.round_names[shown]
    order = {item: at for at, item in enumerate(screen.items)}
    terms = sorted(
        ((term, own) for term, own in zip(screen.terms, weights.T, strict=True) if own.any()),
        key=lambda pair: order[pair[0].feature],
    )
    goes_on = [stage is not screen.stages[-1] for stage in stages]
    lines: list[tuple[str, list[float | None]]] = [
        ("Starting score", [None, *starts]),
        *(
            (
                _term_words(term, test.features[term.feature]),
                [term.if_blank, *(w or None for w in own)],
            )
            for term, own in terms
        ),
        *(
            (name, [None, *(b if on else None for b, on in zip(bounds, goes_on, strict=True))])
            for name, bounds in (
                ("Stop at a score of at most", [stage.stop_below for stage in stages]),
                ("Stop at a score of at least", [stage.stop_above for stage in stages]),
            )
            if any(goes_on)
        ),
        ("Slope", [None, *(stage.calibration.slope for stage in stages)]),
        ("Offset", [None, *(stage.calibration.offset for stage in stages)]),
    ]
    rows = tuple(
        (name, *("" if value is None else f"{value + 0.0:.4g}" for value in values))
        for name, values in lines
    )
    title = "Weights" if len(screen.stages) == 1 else f"Weights: {names[0]} onward"
    headings = ("Term", "Worth if unknown", *names)
    return TextTable(title, headings, rows, tuple(range(1, len(headings))))


def _term_words(term: Term, column: Column) -> str:
    if term.shape != "ramp":
        return question_words(term, column)
    held = f"held between {term.at:.6g} and {term.to:.6g}"
    aside = f"; {column.blank_answer} counts as {term.at:.6g}" if column.blank_answer else ""
    if not column.levels:
        return f"{column.title}, {held}{aside}"
    codes = ", ".join(f"{name} = {code}" for code, name in enumerate(answer_names(column)))
    whole = term.at <= 0 and term.to >= len(column.levels) - 1
    return f"{column.title} ({codes})" + ("" if whole else f", {held}") + aside
