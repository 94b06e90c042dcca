"""The installed application's first and later runs: python -m benchmarks.installed PROGRAM"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.support import print_table


def main(program: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(program, folder, "a", "example", "--out", folder)
        design = ["design", folder / "synthetic-records.xlsx", "--costs", folder / "costs.csv"]
        design += ["--index-above", "0.21", "--out", "results"]
        seconds = {
            "`--version`": run(program, folder, "a", "--version"),
            "`design`, first run": run(program, folder, "a", *design),
            "`design`, second run": run(program, folder, "a", *design),
            "The window's first launch, until it has compiled": launch(program, folder, "b"),
            "`design`, first run after that launch": run(program, folder, "b", *design),
        }
    second = seconds["`design`, second run"]
    rows = ((title, f"{taken:.1f}", f"{taken / second:.2f}") for title, taken in seconds.items())
    print_table(("", "CPU seconds", "Against the second run"), rows)


def as_user(folder: Path, user: str) -> dict:
    """Each user has a cache of their own, and each run a new working folder."""
    own = {"COSTSCREEN_HOME": folder / user, "NUMBA_CACHE_DIR": folder / user / "cache"}
    environment = os.environ | {name: str(path) for name, path in own.items()}
    environment |= {"PATH": str(folder), "QT_QPA_PLATFORM": "offscreen"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return {"env": environment, "cwd": tempfile.mkdtemp(dir=folder), **quiet}


def run(program: Path, folder: Path, user: str, *arguments: object) -> float:
    before = os.times()
    subprocess.run([program, *map(str, arguments)], check=True, **as_user(folder, user))
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def launch(program: Path, folder: Path, user: str) -> float:
    with subprocess.Popen([program], **as_user(folder, user)) as window:
        while not (folder / user / "compiled.txt").exists():
            if window.poll() is not None:
                sys.exit("The window closed before it had compiled.")
            time.sleep(0.2)
        taken = sum(psutil.Process(window.pid).cpu_times()[:2])
        window.terminate()
    return taken


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
