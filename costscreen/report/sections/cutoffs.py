"""The ROC curve, and what other cut-offs would have done to the held-out people."""

from costscreen.common.phrases import decimals, percent
from costscreen.common.sections import Axis, Chart, Section, Series, TextTable, note
from costscreen.privacy.small_counts import FEWEST
from costscreen.report.phrases import share_words, with_interval
from costscreen.report.subject import Subject
from costscreen.stats.metrics import TwoByTwo
from costscreen.stats.roc import Roc

_CUTOFFS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_MOST_STEPS = 150


def held_out_roc(subject: Subject) -> Roc:
    return Roc.of(subject.truth.positive, subject.held_out.ranking, subject.truth.weights)


def cutoffs_section(subject: Subject) -> Section:
    roc, figures = held_out_roc(subject), subject.choice.figures
    rows = tuple((f"{cutoff:.0%}", *_rates(roc.at(cutoff))) for cutoff in _CUTOFFS)
    headings = ("Refer from a risk of", "Sensitivity", "Specificity")
    auc = with_interval(figures.auc, lambda area: decimals(area, 3))
    return Section(
        "Cut-offs",
        f"The test refers from a risk of {percent(subject.choice.test.cutoff)}. Its AUC is {auc}. "
        "A lower cut-off misses fewer people, and refers more needlessly.",
        (
            roc_chart(roc, figures.table, "The test, as validated"),
            TextTable("Other cut-offs: exploration only", headings, rows, (1, 2)),
            note(exploration_warning(subject)),
        ),
    )


def roc_chart(roc: Roc, table: TwoByTwo, name: str) -> Chart:
    outline = roc.outline(max(2 * FEWEST, table.people / _MOST_STEPS))
    return Chart(
        "ROC curve",
        Axis("Needlessly referred (1 - specificity)", percent=True),
        Axis("Found (sensitivity)", percent=True),
        (
            Series.of("Chance", "dashed", "muted", (0, 1), (0, 1)),
            Series.of("Other cut-offs", "line", "main", *outline),
            Series.of(
                name, "dots", "positive", [1 - table.specificity.value], [table.sensitivity.value]
            ),
        ),
    )


def exploration_warning(subject: Subject) -> str:
    screen, stopped = subject.choice.test.screen.printable, ""
    if screen and screen.stops_on_score:
        stopped = (
            "People had already stopped where their result was clear for the test's own cut-off: "
            "a test built for another would ask some of them more, at another cost. "
        )
    return (
        "Other cut-offs are tried on the held-out risks after the fact. They are not validated or "
        f"corrected for picking, and they do not change the exported test. {stopped}"
        "To use another balance, set a minimum sensitivity and run again."
    )


def exploration_sentence(roc: Roc, cutoff: float) -> str:
    sensitivity, specificity = _rates(roc.at(cutoff))
    return (
        f"Exploring, not validated: referring from a risk of {cutoff:.0%} would have given a "
        f"sensitivity of {sensitivity} and a specificity of {specificity}."
    )


def _rates(table: TwoByTwo) -> tuple[str, str]:
    return (
        share_words(table.true_positive, table.positives),
        share_words(table.true_negative, table.negatives),
    )
