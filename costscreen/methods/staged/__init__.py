"""The staged test: ask in order of value, and stop as soon as the answer is clear."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from costscreen.cohort.costs import Costs
from costscreen.common.progress import part_of
from costscreen.common.types import Flags
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.methods.staged.fitting import StageModels
from costscreen.methods.staged.plans import tests_for_budgets
from costscreen.methods.training import graded_outcome
from costscreen.screens import ScreeningTest
from costscreen.screens.card import MOST_STOP_LINES


@dataclass(frozen=True)
class StagedOptions:
    rounds: int = option(
        0,
        "Most rounds",
        "Collect the paid items in at most this many batches. With no limit, or 0, they are "
        "asked one at a time.",
        low=0,
        high=4,
        zero="No limit",
    )


def design(task: Task, options: StagedOptions) -> list[ScreeningTest]:
    models = StageModels(task, graded_outcome(task.cohort))
    orders = [models.order(part_of(task.progress, 0, 0.25))]
    cheap = _far_cheaper_than_first(task.cohort.costs, orders[0])
    if cheap.any():
        orders.append(models.order(part_of(task.progress, 0.25, 0.25), first=cheap))
    marks = np.linspace(0.25, 0.75, len(orders) + 1)
    sequences = [
        models.sequence(order, part_of(task.progress, *span))
        for order, span in zip(orders, pairwise(marks), strict=True)
    ]
    return tests_for_budgets(task, sequences, options.rounds, part_of(task.progress, 0.75, 1))


def _far_cheaper_than_first(costs: Costs, order: list[tuple[int, ...]]) -> Flags:
    """A budget below a dear first item can still buy it for some, if cheap items say for whom."""
    extra = costs.of_next(costs.required)
    dearest = extra[order[1][0]] / 3 if len(order) > 1 else 0.0
    return (extra > 0) & (extra <= dearest)


STAGED = Method(
    "staged",
    "Staged test",
    "Asks the most telling items first, and stops as soon as the answer is clear.",
    design,
    StagedOptions,
    adaptive=True,
    card_rounds=lambda options: options.rounds or MOST_STOP_LINES,
    work=0.6,
)
