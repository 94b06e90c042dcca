"""Hold results equal through a change of code: python -m benchmarks.same_results FOLDER [WORD]...

The first run records in FOLDER what every method writes, as text. Later runs print what differs.
With words, only the cases that have one in their name are run.
"""

import contextlib
import difflib
import io
import os
import re
import sys
import tempfile
from pathlib import Path

import openpyxl
from pypdf import PdfReader

from benchmarks.support import design_arguments
from costscreen.cli import main

EXAMPLE = ["synthetic-records.xlsx", "--costs", "costs.csv", "--index-above", "0.21"]
OPTIONS = {
    "default": "",
    "budget": "--method staged --budget 4 --min-sensitivity 0.9 --no-references",
    "points": "--method staged --points --set staged.rounds=3 --no-references",
    "tree": "--method genetic --set genetic.classifier=tree --no-references",
}
OF_CLEVELAND = {
    "svm": "--method genetic --set genetic.classifier=svm --no-references",
    "icare": "--method icare --no-references",
    "exhaustive": "--method exhaustive --distil-to flowchart --no-references",
    **{
        name: f"--method {name} --no-references"
        for name in ("fact", "opportunistic", "reinforcement")
    },
}
# The rows below these repeat the last of them.
ROWS = {"Results": 15, "Results workings": 4}
# Dates, and the fingerprint of the example's workbook, which holds one.
VARIES = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:+]+)?|[0-9a-f]{64}")


def cases():
    for name, options in OPTIONS.items():
        yield f"example-{name}", ["design", *EXAMPLE, "--out", "out", *options.split()]
        for task in ("residents", "cleveland"):
            yield f"{task}-{name}", [*design_arguments(task, "out"), *options.split()]
    for name, options in OF_CLEVELAND.items():
        yield f"cleveland-{name}", [*design_arguments("cleveland", "out"), *options.split()]


def command(*arguments) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(None):
        status = main(list(map(str, arguments)))
    return f"status {status}\n{said.getvalue()}"


def as_text(path: Path) -> str:
    if path.suffix == ".pdf":
        return "\n".join(page.extract_text() for page in PdfReader(path).pages)
    if path.suffix != ".xlsx":
        return path.read_text("utf-8")
    with contextlib.closing(openpyxl.load_workbook(path, read_only=True)) as book:
        return "\n".join(
            f"{sheet.title} {cell.coordinate} {getattr(cell.value, 'text', cell.value)}"
            for sheet in book
            for row in sheet.iter_rows(max_row=ROWS.get(sheet.title))
            for cell in row
            if cell.value is not None
        )


def results(name: str, design: list) -> dict[str, str]:
    command("example", "--out", ".")
    test, records = "out/screen.json", design[1]
    said = [
        command(*design, "--effort", "quick", "--folds", 2),
        command("apply", test, records, "--out", "out/apply.csv"),
        command("apply", test, records, "--part-filled", "--out", "out/apply.xlsx"),
        command("check", test, records),
    ]
    if name.endswith("icare"):
        pool = [records, records, *design[2:4], *design[6:10]]
        said.append(command("recommend", *pool, "--budget", 50, "--out", "out/next.csv"))
    files = {path.name: as_text(path) for path in Path("out").iterdir()}
    return {"printed": "\n".join(said), **files}


def compare(folder: Path, words: list[str]) -> bool:
    same = True
    for name, design in cases():
        if words and not any(word in name for word in words):
            continue
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            found = results(name, design)
        for part, text in found.items():
            kept, text = folder / f"{name}.{part}.txt", VARIES.sub("VARIES", text)
            if not kept.exists():
                kept.write_text(text, "utf-8")
            elif (before := kept.read_text("utf-8").splitlines()) != text.splitlines():
                same = False
                changes = list(difflib.unified_diff(before, text.splitlines(), n=0, lineterm=""))
                print(f"{name}, {part}:", *(line[:200] for line in changes[2:14]), sep=os.linesep)
    return same


if __name__ == "__main__":
    record = Path(sys.argv[1]).resolve()
    record.mkdir(parents=True, exist_ok=True)
    sys.exit(0 if compare(record, sys.argv[2:]) else 1)
