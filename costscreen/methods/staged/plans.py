"""From sequences to a test for each budget: try every price, and keep the best plan that fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Floats, Ints
from costscreen.methods.budgets import SLACK
from costscreen.methods.method import Task
from costscreen.methods.staged.bounds import GRID, Induction
from costscreen.methods.staged.sequence import StageSequence, StoppingSimulator, furthest_stage
from costscreen.screens import ScreeningTest, Stage, StagedScore
from costscreen.stats.cutoffs import choose_cutoff
from costscreen.stats.logit import expit, logit

# Stages kept beyond the last useful one, for people whose answers were mostly unobtainable.
_SPARE_STAGES = 2
# With a limit on rounds, batches may end at about this many places along the sequence.
_BATCH_ENDS = 14
# Bounds this close in log-odds are not worth trying apart.
_SAME_BOUNDS = 0.01
# In log-odds.
_NEAR_CUTOFF = 0.6


@dataclass(frozen=True, eq=False)
class Plan:
    """A sequence with a rule for stopping, and how it does on the training rows."""

    sequence: StageSequence
    cutoff: float
    # The stages at which someone may stop, and the bounds there in log-odds, (stops, 2).
    stops: tuple[int, ...]
    bounds: Floats
    mean_cost: float
    # Expected from out-of-fold risks, which scatter less than counting right answers does.
    sensitivity: float
    specificity: float
    # The sensitivity by count, as a check on the expected one.
    found: float


def tests_for_budgets(
    task: Task, sequences: Sequence[StageSequence], rounds: int, progress: Progress
) -> list[ScreeningTest]:
    """`rounds` limits the batches after the opening one; 0 allows a stop after every stage."""
    plans: list[Plan] = []
    for position, sequence in enumerate(sequences):
        simulator, cutoffs = StoppingSimulator(sequence), _cutoffs(task, sequence)
        for tried, cutoff in enumerate(cutoffs):
            mark = (position + tried / len(cutoffs)) / len(sequences)
            plans += _plans(sequence, simulator, cutoff, rounds, part_of(progress, mark, mark))
    plans.sort(key=lambda plan: plan.mean_cost)
    costs = np.array([plan.mean_cost for plan in plans])
    merit = _merit(task, plans)
    tests: dict[int, ScreeningTest] = {}
    chosen = []
    for budget in task.budgets:
        within = max(1, np.count_nonzero(costs <= budget + SLACK))
        best = int(merit[:within].argmax())
        if best not in tests:
            tests[best] = task.test(_screen(plans[best]), plans[best].cutoff)
        chosen.append(tests[best])
    return chosen


def _cutoffs(task: Task, sequence: StageSequence) -> list[float]:
    """Sensitivity + specificity peaks at the prevalence. A minimum sensitivity needs a search,
    around the cut-offs that would give it if everyone stopped at the same stage."""
    # Just off the prevalence, which is the very risk that a test with no items gives.
    middle, aim = logit(task.cohort.prevalence) + 1e-3, task.aim(task.cohort.cases)
    if aim is None:
        return [float(expit(middle))]
    stages = np.unique(np.geomspace(1, len(sequence.stages), 6).round().astype(int) - 1)
    risks = expit(sequence.unseen[stages])
    ends = logit([choose_cutoff(risk, sequence.positive, sequence.weights, aim) for risk in risks])
    steps = np.append(np.arange(2, -4.1, -0.25), [-5, -6])
    near = np.abs(steps - (ends - middle).clip(-6, 2)[:, None]).min(axis=0) <= _NEAR_CUTOFF
    # The lowest is kept, so that some plan always finds enough.
    return expit(middle + steps[near | (steps == steps[-1])]).tolist()


def _merit(task: Task, plans: Sequence[Plan]) -> Floats:
    sensitivity, specificity = np.array([(p.sensitivity, p.specificity) for p in plans]).T
    cases = task.cohort.cases
    aim = task.aim(cases)
    if aim is None:
        return sensitivity + specificity
    # As in `choose_cutoff`, the aim is met by risks and by count. A new case may be one more miss.
    spare = np.array([plan.found for plan in plans]) - min(1.0, aim * (cases + 1) / cases)
    spare = np.minimum(spare, sensitivity - aim)
    return np.where(spare >= -SLACK, specificity, spare)


def _plans(
    sequence: StageSequence,
    simulator: StoppingSimulator,
    cutoff: float,
    rounds: int,
    progress: Progress,
) -> Iterator[Plan]:
    induction = Induction(sequence, cutoff)
    for stops in _schedules(induction, len(sequence.stages), rounds, progress):
        before = None
        by_price = induction.bounds(stops)
        if not sequence.stages[0].items and len(stops) > 1:
            # Asking nobody anything is one plan. At every other price, the first item is asked.
            by_price[1:, 0] = GRID[[0, -1]] + logit(cutoff)
        for bounds in by_price:
            if before is not None and np.abs(bounds - before).max() < _SAME_BOUNDS:
                continue
            progress(0.0)
            before, kept = bounds, _useful_stops(sequence, stops, bounds)
            figures = simulator.figures(stops[:kept], bounds, cutoff)
            yield Plan(sequence, cutoff, stops[:kept], bounds[:kept], *figures)


def _schedules(
    induction: Induction, stages: int, rounds: int, progress: Progress
) -> list[tuple[int, ...]]:
    """The stages at which to allow a stop: all of them, or the best few for some price."""
    if not rounds or stages <= rounds + 1:
        return [tuple(range(stages))]
    ends = np.unique(np.geomspace(1, stages - 1, _BATCH_ENDS).round().astype(int)).tolist()
    schedules = [(0, *batch_ends) for batch_ends in combinations(ends, min(rounds, len(ends)))]
    values = []
    for stops in schedules:
        progress(0.0)
        values.append(induction.value(stops))
    return [schedules[best] for best in np.unique(np.argmax(values, axis=0))]


def _useful_stops(sequence: StageSequence, stops: tuple[int, ...], bounds: Floats) -> int:
    last = int((bounds[:, 0] >= bounds[:, 1]).argmax())
    return last + 1 + (_SPARE_STAGES if sequence.held[stops[last]].any() else 0)


def _screen(plan: Plan) -> StagedScore:
    """The plan as a screen, without the stages and terms that nobody would use."""
    sequence = plan.sequence
    furthest = furthest_stage(sequence, plan.stops, plan.bounds)
    stops = [stop for stop in plan.stops if stop <= furthest]
    used: Ints = np.flatnonzero(np.any([sequence.stages[stop].weights for stop in stops], axis=0))
    stages: list[Stage] = []
    for position, stop in enumerate(stops):
        fitted, first = sequence.stages[stop], stops[position - 1] + 1 if position else 0
        stage = replace(
            fitted,
            items=tuple(item for each in sequence.stages[first : stop + 1] for item in each.items),
            weights=tuple(fitted.weights[term] for term in used),
        )
        if stop != stops[-1]:
            below, above = (fitted.calibration.score_at(r) for r in expit(plan.bounds[position]))
            stage = replace(stage, stop_below=below, stop_above=above)
        stages.append(stage)
    if not stages[0].items and len(stages) > 1:
        # With nothing known yet, everyone goes on.
        stages.pop(0)
    terms = tuple(sequence.terms[term] for term in used)
    return StagedScore(terms, tuple(stages))
