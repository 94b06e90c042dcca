"""The four acquirers against fixed orders, logistic regression and DIME; and their speed.

python -m benchmarks.acquirers [episodes | TASK]...
"""

import time
from functools import partial

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from benchmarks.support import (
    TUNED_DIME,
    accuracy_at,
    fold_seeds,
    load_task,
    print_table,
    run_parts,
)
from costscreen.cohort import Cohort
from costscreen.methods.acquirers.inputs import build_blueprint
from costscreen.methods.acquirers.layers import Layers, first_weights, use_one_thread
from costscreen.methods.acquirers.predictor import Predictor, Rows
from costscreen.methods.acquirers.q_learning import Environment
from costscreen.methods.method import Task
from costscreen.validation import MethodChoice, Settings
from costscreen.validation.folds import Folds
from costscreen.validation.jobs import Job

ACQUIRERS = ("exhaustive", "fact", "opportunistic", "reinforcement")
COSTS = np.linspace(0, 40, 161)
TASKS = ("older-adults", "diabetes", "heart", "hypertension", "residents")


def measure(cohort: Cohort, method: str, seed: int, costs: list[float]) -> tuple[float, ...]:
    """Mean accuracy, accuracy at `costs`, AUC at the top, CPU seconds a fold, peak megabytes."""
    settings, process, peak = Settings(seed=seed), psutil.Process(), [0]
    job = Job(Folds(cohort, settings), settings, MethodChoice(method), wanted=False)

    def watch(done: float) -> None:
        peak[0] = max(peak[0], process.memory_info().rss)

    fits, seconds = [], []
    for fold in range(job.fits):
        started = time.process_time()
        fits.append(job.fit(fold, watch, lambda previews: None))
        seconds.append(time.process_time() - started)
    (curve,) = job.curves(fits)
    return (
        accuracy_at(curve, COSTS).mean(),
        *accuracy_at(curve, costs),
        curve.points[-1].figures.auc.value,
        float(np.mean(seconds[:-1])),
        peak[0] / 1e6,
    )


def accuracy(task: str) -> None:
    cohort, dime = load_task(task), TUNED_DIME.get(task, {})
    costs = list(dime) or [10]

    def over_seeds(method: str) -> np.ndarray:
        return np.mean(
            [measure(cohort, method, seed, costs) for seed in fold_seeds(cohort)], axis=0
        )

    def row(method: str) -> list[str]:
        *accuracies, auc, seconds, peak = over_seeds(method)
        cells = [method, *(f"{each:.3f}" for each in accuracies), f"{auc - regression:+.3f}"]
        return [*cells, f"{seconds:.1f}", f"{peak:.0f}" if method in ACQUIRERS else ""]

    regression = over_seeds("all-features")[-3]
    print(f"{task}: logistic regression on all features has an AUC of {regression:.3f}.\n")
    rows = [row(method) for method in ("random", "cheapest-first", *ACQUIRERS)]
    if dime:
        rows.append(["tuned DIME", "", *(f"{each:.3f}" for each in dime.values()), "", "", ""])
    figures = ("mean over costs 0 to 40", *(f"at {cost:g}" for cost in costs))
    print_table(("method", *figures, "AUC less the regression's", "CPU s a fold", "peak MB"), rows)


def episodes() -> None:
    """The same game, played in a batch and played one episode at a time."""
    cohort, rng = load_task("diabetes"), np.random.default_rng(0)
    blueprint = build_blueprint("opportunistic", Task(cohort, ()))
    layout = blueprint.predictor_layout | blueprint.q_layout
    layers = Layers(layout, first_weights(layout, set(), rng))
    game = Environment(Predictor(blueprint), layers, Rows(blueprint, cohort))

    def episodes_a_second(at_once: int, times: int) -> float:
        game.play(layers, at_once, 0.3, rng)
        started = time.process_time()
        for _ in range(times):
            game.play(layers, at_once, 0.3, rng)
        return at_once * times / (time.process_time() - started)

    # The best of three, since other work on the machine only ever slows a run.
    speeds = {
        at_once: max(episodes_a_second(at_once, times) for _ in range(3))
        for at_once, times in ((1, 300), (1280, 16), (4096, 5))
    }
    print_table(
        ("episodes at once", "episodes a CPU second", "ratio"),
        ((f"{n:,}", f"{speed:,.0f}", f"{speed / speeds[1]:.0f}x") for n, speed in speeds.items()),
    )


if __name__ == "__main__":
    use_one_thread()
    with threadpool_limits(1):
        run_parts({task: partial(accuracy, task) for task in TASKS} | {"episodes": episodes})
