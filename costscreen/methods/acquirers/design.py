"""One fit: train on most of the rows, and set each budget's rule on the rest."""

from dataclasses import replace

import numpy as np
import torch

from costscreen.cohort.blanks import evenly_blank
from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import part_of
from costscreen.methods.acquirers.inputs import build_blueprint
from costscreen.methods.acquirers.layers import Layers, use_one_thread
from costscreen.methods.acquirers.networks import WEIGHT_TYPE, Kind, Networks
from costscreen.methods.acquirers.predictor import Predictor, Rows, train_predictor
from costscreen.methods.acquirers.q_learning import train_q_net
from costscreen.methods.acquirers.stopping import tests_for_budgets
from costscreen.methods.method import Task
from costscreen.screens import ScreeningTest

_MOST_LEARNING_ROWS = 60_000
_ENOUGH_CHECKING_ROWS = 3000


def design(kind: Kind, task: Task, by_budget: bool) -> list[ScreeningTest]:
    use_one_thread()
    rng = task.random()
    task = replace(task, cohort=evenly_blank(task.cohort, rng))
    learning, checking = split_rows(task, rng)
    predictor = Predictor(blueprint := build_blueprint(kind, task))
    task.progress(0.02)
    rows = Rows(blueprint, learning), Rows(blueprint, checking)
    trained = 0.35 if blueprint.q_layout else 0.7
    progress = part_of(task.progress, 0.02, trained)
    weights = train_predictor(predictor, *rows, task.effort, rng, progress)
    if blueprint.q_layout:
        layers, progress = Layers(predictor.layout, weights), part_of(task.progress, trained, 0.7)
        q_weights = train_q_net(predictor, layers, *rows, task.effort, rng, progress)
        weights = torch.cat([weights, q_weights])
    networks = Networks(blueprint, weights.numpy().astype(WEIGHT_TYPE).tobytes())
    return tests_for_budgets(task, networks, checking, by_budget, part_of(task.progress, 0.7, 1))


def split_rows(task: Task, rng: np.random.Generator) -> tuple[Cohort, Cohort]:
    """Rows to learn from, and one row each of other people, which stop the training and set the
    risks, cut-offs and rules."""
    cohort = task.cohort
    rarer = min(cohort.cases, cohort.people - cohort.cases)
    # A rare outcome needs more rows to calibrate on.
    folds = max(5, min(cohort.people // _ENOUGH_CHECKING_ROWS, rarer // 150))
    checking = task.inner_folds(int(folds)) == 0
    learning = ~checking
    for side in (cohort.positive, ~cohort.positive):
        for part in (learning, checking):
            if not (part & side).any():
                # So few people are of this kind that both parts need them.
                part |= side
    chosen = rng.permutation(np.flatnonzero(learning))[:_MOST_LEARNING_ROWS]
    rows = np.flatnonzero(checking)
    if cohort.weights.min() < 1:
        rows = rng.permutation(rows)
        rows = rows[np.unique(cohort.person[rows], return_index=True)[1]]
        # Someone whose outcome changed may be all that there is of one kind.
        lacking = checking & ~np.isin(cohort.positive, cohort.positive[rows])
        rows = np.append(rows, np.flatnonzero(lacking)[:1])
    return cohort.take(chosen), cohort.take(rows)
