"""Writers: the chosen test as a workbook, a PDF and CSV, and the results of using it."""

from costscreen.export.results import write_results
from costscreen.report.description import describe
from costscreen.screening.many_residents import screen_records
from costscreen.screening.screen_file import load_saved_screen

__all__ = ["describe", "load_saved_screen", "screen_records", "write_results"]
