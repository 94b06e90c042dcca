"""Small synthetic files in the form of CDC's."""

import gzip

import numpy as np
import pandas as pd
import pyreadstat

PEOPLE = 300


def write_table(folder, name, first=1, labels=None, file=None, **columns):
    """Short columns are repeated to fill the table."""
    people = len(columns.get("SEQN", range(PEOPLE)))
    columns = {"SEQN": first + np.arange(people)} | columns
    frame = pd.DataFrame({k: np.resize(np.array(v, float), people) for k, v in columns.items()})
    path = folder / (file or f"{name}.XPT")
    path.parent.mkdir(parents=True, exist_ok=True)
    titles = [(labels or {}).get(column, column) for column in frame]
    pyreadstat.write_xport(
        frame, str(path), table_name=name, column_labels=titles, file_format_version=5
    )
    if path.suffix.lower() == ".gz":
        path.write_bytes(gzip.compress(path.read_bytes()))
    return path


def write_cycle(folder, name="{}_D", first=1, **demographics):
    """People, and glucose that rises with age."""
    rng = np.random.default_rng(first)
    age = rng.integers(20, 80, PEOPLE)
    usual = {"RIDAGEYR": age, "RIDSTATR": [2], "RIAGENDR": [1, 2], "WTMEC2YR": age, "SDMVPSU": age}
    write_table(folder, name.format("DEMO"), first, **usual | demographics)
    glucose = (60 + age + rng.normal(0, 15, PEOPLE)).round()
    write_table(folder, name.format("GLU"), first, LBXGLU=glucose)
    return glucose
