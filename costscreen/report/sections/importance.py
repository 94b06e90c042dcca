"""SHAP values of the exported test: how far each answer moves a person's risk."""

import numpy as np

from costscreen.common.phrases import decimals, some_of
from costscreen.common.sections import Axis, Chart, Section, Series, TextTable, note
from costscreen.privacy.small_counts import FEWEST, common_answers
from costscreen.report.subject import Subject

TITLE = "Importance"
_MOST_ROWS, _MOST_BARS = 5000, 15


def importance_section(subject: Subject) -> Section:
    test, screen = subject.choice.test, subject.choice.test.screen.printable
    if not (screen and screen.items):
        return Section(TITLE, "This test has no items to rank.")
    if subject.residents is None:
        return Section(TITLE, "SHAP importance needs the records that the test was designed on.")
    cohort = subject.residents.cohort
    sample = slice(None, None, -(-len(cohort) // _MOST_ROWS))
    weights = cohort.weights[sample]
    answers = cohort.values[sample].copy()
    for item in test.screen.items:
        answers[:, item] = common_answers(answers[:, item], weights)
    shap = screen.shap_values(test, answers, weights)
    means = np.average(np.abs(shap.values), axis=0, weights=weights)
    ranked = sorted(test.screen.items, key=lambda item: -means[item])
    names = [test.features[item].title for item in ranked]
    label = f"Mean absolute SHAP value ({shap.scale})"
    bars = tuple(
        (end, float(at))
        for at, item in enumerate(ranked[:_MOST_BARS])
        for end in (0.0, float(means[item]))
    )
    chart = Chart(
        "SHAP importance",
        Axis(label, 0, 1.05 * float(means.max()) or 1),
        Axis.named(names[:_MOST_BARS]),
        (Series("", "bars", "main", bars),),
    )
    rows = tuple((test.features[item].title, decimals(means[item], 3)) for item in ranked)
    return Section(
        TITLE,
        f"The answers that move the risk most: {some_of(names[:3])}.",
        (
            chart,
            TextTable("Importance of each item", ("Item", "Mean |SHAP|"), rows, (1,)),
            note(
                "This describes the exported test on the records that it was fitted to. It says "
                "neither that an item causes the outcome, nor what leaving it out would lose.",
                f"An answer that under {FEWEST} people gave is counted as the commonest one.",
                shap.note,
            ),
        ),
    )
