"""An import as two tables: the records, and an account of every variable considered."""

import io
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from pyarrow import csv

from costscreen.common.phrases import number_text
from costscreen.records.nhanes.files import PERSON
from costscreen.records.nhanes.folder import Variable
from costscreen.records.nhanes.importing import Imported
from costscreen.records.nhanes.pooling import Pooled

_HEADINGS = ("variable", "label", "CDC name", "table", "category", "cycles", "used as", "why not")
_FEATURE_HEADINGS = ("missing", "codes made blank", "codes from")


def records_csv(imported: Imported) -> bytes:
    outcome = imported.outcome
    columns = {PERSON: pa.array(imported.people)}
    columns |= {variable.heading: _cells(pooled) for variable, pooled in imported.features}
    columns[outcome.heading] = pa.array(outcome.classes).take(outcome.labels)
    content = io.BytesIO()
    csv.write_csv(pa.table(columns), content)
    return content.getvalue()


def variable_rows(imported: Imported) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = [_HEADINGS + _FEATURE_HEADINGS]
    blanks = ("",) * len(_FEATURE_HEADINGS)
    rows += [(*_about(each), "outcome", "", *blanks) for each in imported.outcome.sources]
    for variable, pooled in imported.features:
        missing = f"{np.isnan(pooled.values).mean():.1%}"
        codes = " ".join(map(number_text, sorted(pooled.blanked)))
        origins = ", ".join(sorted(pooled.coded_by))
        rows.append((*_about(variable), "feature", "", missing, codes, origins))
    return rows + [
        (*_about(each), "", reason, *blanks)
        for each, reason in imported.passed_over
        if each not in imported.outcome.sources
    ]


def _about(variable: Variable) -> tuple[str, ...]:
    sources, cycles = " ".join(variable.measure.sources), " ".join(variable.cycles)
    return variable.name, variable.label, sources, variable.table, variable.category, cycles


def _cells(pooled: Pooled) -> pa.Array:
    # The files hold IBM floats, in which 5.2 comes back as 5.200000000000001.
    numbers = pa.array(pooled.values.round(9), from_pandas=True)
    if not pooled.answers:
        return numbers
    coded = numbers.dictionary_encode()
    words = [pooled.answers.get(code, number_text(code)) for code in coded.dictionary.to_pylist()]
    return pa.array(words).take(coded.indices)
