"""Run trained networks on what is known of people, remembering what they said."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np
import torch
from numpy.typing import NDArray

from costscreen.common.compiling import compiled
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.acquirers.inputs import full_inputs
from costscreen.methods.acquirers.layers import Layers, use_one_thread
from costscreen.methods.acquirers.networks import WEIGHT_TYPE, Networks
from costscreen.methods.acquirers.predictor import Predictor
from costscreen.methods.acquirers.q_learning import QNet, advantages
from costscreen.methods.acquirers.sensitivity import Exhaustive, Fact
from costscreen.screens import Known

_PEOPLE_AT_ONCE = 512
_MOST_REMEMBERED = 300_000


@dataclass(frozen=True, eq=False)
class NetworkOutput:
    """Each is (people,), but for `logits`, (people, classes)."""

    log_odds: Floats
    # The feature to buy next, if any is on offer.
    best: Ints
    # False where the reinforcement learner would rather decide.
    worth_it: Flags
    logits: Floats


class NetworkRunner:
    """A fit's budgets lead the same people down the same paths, so most states are met again.

    The memo holds a fingerprint of each state, never the answers themselves.
    """

    def __init__(self, networks: Networks) -> None:
        use_one_thread()
        self._blueprint = blueprint = networks.blueprint
        # Doubles, rounded to singles at the end, so that a batch's size leaves no trace.
        weights = torch.from_numpy(np.frombuffer(networks.weights, WEIGHT_TYPE).astype(float))
        self._layers = Layers(blueprint.predictor_layout | blueprint.q_layout, weights)
        self._predictor = Predictor(blueprint)
        self._q = QNet(self._predictor)
        self._sensitivity: Exhaustive | Fact | None = None
        if blueprint.kind == "exhaustive":
            self._sensitivity = Exhaustive(self._predictor, self._layers)
        elif blueprint.kind == "fact":
            self._sensitivity = Fact(self._predictor, self._layers)
        self._lock = threading.Lock()
        self._places: dict[int, int] = {}
        self._used = 0
        self._memo = np.empty((_MOST_REMEMBERED, 3 + len(blueprint.positive)), np.float32)

    def run(self, known: Known, offered: Flags, penalty: float) -> NetworkOutput:
        """`offered`, (people, features), is what may be bought next."""
        values = np.ascontiguousarray(known.values)
        start = np.float64(penalty).view(np.uint64)
        keys = _fingerprints(values.view(np.uint64), known.asked, offered, start)
        with self._lock:
            places = np.fromiter(map(self._places.get, keys.tolist(), repeat(-1)), int, len(keys))
            table = self._memo[places]
        missed = np.flatnonzero(places < 0)
        new, first, same_as = np.unique(keys[missed], return_index=True, return_inverse=True)
        found = np.empty((len(new), table.shape[1]), np.float32)
        for start_at in range(0, len(new), _PEOPLE_AT_ONCE):
            rows = missed[first[start_at : start_at + _PEOPLE_AT_ONCE]]
            found[start_at : start_at + len(rows)] = self._work_out(
                values[rows], known.asked[rows], offered[rows], penalty
            )
        table[missed] = found[same_as]
        self._remember(new, found)
        log_odds, best, worth_it = table[:, :3].T.astype(float)
        return NetworkOutput(log_odds, best.astype(int), worth_it > 0, table[:, 3:].astype(float))

    def _remember(self, keys: NDArray[np.int64], found: NDArray[np.float32]) -> None:
        with self._lock:
            if self._used + len(keys) > _MOST_REMEMBERED:
                self._places, self._used = {}, 0
            if len(keys) <= _MOST_REMEMBERED:
                places = range(self._used, self._used + len(keys))
                self._memo[places.start : places.stop] = found
                self._places.update(zip(keys.tolist(), places, strict=True))
                self._used = places.stop

    @torch.no_grad()
    def _work_out(self, values: Floats, asked: Flags, offered: Flags, penalty: float) -> Floats:
        use_one_thread()
        predictor, penalties = self._predictor, np.full(len(values), penalty)
        inputs = predictor.masked(torch.from_numpy(full_inputs(self._blueprint, values)), asked)
        if self._sensitivity:
            logits, gains = self._sensitivity(inputs, offered)
        else:
            seen = predictor.forward(self._layers, inputs)
            state = self._q.state(seen, asked, penalties)
            logits, gains = seen.logits, self._q.log_gains(self._layers, state).exp_()
        prices = self._blueprint.costs.of_next(asked)
        worth = advantages(self._blueprint, gains.float().numpy(), prices, penalties)
        worth[~offered] = -np.inf
        log_odds = predictor.log_odds(logits).numpy()
        return np.column_stack(
            [log_odds, worth.argmax(axis=1), worth.max(axis=1) > 0, logits.numpy()]
        )


@lru_cache(maxsize=6)
def runner_for(networks: Networks) -> NetworkRunner:
    """Only the fits at work keep a memo, however many finished ones a study holds."""
    return NetworkRunner(networks)


@compiled()
def _fingerprints(
    value_bits: NDArray[np.uint64], asked: Flags, offered: Flags, start: np.uint64
) -> NDArray[np.int64]:
    keys = np.empty(len(asked), np.uint64)
    for person in range(len(asked)):
        key = _mixed(start)
        for feature in range(asked.shape[1]):
            place = np.uint64(3 * feature + 1)
            if asked[person, feature]:
                key += _mixed(_mixed(place) ^ value_bits[person, feature])
            elif offered[person, feature]:
                key += _mixed(_mixed(place + np.uint64(1)))
        keys[person] = key
    return keys.view(np.int64)


@compiled(inline="always")
def _mixed(number: np.uint64) -> np.uint64:
    """SplitMix64's finaliser."""
    number = (number ^ (number >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    number = (number ^ (number >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return number ^ (number >> np.uint64(31))
