"""Check a loaded test before it is used: the compiled kernels trust every position in it.

The range of a single number is stated by its type, and is checked as the file is decoded.
"""

from collections.abc import Iterable

import numpy as np

from costscreen.models.terms import Term
from costscreen.records import fold
from costscreen.records.reading.limits import MOST_COLUMNS
from costscreen.screens.administer import administer
from costscreen.screens.screen import ScreeningTest


class Unsound(Exception):
    """Completes "screen.json cannot be used: ..."."""


def check_test(test: ScreeningTest) -> None:
    count = len(test.features)
    need(0 < count <= MOST_COLUMNS, f"it must have 1 to {MOST_COLUMNS:,} features")
    need(0 <= test.cutoff <= 1, "its cut-off is not between 0 and 1")
    need(len(test.target.classes) == len(test.target.positive), "its classes do not match")
    _check_features(test)
    _check_costs(test)
    if printable := test.screen.printable:
        printable.check(count)
    else:
        _try_out(test)


def need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Unsound(otherwise)


def check_positions(positions: Iterable[int], count: int, where: str) -> None:
    need(all(0 <= at < count for at in positions), f"{where} names a feature that is not there")


def check_term(term: Term, count: int, where: str) -> None:
    check_positions([term.feature], count, where)
    need(term.shape != "ramp" or term.at <= term.to, f"{where} runs backwards")


def _check_features(test: ScreeningTest) -> None:
    names = {fold(column.name) for column in test.features}
    need(len(names) == len(test.features), "two features have the same name")
    for column in test.features:
        levels = len(column.levels)
        fits = {"number": True, "yes_no": levels == 2, "ordered": levels, "category": levels}
        need(bool(fits.get(column.kind)), f'the answers of "{column.name}" do not suit its type')


def _check_costs(test: ScreeningTest) -> None:
    costs, count = test.costs, len(test.features)
    need(len(costs.prices) == count, "it does not have one price for each feature")
    need(len(costs.groups) <= count, "it has more groups than features")
    check_positions(costs.always, count, 'the "always" list')
    for group in costs.groups:
        check_positions(group.members, count, f'the group "{group.name}"')


def _try_out(test: ScreeningTest) -> None:
    """Give the test to two made-up people: arrays of the wrong size show at once."""
    count = len(test.features)
    try:
        check_positions(test.screen.items, count, "the test")
        with np.errstate(all="ignore"):
            risk = administer(test, np.repeat([[0.0], [np.nan]], count, axis=1)).risk
    except (ValueError, LookupError, TypeError, ArithmeticError) as error:
        raise Unsound("its parts do not fit together") from error
    need(bool(((risk >= 0) & (risk <= 1)).all()), "it does not give a risk between 0 and 1")
