"""Write a synthetic sample of each saved format: python tests/study/make_samples.py

The samples go in a folder named for the study format's version. Once a version is released its
folder must not change: it is the proof that people's files still open.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from costscreen.api.cards import CardEditing
from costscreen.cohort import match_presets, save_mapping
from costscreen.methods.card.edits import CardEdit
from costscreen.records import RowFilter
from costscreen.report.evidence import evidence_of
from costscreen.screening.screen_file import screen_bytes
from costscreen.screens import administer
from costscreen.screens.form import Wording
from costscreen.study import (
    Study,
    example_inputs,
    load_records,
    run_inputs,
    save_study,
    validated_cohort,
)
from costscreen.study.archive import VERSION
from costscreen.study.edits.kept_tests import with_kept
from costscreen.validation import MethodChoice, Settings

METHODS = (
    MethodChoice("genetic", {"classifier": "tree"}),
    MethodChoice("staged"),
    MethodChoice("card"),
    MethodChoice("icare"),
    MethodChoice("fact"),
)


def main():
    folder = Path(__file__).parent / "samples" / f"version-{VERSION}"
    inputs = example_inputs()
    costs = inputs.question.costs
    filters = (RowFilter("Sex", "is", ("Male",)), RowFilter("Resident ID", "is not", ("SYN-0002",)))
    inputs = replace(
        inputs,
        plan=replace(inputs.plan, filters=filters),
        question=replace(inputs.question, costs=costs.without(costs.features[3:-4])),
        settings=Settings(METHODS, folds=2, effort="quick", references=False),
    )
    records = load_records(inputs.plan)
    *_, last = run_inputs(inputs, records)
    study = Study(inputs).with_run(inputs, last.as_run())
    first = study.choice().test.features[study.choice().test.screen.items[0]].name
    study = CardEditing().edit(study, [CardEdit("move", first, place=2)])
    study = replace(study, wording=Wording().with_text(first, "", "A question in other words?"))
    study = with_kept(study, study.choice(), "Synthetic card")
    run, choice = study.current.run, study.choice()
    people = validated_cohort(study.current, records).values[:8]
    expected = {
        "synthetic_people": np.where(np.isnan(people), None, people).tolist(),
        "chosen": choice.curve.name,
        "risks": {
            curve.name: administer(curve.points[-1].test, people).risk.tolist()
            for curve in run.curves
            if curve.name != "icare"
        },
        "chosen_risks": administer(choice.test, people).risk.tolist(),
    }
    save_study(study, folder / "synthetic.costscreen")
    save_mapping(match_presets(records), folder / "mapping.json")
    (folder / "screen.json").write_bytes(screen_bytes(choice.test, evidence_of(run, choice)))
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
