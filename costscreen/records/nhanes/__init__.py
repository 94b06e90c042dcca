"""CDC's NHANES files to records: `open_survey` lists a folder, `import_survey` joins it."""

from costscreen.records.nhanes.facts import tasks
from costscreen.records.nhanes.folder import Survey, Variable, open_survey
from costscreen.records.nhanes.importing import Imported, import_survey
from costscreen.records.nhanes.request import Request

__all__ = ["Imported", "Request", "Survey", "Variable", "import_survey", "open_survey", "tasks"]
