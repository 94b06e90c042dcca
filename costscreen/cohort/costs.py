"""What collecting features costs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from costscreen.common.types import Amount, Flags, Floats


@dataclass(frozen=True)
class Group:
    """A charge paid once, for the first of its features: a blood draw, opening the notes."""

    name: str
    charge: Amount
    members: tuple[int, ...]


@dataclass(frozen=True)
class Costs:
    """Prices by feature position. Features marked "never" are not in a cohort at all."""

    prices: tuple[Amount, ...]
    groups: tuple[Group, ...] = ()
    always: tuple[int, ...] = ()
    unit: str = "units"

    def of(self, collected: Flags) -> Floats:
        """The cost of each set of features: (..., features) -> (...)."""
        return collected @ self._prices + ((collected @ self._membership) > 0) @ self._charges

    def of_next(self, collected: Flags) -> Floats:
        """What each feature would add to each set: (..., features) -> (..., features)."""
        unopened = (collected @ self._membership) == 0
        return (self._prices + (unopened * self._charges) @ self._membership.T) * ~collected

    def only(self, features: list[int]) -> "Costs":
        """The prices of these features, in their new positions."""
        moved = {old: new for new, old in enumerate(features)}

        def kept(positions: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(moved[old] for old in positions if old in moved)

        groups = (replace(group, members=kept(group.members)) for group in self.groups)
        return replace(
            self,
            prices=tuple(self.prices[old] for old in features),
            groups=tuple(group for group in groups if group.members),
            always=kept(self.always),
        )

    @property
    def total(self) -> float:
        return float(self.of(np.ones(len(self.prices), bool)))

    @property
    def required(self) -> Flags:
        """The features marked "always"."""
        return np.isin(np.arange(len(self.prices)), self.always)

    @property
    def free(self) -> Flags:
        """The features that add nothing to the cost of the required ones."""
        return (self.of_next(self.required) == 0) & ~self.required

    @cached_property
    def _prices(self) -> Floats:
        return np.array(self.prices, float)

    @cached_property
    def _charges(self) -> Floats:
        return np.array([group.charge for group in self.groups], float)

    @cached_property
    def _membership(self) -> Floats:
        membership = np.zeros((len(self.prices), len(self.groups)))
        for position, group in enumerate(self.groups):
            membership[list(group.members), position] = 1
        return membership
