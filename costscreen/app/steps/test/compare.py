"""The Compare tab: the kept tests, and any two tests from one run or from two."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from costscreen.api import Chosen
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.steps.design.runs import run_choices
from costscreen.app.steps.step import Panel
from costscreen.app.steps.test.kept import KeptTests
from costscreen.app.steps.test.sections import SectionsView
from costscreen.app.widgets import Banner, Label, Picker, column, numbered, row
from costscreen.common.errors import InputError
from costscreen.common.phrases import cost_words
from costscreen.report.sections.comparison import Entrant, comparison_of
from costscreen.study.study import Study
from costscreen.validation.curve import Curve, Point
from costscreen.validation.finished import Run


class ComparePanel(Panel):
    title = "Compare"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._runner = Runner(self)
        # The run to compare the next chosen test with.
        self.against: Run | None = None
        self.first, self.second = (
            _Side(name, session, self._compare) for name in ("First", "Second")
        )
        self.view, self.banner = SectionsView(), Banner()
        self.kept = KeptTests(session)
        self.setLayout(column(self.kept, self.first, self.second, self.banner, (self.view, 1)))

    def fill(self, chosen: Chosen) -> None:
        self.kept.refresh()
        runs = [each.run for each in self.session.study.runs]
        others = [run for run in runs if run is not chosen.run]
        self.first.put(chosen.run)
        if others:
            self.second.put(self.against if self.against in others else others[-1])
        else:
            self.second.put(chosen.run, _nearest_rival(chosen))
        self._compare()

    def _compare(self) -> None:
        first, second = self.first.entrant(), self.second.entrant()
        self.banner.clear()
        self.view.show_sections(())
        self._runner.start(
            lambda progress: [comparison_of(first(), second())],
            self.view.show_sections,
            self.banner.show_error,
        )


def _nearest_rival(chosen: Chosen) -> Point | None:
    """Of another method if there is one, else of a yardstick."""
    cost, own = chosen.choice.figures.mean_cost.value, chosen.choice.curve
    rivals = [
        ((curve is own, not curve.candidate, abs(point.figures.mean_cost.value - cost)), point)
        for curve in chosen.run.curves
        for point in curve.points
        if point is not chosen.choice.point
    ]
    return min(rivals, key=lambda rival: rival[0])[1] if rivals else None


class _Side(QWidget):
    """A run, and its chosen test or any point on its curves."""

    def __init__(self, name: str, session: Session, on_pick: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._study = session, session.study
        self._points: list[tuple[Curve, Point]] = []
        self.run = Picker(f"The {name.lower()} test's run", lambda _: self._list_points())
        self.test, label = Picker(f"The {name.lower()} test"), Label(name)
        for each in (self.run, self.test):
            each.activated.connect(lambda _: on_pick())
        label.setFixedWidth(self.fontMetrics().horizontalAdvance("Second") + 8)
        self.setLayout(row(label, (self.run, 2), (self.test, 3)))

    def put(self, run: Run, point: Point | None = None) -> None:
        self._study = self._session.study
        runs = [each.run for each in self._study.runs]
        self.run.offer(run_choices(self._study), runs.index(run))
        self._list_points()
        self.test.setCurrentIndex([None, *(each for _, each in self._points)].index(point))

    def entrant(self) -> Callable[[], Entrant]:
        """To call on a thread, since choosing a run's test resamples."""
        study, at = replace(self._study, shown=self.run.currentIndex()), self.test.currentIndex()
        name = f"Run {study.shown + 1}, {self.test.currentText()}"
        if at == 0:
            return partial(_chosen, study)
        return partial(Entrant, name, study.runs[study.shown].run, *self._points[at - 1])

    def _list_points(self) -> None:
        run = self._study.runs[self.run.currentIndex()].run
        self._points = [(curve, point) for curve in run.curves for point in curve.points]
        self.test.offer(numbered(["The chosen test", *(_name(*each) for each in self._points)]), 0)


def _name(curve: Curve, point: Point) -> str:
    return f"{curve.title} at {cost_words(point.figures.mean_cost.value, point.test.costs.unit)}"


def _chosen(study: Study) -> Entrant:
    if (choice := study.choice()) is None:
        raise InputError(f"Run {study.shown + 1} has no chosen test. Pick one from its curves.")
    name = f"Run {study.shown + 1}, {_name(choice.curve, choice.point)}"
    return Entrant.chosen(name, study.runs[study.shown].run, choice)
