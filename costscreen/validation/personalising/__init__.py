"""Does personalising help here? The iCARE paper's experiment, and a verdict from it."""

from costscreen.validation.personalising.experiment import (
    APPROACHES,
    MEASURES,
    SPLITS,
    Experiment,
    run_experiment,
)
from costscreen.validation.personalising.verdict import Comparison, Verdict, judge

__all__ = [
    "APPROACHES",
    "MEASURES",
    "SPLITS",
    "Comparison",
    "Experiment",
    "Verdict",
    "judge",
    "run_experiment",
]
