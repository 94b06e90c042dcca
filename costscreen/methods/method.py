"""What a method is given, and what it must return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Floats, Ints
from costscreen.methods.options import NoOptions
from costscreen.screens import Screen, ScreeningTest
from costscreen.stats.cutoffs import between_observed, choose_cutoff, sensitivity_aim
from costscreen.stats.folds import stratified_folds

INNER_FOLDS = 3
# Set by simulation, so that a tree keeps a minimum sensitivity as often as a score does.
_TREE_CLEARS = 0.95


MAX_ITEMS = 15


@dataclass(frozen=True)
class Preview:
    """Provisional figures to show while a run goes on. They can be neither chosen nor exported."""

    mean_cost: float
    sensitivity: float
    specificity: float


@dataclass(frozen=True, eq=False)
class Task:
    """One fit. The cohort holds the training rows only: a method never sees anyone held out."""

    cohort: Cohort
    # Mean costs a person, rising. None is below the cost of the features marked "always".
    budgets: tuple[float, ...]
    seed: int = 0
    min_sensitivity: float | None = None
    # The most that any one person may cost.
    cap: float | None = None
    # The most items on a card, unless more than that are marked "always".
    max_items: int = MAX_ITEMS
    # Multiplies the length of a search or of training: 1 is standard.
    effort: float = 1.0
    # Call it at least a few times a second: it is also where a run is cancelled.
    progress: Progress = no_progress
    preview: Callable[[Sequence[Preview]], None] = lambda previews: None
    # The share of the study's cases that are in the cohort. A fold's test aims at the same
    # sensitivity as the exported one, which has more cases to go by, or it could not stand for it.
    share_of_study: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "cohort", self.cohort.without_copies())

    def aim(self, cases: float) -> float | None:
        """The sensitivity to aim at among this many training cases; None with no minimum."""
        if self.min_sensitivity is None:
            return None
        return sensitivity_aim(self.min_sensitivity, cases / self.share_of_study)

    def cutoff(self, risk: Floats, people: Cohort) -> float:
        """For the calibrated risks of training people whom the model did not see."""
        return choose_cutoff(risk, people.positive, people.weights, self.aim(people.cases))

    def refit_cutoff(self, unseen: Floats, risks: Floats, pure_leaves: bool = False) -> float:
        """For a model fitted on everyone, from its own `risks` and the inner folds' `unseen`."""
        # Many people may share one risk, which the folds' models put on both sides of a cut.
        cutoff = min(self.cutoff(each, self.cohort) for each in (unseen, risks))
        if pure_leaves and self.min_sensitivity is not None:
            # A tree's leaves look purer than the folds' did, so it may not clear as many people.
            weights, order = self.cohort.weights, np.argsort(risks)
            most = _TREE_CLEARS * weights @ (unseen < cutoff)
            first_referred = np.searchsorted(weights[order].cumsum(), most, side="right")
            cutoff = min(cutoff, float(risks[order[first_referred]]))
        return between_observed(cutoff, risks)

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def inner_folds(self, folds: int) -> Ints:
        """The fold of each training row, with each person's rows together."""
        cohort = self.cohort
        rng = np.random.default_rng([self.seed, folds])
        return stratified_folds(cohort.positive.astype(np.int64), cohort.person, folds, rng)

    def test(self, screen: Screen, cutoff: float) -> ScreeningTest:
        cohort = self.cohort
        return ScreeningTest(screen, cutoff, cohort.features, cohort.costs, cohort.target)


@dataclass(frozen=True)
class Method:
    """A way to design screens.

    `design(task, options)` returns a test for each of the task's budgets, and may return the same
    object for several. Each test asks everyone for the "always" features, keeps within the cap,
    aims at a mean cost within its budget, and has its cut-off from out-of-fold risks. Rows count
    by `cohort.weights`, so that each person counts once.
    """

    name: str
    title: str
    summary: str
    design: Callable[[Task, Any], list[ScreeningTest]]
    options: type = NoOptions
    # Different people get different items, so any mean cost can be aimed at.
    adaptive: bool = False
    # A yardstick on the plot.
    reference: bool = False
    # Its screens are printable. Other kinds are distilled for export.
    exportable: bool = True
    # In a very wide table, it is given only a shortlist of the features.
    shortlisted: bool = True
    makes_cards: bool = False
    # With these options, the most rounds of its cards, or of those made from its tests; 0 for none.
    card_rounds: Callable[[Any], int] = lambda options: 1
    # Roughly how long a fit takes beside the partial genetic algorithm's, for the time left.
    work: float = 1.0
    # Why it cannot run on a cohort, or None if it can.
    obstacle: Callable[[Cohort], str | None] = lambda cohort: None
