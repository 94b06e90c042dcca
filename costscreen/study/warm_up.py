"""Run the methods briefly on the synthetic example, so that numba compiles and caches its code."""

import sys
from contextlib import closing, suppress
from dataclasses import replace

from costscreen import __version__
from costscreen.cohort import build_cohort, example_question, example_records
from costscreen.common.files import home_folder
from costscreen.common.progress import Progress, no_progress
from costscreen.methods.fixed_list import CLASSIFIERS
from costscreen.methods.registry import METHODS
from costscreen.validation import MethodChoice, Settings, validate


def warm_up_once(progress: Progress = no_progress) -> None:
    """It returns at once if this copy of costscreen has been warmed before."""
    stamp, this_copy = home_folder() / "compiled.txt", f"{__version__} {sys.executable}\n"
    with suppress(OSError):
        if this_copy in stamp.read_text("utf-8", "replace"):
            return
    warm_up(progress)
    with suppress(OSError):
        stamp.parent.mkdir(parents=True, exist_ok=True)
        with stamp.open("a", encoding="utf-8") as copies:
            copies.write(this_copy)


def warm_up(progress: Progress = no_progress) -> None:
    question = example_question()
    few = question.costs.without(question.costs.features[6:-6])
    cohort = build_cohort(example_records(), replace(question, costs=few))
    # The others train networks, which takes too long for what they compile.
    names = [name for name, m in METHODS.items() if m.exportable and not m.obstacle(cohort)]
    methods = (
        *(MethodChoice(name) for name in names),
        *(MethodChoice("genetic", {"classifier": name}, name) for name in CLASSIFIERS),
    )
    with closing(validate(cohort, Settings(methods, folds=2, effort="quick"))) as snapshots:
        for snapshot in snapshots:
            progress(snapshot.done)


if __name__ == "__main__":
    warm_up()
