"""What to import from NHANES: the outcome, the features and the people."""

import math
from dataclasses import dataclass

from costscreen.common.errors import InputError


@dataclass(frozen=True)
class Request:
    # A preset task, or else any variable as the outcome.
    task: str = ""
    outcome: str = ""
    # Who is positive: those with one of these answers, or above or below a value.
    positive: tuple[str, ...] = ()
    above: float | None = None
    below: float | None = None
    # With none named and `automatic` off: the task's own list or, with no task, automatic.
    features: tuple[str, ...] = ()
    automatic: bool = False
    # The thresholds of the automatic choice. The second is in nats, and is applied in each fold.
    max_missing: float = 0.5
    min_information: float = 0.002
    # Empty means every cycle that can be pooled.
    cycles: tuple[str, ...] = ()
    min_age: float = 20

    @property
    def is_automatic(self) -> bool:
        return self.automatic or not (self.features or self.task)

    def check(self) -> None:
        cuts = [cut for cut in (self.above, self.below) if cut is not None]
        if bool(self.task) == bool(self.outcome):
            raise InputError("Choose a task or an outcome variable: one of the two.")
        if len(cuts) + bool(self.positive) > (0 if self.task else 1):
            raise InputError(
                "A task says for itself who is positive. Leave out positive, above and below."
                if self.task
                else "Say who is positive in one way only: by answer, above a value, or below one."
            )
        if not all(math.isfinite(number) for number in (*cuts, self.min_age)):
            raise InputError("The youngest age and the outcome's cut-off must be numbers.")
        if not 0 <= self.max_missing <= 1:
            raise InputError("The most that may be missing is a share from 0 to 1, such as 0.5.")
        if not 0 <= self.min_information <= 1:
            raise InputError("The least mutual information is from 0 to 1, such as 0.002.")
