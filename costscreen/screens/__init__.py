"""Kinds of screening test, and the one loop that gives a test to people."""

from costscreen.screens.administer import Results, administer
from costscreen.screens.card import ScoreCard
from costscreen.screens.flowchart import Flowchart
from costscreen.screens.flowchart.nodes import Node
from costscreen.screens.screen import Known, Screen, ScreeningTest
from costscreen.screens.staged_score import StagedScore
from costscreen.screens.staged_score.stages import Stage
from costscreen.screens.wording import Result

__all__ = [
    "Flowchart",
    "Known",
    "Node",
    "Result",
    "Results",
    "ScoreCard",
    "Screen",
    "ScreeningTest",
    "Stage",
    "StagedScore",
    "administer",
]
