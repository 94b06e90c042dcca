"""The four acquirers against fixed orders, logistic regression and DIME; and their speed.

python -m benchmarks.acquirers DATA_FOLDER [episodes | TASK]...
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from costscreen.cohort import Cohort, Outcome, Question, build_cohort, read_cost_sheet
from costscreen.methods.acquirers.episodes import Game
from costscreen.methods.acquirers.inputs import draw_blueprint
from costscreen.methods.acquirers.layers import Layers, first_weights, use_one_thread
from costscreen.methods.acquirers.predictor import Predictor, Rows
from costscreen.methods.method import Task
from costscreen.records import read_records
from costscreen.validation import MethodChoice, Settings
from costscreen.validation.folds import outer_folds
from costscreen.validation.jobs import Job

ACQUIRERS = ("exhaustive", "fact", "opportunistic", "reinforcement")
COSTS = np.linspace(0, 40, 161)


@dataclass(frozen=True)
class Case:
    outcome: Outcome
    # Half the cost at which DIME does best, and its balanced accuracy there.
    cost: float
    dime: float | None = None
    dime_seconds: float | None = None


CASES = {
    "older-adults": Case(Outcome("frail"), 9.4, 0.871, 51),
    "diabetes": Case(Outcome("diabetes", ("diabetes",)), 9, 0.715, 117),
    "heart": Case(Outcome("heart"), 12, 0.810, 339),
    "hypertension": Case(Outcome("hypertension"), 9),
    "residents": Case(Outcome("frail"), 7.3, 0.872, 9),
}


def load(data: Path, name: str) -> Cohort:
    folder = data / "tasks" / name
    question = Question(CASES[name].outcome, costs=read_cost_sheet(folder / "costs.csv"))
    return build_cohort(read_records(folder / "records.csv"), question)


def measure(cohort: Cohort, method: str, seed: int, cost: float) -> tuple[float, ...]:
    """Mean accuracy, accuracy at `cost`, AUC at the top, CPU seconds a fold, peak megabytes."""
    settings, process, peak = Settings(seed=seed), psutil.Process(), [0]
    job = Job(cohort, outer_folds(cohort, settings), settings, MethodChoice(method), wanted=False)

    def watch(done: float) -> None:
        peak[0] = max(peak[0], process.memory_info().rss)

    fits, seconds = [], []
    for fold in range(job.fits):
        started = time.process_time()
        fits.append(job.fit(fold, watch, lambda previews: None))
        seconds.append(time.process_time() - started)
    figures = [point.figures for point in job.curves(fits)[0].points]
    costs, accuracy = np.array(
        sorted((each.mean_cost.value, each.table.balanced_accuracy.value) for each in figures)
    ).T
    return (
        np.interp(COSTS, costs, accuracy).mean(),
        np.interp(cost, costs, accuracy),
        figures[-1].auc.value,
        float(np.mean(seconds[:-1])),
        peak[0] / 1e6,
    )


def accuracy_table(data: Path, name: str) -> Iterator[str]:
    cohort, case = load(data, name), CASES[name]
    seeds = range(5 if len(cohort) <= 10_000 else 1)

    def mean_over_seeds(method: str) -> np.ndarray:
        return np.mean([measure(cohort, method, seed, case.cost) for seed in seeds], axis=0)

    regression = mean_over_seeds("all-features")[2]
    dime = f" DIME's best is {case.dime:.3f}." if case.dime else ""
    yield f"\n{name}: logistic regression on all features has an AUC of {regression:.3f}.{dime}\n"
    yield (
        f"| method | mean over costs 0 to 40 | at {case.cost:g} | AUC less the regression's "
        "| CPU s a fold | DIME's time / ours | peak MB |\n|---|---|---|---|---|---|---|"
    )
    for method in ("random", "cheapest-first", *ACQUIRERS):
        mean, at_cost, auc, seconds, peak = mean_over_seeds(method)
        neural = method in ACQUIRERS
        ratio = f"{case.dime_seconds / seconds:.0f}x" if case.dime_seconds and neural else ""
        yield (
            f"| {method} | {mean:.3f} | {at_cost:.3f} | {auc - regression:+.3f} | {seconds:.1f} "
            f"| {ratio} | {f'{peak:.0f}' if neural else ''} |"
        )


def episode_table(data: Path) -> Iterator[str]:
    """The same game, played in a batch and played one episode at a time."""
    cohort, rng = load(data, "diabetes"), np.random.default_rng(0)
    blueprint = draw_blueprint("opportunistic", Task(cohort, ()))
    layout = blueprint.predictor_layout | blueprint.q_layout
    layers = Layers(layout, first_weights(layout, set(), rng))
    game = Game(Predictor(blueprint), layers, Rows(blueprint, cohort))

    def episodes_a_second(at_once: int, times: int) -> float:
        game.play(layers, at_once, 0.3, rng)
        started = time.process_time()
        for _ in range(times):
            game.play(layers, at_once, 0.3, rng)
        return at_once * times / (time.process_time() - started)

    alone = episodes_a_second(1, 500)
    yield "\n| episodes at once | episodes a CPU second | ratio |\n|---|---|---|"
    yield f"| 1 | {alone:,.0f} | 1x |"
    for at_once in (1024, 4096):
        speed = episodes_a_second(at_once, 32768 // at_once)
        yield f"| {at_once:,} | {speed:,.0f} | {speed / alone:.0f}x |"


def main(data: Path, wanted: list[str]) -> None:
    use_one_thread()
    with threadpool_limits(1):
        for name in wanted or (*CASES, "episodes"):
            for line in episode_table(data) if name == "episodes" else accuracy_table(data, name):
                print(line, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
