"""Run the methods briefly on the synthetic example, so that numba compiles and caches its code."""

from dataclasses import replace

from costscreen.cohort import build_cohort
from costscreen.methods.fixed_list import CLASSIFIERS
from costscreen.methods.registry import METHODS
from costscreen.study import example_inputs, load_records
from costscreen.validation import MethodChoice, Settings, validate


def main():
    inputs = example_inputs()
    question = inputs.question
    few = question.costs.without(question.costs.features[6:-6])
    cohort = build_cohort(load_records(inputs.plan), replace(question, costs=few))
    # The others train networks, which takes long and compiles nothing.
    names = [name for name, m in METHODS.items() if m.exportable and not m.obstacle(cohort)]
    methods = (
        *(MethodChoice(name) for name in names),
        *(MethodChoice("genetic", {"classifier": name}, name) for name in CLASSIFIERS),
    )
    for _ in validate(cohort, Settings(methods, folds=2, effort="quick")):
        pass


if __name__ == "__main__":
    main()
