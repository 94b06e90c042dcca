"""The decision curve: whether testing beats referring everyone or nobody, once it is paid for."""

import numpy as np

from costscreen.common.phrases import cost_words, decimals
from costscreen.common.sections import Axis, Chart, Section, Series, TextTable, note
from costscreen.report.subject import Subject
from costscreen.stats.metrics import TwoByTwo, net_benefit

_THRESHOLDS = np.arange(1, 91) / 100
_LISTED = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)


def benefit_section(subject: Subject) -> Section:
    figures, costs = subject.choice.figures, subject.choice.test.costs
    table, given = figures.table, subject.choice.goal.referral_cost
    referral = max(costs.total - figures.mean_cost.value, 0.0) if given is None else given
    # A test that collects everything leaves a referral nothing to do, and costs as much as one.
    referral = referral or figures.mean_cost.value
    harm = figures.mean_cost.value / referral if referral else 0.0
    everyone = TwoByTwo(table.positives, 0, table.negatives, 0)

    def benefits(threshold: float) -> tuple[float, ...]:
        options = ((table, harm), (table, 0), (everyone, 0))
        return tuple(100 * net_benefit(each, threshold, cost) for each, cost in options)

    paid, unpaid, refer_all = np.array([benefits(each) for each in _THRESHOLDS]).T
    # Benefits are straight lines in the odds, so the thresholds where the test wins have no gap.
    wins = _THRESHOLDS[paid > np.maximum(refer_all, 0) + 1e-9]
    lead = "With its cost counted, the test never does better than referring everyone or nobody."
    if len(wins):
        lead = (
            "With its cost counted, the test does better than referring everyone or nobody if a "
            f"referral is worthwhile from a risk anywhere between {wins[0]:.0%} and {wins[-1]:.0%}."
        )
    highest = 100 * table.positives / table.people
    step = next(each for each in (0.1, 0.5, 1, 2, 5, 10, 20) if 6 * each >= highest)
    chart = Chart(
        "Decision curve",
        Axis("Risk at which a referral is worthwhile", 0, 0.9, percent=True),
        Axis("Net benefit per 100 residents", -step, step * (highest // step + 1)),
        (
            Series.of("Refer nobody", "dashed", "muted", (0, 0.9), (0, 0)),
            Series.of("Refer everyone", "line", "other", _THRESHOLDS, refer_all),
            Series.of("The test, if free", "dashed", "main", _THRESHOLDS, unpaid),
            Series.of("The test", "line", "main", _THRESHOLDS, paid),
        ),
    )
    rows = tuple((f"{t:.0%}", *(decimals(each, 1) for each in benefits(t))) for t in _LISTED)
    headings = ("Worthwhile from", "The test", "If free", "Refer everyone")
    return Section(
        "Net benefit",
        lead,
        (
            chart,
            TextTable("Net benefit per 100 residents", headings, rows, (1, 2, 3)),
            note(
                "Net benefit is the people found, less needless referrals weighted by the odds of "
                "the risk at which a referral is worthwhile. The test keeps its own cut-off "
                "throughout, and its figures are corrected for picking.",
                f"A referral is taken to cost {cost_words(referral, costs.unit)}"
                f"{', the rest of the items' if given is None else ''}, so testing one person "
                f"counts as {harm:.2g} of a needless referral.",
            ),
        ),
    )
