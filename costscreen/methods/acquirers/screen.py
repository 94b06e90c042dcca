"""The screen that an acquirer makes: its networks, and one budget's rule for when to stop."""

import ctypes
import importlib.util
import math
import os
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from costscreen.common.types import Flags, Floats, Ints, Slope
from costscreen.methods.acquirers.networks import Networks
from costscreen.methods.budgets import SLACK
from costscreen.models.calibration import Calibration
from costscreen.screens import Known, Screen
from costscreen.stats.logit import expit

if TYPE_CHECKING:
    from costscreen.methods.acquirers.inference import NetworkOutput


@dataclass(frozen=True)
class Confidence:
    """How far the log-odds are from `centre`, where the result would tip.

    Less is needed the more has been spent, and none at the `horizon`: someone who stays on the
    fence would otherwise be asked everything, to little gain.
    """

    centre: float
    horizon: float | None

    def of(self, log_odds: Floats, spent_after_next: Floats) -> Floats:
        left = 1 - spent_after_next / (self.horizon or math.inf)
        distance = np.abs(log_odds - self.centre)
        return np.where(left > 0, distance / np.sqrt(left.clip(min=1e-12)), np.inf)


@dataclass(frozen=True)
class Acquirer(Screen):
    """Asks what is free or required, then one paid feature a round, with any that it makes free.

    Nobody stops while most of what they were asked was unobtainable and more can be afforded.
    """

    networks: Networks
    # For people with 0, 1, 2 to 3, 4 to 7, ... features beyond the opening ones.
    calibrations: tuple[Calibration, ...]
    # The most that one person may cost.
    limit: float | None = None
    # Stop when confidence >= threshold.
    confidence: Confidence | None = None
    threshold: float = 0.0
    # The reinforcement learner's price of a wrong result, and whether it may decide to stop.
    penalty: Slope = 1.0
    decides: bool = False

    def __post_init__(self) -> None:
        if not self.calibrations:
            raise ValueError("the acquirer's calibration is missing")

    @property
    def items(self) -> tuple[int, ...]:
        return self.networks.blueprint.items

    def next_items(self, known: Known) -> Flags:
        own, request = self._own(known), np.zeros(known.asked.shape, bool)
        wanted = self.networks.blueprint.opening & ~own.asked
        opened = ~wanted.any(axis=1)
        if opened.all():
            wanted = self._next_paid(own)
        elif opened.any():
            wanted[opened] = self._next_paid(Known(own.values[opened], own.asked[opened]))
        request[:, self._columns] = wanted
        return request

    def risk(self, known: Known) -> Floats:
        asked = known.asked[:, self._columns].sum(axis=1)
        return expit(self.calibrated(self.output(known).log_odds, asked))

    def class_probabilities(self, known: Known) -> Floats | None:
        """The calibrated risk, shared out among the classes on each side."""
        positive = np.array(self.networks.blueprint.positive)
        if len(positive) == 2:
            return None
        logits, risk = self.output(known).logits, self.risk(known)
        probabilities = np.empty(logits.shape)
        for side, share in ((positive, risk), (~positive, 1 - risk)):
            odds = np.exp(logits[:, side] - logits[:, side].max(axis=1, keepdims=True))
            probabilities[:, side] = odds * (share / odds.sum(axis=1))[:, None]
        return probabilities

    def output(self, known: Known) -> "NetworkOutput":
        """What the networks say, before calibration."""
        own = self._own(known)
        return self._run(own, self._on_offer(own)[2])

    def calibrated(self, log_odds: Floats, asked: Ints) -> Floats:
        """`asked` counts each person's features."""
        slope, offset = self._calibrations
        band = self.band(asked).clip(max=len(slope) - 1)
        return slope[band] * log_odds + offset[band]

    def band(self, asked: Ints) -> Ints:
        paid = asked - np.count_nonzero(self.networks.blueprint.opening)
        return np.frexp(paid.clip(min=0))[1].astype(np.int64)

    def _next_paid(self, known: Known) -> Flags:
        costs = self.networks.blueprint.costs
        spent, prices, offered = self._on_offer(known)
        output = self._run(known, offered)
        people = np.arange(len(spent))
        goes_on = output.worth_it if self.decides else np.ones(len(spent), bool)
        if self.confidence is not None:
            log_odds = self.calibrated(output.log_odds, known.asked.sum(axis=1))
            sure = self.confidence.of(log_odds, spent + prices[people, output.best])
            goes_on = goes_on & (sure < self.threshold)
        stops = np.flatnonzero(~goes_on)
        goes_on[stops] = Known(known.values[stops], known.asked[stops]).mostly_unobtainable
        request = np.zeros(known.asked.shape, bool)
        request[people, output.best] = goes_on & offered[people, output.best]
        if costs.groups:
            request |= offered & (costs.of_next(known.asked | request) == 0)
        return request

    def _own(self, known: Known) -> Known:
        """Only the features that the networks know of, in their order."""
        return Known(
            known.values.take(self._columns, axis=1), known.asked.take(self._columns, axis=1)
        )

    def _on_offer(self, known: Known) -> tuple[Floats, Floats, Flags]:
        blueprint = self.networks.blueprint
        spent, prices = blueprint.costs.of(known.asked), blueprint.costs.of_next(known.asked)
        offered = ~known.asked
        if self.limit is not None:
            offered &= prices <= (self.limit + SLACK - spent)[:, None]
        return spent, prices, offered

    def _run(self, known: Known, offered: Flags) -> "NetworkOutput":
        preload_torch()
        from costscreen.methods.acquirers.inference import runner_for  # torch is slow to import.

        return runner_for(self.networks).run(known, offered, self.penalty)

    @cached_property
    def _columns(self) -> Ints:
        return np.array(self.items)

    @cached_property
    def _calibrations(self) -> Floats:
        return np.array([(each.slope, each.offset) for each in self.calibrations]).T


@cache
def preload_torch() -> None:
    """Load torch's libraries without holding up the window's thread. Call it before importing.

    The import would keep Python's lock for a quarter of a second; a call through ctypes lets go
    of it. On Windows torch loads them that way itself.
    """
    spec = importlib.util.find_spec("torch")
    if sys.platform == "win32" or spec is None or spec.origin is None:
        return
    ending = "dylib" if sys.platform == "darwin" else "so"
    # In torch's own order. If one fails here, the import loads it or says why it cannot.
    for name, scope in (("global_deps", os.RTLD_GLOBAL), ("cpu", os.RTLD_LOCAL)):
        path = Path(spec.origin).with_name("lib") / f"libtorch_{name}.{ending}"
        ctypes.CDLL(None).dlopen(os.fsencode(path), os.RTLD_NOW | scope)
