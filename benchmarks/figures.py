"""Whether the chosen test's figures hold in new people: python -m benchmarks.figures [NAME]...

Each scenario changes one thing from the first, which runs the genetic and staged methods.
 A cohort is drawn, a test is designed and chosen,
and that test is given to up to 40,000 other people, which stands for the truth.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from benchmarks.populations import Population
from benchmarks.support import print_table
from costscreen.common.progress import no_progress
from costscreen.methods.card.edits import CardEdit
from costscreen.methods.registry import DEFAULT_METHODS
from costscreen.screens import Result, administer
from costscreen.stats.intervals import wilson
from costscreen.stats.metrics import two_by_two
from costscreen.stats.roc import auc
from costscreen.validation import Goal, MethodChoice, Settings, choose, validate
from costscreen.validation.choice import pick
from costscreen.validation.cost_saving import saving_of
from costscreen.validation.edited_cards import CardEditor

COMPUTER = (MethodChoice("genetic"), MethodChoice("staged"))
# The procedure was developed on seeds below this.
FIRST_SEED = 1000
RATES = ("sensitivity", "specificity", "ppv", "npv")
SENSITIVE = Goal(min_sensitivity=0.9)


@dataclass(frozen=True)
class Scenario:
    population: Population = field(default_factory=Population)
    goal: Goal = field(default_factory=Goal)
    cohorts: int = 200
    settings: dict = field(default_factory=dict)
    # How many edits are tried on the card. Each is kept if the printed accuracy rises.
    edits: int = 0


def card(people=None, edits=0, **goal):
    """As a default run chooses. The other methods matter only where a minimum is stated."""
    names = DEFAULT_METHODS if "min_sensitivity" in goal else ("card",)
    settings = {"methods": tuple(map(MethodChoice, names))}
    return Scenario(people or Population(), Goal(on_paper=True, **goal), 100, settings, edits)


def other_method(name, goal, options=None, cohorts=30, **settings):
    methods = (MethodChoice(name, options or {}),)
    return Scenario(goal=goal, cohorts=cohorts, settings={"methods": methods, **settings})


SCENARIOS = {
    "400 people, 25% ill": Scenario(),
    "120 people": Scenario(Population(120)),
    "1,500 people": Scenario(Population(1500)),
    "5,000 people": Scenario(Population(5000)),
    "5% ill, of 600": Scenario(Population(600, 0.05)),
    "45% ill": Scenario(Population(prevalence=0.45)),
    "a target in reach": Scenario(goal=Goal(target=0.76)),
    "a budget": Scenario(goal=Goal(budget=3)),
    "a cap": Scenario(goal=Goal(cap=4)),
    "an index": Scenario(Population(index=True)),
    "a test done for the ill": Scenario(Population(blanks="for the ill")),
    "a test done for the well": Scenario(Population(blanks="for the well")),
    "blanks at random": Scenario(Population(blanks="at random")),
    "repeated people": Scenario(Population(visits=True)),
    "12 homes": Scenario(Population(homes=12)),
    "12 homes, held out": Scenario(Population(homes=12), settings={"hold_out_facilities": True}),
    "NHANES hypertension, 300": Scenario(Population(300, task="hypertension")),
    "minimum 0.9": Scenario(goal=SENSITIVE),
    "minimum 0.9, 5% ill, of 600": Scenario(Population(600, 0.05), SENSITIVE),
    "minimum 0.9, an index": Scenario(Population(index=True), SENSITIVE),
    "minimum 0.8, a budget": Scenario(goal=Goal(budget=3, min_sensitivity=0.8)),
    "minimum 0.9, NHANES hypertension": Scenario(
        Population(300, task="hypertension"),
        SENSITIVE,
        settings={"methods": (MethodChoice("genetic"),)},
    ),
    "icare": other_method("icare", Goal()),
    "fact": other_method("fact", Goal()),
    "minimum 0.9, tree": other_method("genetic", SENSITIVE, {"classifier": "tree"}, 100),
    "minimum 0.9, svm": other_method("genetic", SENSITIVE, {"classifier": "svm"}),
    "minimum 0.9, icare": other_method("icare", SENSITIVE, cohorts=100),
    "minimum 0.9, fact as a flowchart": other_method("fact", SENSITIVE, distil_to="flowchart"),
    "minimum 0.9, exhaustive": other_method("exhaustive", SENSITIVE, cohorts=100),
    "minimum 0.9, opportunistic": other_method("opportunistic", SENSITIVE),
    "minimum 0.9, reinforcement": other_method("reinforcement", SENSITIVE),
    "the ill unable to do a test": Scenario(Population(blanks="unable")),
    "a test done for one sex": Scenario(Population(blanks="by sex")),
    "card": card(),
    "card, 120 people": card(Population(120)),
    "card, 1,500 people": card(Population(1500)),
    "card, 5% ill, of 600": card(Population(600, 0.05)),
    "card, a budget": card(budget=3),
    "card, an index": card(Population(index=True)),
    "card, a test done for the ill": card(Population(blanks="for the ill")),
    "card, blanks at random": card(Population(blanks="at random")),
    "card, repeated people": card(Population(visits=True)),
    "card, 12 homes": card(Population(homes=12)),
    "card, NHANES hypertension, 300": card(Population(300, task="hypertension")),
    "card, minimum 0.9": card(min_sensitivity=0.9),
    "card, minimum 0.9, an index": card(Population(index=True), min_sensitivity=0.9),
    "card, 10 edits tried": card(edits=10, budget=4),
    "card, 10 edits tried, an index": card(Population(index=True), 10, budget=4),
}


def chosen(scenario, seed):
    """The run's curves, and the choice among them."""
    given = {"methods": COMPUTER, **scenario.settings}
    settings = Settings(goal=scenario.goal, seed=seed, effort="quick", references=False, **given)
    cohort = scenario.population.draw(seed)[0]
    *_, last = validate(cohort, settings, threads=1)
    curves, choice = last.curves, choose(last.curves, scenario.goal)
    if not scenario.edits:
        return curves, choice
    editor = CardEditor(cohort, settings, choice.curve, choice.point, no_progress)
    rng = np.random.default_rng(seed)
    # The last is always an edited card, as it is their figures that are judged.
    best = None
    for number in range(scenario.edits):
        so_far = best.curve.edited.edits if best else ()
        edit = random_edit((best or choice).test, rng)
        curves += (editor.validate((*so_far, edit), number, no_progress),)
        rivals = [curves[-1], *([best.curve] if best else [])]
        picks = (pick(curves, each, each.points[0], scenario.goal) for each in rivals)
        best = max(picks, key=lambda each: each.figures.table.balanced_accuracy.value)
    return curves, best


def random_edit(test, rng):
    rows = test.screen.rows
    row = rows[rng.integers(len(rows))]
    name, action = test.features[row.feature].name, rng.integers(3)
    if action == 0 and row.limits:
        return CardEdit("limits", name, limits=tuple(np.add(row.limits, rng.normal(0, 0.3))))
    if action == 1 and len(rows) > 1:
        return CardEdit("drop", name)
    return CardEdit("move", name, place=int(rng.integers(len(rows))) + 1)


def one_cohort(scenario, seed):
    """How the figures that are printed compare with the truth."""
    (curves, choice), new = chosen(scenario, seed), scenario.population.draw(seed)[1]
    figures, results = choice.figures, administer(choice.test, new.values)
    referred = results.result != Result.NEGATIVE
    true = two_by_two(new.positive, referred, new.weights)
    pairs = {rate: (getattr(figures.table, rate), getattr(true, rate)) for rate in RATES}
    pairs = {
        rate: (ours, theirs.value) for rate, (ours, theirs) in pairs.items() if ours and theirs
    }
    pairs["auc"] = figures.auc, auc(new.positive, referred + results.risk, new.weights).value
    pairs["cost"] = figures.mean_cost, results.cost.mean()
    saved = (new.costs.total - results.cost) * ~referred
    pairs["saving"] = saving_of(curves, choice).over_everything, saved.mean()
    found = {
        name: ours.low - 1e-6 <= value <= ours.high + 1e-6 for name, (ours, value) in pairs.items()
    }
    table, accuracy = figures.table, true.balanced_accuracy.value
    plain = (
        wilson(table.true_positive, table.positives),
        wilson(table.true_negative, table.negatives),
    )
    points = [point for curve in curves if curve.candidate for point in curve.points]
    return found | {
        "accuracy": accuracy,
        "raw": choice.point.figures.table.balanced_accuracy.value - accuracy,
        "bias": table.balanced_accuracy.value - accuracy,
        "width": sum(each.high - each.low for each in (table.sensitivity, table.specificity))
        / sum(each.high - each.low for each in plain),
        "passed over": np.mean([not point.refit.like_folds for point in points]),
        "promised": choice.guaranteed,
        "true sensitivity": true.sensitivity.value,
        "true specificity": true.specificity.value,
    }


def row_of(name, cohorts):
    def each(key):
        return np.array([cohort[key] for cohort in cohorts if key in cohort], float)

    bias, aim = each("bias"), SCENARIOS[name].goal.min_sensitivity
    promise = ["", ""]
    if aim:
        kept, promised = each("true sensitivity") >= aim, each("promised") > 0
        promise = [
            f"{promised.mean():.0%}, {kept[promised].mean():.0%}, {kept.mean():.0%}",
            f"{each('true sensitivity').mean():.3f}, {each('true specificity').mean():.3f}",
        ]
    return [
        *(name, len(cohorts), f"{each('accuracy').mean():.3f}", f"{each('raw').mean():+.3f}"),
        f"{bias.mean():+.3f} ± {bias.std() / np.sqrt(len(bias)):.3f}",
        *(f"{100 * each(key).mean():.0f}" for key in (*RATES, "auc", "cost", "saving")),
        *(f"{each('width').mean():.2f}", f"{each('passed over').mean():.1%}", *promise),
    ]


HEADINGS = (
    *("scenario", "cohorts", "true accuracy", "optimism, uncorrected", "optimism, as printed"),
    *("sens.", "spec.", "PPV", "NPV", "AUC", "cost", "saving", "width", "passed over"),
    *("promised, kept of those, kept of all", "true sens., spec."),
)


def rows(names, most, workers):
    with ProcessPoolExecutor(workers) as pool:
        for name in names:
            scenario = SCENARIOS[name]
            seeds = range(FIRST_SEED, FIRST_SEED + min(most, scenario.cohorts))
            yield row_of(name, list(pool.map(partial(one_cohort, scenario), seeds)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--cohorts", type=int, default=200, help="at most this many a scenario")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    print_table(HEADINGS, rows(given.names, given.cohorts, given.workers))
