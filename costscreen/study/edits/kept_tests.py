"""Name a test, note its check on new records, and come back to it from a later run."""

from dataclasses import replace
from itertools import chain, count

from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.study.study import KeptTest, Picked, Study
from costscreen.validation.choice import CheckRecord, Choice


def kept_tests(study: Study) -> list[tuple[int, KeptTest]]:
    """Each with the position of its run."""
    return [(at, kept) for at, each in enumerate(study.runs) for kept in each.kept]


def with_kept(study: Study, choice: Choice, name: str) -> Study:
    """Keep a test of the run on show, or rename it."""
    name, before = " ".join(name.split()), study.kept_as(choice)
    if not name:
        raise InputError("Give the test a name.")
    if any(kept.name == name and kept is not before for _, kept in kept_tests(study)):
        raise InputError(f'Another test is called "{name}". Give this one a different name.')
    place = Picked(choice.curve.name, choice.point.budget)
    return _replaced(study, before, replace(before or KeptTest(name, place), name=name))


def with_check(study: Study, choice: Choice, checked: CheckRecord) -> Study:
    """The test is kept, so that its check is."""
    if study.kept_as(choice) is None:
        study = with_kept(study, choice, _free_name(study))
    before = study.kept_as(choice)
    assert before is not None
    return _replaced(study, before, replace(before, checked=checked))


def without_kept(study: Study, name: str) -> Study:
    runs = (
        replace(each, kept=tuple(kept for kept in each.kept if kept.name != name))
        for each in study.runs
    )
    return replace(study, runs=tuple(runs))


def adopted(study: Study, name: str) -> Study:
    """With that test as the chosen one, whichever run it is from."""
    for at, kept in kept_tests(study):
        if kept.name == name:
            return replace(study, shown=at).with_pick(kept.picked)
    names = listed(kept.name for _, kept in kept_tests(study)) or "none"
    raise InputError(f'The study keeps no test called "{name}". It keeps {names}.')


def _replaced(study: Study, before: KeptTest | None, after: KeptTest) -> Study:
    assert study.current is not None
    kept = [after if each is before else each for each in study.current.kept]
    return study.with_current(kept=tuple(kept if before else [*kept, after]))


def _free_name(study: Study) -> str:
    taken = {kept.name for _, kept in kept_tests(study)}
    names = chain([study.wording.name], (f"Test {number}" for number in count(1)))
    return next(name for name in names if name and name not in taken)
