"""For one person at a time: the score so far, and which missing feature is the best value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from costscreen.cohort.costs import Costs
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.budgets import SLACK
from costscreen.methods.icare.learners import FittedModel, Learner
from costscreen.methods.icare.pool import Case, Pool
from costscreen.screens import Known

# Each feature's importance for a person, (features,), given the weights of the pool's rows.
Ranking = Callable[[Case, Floats], Floats]

# Nobody goes on who is this many times farther from the cut-off than the rest could move them.
_SETTLED = 3.0
# About 50 MB. A full memo starts afresh, as validation is by then at other people.
_MOST_REMEMBERED = 250_000
_NEARLY_FREE = 1e-9


@dataclass(frozen=True, eq=False)
class Advice:
    """Every array is (people,)."""

    score: Floats
    # The best next feature, or -1 where none is left, affordable or needed.
    feature: Ints
    # Its importance squared, for its cost: roughly the variance in log-odds that one unit buys.
    value: Floats


class Adviser:
    """Its answers depend on what is known of the person alone, so all budgets share one."""

    def __init__(
        self,
        pool: Pool,
        learner: Learner,
        ranking: Ranking,
        local_risk: bool,
        costs: Costs,
        cap: float | None,
        centre: float,
    ) -> None:
        """`centre` is about the score at the cut-off."""
        self.pool, self.costs, self.centre = pool, costs, centre
        self._learner, self._ranking, self._local_risk = learner, ranking, local_risk
        self._cap = np.inf if cap is None else cap + SLACK
        # Threads may race to fill an entry, but they fill it with the same value.
        self._memo: dict[bytes, tuple[float, int, float]] = {}

    def advise(self, known: Known) -> Advice:
        states = np.ascontiguousarray(np.where(known.asked, known.values, np.inf))
        keys = [blake2b(state.data, digest_size=16).digest() for state in states]
        found = {key: self._memo.get(key) for key in keys}
        new = {key: person for person, key in enumerate(keys) if found[key] is None}
        if new:
            people = list(new.values())
            steps = self._work_out(Known(known.values[people], known.asked[people]))
            found.update(zip(new, steps, strict=True))
            if len(self._memo) > _MOST_REMEMBERED:
                self._memo = {}
            self._memo.update(zip(new, steps, strict=True))
        score, feature, value = np.array([found[key] for key in keys], float).reshape(-1, 3).T
        return Advice(score, feature.astype(np.int64), value)

    def scores_without(self, known: Known, person: Ints) -> Floats:
        """The scores of training rows, each from a model that has no row of that person."""
        scores = self.advise(known).score
        members = np.flatnonzero(np.isin(person, self.pool.person))
        cases = self._cases(Known(known.values[members], known.asked[members]))
        for at, case in zip(members, cases, strict=True):
            # Among many people with the same answers, their own rows could not be told apart.
            if self.pool.others(case)[self.pool.person == person[at]].any():
                others = self.pool.others(case, person[at])
                scores[at] = self._model(case, others).score(case.terms)
        return scores

    def importances(self, values: Floats, asked: Flags) -> Floats:
        """Of every feature for one person, (features,)."""
        (case,) = self._cases(Known(values[None], asked[None]))
        return self._ranking(case, self.pool.others(case))

    def contributions(self, values: Floats, asked: Flags) -> Floats:
        """What each known feature adds to one person's score, (features,)."""
        (case,) = self._cases(Known(values[None], asked[None]))
        return self._model(case, self.pool.others(case)).contributions(case.terms)

    def offers(self, asked: Flags) -> tuple[Flags, Floats]:
        """What may be collected within the cap, and what to divide its importance by."""
        extra = self.costs.of_next(asked)
        affordable = self.costs.of(asked)[..., None] + extra <= self._cap
        return ~asked & affordable, np.maximum(extra, _NEARLY_FREE)

    def _work_out(self, known: Known) -> list[tuple[float, int, float]]:
        offered, prices = self.offers(known.asked)
        must_go_on, any_left = known.mostly_unobtainable, offered.sum(axis=1) > 0
        steps = []
        for at, case in enumerate(self._cases(known)):
            others = self.pool.others(case)
            score = self._model(case, others).score(case.terms)
            importance = self._ranking(case, others) * offered[at] if any_left[at] else None
            if importance is None or (self._settled(score, importance) and not must_go_on[at]):
                steps.append((score, -1, 0.0))
            else:
                best = int(np.where(offered[at], importance / prices[at], -1).argmax())
                steps.append((score, best, float(importance[best] ** 2 / prices[at, best])))
        return steps

    def _settled(self, score: float, importance: Floats) -> bool:
        return bool((score - self.centre) ** 2 > _SETTLED**2 * (importance @ importance))

    def _model(self, case: Case, weights: Floats) -> FittedModel:
        if self._local_risk:
            weights = self.pool.similarity(case, weights)
        return self._learner.fit(weights, case.columns)

    def _cases(self, known: Known) -> Iterator[Case]:
        pool = self.pool
        terms = pool.terms_of(known.values)
        return map(pool.case, terms, pool.known_terms(known.values, known.asked))
