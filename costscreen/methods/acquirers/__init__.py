"""Neural networks that choose each person's next feature. torch is imported only when one runs."""

from dataclasses import dataclass
from functools import partial

from costscreen.methods.acquirers.networks import Kind
from costscreen.methods.acquirers.screen import Acquirer, preload_torch
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.screens import ScreeningTest

__all__ = ["EXHAUSTIVE", "FACT", "OPPORTUNISTIC", "REINFORCEMENT", "Acquirer", "AcquirerOptions"]


@dataclass(frozen=True)
class AcquirerOptions:
    stop: str = option(
        "confidence",
        "Stop asking",
        "Stopping when confident spends the budget on the people who are hard to tell.",
        choices={
            "confidence": "When confident enough",
            "budget": "When this person's budget is spent",
        },
    )


def _design(kind: Kind, task: Task, options: AcquirerOptions) -> list[ScreeningTest]:
    task.progress(0.0)
    preload_torch()
    from costscreen.methods.acquirers.design import design  # torch is slow to import.

    return design(kind, task, by_budget=options.stop == "budget")


def _method(kind: Kind, title: str, summary: str, work: float) -> Method:
    design = partial(_design, kind)
    return Method(
        kind, title, summary, design, AcquirerOptions, adaptive=True, exportable=False, work=work
    )


EXHAUSTIVE = _method(
    "exhaustive",
    "Exhaustive sensitivity",
    "A network tries every likely answer, and asks what would move the risk most for its cost.",
    work=2.5,
)
FACT = _method(
    "fact",
    "FACT",
    "An autoencoder guesses the missing answers, and asks what the risk is most sensitive to.",
    work=2.0,
)
OPPORTUNISTIC = _method(
    "opportunistic",
    "Opportunistic learning",
    "A network learns by trial which question changes its certainty most for its cost.",
    work=1.5,
)
REINFORCEMENT = _method(
    "reinforcement",
    "Reinforcement learning",
    "A network learns by trial when to buy an answer and when to decide.",
    work=2.5,
)
