"""How fast records are read, against pandas: python -m benchmarks.importing [csv|xlsx|view]..."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support import cpu_seconds
from costscreen.records import read_records

# Peak memory is measured in a fresh process, above what the imports take.
PEAK_MEMORY = """
import sys, threading, time, bs4, pandas, psutil
from costscreen.records import read_records
process = psutil.Process()
peak = before = process.memory_info().rss
read = read_records if sys.argv[1] == "costscreen" else pandas.read_csv
reader = threading.Thread(target=read, args=(sys.argv[2],))
reader.start()
while reader.is_alive():
    peak = max(peak, process.memory_info().rss)
    time.sleep(0.005)
print((peak - before) / 1e6)
"""


def care_export(rows: int) -> pd.DataFrame:
    """Synthetic: identifiers, dates, ratings, yes/no deficits and a few measurements."""
    rng = np.random.default_rng(0)
    columns = {
        "Resident ID": [f"R{number:07d}" for number in rng.permutation(rows)],
        "Appraised": (np.datetime64("2018-01-01") + rng.integers(0, 1500, rows)).astype(str),
        "Age": rng.integers(65, 105, rows),
        "Home": rng.choice([f"Home {number}" for number in range(10)], rows),
    }
    columns |= {f"Q{n}": rng.choice(list("ABCD"), rows) for n in range(1, 13)}
    columns |= {f"Deficit {n}": rng.choice(["Yes", "No", "No", ""], rows) for n in range(18)}
    columns |= {f"Test {n}": rng.normal(70, 15, rows).round(1) for n in range(6)}
    return pd.DataFrame(columns)


def zeros_and_ones(rows: int, columns: int = 40) -> pd.DataFrame:
    values = np.random.default_rng(0).integers(0, 2, (rows, columns))
    return pd.DataFrame(values).add_prefix("item ")


def distinct_numbers(rows: int) -> pd.DataFrame:
    """The worst case for reading by distinct values: no cell is like another."""
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 20))).add_prefix("x")


def peak_megabytes(reader: str, path: Path) -> float:
    command = [sys.executable, "-c", PEAK_MEMORY, reader, str(path)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def compare_csv(folder: Path) -> None:
    print("| CSV | rows x columns | ours, s | read_csv, s | ratio | ours, MB | read_csv, MB |")
    print("|---|---|---|---|---|---|---|")
    path = folder / "records.csv"
    for name, make in (
        ("care export", lambda: care_export(1_000)),
        ("care export", lambda: care_export(100_000)),
        ("care export", lambda: care_export(1_000_000)),
        ("0/1 items", lambda: zeros_and_ones(100_000)),
        ("0/1 items", lambda: zeros_and_ones(5_000, 2_000)),
        ("all-distinct numbers", lambda: distinct_numbers(100_000)),
    ):
        frame = make()
        frame.to_csv(path, index=False)
        ours, theirs = cpu_seconds(read_records, path), cpu_seconds(pd.read_csv, path)
        print(
            f"| {name} | {len(frame):,} x {frame.shape[1]:,} | {ours:.3f} | {theirs:.3f} "
            f"| {ours / theirs:.1f} | {peak_megabytes('costscreen', path):.0f} "
            f"| {peak_megabytes('pandas', path):.0f} |",
            flush=True,
        )


def compare_xlsx(folder: Path) -> None:
    print("| xlsx | rows x columns | ours, s | read_excel, s | times faster |")
    print("|---|---|---|---|---|")
    path = folder / "records.xlsx"
    for rows in (1_000, 10_000):
        frame = care_export(rows)
        frame.to_excel(path, index=False)
        ours = cpu_seconds(read_records, path)
        theirs = cpu_seconds(lambda: pd.read_excel(path, engine="openpyxl"), repeats=2)
        print(
            f"| care export | {rows:,} x {frame.shape[1]} | {ours:.3f} | {theirs:.2f} "
            f"| {theirs / ours:.1f} |",
            flush=True,
        )


def time_a_screenful(folder: Path) -> None:
    print("| rows | ms to fetch a screenful (40 x 20 cells) |\n|---|---|")
    path = folder / "records.csv"
    for rows in (1_000, 1_000_000):
        care_export(rows).iloc[:, :20].to_csv(path, index=False)
        records = read_records(path)
        cells = [(rows // 2 + row, column) for row in range(40) for column in range(20)]
        seconds = cpu_seconds(lambda r=records, c=cells: [r.cell(*cell) for cell in c])
        print(f"| {rows:,} | {1000 * seconds:.1f} |", flush=True)


PARTS = {"csv": compare_csv, "xlsx": compare_xlsx, "view": time_a_screenful}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](Path(scratch))
            print()
