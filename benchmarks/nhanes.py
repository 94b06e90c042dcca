"""The NHANES import's speed and correctness: python -m benchmarks.nhanes NHANES_FOLDER [TASKS]

The folder needs a codebook.csv, to score the rule for codes against. TASKS holds a folder for each
preset, with a records.csv that was made separately.
"""

import gzip
import io
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import pandas as pd

from benchmarks.support import cpu_seconds
from costscreen.api import NhanesFiles, import_nhanes
from costscreen.records.nhanes import Request, Survey, open_survey, tasks
from costscreen.records.nhanes.facts import known, matches
from costscreen.records.nhanes.files import read_rows
from costscreen.records.nhanes.pooling import codes_without_codebook


def import_to(folder: Path, request: Request, out: Path) -> None:
    import_nhanes(open_survey(folder), request, NhanesFiles.within(out), overwrite=True)


def read_with_pandas(survey: Survey) -> None:
    with warnings.catch_warnings(action="ignore"):
        for file in survey.files:
            content = file.path.read_bytes()
            zipped = file.path.suffix.lower() == ".gz"
            pd.read_sas(io.BytesIO(gzip.decompress(content) if zipped else content), format="xport")


def speed(survey: Survey, out: Path) -> None:
    baseline = cpu_seconds(read_with_pandas, survey, repeats=1)
    print(f"| {len(survey.files)} files | CPU s | ratio |\n|---|---|---|")
    print(f"| `pandas.read_sas` on every file, with no joining or recoding | {baseline:.1f} | 1 |")
    requests = {name: Request(name) for name in tasks()}
    for name, request in (
        requests | {"heart, automatic": Request("heart", automatic=True)}
    ).items():
        taken = cpu_seconds(import_to, survey.folder, request, out / name, repeats=1)
        print(f"| {name} | {taken:.1f} | {taken / baseline:.2f} |")


def rule_for_codes(survey: Survey) -> None:
    verdicts: Counter[tuple[bool, str]] = Counter()
    wrong = set()
    for file in survey.files:
        for name, column in read_rows(file, file.labels).items():
            listed = survey.codebook.get((file.name, name))
            if listed and not matches(name, known().design):
                truth = listed.missing & set(column.dropna().unique())
                codes = codes_without_codebook(file.table, name, column.to_numpy())
                mistaken = (codes.missing ^ truth) - codes.doubtful
                verdict = "wrong" if mistaken else "unsure" if codes.doubtful else "right"
                verdicts[bool(truth), verdict] += 1
                wrong |= {name} if mistaken else set()
    print("\n| variable in a file | right | says it is unsure | wrong |\n|---|---|---|---|")
    for coded, title in ((True, "holds a code"), (False, "holds none")):
        counts = (f"{verdicts[coded, verdict]:,}" for verdict in ("right", "unsure", "wrong"))
        print(f"| {title} | {' | '.join(counts)} |")
    print(f"\nWrong: {', '.join(sorted(wrong))}.")


def agreement(out: Path, references: Path) -> None:
    print("\n| task | people | reference | outcome | reference | same cells | cells that differ |")
    print("|---|---|---|---|---|---|---|")
    for name in tasks():
        ours = pd.read_csv(out / name / "records.csv").rename(columns={"sex": "female"})
        words = {"yes": 1, "no": 0, "female": 1, "male": 0}
        ours = ours.apply(lambda column: column.map(lambda cell: words.get(cell, cell)))  # noqa: B023
        theirs = pd.read_csv(references / name / "records.csv")
        # The reference has no SEQN, so people are paired by what both sides copy unchanged.
        key = ["income_ratio", "ethnicity", "height", "weight", "waist", "hdl", "pulse"]
        sides = [
            side.assign(nth=side.groupby(key, dropna=False).cumcount()) for side in (ours, theirs)
        ]
        pairs = sides[0].merge(sides[1], on=[*key, "nth"], suffixes=("", " theirs"))
        differ = {
            each: int((~((a == b) | (a.isna() & b.isna()))).sum())
            for each in theirs.columns.difference(key)
            for a, b in [(pairs[each], pairs[f"{each} theirs"])]
        }
        same = 1 - sum(differ.values()) / (len(pairs) * theirs.shape[1])
        counts = [" / ".join(f"{n:,}" for n in s[name].value_counts()) for s in (ours, theirs)]
        listed = ", ".join(f"{each} {count:,}" for each, count in differ.items() if count)
        assert len(pairs) == len(ours), "some people have no pair"
        print(
            f"| {name} | {len(ours):,} | {len(theirs):,} | {' | '.join(counts)} | {same:.2%} | "
            f"{listed} |"
        )


def main() -> None:
    survey = open_survey(sys.argv[1])
    with tempfile.TemporaryDirectory() as out:
        speed(survey, Path(out))
        rule_for_codes(survey)
        if len(sys.argv) > 2:
            agreement(Path(out), Path(sys.argv[2]))


if __name__ == "__main__":
    main()
