"""The Records step: from a care provider's export to typed records."""

from costscreen.app.steps.records.page import RecordsStep

__all__ = ["RecordsStep"]
