"""What the model-fitting methods share: their target, their rows, and a deficit's direction."""

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.encoding import Encoding
from costscreen.stats.logit import expit


def graded_outcome(cohort: Cohort, widen: float = 1.0) -> Floats:
    """The outcome from 0 to 1. For an index it is graded near the cut-off.

    How far someone is from the cut-off says more than which side they are on, which steadies a
    fit on a small cohort. `widen` multiplies the width of the graded part.
    """
    if cohort.surplus is None:
        return cohort.positive.astype(float)
    margin = cohort.surplus.sum(axis=1)
    # The edge's width in standard deviations: more people can bear a sharper one.
    softness = widen * np.clip(14 / np.sqrt(cohort.people), 0.15, 0.8)
    return expit(margin / (softness * np.sqrt(np.cov(margin, aweights=cohort.weights, ddof=0))))


def search_rows(cohort: Cohort, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """At most `most` rows to search on, the rarer class first, and weights that undo the tilt.

    A person's rows share one weight. A search only ranks candidates: whatever it finds is then
    fitted on every row.
    """
    if len(cohort) <= most:
        return np.arange(len(cohort)), cohort.weights
    weights = np.ones(len(cohort))
    rarer, commoner = sorted((cohort.positive, ~cohort.positive), key=np.count_nonzero)
    kept = min(int(rarer.sum()), most // 2)
    chosen = []
    for members, count in ((rarer, kept), (commoner, most - kept)):
        chosen.append(rng.choice(np.flatnonzero(members), count, replace=False))
        weights[members] = np.count_nonzero(members) / count
    rows = np.sort(np.concatenate(chosen))
    return rows, cohort.weights[rows] * weights[rows] / weights[rows].mean()


def deficit_directions(cohort: Cohort, encoding: Encoding) -> Floats:
    """For each column of the encoding's matrix: 1 or -1 if it adds to or takes from a deficit.

    The other columns get 0. A weight against its direction would let a deficit lower the risk.
    """
    directions = np.zeros(1 + len(encoding.terms))
    if cohort.deficits is None:
        return directions
    for deficit, feature in enumerate(cohort.deficits.features):
        if feature < 0:
            continue
        answers, scores = cohort.values[:, feature], cohort.deficits.scores[:, deficit]
        seen = ~np.isnan(answers + scores)
        for position in np.flatnonzero(encoding.owner == feature):
            term = encoding.terms[position]
            if seen.any():
                worth = answers[seen] == term.at if term.shape == "is" else answers[seen]
                directions[1 + position] = _direction(worth, scores[seen])
    # The positive class may be the well one, such as "robust": then deficits count against it.
    burden = np.nansum(cohort.deficits.scores, axis=1)
    gap = burden[cohort.positive].mean() - burden[~cohort.positive].mean()
    return -directions if gap < -0.2 * burden.std() else directions


def equal_deficits(cohort: Cohort, encoding: Encoding) -> Floats:
    """`deficit_directions` for the yes/no deficits of an index, which all count the same."""
    if cohort.index_above is None:
        return np.zeros(1 + len(encoding.terms))
    plain = [cohort.features[term.feature].kind == "yes_no" for term in encoding.terms]
    return deficit_directions(cohort, encoding) * [0, *plain]


def _direction(worth: Floats | Flags, scores: Floats) -> float:
    """Which way the scores run with `worth`; 0 if both ways, as for "too thin or too heavy"."""
    steps = np.diff(scores[np.lexsort((scores, worth))])
    rising = (steps >= 0).all()
    falling = (np.diff(scores[np.lexsort((-scores, worth))]) <= 0).all()
    return float(rising) - float(falling)
