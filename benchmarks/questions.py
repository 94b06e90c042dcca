"""How many questions the review asks of real and generated files that were not made to provoke any.

python -m benchmarks.questions [--list]
"""

import gzip
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support import DATA, OUTCOMES, task_files
from costscreen.cohort import Outcome, Question, default_cost_sheet, read_cost_sheet
from costscreen.records import ImportPlan, Source, read_records, read_tables
from costscreen.review import review
from costscreen.study import Inputs

CYCLES = ("2015-2016", "2005-2006")


def questions(path: Path, outcome: str = "", costs: Path | None = None) -> tuple[int, list]:
    """The columns that are in use, and the open questions."""
    plan = ImportPlan(Source(str(path)))
    records = read_records(plan)
    sheet = read_cost_sheet(costs) if costs else default_cost_sheet(records)
    name = outcome if outcome in records else records.columns[-1].name
    positive = records.text(name)[records.keys(name).argmax()]
    question = Question(None if outcome == "none" else Outcome(name, (positive,)), costs=sheet)
    return len(sheet.rows), list(review(Inputs(plan, question), read_tables(plan)).settled.open)


def generated(seed: int) -> pd.DataFrame:
    """Clean records: five columns of each of 13 shapes, and a random outcome."""
    rng, rows = np.random.default_rng(seed), (60, 150, 300, 1000, 3000)[seed % 5]
    columns = {}
    for at in range(5):
        shapes = {
            "normal": rng.normal(rng.uniform(20, 160), rng.uniform(3, 12), rows)
            .round(at % 2)
            .clip(1),
            "poisson": rng.poisson(rng.uniform(0.3, 9), rows),
            "geometric": rng.geometric(rng.uniform(0.2, 0.7), rows) - 1,
            "lab": rng.lognormal(rng.uniform(0, 5), rng.uniform(0.3, 1.1), rows).round(at % 2),
            "score": rng.binomial(rng.integers(3, 31), rng.uniform(0.1, 0.9), rows),
            "sign": (rng.random(rows) < rng.uniform(0.02, 0.6)).astype(int),
            "change": rng.normal(0, rng.uniform(0.7, 4), rows).round(),
            "barthel": (105 - 5 * rng.geometric(0.2, rows)).clip(0),
            "gamma": rng.gamma(2, rng.uniform(2, 30), rows).round(),
            "events": rng.negative_binomial(1, rng.uniform(0.1, 0.5), rows),
            "rating": rng.integers(1, rng.integers(4, 11), rows),
            "mmse": (30 - rng.gamma(1.5, 4, rows)).round().clip(0),
            "weight": rng.lognormal(4.2, 0.22, rows).round(1),
        }
        columns |= {f"{name}_{at}": values for name, values in shapes.items()}
    return pd.DataFrame(columns).assign(frail=rng.integers(0, 2, rows))


def files(scratch: Path) -> Iterator[tuple[str, Path, str, Path | None]]:
    for task, (outcome, _) in sorted(OUTCOMES.items()):
        records, costs = task_files(task)
        yield "tasks", records, outcome, costs
    yield from (("iCARE tables", path, "", None) for path in sorted(DATA.glob("icare/*.csv")))
    yield "raw residents", DATA / "residents" / "rccsu2018.csv", "fall2", None
    for name, separator in (("ann-train.data", r"\s+"), ("processed.cleveland.data", ",")):
        frame = pd.read_csv(DATA / "turney" / name, sep=separator, header=None)
        frame.add_prefix("x").to_csv(scratch / f"{name}.csv", index=False)
        yield "Turney", scratch / f"{name}.csv", "", None
    for seed in range(100):
        generated(seed).to_csv(scratch / f"{seed}.csv", index=False)
        yield "generated", scratch / f"{seed}.csv", "frail", None
    for cycle in CYCLES:
        for path in sorted(DATA.glob(f"nhanes/{cycle}/*.gz")):
            (scratch / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
            yield cycle, scratch / path.stem, "none", None


def declared_blank(doubt, codebook: pd.Series) -> bool:
    """Whether NHANES's own codebook calls the codes in question refused or not known."""
    codes = doubt.suggested.same_as.rpartition("=")[2].strip('"').split("|")
    parts = codebook.get(doubt.column, "").split(" | ")
    meanings = dict(part.partition("=")[::2] for part in parts)
    words = ("refus", "know", "could not", "missing", "not done", "unknown", "blank")
    return all(any(w in meanings.get(code, "").lower() for w in words) for code in codes)


def main() -> None:
    codebook = pd.read_csv(DATA / "nhanes" / "codebook.csv").fillna("")
    totals: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for group, path, outcome, costs in files(Path(scratch)):
            columns, found = questions(path, outcome, costs)
            codes = codebook[codebook.cycle == group].groupby("variable").codes.first()
            confirmed = [d for d in found if d.kind == "codes" and declared_blank(d, codes)]
            totals.setdefault(group, Counter()).update(
                files=1, columns=columns, questions=len(found), confirmed=len(confirmed)
            )
            for doubt in found if "--list" in sys.argv else ():
                if doubt not in confirmed:
                    print(f"{path.parent.name}/{path.name}: {doubt.asks} {doubt.seen}")
    print("| records | files | columns | questions | borne out by the codebook |")
    print("|---" * 5 + "|")
    for group, total in totals.items():
        print(f"| {group} | " + " | ".join(f"{count:,}" for count in total.values()) + " |")


if __name__ == "__main__":
    main()
