"""Whether the chosen test's figures hold in new people: python -m benchmarks.picking [REPEATS]

Small cohorts are drawn from a large table. The test chosen in each is then given to thousands of
the table's other people, which stands for its true accuracy.
"""

import sys

import numpy as np

from benchmarks.support import load_task, print_table
from costscreen.screens import Result, administer
from costscreen.stats.metrics import two_by_two
from costscreen.validation import Goal, Settings, choose, validate

# The table, the people drawn from it, and a budget.
COHORTS = [
    ("older-adults", 120, 20),
    ("older-adults", 500, 20),
    ("hypertension", 300, 20),
    ("diabetes", 400, 15),
]
OTHERS = 7400
# The procedure was developed on seeds below this, and without the diabetes table.
FIRST_SEED = 1000


def repeats_of(task: str, people: int, budget: float, repeats: int):
    """For each small cohort: its curves, and the other people."""
    table = load_task(task)
    for seed in range(FIRST_SEED, FIRST_SEED + repeats):
        rows = np.random.default_rng(seed).permutation(len(table))
        settings = Settings(goal=Goal(budget=budget), seed=seed, effort="quick", references=False)
        *_, last = validate(table.take(rows[:people]), settings)
        yield last.curves, table.take(rows[people : people + OTHERS])


def true_table(test, others):
    referred = administer(test, others.values).result != Result.NEGATIVE
    return two_by_two(others.positive, referred, others.weights)


def judged(choice, others) -> list[float]:
    truth, reported = true_table(choice.test, others), choice.figures.table
    errors = [
        table.balanced_accuracy.value - truth.balanced_accuracy.value
        for table in (choice.point.figures.table, reported)
    ]
    covered = [
        getattr(reported, rate).low <= getattr(truth, rate).value <= getattr(reported, rate).high
        for rate in ("balanced_accuracy", "sensitivity", "specificity")
    ]
    return errors + covered


def rows(repeats: int):
    for task, people, budget in COHORTS:
        goals = {f"budget {budget}": Goal(budget=budget), "target 0.85": Goal()}
        results = np.array(
            [
                [judged(choose(curves, goal), others) for goal in goals.values()]
                for curves, others in repeats_of(task, people, budget, repeats)
            ]
        )
        for name, each in zip(goals, results.transpose(1, 2, 0), strict=True):
            raw, corrected, *covered = each.mean(axis=1)
            error = each[1].std() / np.sqrt(repeats)
            shares = (f"{share:.0%}" for share in covered)
            yield task, people, name, f"{raw:+.3f}", f"{corrected:+.3f} ± {error:.3f}", *shares


if __name__ == "__main__":
    print_table(
        [
            *("drawn from", "people", "goal", "error, uncorrected", "error, as reported"),
            *("accuracy covered", "sensitivity covered", "specificity covered"),
        ],
        rows(int(sys.argv[1]) if len(sys.argv) > 1 else 100),
    )
