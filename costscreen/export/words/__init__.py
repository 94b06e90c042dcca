"""The test in plain words, the same on the command line, in the window and in the workbook."""

from costscreen.evidence.phrases import amount, cost_words, percent
from costscreen.export.words.description import Description, describe, describe_choice
from costscreen.export.words.figures import FigureLine
from costscreen.export.words.phrases import result_words
from costscreen.export.words.rule import Round

__all__ = [
    "Description",
    "FigureLine",
    "Round",
    "amount",
    "cost_words",
    "describe",
    "describe_choice",
    "percent",
    "result_words",
]
