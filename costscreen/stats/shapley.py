"""Exact SHAP values of a rule that pays 1 when all of its conditions hold."""

from math import comb

import numpy as np

from costscreen.common.types import Flags, Floats


def shapley_of_rule(met: Flags, weights: Floats) -> Floats:
    """(rows, conditions), against the same rows as background. A tree is a sum of such rules.

    Between one person and one of the background, only the conditions that just one of them meets
    can matter, and the last of the person's own to arrive completes the rule.
    """
    patterns, pattern_of = np.unique(met, axis=0, return_inverse=True)
    shares = np.bincount(pattern_of, weights) / weights.sum()
    counts = range(met.shape[1] + 1)
    # The chance that a given one of `own` comes after the rest of them and before all `theirs`.
    last = np.array(
        [[own and 1 / (own * comb(own + theirs, own)) for theirs in counts] for own in counts]
    )
    values = np.empty(patterns.shape)
    for at, pattern in enumerate(patterns):
        reachable = shares * (pattern | patterns).all(axis=1)
        own, theirs = pattern & ~patterns, patterns & ~pattern
        sizes = own.sum(axis=1), theirs.sum(axis=1)
        values[at] = (reachable * last[sizes]) @ own - (reachable * last[sizes[::-1]]) @ theirs
    return values[pattern_of]
