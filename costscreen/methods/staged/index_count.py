"""A frailty index as a running count, written in terms that a screen can score."""

from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import TIE, Cohort
from costscreen.common.types import Flags, Floats
from costscreen.models.terms import Term

# A deficit graded more finely than this is left to the model.
_MOST_STEPS = 12


@dataclass(frozen=True, eq=False)
class IndexCount:
    """The sum over deficits of (score - cut-off), with 0 for a blank. Frail means above zero."""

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
