"""The staged test: ask in order of value, and stop as soon as the answer is clear."""

from dataclasses import dataclass

from costscreen.common.progress import part_of
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.methods.staged.fitting import StageModels
from costscreen.methods.staged.plans import tests_for_budgets
from costscreen.methods.training import graded_outcome
from costscreen.screens import ScreeningTest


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
    order = models.order(part_of(task.progress, 0, 0.25))
    ladder = models.ladder(order, part_of(task.progress, 0.25, 0.75))
    return tests_for_budgets(task, [ladder], options.rounds, part_of(task.progress, 0.75, 1))


STAGED = Method(
    "staged",
    "Staged test",
    "Asks the most telling items first, and stops as soon as the answer is clear.",
    design,
    StagedOptions,
    adaptive=True,
    work=0.6,
)
