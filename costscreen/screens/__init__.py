"""Kinds of screening test, and the one loop that gives a test to people."""

from costscreen.screens.administer import Results, administer
from costscreen.screens.flowchart import Flowchart, Node
from costscreen.screens.screen import Known, Result, Screen, ScreeningTest
from costscreen.screens.staged_score import Stage, StagedScore

__all__ = [
    "Flowchart",
    "Known",
    "Node",
    "Result",
    "Results",
    "Screen",
    "ScreeningTest",
    "Stage",
    "StagedScore",
    "administer",
]
