"""Does personalising help here? One action runs the experiment, plots it and gives a verdict."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QCheckBox, QDialog, QHeaderView, QWidget

from costscreen.app.jobs import Runner
from costscreen.app.theme import colours
from costscreen.app.widgets import (
    Banner,
    Card,
    Label,
    PageHeader,
    RowsModel,
    ShareBar,
    TableView,
    button,
    column,
    row,
    size_window,
)
from costscreen.app.widgets.plot import Plot
from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress
from costscreen.methods.icare import IcareOptions
from costscreen.report.display import EXPERIMENT_PURPOSE, experiment_note, experiment_table
from costscreen.validation.personalising import (
    APPROACHES,
    MEASURES,
    Experiment,
    Verdict,
    judge,
    run_experiment,
)

TITLE = "Does personalising help here?"
_SYMBOLS = ("s", "o", "d", "t1")


class ExperimentPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Does personalising help")
        self.experiment: Experiment | None = None
        for at in range(len(MEASURES)):
            self.add_panel(1, at)
        self._legend = pg.LegendItem(colCount=len(APPROACHES) + 1, horSpacing=4)
        self._legend.setEnabled(False)
        self.ci.addItem(self._legend, 0, 0, colspan=len(MEASURES))
        self._legend.setMaximumHeight(32)

    def show_experiment(self, experiment: Experiment | None) -> None:
        self.experiment = experiment
        self.redraw()

    def redraw(self) -> None:
        theme, experiment = colours(), self.experiment
        self._legend.clear()
        self._legend.setLabelTextColor(theme.text)
        for measure, panel in enumerate(self.panels):
            panel.clear()
            panel.setLabel("left", MEASURES[measure], color=theme.muted)
            panel.setLabel("bottom", "Features known beforehand", color=theme.muted)
            if experiment is not None:
                self._draw(panel, experiment, measure)

    def _draw(self, panel: pg.PlotItem, experiment: Experiment, measure: int) -> None:
        theme, starts = colours(), experiment.starts
        lines = {}
        for at, approach in enumerate(APPROACHES):
            figures, colour = experiment.figures[:, at, measure], theme.series[at]
            x, mean = np.arange(len(starts)) + 0.07 * (at - 1.5), figures.mean(axis=1)
            spread = figures.std(axis=1, ddof=1)
            above = np.minimum(spread, 1 - mean)
            panel.addItem(pg.ErrorBarItem(x=x, y=mean, top=above, bottom=spread, pen=colour))
            marks = {"symbol": _SYMBOLS[at], "symbolBrush": colour, "symbolPen": colour}
            lines[approach] = panel.plot(x, mean, pen=self.pen(colour, 2), **marks)
        ends, ceiling = (-0.4, len(starts) - 0.6), experiment.ceiling[measure].mean()
        dashed = self.pen(theme.muted, dash=[4, 4])
        lines["All features"] = panel.plot(ends, [ceiling] * 2, pen=dashed)
        panel.getAxis("bottom").setTicks([[(at, str(len(s))) for at, s in enumerate(starts)]])
        panel.setXRange(*ends, padding=0)
        if measure == 0:
            for name, line in lines.items():
                self._legend.addItem(line, name)


class PersonalisingDialog(QDialog):
    """It starts as it opens, and closing it cancels."""

    def __init__(self, cohort: Cohort, seed: int, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(TITLE)
        size_window(self, 1000, 680)
        self._cohort, self._seed = cohort, seed
        self.verdict: Verdict | None = None
        self.runner = Runner(self)
        self.banner, self.plot = Banner(), ExperimentPlot()
        self._bar = ShareBar("Progress of the experiment")
        self.model = RowsModel(self)
        table = TableView(self.model, "Comparisons")
        self.model.set_table(experiment_table(None))
        table.share_width()
        table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.paper = QCheckBox("Weight by 1 / distance, as in the paper")
        self._start_words = Label(role="muted", wrap=True)
        layout = column(
            PageHeader(TITLE, EXPERIMENT_PURPOSE),
            self.banner,
            self._bar,
            (Card("", self.plot), 5),
            (table, 3),
            self._start_words,
            row(self.paper, None, button("Close", self.reject)),
        )
        layout.setContentsMargins(18, 14, 18, 14)
        self.setLayout(layout)
        self.paper.toggled.connect(self._run)
        self.runner.progressed.connect(self._bar.put)
        self.runner.ended.connect(self._bar.hide)
        self.finished.connect(self.runner.cancel)
        self._run()

    def _run(self) -> None:
        options = IcareOptions(weights="paper" if self.paper.isChecked() else "smooth")
        cohort, seed = self._cohort, self._seed

        def work(progress: Progress) -> tuple[Experiment, Verdict]:
            experiment = run_experiment(cohort, options, seed=seed, progress=progress)
            return experiment, judge(experiment)

        self.runner.start(work, self._show, self.banner.show_error)
        self.verdict = None
        self.plot.show_experiment(None)
        self.model.set_table(experiment_table(None))
        self._start_words.setText(experiment_note(None))
        self.banner.say("Trying each approach on people it has not seen…")
        self._bar.reset()
        self._bar.show()

    def _show(self, outcome: tuple[Experiment, Verdict]) -> None:
        experiment, verdict = outcome
        self.verdict = verdict
        self.plot.show_experiment(experiment)
        words = f"{verdict.headline}\n{verdict.explanation}"
        self.banner.say(words, "good" if verdict.helps else "note")
        self.model.set_table(experiment_table(verdict))
        self._start_words.setText(experiment_note(experiment))
