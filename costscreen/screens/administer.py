"""The one loop that gives a test to people. It reveals a value only after charging for it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.screens.screen import Known, ScreeningTest
from costscreen.screens.wording import Result


@dataclass(frozen=True, eq=False)
class Results:
    """What a test made of each person."""

    # (people,), values of Result.
    result: NDArray[np.int8]
    risk: Floats
    cost: Floats
    # (people, features): the round in which each was collected, from 1; 0 if it was not.
    round_asked: NDArray[np.int16]
    # (people, features): the answers that a waiting person still has to give in this round.
    wanted: Flags
    # (people,): the likeliest class, from a screen that tells classes apart; else -1.
    likeliest: Ints
    # (people,): whether the risk after the first round alone was under the cut-off.
    passed_at_first: Flags

    def asked_in_order(self, person: int) -> Ints:
        rounds = self.round_asked[person]
        return np.argsort(rounds, kind="stable")[np.count_nonzero(rounds == 0) :]


def administer(
    test: ScreeningTest,
    values: Floats,
    unanswered: Flags | None = None,
    progress: Progress = no_progress,
) -> Results:
    """Give the test to people whose answers are `values`, (people, features).

    A NaN is unobtainable, and is charged if asked for. On a form being filled in, `unanswered`
    marks what nobody has tried to collect yet; a person waits at the round that needs it.
    """
    people, at_once = len(values), test.screen.people_at_once
    results = Results(
        result=np.empty(people, np.int8),
        risk=np.empty(people),
        cost=np.empty(people),
        round_asked=np.zeros(values.shape, np.int16),
        wanted=np.zeros(values.shape, bool),
        likeliest=np.full(people, -1),
        passed_at_first=np.zeros(people, bool),
    )
    for start in range(0, people, at_once):
        batch = slice(start, start + at_once)
        known = _collect(
            test,
            values[batch],
            None if unanswered is None else unanswered[batch],
            results.round_asked[batch],
            results.wanted[batch],
            part_of(progress, start / people, min(1.0, (start + at_once) / people)),
        )
        results.risk[batch] = test.screen.risk(known)
        results.cost[batch] = test.costs.of(known.asked)
        result = results.result[batch]
        result[:] = results.risk[batch] >= test.cutoff
        result[known.mostly_unobtainable] = Result.INCOMPLETE
        result[results.wanted[batch].any(axis=1)] = Result.WAITING
        first = results.round_asked[batch] == 1
        at_first = results.risk[batch]
        if (first != known.asked).any():
            at_first = test.screen.risk(Known(np.where(first, known.values, np.nan), first))
        results.passed_at_first[batch] = at_first < test.cutoff
        probabilities = test.screen.class_probabilities(known)
        if probabilities is not None:
            results.likeliest[batch] = probabilities.argmax(axis=1)
    return results


def _collect(
    test: ScreeningTest,
    values: Floats,
    unanswered: Flags | None,
    round_asked: NDArray[np.int16],
    wanted: Flags,
    progress: Progress,
) -> Known:
    revealed = np.full(values.shape, np.nan)
    asked = np.zeros(values.shape, bool)
    active = np.arange(len(values))
    round_number = 0
    while len(active):
        progress(1 - len(active) / len(values))
        round_number += 1
        known = Known(revealed[active], asked[active])
        request = test.screen.next_items(known) & ~known.asked
        if unanswered is not None:
            wanted[active] = request & unanswered[active]
            request[wanted[active].any(axis=1)] = False
        among_active, features = np.nonzero(request)
        people = active[among_active]
        asked[people, features] = True
        round_asked[people, features] = round_number
        revealed[people, features] = values[people, features]
        active = active[request.any(axis=1)]
    return Known(revealed, asked)
