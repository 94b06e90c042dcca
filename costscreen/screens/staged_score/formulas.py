"""A staged score as formulas. One matrix product gives the score of every stage."""

from itertools import accumulate

import numpy as np

from costscreen.models.terms import Term
from costscreen.screens.formulas import FAR, Address, ModelSheet, PersonSheet, Route, finite
from costscreen.screens.screen import ScreeningTest
from costscreen.screens.staged_score.stages import Stages
from costscreen.stats.logit import LOG_ODDS_LIMIT


class StagedFormulas:
    def __init__(self, model: ModelSheet, test: ScreeningTest, screen: Stages) -> None:
        stages, names = screen.stages, [column.name for column in test.features]
        self._items = screen.items
        starts, weights = screen.collected_weights()
        used = np.flatnonzero(weights.any(axis=0))
        # A matrix product needs at least one term.
        self._terms = [screen.terms[at] for at in used] or [Term(self._items[0], "blank")]
        weights = weights[:, used] if len(used) else np.zeros((len(stages), 1))
        self._labels = [f"{names[t.feature]}: {t.shape} {t.at:g}" for t in self._terms]
        rounds = [number for number, stage in enumerate(stages, 1) for _ in stage.items]
        numbers = range(1, len(stages) + 1)
        in_order = ([names[item] for item in sorted(stage.items)] for stage in stages)

        self._rounds = model.row("Stage of each item", rounds)
        self._numbers = model.row("Stage", numbers)
        self._starts = model.row("Intercept", starts.tolist())
        self._weights = model.matrix(self._labels, weights.T.tolist())
        self._below = model.row("Stop at or below", (_bound(s.stop_below, -FAR) for s in stages))
        self._above = model.row("Stop at or above", (_bound(s.stop_above, FAR) for s in stages))
        self._slopes = model.row("Slope", (stage.calibration.slope for stage in stages))
        self._offsets = model.row("Offset", (stage.calibration.offset for stage in stages))
        self._counts = model.row("Items so far", accumulate(len(stage.items) for stage in stages))
        self._asked = model.row("Asked so far", map(";".join, accumulate(in_order)))
        self._collected = model.matrix(
            [f"Collected: {names[item]}" for item in self._items],
            ([int(first <= number) for number in numbers] for first in rounds),
        )

    def route(self, work: PersonSheet, codes: Address) -> Route:
        position = {item: at for at, item in enumerate(self._items)}
        terms = work.steps(
            self._labels, (_worth(t, codes[position[t.feature]]) for t in self._terms)
        )
        scores = f"({self._starts}+MMULT({terms},{self._weights}))"
        clear = f"(({scores}<={self._below})+({scores}>={self._above})>0)"
        enough = f"(2*MMULT(1*ISNUMBER({codes}),{self._collected})>={self._counts})"
        last = self._numbers.width
        # Of the stages that stop, the first has the most stages after it.
        stage = work.step(
            "Stops at stage", f"{last}-SUMPRODUCT(MAX({clear}*{enough}*({last}-{self._numbers})))"
        )
        score = work.step("Score", f"SUMPRODUCT({scores}*({self._numbers}={stage}))")
        log_odds = f"INDEX({self._slopes},1,{stage})*{score}+INDEX({self._offsets},1,{stage})"
        held = f"MAX(-{LOG_ODDS_LIMIT},MIN({LOG_ODDS_LIMIT},{log_odds}))"
        risk = work.step("Risk", f"1/(1+EXP(-{held}))")
        asked = work.step("Asked", f'INDEX({self._asked},1,{stage})&""')
        return Route(self._rounds, stage, risk, asked, score)


def _bound(bound: float | None, otherwise: float) -> float:
    return otherwise if bound is None else finite(bound)


def _worth(term: Term, code: str) -> str:
    at, to, if_blank = (repr(float(number)) for number in (term.at, term.to, term.if_blank))
    worth = {
        "ramp": f"MIN(MAX({code},{at}),{to})",
        "from": f"IF({code}>={at},1,0)",
        "is": f"IF({code}={at},1,0)",
        "blank": "0",
    }[term.shape]
    return f"IF(ISNUMBER({code}),{worth},{if_blank})"
