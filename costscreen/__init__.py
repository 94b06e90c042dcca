"""Find the cheapest set of questions and tests that still finds the frail residents."""

from typing import TYPE_CHECKING

from costscreen.common.doubts import OpenQuestions
from costscreen.common.errors import InputError

if TYPE_CHECKING:
    from costscreen.api import apply, check, deficits, design

__version__ = "0.1.0"
__all__ = ["InputError", "OpenQuestions", "apply", "check", "deficits", "design"]


def __getattr__(name: str) -> object:
    # The numerical libraries take a second to load, which `costscreen --help` should not pay.
    if name in __all__:
        import costscreen.api

        return getattr(costscreen.api, name)
    raise AttributeError(f"module 'costscreen' has no attribute '{name}'")
