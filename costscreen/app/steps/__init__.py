"""The steps, in the order of the rail. A new step is one more line here."""

from costscreen.app.steps.step import Step

STEPS: tuple[type[Step], ...] = ()
