from dataclasses import replace

import numpy as np
import pytest

from costscreen.cohort import build_cohort, example_question, example_records
from costscreen.common.errors import InputError
from costscreen.methods.icare import IcareOptions
from costscreen.validation.personalising import judge, run_experiment
from tests.icare_reference import (
    PAPER,
    REFERENCE,
    SYNTHETIC_REFERENCE,
    named,
)


@pytest.fixture(scope="module")
def example():
    return build_cohort(example_records(), example_question())


@pytest.mark.parametrize("number", REFERENCE)
def test_the_papers_protocol_gives_the_reference_accuracies(data, number):
    cohort = data.icare_table(f"synthetic_dataset{number}", "Target")
    starts = [named(cohort, ("X",))]
    figures = run_experiment(cohort, PAPER, 300, starts=starts).figures
    reference = data.either(synthetic=SYNTHETIC_REFERENCE, real=REFERENCE)[number]
    assert figures[0, :, 0].mean(axis=1) == pytest.approx(reference, abs=0.03)


@pytest.mark.parametrize(("number", "helps"), [(1, True), (3, True), (4, False), (5, False)])
def test_the_verdict_on_sets_with_a_known_answer(data, number, helps):
    cohort = data.icare_table(f"synthetic_dataset{number}", "Target")
    verdict = judge(run_experiment(cohort, IcareOptions()))
    assert verdict.helps == helps
    assert verdict.headline.startswith("Yes" if helps else "No")


def test_personalising_does_not_help_with_heart_failure(data):
    experiment = run_experiment(data.heart_failure(), IcareOptions())
    assert [len(start) for start in experiment.starts] == [1, 4, 6, 9]
    assert experiment.test_to_training == pytest.approx(0.25, abs=0.01)
    assert not judge(experiment).helps


def test_it_starts_from_the_free_features(example):
    first = run_experiment(example, IcareOptions(), splits=2).starts[0]
    free = example.costs.free | example.costs.required
    assert first == tuple(example.features[each].title for each in np.flatnonzero(free))


def test_a_persons_other_rows_cannot_be_looked_up(example):
    some = example.take(np.arange(150))
    some = replace(some, labels=np.random.default_rng(0).integers(2, size=150))
    twice = some.take(np.tile(np.arange(150), 2))
    areas = [
        run_experiment(cohort, PAPER, splits=4).figures[0, 3, 1].mean()
        for cohort in (twice, replace(twice, person=np.arange(300)))
    ]
    assert areas[0] < 0.65
    assert areas[1] > 0.85


def test_too_little_to_compare_is_said_plainly(example):
    with pytest.raises(InputError, match="at least 10 people"):
        run_experiment(example.take(np.arange(15)), IcareOptions())
    with pytest.raises(InputError, match="at least three features"):
        run_experiment(replace(example, features=example.features[:2]), IcareOptions())
