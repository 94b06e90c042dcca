"""Recommend, collect and repeat, until going on is not worth it."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.common.types import Flags, Floats
from costscreen.methods.icare.adviser import Adviser
from costscreen.models.calibration import Calibration
from costscreen.screens import Known
from costscreen.screens.screen import AdvisingScreen, Recommendation
from costscreen.stats.logit import expit


@dataclass(frozen=True)
class StopRule:
    """A person goes on while the worth of doing so is above `level`. At infinity nobody does."""

    # The score at the cut-off, where doubt is greatest.
    centre: float
    weighs_value: bool
    level: float = np.inf

    def worth(self, score: Floats, value: Floats) -> Floats:
        lean = expit(score - self.centre)
        return lean * (1 - lean) * (value if self.weighs_value else 1.0)


@dataclass(frozen=True, eq=False)
class IcareScreen(AdvisingScreen):
    """It holds the pool of known cases, so it is never saved or exported."""

    adviser: Adviser
    first_items: tuple[int, ...]
    rule: StopRule
    calibration: Calibration
    batch: int

    @property
    def people_at_once(self) -> int:
        return self.batch

    @property
    def items(self) -> tuple[int, ...]:
        if self.rule.level == np.inf:
            return self.first_items
        return tuple(dict.fromkeys((*self.first_items, *range(self.adviser.pool.features))))

    def next_items(self, known: Known) -> Flags:
        request = np.zeros(known.asked.shape, bool)
        request[:, list(self.first_items)] = True
        request &= ~known.asked
        if self.rule.level < np.inf:
            started = np.flatnonzero(~request.any(axis=1))
            so_far = Known(known.values[started], known.asked[started])
            advice = self.adviser.advise(so_far)
            worthwhile = self.rule.worth(advice.score, advice.value) > self.rule.level
            goes_on = (advice.feature >= 0) & (worthwhile | so_far.mostly_unobtainable)
            request[started[goes_on], advice.feature[goes_on]] = True
        return request

    def risk(self, known: Known) -> Floats:
        return self.calibration.risk(self.adviser.advise(known).score)

    def starting_from(self, given: tuple[int, ...]) -> "IcareScreen":
        return replace(self, first_items=tuple({*self.first_items, *given}))

    def recommendations(self, values: Floats, asked: Flags) -> list[Recommendation]:
        importance = self.adviser.importances(values, asked)
        offered, prices = self.adviser.offers(asked)
        costs = self.adviser.costs.of_next(asked)
        order = np.argsort(-importance / prices, kind="stable")
        return [
            Recommendation(int(each), float(importance[each]), float(costs[each]))
            for each in order[offered[order]]
        ]

    def contributions(self, values: Floats, asked: Flags) -> Floats:
        return self.calibration.slope * self.adviser.contributions(values, asked)

    def unlike_anyone(self, values: Floats, asked: Flags) -> bool:
        return self.adviser.pool.unlike_anyone(values, asked)
