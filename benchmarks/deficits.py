"""Deficits from text: python -m benchmarks.deficits [accuracy|speed]..."""

import re
import time
from pathlib import Path

import numpy as np
import pandas as pd

import costscreen
from benchmarks.support import DATA, print_table, run_parts
from costscreen.free_text.vocabulary import NOTHING, built_in

NOTES = Path(__file__).with_name("synthetic_notes.csv")


def counts(labelled):
    """True positives, false positives and misses. A doubtful label is not scored."""
    records = pd.DataFrame({"id": range(len(labelled)), "text": labelled.text.to_numpy()})
    found = costscreen.deficits(records, id_column="id", text="text")[list(built_in().deficits)]
    stated, doubtful = (
        np.array(
            [found.columns.isin(re.split(r";\s*", cell)) for cell in labelled[name].fillna("")]
        )
        for name in ("deficits", "doubtful")
    )
    said = found.to_numpy() == 1
    return [(each & ~doubtful).sum() for each in (said & stated, said & ~stated, ~said & stated)]


def accuracy():
    histories = pd.read_csv(DATA / "histories" / "histories.csv").rename(
        columns={"history": "text"}
    )
    histories["part"] = np.where(histories.index % 3 == 2, "kept aside", "tuning")
    rows = []
    for name, texts in (("real histories", histories), ("synthetic notes", pd.read_csv(NOTES))):
        for part, labelled in texts.groupby("part"):
            right, wrong, missed = counts(labelled)
            score = 2 * right / (2 * right + wrong + missed)
            rows.append((name, part, len(labelled), right, wrong, missed, f"{score:.3f}"))
    print_table(["texts", "part", "rows", "right", "wrong", "missed", "F1"], rows)


def speed():
    """The baseline is a regular expression for each deficit, with no negation or misspelling."""
    rng, notes = np.random.default_rng(0), pd.read_csv(NOTES).text.to_numpy()
    pairs = rng.choice(notes, (100_000, 2))
    text = [f"{first} Day {at}. {second}" for at, (first, second) in enumerate(pairs)]
    records = pd.DataFrame({"id": rng.integers(5000, size=len(text)), "text": text})
    start = time.process_time()
    costscreen.deficits(records, id_column="id", text="text")
    ours, start = time.process_time() - start, time.process_time()
    terms = pd.DataFrame(built_in().terms, columns=["phrase", "deficit"])
    sample = records.text[:1000].astype(object)
    patterns = [
        re.compile(rf"\b(?:{'|'.join(map(re.escape, own.phrase))})\b", re.I)
        for _, own in terms[terms.deficit != NOTHING].groupby("deficit")
    ]
    start = time.process_time()
    for pattern in patterns:
        sample.str.contains(pattern)
    theirs = (time.process_time() - start) * len(text) / len(sample)
    row = (f"{records.text.str.len().mean():.0f}", f"{ours:.1f} s", f"{theirs / ours:.0f}x")
    print_table(["letters a note", "100,000 notes, CPU", "against the baseline"], [row])


if __name__ == "__main__":
    run_parts({"accuracy": accuracy, "speed": speed})
