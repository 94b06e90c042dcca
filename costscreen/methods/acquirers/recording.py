"""Follow people to the end of their paths, and calibrate the risk along the way."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.acquirers.networks import Networks
from costscreen.methods.acquirers.screen import Acquirer
from costscreen.methods.method import Task
from costscreen.models.calibration import Calibration, calibrate
from costscreen.screens import Known, administer


@dataclass(frozen=True, eq=False)
class Recording:
    """Each array is (people, steps), from just after the opening round."""

    # Calibrated, and stopping only at the cap.
    endless: Acquirer
    log_odds: Floats
    spent: Floats
    must_go_on: Flags


def record(task: Task, networks: Networks, people: Cohort, progress: Progress) -> Recording:
    blueprint = networks.blueprint
    penalty = blueprint.penalty_range[1] / 5 if blueprint.decides else 1.0
    endless = Acquirer(networks, (Calibration(),), task.cap, penalty=penalty)
    test = task.test(endless, 0.5)
    rounds = administer(test, people.values, progress=part_of(progress, 0, 0.8)).round_asked
    steps, last = [], int(rounds.max())
    for step in range(int(blueprint.opening.any()), last + 1):
        progress(0.8 + 0.2 * step / (last + 1))
        asked = (rounds > 0) & (rounds <= step)
        known = Known(np.where(asked, people.values, np.nan), asked)
        state = (asked.sum(axis=1), test.costs.of(asked), known.mostly_unobtainable)
        steps.append((endless.reading(known).log_odds, *state))
    raw, count, spent, must_go_on = (np.column_stack(each) for each in zip(*steps, strict=True))
    endless = replace(
        endless, calibrations=_calibrations(raw, endless.band(count), people.positive)
    )
    return Recording(endless, endless.calibrated(raw, count), spent, must_go_on)


def _calibrations(raw: Floats, band: Ints, positive: Flags) -> tuple[Calibration, ...]:
    """From one step of each person's in each band: more steps would not be more people."""
    people, calibrations = np.arange(len(raw)), []
    for each in range(band.max() + 1):
        # The middle of the band or, for a path that ends before it or skips it, the step before.
        first, after = (band < each).sum(axis=1), (band <= each).sum(axis=1)
        step = np.minimum((first + after) // 2, after - 1)
        calibrations.append(calibrate(raw[people, step], positive, np.ones(len(raw))))
    return tuple(calibrations)
