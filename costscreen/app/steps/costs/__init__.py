"""The Costs step: what each feature costs to collect, and the checks before a run."""

from costscreen.app.steps.costs.page import CostsStep

__all__ = ["CostsStep"]
