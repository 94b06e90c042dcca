"""What the plot draws: each curve as arrays with a look, and the part of them worth showing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from costscreen.common.types import Floats
from costscreen.methods.registry import METHODS
from costscreen.validation.curve import Curve, Figures, Point
from costscreen.validation.run import Provisional
from costscreen.validation.settings import Goal

MEASURES = ("Balanced accuracy", "Sensitivity", "Specificity")
# main: a test is chosen from these. original: before rounding or distilling. compared: another run.
Kind = Literal["main", "original", "reference", "compared", "provisional"]
# Past this share of all that there is to gain, a curve has little left to show.
_MOST_OF_THE_GAIN = 0.9
_ONE_OUTLIER_IN = 40
_STAR = 5


@dataclass(frozen=True, eq=False)
class PlotSeries:
    label: str
    kind: Kind
    # Positions in the theme's colours (None is grey) and in the list of markers.
    colour: int | None
    marker: int
    # (points,), rising.
    costs: Floats
    # (measures, 3, points): the value and the two ends of its interval.
    figures: Floats
    # Empty for provisional figures.
    points: tuple[Point, ...] = ()
    # Set where a click may pick from it.
    curve: Curve | None = None
    # Cards are drawn boldest.
    of_cards: bool = False


_arrays: WeakKeyDictionary[Curve, tuple[Floats, Floats, tuple[Point, ...]]] = WeakKeyDictionary()


def series_of(
    curves: Sequence[Curve],
    provisional: Sequence[Provisional] = (),
    pickable: bool = False,
    compared: str = "",
    picked: str = "",
) -> list[PlotSeries]:
    """Methods first, then yardsticks. `compared` names another run, whose methods alone show.

    Of the edited cards, only the one that is `picked` shows.
    """
    curves = [curve for curve in curves if not curve.edited or curve.name == picked]
    roots = {curve.name: curve.name for curve in curves}
    for curve in curves:
        roots[curve.name] = roots[
            curve.edited.curve if curve.edited else curve.source or curve.name
        ]
    looks = _looks([*roots.values(), *(each.name for each in provisional)])
    sources = {curve.source for curve in curves}
    series = []
    for curve in curves:
        main = curve.candidate or curve.edited
        kind: Kind = "main" if main else "reference" if curve.reference else "original"
        if compared and kind != "main":
            continue
        label = _label(curve.name, curve.title)
        if compared:
            label, kind = f"{compared}: {label}", "compared"
        usable = pickable and (curve.exportable or curve.name in sources)
        colour, marker = looks[roots[curve.name]]
        look = (label, kind, colour, _STAR if curve.edited else marker)
        bold = kind == "main" and curve.of_cards
        series.append(PlotSeries(*look, *_arrays_of(curve), curve if usable else None, bold))
    series += [_provisional(each, *looks[each.name]) for each in provisional]
    return sorted(series, key=lambda each: each.kind == "reference")


def _label(name: str, title: str) -> str:
    """Twelve long titles would crowd out the plot, so variants go by name."""
    return name.capitalize() if "(" in name else title


def _looks(names: Sequence[str]) -> dict[str, tuple[int | None, int]]:
    """A method keeps its colour from run to run. Its variants, named "method (svm, none)", take
    a colour from the first word and a marker from the rest."""
    methods = [name for name, method in METHODS.items() if not method.reference]
    yardsticks = [name for name in METHODS if name not in methods]
    taken = {methods.index(name) for name in names if name in methods}
    spare: Iterator[int] = (slot for slot in range(1000) if slot not in taken)
    colours: dict[str, int] = {}
    markers: dict[str, int] = {}
    looks: dict[str, tuple[int | None, int]] = {}
    for name in dict.fromkeys(names):
        if name in methods:
            looks[name] = (methods.index(name), methods.index(name))
        elif name in yardsticks:
            looks[name] = (None, yardsticks.index(name))
        else:
            family, _, rest = name.partition(",")
            if family not in colours:
                colours[family] = next(spare)
            looks[name] = (colours[family], markers.setdefault(rest, len(markers)))
    return looks


def measures_of(figures: Figures) -> Floats:
    """(measures, 3): the value and the two ends of its interval."""
    table = figures.table
    estimates = (table.balanced_accuracy, table.sensitivity, table.specificity)
    return np.array([(each.value, each.low, each.high) for each in estimates])


def _arrays_of(curve: Curve) -> tuple[Floats, Floats, tuple[Point, ...]]:
    if curve not in _arrays:
        points = tuple(sorted(curve.points, key=lambda point: point.figures.mean_cost.value))
        figures = np.array([measures_of(point.figures) for point in points])
        costs = np.array([point.figures.mean_cost.value for point in points])
        _arrays[curve] = (costs, figures.transpose(1, 2, 0), points)
    return _arrays[curve]


def _provisional(running: Provisional, colour: int | None, marker: int) -> PlotSeries:
    costs, *rates = np.array(
        sorted((each.mean_cost, each.sensitivity, each.specificity) for each in running.points)
    ).T
    figures = np.stack([np.mean(rates, axis=0), *rates])[:, None].repeat(3, axis=1)
    label = f"{_label(running.name, running.title)}, provisional"
    return PlotSeries(label, "provisional", colour, marker, costs, figures)


def cost_limit(series: Sequence[PlotSeries], goal: Goal, chosen: float, everything: bool) -> float:
    """The right-hand end of the plot: a little past where the curves have levelled off."""
    if not series:
        return 10.0
    costs = np.concatenate([each.costs for each in series])
    accuracy = np.concatenate([each.figures[0, 0] for each in series])
    highest = max(float(costs.max()), chosen)
    if not everything:
        enough = accuracy.min() + _MOST_OF_THE_GAIN * np.ptp(accuracy)
        levelled = 1.6 * costs[accuracy >= enough - 1e-9].min()
        # An index is matched ever better right up to its last deficit, long after it matters.
        on_target = costs[accuracy >= goal.target].min(initial=np.inf) or np.inf
        wanted = [
            min(levelled, 4 * on_target),
            1.3 * chosen,
            1.3 * (goal.budget or 0),
            highest / 20,
        ]
        for each in series:
            if each.kind in ("main", "compared"):
                wanted += [1.1 * cost for cost in each.costs[each.figures[0, 0] >= goal.target][:1]]
        highest = min(highest, max(wanted))
    return 1.03 * highest or 1.0


def value_range(
    series: Sequence[PlotSeries], measure: int, limit: float, marks: Sequence[float]
) -> tuple[float, float]:
    """The methods' values within the cost limit, and the `marks`. Yardsticks may run off the
    bottom, and so may the few worst points of many."""

    def values(each: PlotSeries) -> Floats:
        # A test that refers everybody or nobody tells nothing.
        telling = each.figures[1:, 0].min(axis=0) > 0
        return each.figures[measure, 0, telling & (each.costs <= limit)]

    leading = [each for each in series if each.kind != "reference"] or series
    lows, highs = (np.concatenate([[], *map(values, group)]) for group in (leading, series))
    if not len(lows):
        return -0.01, 1.025
    low = min([float(np.sort(lows)[len(lows) // _ONE_OUTLIER_IN]), *marks])
    high = max([float(highs.max()), *marks])
    margin = max(0.03, (high - low) / 10)
    return max(-0.01, low - margin), min(1.025, high + margin)
