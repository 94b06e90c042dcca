"""The Design step: set the goal, run the methods, and pick a test from their curves."""

from costscreen.app.steps.design.page import DesignStep

__all__ = ["DesignStep"]
