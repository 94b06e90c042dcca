"""The Test step: the chosen test, the evidence for it, and its export."""

from costscreen.app.steps.test.page import TestStep

__all__ = ["TestStep"]
