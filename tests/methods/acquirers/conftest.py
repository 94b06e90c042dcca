import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from costscreen.cohort import Cohort, Costs, Target
from costscreen.records import Column


def cohort_of(values, labels, costs, positive=(False, True)):
    features = tuple(Column(f"x{at}", "number") for at in range(values.shape[1]))
    target = Target("y", tuple("abc"[: len(positive)]), positive, "yes", "no")
    rows = np.arange(len(values))
    costs = costs if isinstance(costs, Costs) else Costs(tuple(map(float, costs)))
    return Cohort(features, values, costs, target, labels.astype(np.int64), rows, rows)


@pytest.fixture(scope="session")
def make_cohort():
    return cohort_of


@pytest.fixture(params=["exhaustive", "fact", "opportunistic", "reinforcement"], scope="module")
def kind(request):
    with threadpool_limits(1):
        yield request.param
