from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest

from costscreen.app.steps.test import TestStep


@pytest.fixture
def panel(designed_session, show_step, qtbot):
    step = show_step(TestStep)
    panel = next(each for each in step.panels if each.title == "Order")
    step.tabs.setCurrentWidget(panel)
    qtbot.waitUntil(lambda: panel.order.pictures is not None, timeout=30000)
    return panel


def bars(plot):
    return next(item.opts for item in plot.panels[0].items if isinstance(item, pg.BarGraphItem))


def test_a_cell_is_drawn_for_each_answer_collected_and_a_bar_for_each_top_feature(panel):
    order = panel.order.pictures.order
    assert set(order.features) <= set(panel.session.chosen.choice.test.screen.items)
    assert len(bars(panel.order)["x0"]) == np.count_nonzero(order.rounds) > 50
    widths = bars(panel.importance)["width"]
    assert (len(widths), widths[0]) == (16, 1)
    assert panel.which.isHidden()


def test_the_method_behind_a_distilled_test_can_be_shown(panel, settle, qtbot):
    session, shown = panel.session, panel.session.study.current
    teacher = replace(shown.run.curve("greedy"), exportable=False, reference=False)
    pupil = replace(shown.run.curve("staged"), name="greedy-distilled", source="greedy")
    run = replace(shown.run, curves=(teacher, pupil))
    session.edit("Run", session.study.with_run(shown.inputs, run))
    settle()
    qtbot.waitUntil(panel.which.isVisible)
    qtbot.keyClick(panel.which, pg.QtCore.Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: panel.order.pictures is not None, timeout=30000)
    order = panel.order.pictures.order
    assert (order.rounds == 1).all()
    assert set(order.features) == set(session.chosen.choice.original[1].test.screen.items)


def test_other_features_than_the_tests_give_no_picture(panel, settle, qtbot):
    session, sheet = panel.session, panel.session.inputs.question.costs
    session.edit_question("Leave out", costs=sheet.with_use(sheet.features[:1], "never"))
    settle()
    panel.fill(session.chosen)
    assert panel.empty.isVisible()
    assert not panel.order.isVisible()
    session.undo()
    qtbot.waitUntil(panel.order.isVisible, timeout=30000)
