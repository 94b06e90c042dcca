"""The Outcome step: what the test should find."""

from costscreen.app.steps.outcome.page import OutcomeStep

__all__ = ["OutcomeStep"]
