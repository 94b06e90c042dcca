"""How soon the window is up, and how long it stalls: python -m benchmarks.window [FOLDER]

Each row is a fresh process that clicks Example, Run and Export. Given a folder with records.csv
and costs.csv and a 0/1 outcome column (second argument, default "frail"), it runs that instead.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

REPEATS = 3
TICK_MS = 5
CANCEL_AFTER_SECONDS = 1.5
VARIANTS = {
    "product": "costscreen",
    "plain": "Importing first, with Python's own thread switching and collection",
}
COLUMNS = {
    "shown": "window shown (s)",
    "usable": "usable (s)",
    "first": "first point (s)",
    "run": "run (s)",
    "stall": "longest stall in the run (ms)",
    "own": "most CPU in a stall (ms)",
    "after": "longest stall in choosing and export (ms)",
    "cancel": "Cancel to idle (s)",
}


def measure(variant: str, started: float, task: list[str]) -> dict[str, float]:
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    from costscreen import __version__
    from costscreen.app import dialogs, launch
    from costscreen.app.jobs import jobs_running, stop_all_jobs

    if variant == "plain":
        import costscreen.app.shell.workspace  # noqa: F401

        launch._SWITCH_SECONDS = sys.getswitchinterval()
        launch.GarbageCollector = lambda parent: type("Unused", (), {"freeze": lambda: None})
    # A new home folder would make this a first launch, which also compiles in the background.
    Path(os.environ["COSTSCREEN_HOME"], "compiled.txt").write_text(
        f"{__version__} {sys.executable}\n", encoding="utf-8"
    )
    # Qt would print an error and carry on, leaving the benchmark to wait for ever.
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
    app = launch.Application()

    def until(condition) -> tuple[float, float]:
        """Runs the window. Returns the most wall and CPU time between ticks of a timer, in ms."""
        loop, ticks = QEventLoop(), [(time.perf_counter(), time.process_time())]

        def tick() -> None:
            ticks.append((time.perf_counter(), time.process_time()))
            if condition():
                loop.quit()

        timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        wall, cpu = (1000 * max(b[at] - a[at] for a, b in pairwise(ticks)) for at in (0, 1))
        return wall, cpu

    app.start([])
    until(lambda: app.window.windowHandle().isExposed())
    found = {"shown": time.time() - started}
    until(lambda: app.window.workspace)
    found["usable"] = time.time() - started
    workspace = app.window.workspace
    session = workspace.session
    workspace.welcome.example.click()
    if task:
        session.edit("Open", task_inputs(*task))
    until(lambda: not session.loading)
    design = workspace.step

    began = time.perf_counter()
    QTimer.singleShot(0, design.run_button.click)
    early = until(lambda: design.results.plot.picture.series)
    found["first"] = time.perf_counter() - began
    found["stall"], found["own"] = map(max, early, until(lambda: not session.live.busy))
    found["run"] = time.perf_counter() - began

    workbook = Path(os.environ["COSTSCREEN_HOME"]) / "screen.xlsx"
    dialogs.file_to_save = lambda *_: workbook
    choosing = until(lambda: session.chosen)
    QTimer.singleShot(0, design.footer.export.click)
    found["after"] = max(choosing[0], until(workbook.exists)[0])

    until(lambda: not jobs_running())
    design.settings.scenarios.click()
    began = time.perf_counter()
    until(lambda: time.perf_counter() > began + CANCEL_AFTER_SECONDS)
    began = time.perf_counter()
    design.run_button.click()
    until(lambda: not jobs_running())
    found["cancel"] = time.perf_counter() - began
    stop_all_jobs()
    return found


def task_inputs(folder: str, outcome: str = "frail", folds: str = "5", effort: str = "standard"):
    # Imported late, so that the window's start is timed with nothing loaded.
    from benchmarks.support import plan_and_question
    from costscreen.study import Inputs
    from costscreen.validation import Settings

    settings = Settings(folds=int(folds), effort=effort)
    return Inputs(*plan_and_question(Path(folder), outcome), settings)


def in_fresh_process(variant: str, task: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "benchmarks.window", "--one", variant, str(time.time())]
        environment = os.environ | {"COSTSCREEN_HOME": home}
        return json.loads(subprocess.check_output([*command, *task], env=environment))


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--one"]:
        print(json.dumps(measure(arguments[1], float(arguments[2]), arguments[3:])))
        return
    runs = [{name: in_fresh_process(name, arguments) for name in VARIANTS} for _ in range(REPEATS)]
    print(f"| | {' | '.join(COLUMNS.values())} |\n|{'---|' * (len(COLUMNS) + 1)}")
    for variant, title in VARIANTS.items():
        cells = []
        for key, heading in COLUMNS.items():
            values, digits = [run[variant][key] for run in runs], 0 if "(ms)" in heading else 2
            cells.append(f"{statistics.median(values):.{digits}f} ({max(values):.{digits}f})")
        print(f"| {title} | {' | '.join(cells)} |")
    print(f"\nThe median of {REPEATS} fresh processes, with the worst in brackets.")


if __name__ == "__main__":
    main(sys.argv[1:])
