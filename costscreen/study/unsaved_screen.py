"""What an opened study has in place of a screen that is never saved."""

from dataclasses import dataclass
from typing import NoReturn

from costscreen.common.errors import InputError
from costscreen.screens import Known, Screen


@dataclass(frozen=True)
class UnsavedScreen(Screen):
    """Stands for a screen that holds residents' records, as iCARE's does.

    Its point keeps its figures and held-out scores, but the test cannot be given to anyone.
    """

    asks: tuple[int, ...] = ()

    @property
    def items(self) -> tuple[int, ...]:
        return self.asks

    def next_items(self, known: Known) -> NoReturn:
        self.risk(known)

    def risk(self, known: Known) -> NoReturn:
        raise InputError(
            "The study kept this test's figures but not the test, which needs the residents' "
            "records. Run again, or pick its distilled test."
        )
