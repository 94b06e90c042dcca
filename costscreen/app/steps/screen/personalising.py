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
from costscreen.validation.personalising import (
    APPROACHES,
    MEASURES,
    SPLITS,
    Comparison,
    Experiment,
    Verdict,
    judge,
    run_experiment,
)

TITLE = "Does personalising help here?"
_PURPOSE = (
    "Everyone gets one more feature, whatever it costs: the same for all (Global) or their own "
    "(iCARE). LW: the risk is locally weighted too."
)
_FOOTNOTE = (
    f"{SPLITS} random 80/20 splits; bars are one standard deviation. P-values are one-sided and "
    "Holm-adjusted, and allow for overlapping splits."
)
_HEADINGS = ("Features known", "Comparison", "Measure", "Gain", "95% interval", "p", "Better?")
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
        self.model.set_rows(_HEADINGS, ())
        table.share_width()
        table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.paper = QCheckBox("Weight by 1 / distance, as in the paper")
        self._start_words = Label(role="muted", wrap=True)
        layout = column(
            PageHeader(TITLE, _PURPOSE),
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
        self.model.set_rows(_HEADINGS, ())
        self._start_words.setText(_FOOTNOTE)
        self.banner.say("Trying each approach on people it has not seen…")
        self._bar.reset()
        self._bar.show()

    def _show(self, outcome: tuple[Experiment, Verdict]) -> None:
        experiment, verdict = outcome
        self.verdict = verdict
        self.plot.show_experiment(experiment)
        words = f"{verdict.headline}\n{verdict.explanation}"
        self.banner.say(words, "good" if verdict.helps else "note")
        rows = [_cells(each) for each in (*verdict.personalising, *verdict.local_weighting)]
        self.model.set_rows(_HEADINGS, rows)
        first = experiment.starts[0]
        named = ", ".join(first[:3]) + f" and {len(first) - 3} more" * (len(first) > 3)
        self._start_words.setText(f"Known at the first start: {named}. {_FOOTNOTE}")


def _cells(comparison: Comparison) -> tuple[str, ...]:
    gain, p_value = comparison.gain, comparison.p_value
    return (
        str(comparison.features_known),
        f"{comparison.approach} against {comparison.against}",
        comparison.measure,
        f"{gain.value:+.3f}",
        f"{gain.low:+.3f}, {gain.high:+.3f}",
        "< 0.001" if p_value < 0.001 else f"{p_value:.3f}",
        "Yes" if comparison.significant else "No evidence",
    )
