import numpy as np
import pytest

from costscreen.cohort import Cohort, Costs, Target
from costscreen.records import Column


def _two_kinds(people=300, seed=0, blanks=0.0, prices=(0, 1, 1, 1), **costs):
    """Synthetic: A tells the outcome where X is low, and B where it is high."""
    rng = np.random.default_rng(seed)
    values = rng.random((people, 4))
    labels = np.where(values[:, 0] < 0.5, values[:, 1], values[:, 2]) > 0.5
    values[rng.random(values.shape) < blanks] = np.nan
    return Cohort(
        features=tuple(Column(name, "number") for name in ("X", "A", "B", "Noise")),
        values=values,
        costs=Costs(prices, **costs),
        target=Target("ill", ("no", "yes"), (False, True), "ill", "well"),
        labels=labels.astype(np.int64),
        person=np.arange(people),
        source_rows=np.arange(people),
    )


@pytest.fixture(scope="session")
def two_kinds():
    return _two_kinds
