"""A frailty index as a running count, and the method that counts until the result is settled."""

from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import TIE, Cohort
from costscreen.common.types import Flags, Floats
from costscreen.methods.method import Method, Task
from costscreen.methods.options import NoOptions
from costscreen.methods.staged.sequence import collected_by
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screens import ScreeningTest, Stage, StagedScore

# A deficit graded more finely than this is left to the model.
_MOST_STEPS = 12
# A settled count leaves no doubt, so the risk is a step at zero.
_SETTLED = Calibration(slope=1e12)


@dataclass(frozen=True, eq=False)
class IndexCount:
    """The sum over deficits of (score - cut-off), with 0 for a blank. Frail means above zero.

    It is written in terms that a screen can score.
    """

    terms: tuple[Term, ...]
    weights: Floats
    # (features,): what each feature adds when all its terms are 0.
    base: Floats
    # (features,): how many of the index's deficits each feature settles.
    settles: Floats
    above: float
    deficits: int

    def weights_for(self, features: Flags) -> Floats:
        return self.weights * features[[term.feature for term in self.terms]]


def index_count(cohort: Cohort) -> IndexCount | None:
    """None unless the outcome is an index with deficits among the features."""
    if cohort.deficits is None or cohort.index_above is None:
        return None
    above = cohort.index_above + TIE
    weights: dict[Term, float] = {}
    base, settles = np.zeros((2, len(cohort.features)))
    for scores, feature in zip(cohort.deficits.scores.T, cohort.deficits.features, strict=True):
        steps = None if feature < 0 else _steps(cohort, int(feature), scores)
        if steps is None:
            continue
        lowest, terms = steps
        base[feature] += lowest - above
        settles[feature] += 1
        for term, weight in (*terms, (Term(int(feature), "blank", if_blank=1.0), above - lowest)):
            weights[term] = weights.get(term, 0.0) + weight
    if not weights:
        return None
    deficits = len(cohort.deficits.features)
    return IndexCount(tuple(weights), np.array([*weights.values()]), base, settles, above, deficits)


def _steps(
    cohort: Cohort, feature: int, scores: Floats
) -> tuple[float, list[tuple[Term, float]]] | None:
    """A deficit's score as a starting value, and a step wherever the answer changes it."""
    answers = cohort.values[:, feature]
    seen = ~np.isnan(answers + scores)
    distinct, first = np.unique(answers[seen], return_index=True)
    by_answer = scores[seen][first]
    kind = cohort.features[feature].kind
    if not len(distinct):
        return None
    if kind == "yes_no" and len(distinct) == 1:
        # Only one answer was ever given. The other is its opposite.
        no = float(by_answer[0] if distinct[0] == 0 else 1 - by_answer[0])
        return no, [(Term(feature, "is", 1.0), 1 - 2 * no)]
    if kind in ("yes_no", "category"):
        start = float(by_answer[0] if kind == "yes_no" else 0.0)
        pairs = zip(distinct.tolist(), (by_answer - start).tolist(), strict=True)
        return start, [(Term(feature, "is", level), rise) for level, rise in pairs if rise]
    changes = np.flatnonzero(np.diff(by_answer)) + 1
    if len(changes) > _MOST_STEPS:
        return None
    rises = (by_answer[changes] - by_answer[changes - 1]).tolist()
    terms = [Term(feature, "from", at) for at in distinct[changes].tolist()]
    return float(by_answer[0]), list(zip(terms, rises, strict=True))


def _design(task: Task, options: NoOptions) -> list[ScreeningTest]:
    cohort, costs, count = task.cohort, task.cohort.costs, index_count(task.cohort)
    assert count is not None and cohort.deficits is not None
    commonness = np.zeros(len(cohort.features))
    commonness[cohort.deficits.features] = cohort.weights @ np.nan_to_num(cohort.deficits.scores)
    chosen = costs.required | (costs.free & (count.settles > 0))
    rounds = [tuple(np.flatnonzero(chosen).tolist())] if chosen.any() else []
    while (left := np.flatnonzero((count.settles > 0) & ~chosen)).size:
        # Cheapest first; among equals the commonest, which settles a frail person soonest.
        item = int(left[np.lexsort((-commonness[left], costs.of_next(chosen)[left]))[0]])
        chosen[item] = True
        rounds.append((item,))
    stages = []
    for items, collected in zip(rounds, collected_by(rounds, len(chosen)), strict=True):
        unasked = count.deficits - float(count.settles @ collected)
        bounds = (-(1 - count.above) * unasked, count.above * unasked) if unasked else (None, None)
        weights = tuple(count.weights_for(collected).tolist())
        stages.append(Stage(items, float(count.base @ collected), weights, _SETTLED, *bounds))
    return [task.test(StagedScore(count.terms, tuple(stages)), 0.5)] * len(task.budgets)


def _obstacle(cohort: Cohort) -> str | None:
    count = index_count(cohort)
    if count is None:
        return "the outcome is not a frailty index over the features."
    if count.settles.sum() < count.deficits:
        return "not every deficit of the index is a feature on the cost sheet."
    return None


COUNT_DEFICITS = Method(
    "count-deficits",
    "Count until settled",
    "Check the deficits one by one, and stop when the rest could not change the result.",
    _design,
    adaptive=True,
    reference=True,
    work=0.03,
    obstacle=_obstacle,
)
