"""From the experiment's figures to tested comparisons and a plain answer."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from costscreen.stats.comparison import corrected_t_test, holm
from costscreen.stats.intervals import Estimate
from costscreen.validation.personalising.experiment import APPROACHES, MEASURES, Experiment

ALPHA = 0.05
# Pairs of positions in APPROACHES.
_PERSONALISING = ((1, 0), (3, 2))
_LOCAL_WEIGHTING = ((2, 0), (3, 1))


@dataclass(frozen=True)
class Comparison:
    features_known: int
    approach: str
    against: str
    measure: str
    gain: Estimate
    # One-sided, and Holm-adjusted among the comparisons that answer the same question.
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < ALPHA


@dataclass(frozen=True)
class Verdict:
    # iCARE against Global, without and with locally weighted (LW) risks.
    personalising: tuple[Comparison, ...]
    # LW against plain risks.
    local_weighting: tuple[Comparison, ...]

    @property
    def helps(self) -> bool:
        return any(each.significant for each in self.personalising)

    @property
    def headline(self) -> str:
        return "Yes, personalising helps here." if self.helps else "No, not on this evidence."

    @property
    def explanation(self) -> str:
        best = min(self.personalising, key=lambda each: (each.p_value, -each.gain.value))
        gain, plural = best.gain, "s" * (best.features_known != 1)
        figures = (
            f"with {best.features_known} feature{plural} known, {best.approach} against "
            f"{best.against}: {best.measure} {gain.value:+.3f} "
            f"(95% interval {gain.low:+.3f} to {gain.high:+.3f})."
        )
        if self.helps:
            return (
                "Choosing the next feature for each resident beat asking everyone the same one, "
                f"by more than chance explains. The clearest gain was {figures}"
            )
        return (
            "Choosing the next feature for each resident did not beat asking everyone the same "
            f"one by more than chance explains. The nearest it came was {figures} Stopping "
            "early for clear cases is another matter, and may still save cost."
        )


def judge(experiment: Experiment) -> Verdict:
    return Verdict(_compare(experiment, _PERSONALISING), _compare(experiment, _LOCAL_WEIGHTING))


def _compare(experiment: Experiment, pairs: tuple[tuple[int, int], ...]) -> tuple[Comparison, ...]:
    figures = experiment.figures
    cells = list(product(range(len(figures)), pairs, range(len(MEASURES))))
    tests = [
        corrected_t_test(
            figures[start, first, measure] - figures[start, second, measure],
            experiment.test_to_training,
        )
        for start, (first, second), measure in cells
    ]
    adjusted = holm(np.array([test.p_of_gain for test in tests]))
    return tuple(
        Comparison(
            len(experiment.starts[start]),
            APPROACHES[first],
            APPROACHES[second],
            MEASURES[measure],
            test.estimate,
            float(p_value),
        )
        for (start, (first, second), measure), test, p_value in zip(
            cells, tests, adjusted, strict=True
        )
    )
