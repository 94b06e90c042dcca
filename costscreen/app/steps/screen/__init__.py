"""The Screen step: give the chosen test to one resident, or to a file of them."""

from costscreen.app.steps.screen.page import ScreenStep

__all__ = ["ScreenStep"]
