"""Split rows into folds that keep each group whole and each class evenly spread."""

import numpy as np

from costscreen.common.types import Ints


def stratified_folds(labels: Ints, groups: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """The fold of each row, for groups of a few rows such as one person's appraisals.

    labels, groups: (rows,). A group with mixed labels is dealt with its highest label.
    """
    # scikit-learn's StratifiedGroupKFold takes half a second for 5,000 people, at every fit.
    _, group_of_row = np.unique(groups, return_inverse=True)
    group_label = np.zeros(group_of_row.max() + 1, np.int64)
    np.maximum.at(group_label, group_of_row, labels)
    deck = np.lexsort((rng.permutation(len(group_label)), group_label))
    fold_of_group = np.empty(len(deck), np.int64)
    fold_of_group[deck] = np.arange(len(deck)) % folds
    return fold_of_group[group_of_row]


def whole_group_folds(groups: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """The fold of each row, for large groups such as facilities: biggest to the emptiest fold."""
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    filled = np.zeros(folds, np.int64)
    fold_of_group = np.empty(len(sizes), np.int64)
    for group in np.lexsort((rng.permutation(len(sizes)), -sizes)):
        fold_of_group[group] = filled.argmin()
        filled[fold_of_group[group]] += sizes[group]
    return fold_of_group[group_of_row]
