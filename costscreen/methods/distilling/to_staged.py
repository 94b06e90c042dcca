"""A staged test that asks in the teacher's usual order."""

from costscreen.common.progress import part_of
from costscreen.methods.distilling.lesson import take_lesson
from costscreen.methods.method import Task
from costscreen.methods.staged.fitting import StageModels
from costscreen.methods.staged.plans import tests_for_budgets
from costscreen.screens import ScreeningTest


def distil_to_staged(task: Task, tests: list[ScreeningTest]) -> list[ScreeningTest]:
    lesson = take_lesson(task, tests, part_of(task.progress, 0, 0.6))
    models = StageModels(task, lesson.target)
    order = models.order(part_of(task.progress, 0.6, 0.65), lesson.order)
    ladder = models.ladder(order, part_of(task.progress, 0.65, 0.9))
    return tests_for_budgets(task, [ladder], 0, part_of(task.progress, 0.9, 1))
