"""The steps, in the order of the rail. A new step is one more line here."""

from costscreen.app.steps.costs import CostsStep
from costscreen.app.steps.design import DesignStep
from costscreen.app.steps.outcome import OutcomeStep
from costscreen.app.steps.records import RecordsStep
from costscreen.app.steps.screen import ScreenStep
from costscreen.app.steps.step import Step
from costscreen.app.steps.test import TestStep

STEPS: tuple[type[Step], ...] = (
    RecordsStep,
    OutcomeStep,
    CostsStep,
    DesignStep,
    TestStep,
    ScreenStep,
)
