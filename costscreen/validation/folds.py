"""The outer folds, which every method in a run shares."""

from dataclasses import replace

import numpy as np

from costscreen.cohort.blanks import find_gaps, worth_asking
from costscreen.cohort.cohort import Cohort
from costscreen.cohort.imputation import fill_gaps
from costscreen.cohort.information import informative_features
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress
from costscreen.common.types import Floats, Ints
from costscreen.methods.shortlist import shortlist
from costscreen.stats.folds import stratified_folds, whole_group_folds
from costscreen.validation.curve import Truth
from costscreen.validation.settings import Settings

# Each fit must have enough of a class to make inner folds from.
_FEWEST_TO_TRAIN_ON = 3


class Folds:
    """What each fit may learn from. The fit after the last fold holds nobody out.

    `cohort` is the people as a test would meet them: what was simply not done is filled in.
    """

    def __init__(self, cohort: Cohort, settings: Settings) -> None:
        self._as_recorded, self.truth = cohort, outer_folds(cohort, settings)
        self.fits = int(self.truth.fold.max()) + 2
        self._seed = settings.seed
        self._gaps, rng = find_gaps(cohort), np.random.default_rng(self.seed(self.fits))
        filled = fill_gaps(cohort, self._gaps, self.truth.fold, rng)
        self.cohort, self._donors = filled.cohort, filled.donors
        # The ill who lack an item that they perhaps could not do, and their answers if they could.
        open_gaps = [
            replace(gap, chance=cohort.positive.astype(np.float64))
            for gap in self._gaps
            if gap.reason == "perhaps unable"
        ]
        lacking = np.isnan(self.cohort.values[:, [gap.feature for gap in open_gaps]]).any(axis=1)
        self.unable = np.flatnonzero(lacking & cohort.positive)
        able = fill_gaps(self.cohort, open_gaps, self.truth.fold, rng)
        self._if_able = able.cohort.values[self.unable]
        for feature, donor in able.donors.items():
            self._donors[feature] = np.where(cohort.positive, donor, self._donors[feature])
        self._features: dict[tuple[int, bool], Ints] = {}

    def seed(self, fold: int) -> int:
        return int(np.random.SeedSequence([self._seed, fold]).generate_state(1)[0])

    def training(self, fold: int, features: Ints) -> Cohort:
        return self.cohort.only(features).take(np.flatnonzero(self.truth.fold != fold))

    def donor_clusters(self, asked_share: Floats) -> list[Ints]:
        """People who were lent one answer are alike. These are their clusters, for the filled-in
        item that a test leans on most."""
        person = self.cohort.person
        use = {at: asked_share[at] * (donor != person).mean() for at, donor in self._donors.items()}
        return [self._donors[max(use, key=use.__getitem__)]] if any(use.values()) else []

    def if_able(self, fold: int) -> Floats:
        """The answers of the fold's `unable` people, had they done every item."""
        return self._if_able[self.truth.fold[self.unable] == fold]

    def features(self, fold: int, shortlisted: bool, progress: Progress) -> Ints:
        """The candidates, narrowed on the fit's own training rows, once for all methods."""
        if (fold, shortlisted) not in self._features:
            recorded = self._as_recorded.take(np.flatnonzero(self.truth.fold != fold))
            kept = np.flatnonzero(worth_asking(recorded, self._gaps))
            training = self.training(fold, kept)
            informative = informative_features(training)
            kept = kept[informative]
            if shortlisted:
                rng = np.random.default_rng(self.seed(fold))
                kept = kept[shortlist(training.only(informative), rng, progress)]
            self._features[fold, shortlisted] = kept
        return self._features[fold, shortlisted]


def outer_folds(cohort: Cohort, settings: Settings) -> Truth:
    rng = np.random.default_rng(settings.seed)
    _check_enough(cohort, settings.folds)
    if settings.hold_out_facilities:
        fold = _facility_folds(cohort, settings.folds, rng)
    else:
        # Positive classes sort last, so a person who was ever positive is dealt as one.
        strata = cohort.labels + len(cohort.target.classes) * cohort.positive
        fold = stratified_folds(strata, cohort.person, settings.folds, rng)
    for each in range(fold.max() + 1):
        training = cohort.positive[fold != each]
        if min(training.sum(), (~training).sum()) < _FEWEST_TO_TRAIN_ON:
            raise InputError(
                f"Nearly everyone who is {cohort.target.positive_name}, or who is "
                f"{cohort.target.negative_name}, falls in one fold, which leaves too few to learn "
                "from. Add records, use more folds, or do not hold out whole facilities."
            )
    return Truth(cohort.positive, cohort.weights, cohort.person, fold)


def _check_enough(cohort: Cohort, folds: int) -> None:
    target = cohort.target
    sides = ((target.positive_name, cohort.positive), (target.negative_name, ~cohort.positive))
    for name, rows in sides:
        people = len(np.unique(cohort.person[rows]))
        if people < folds:
            raise InputError(
                f"Too few people are {name} for {folds} folds: there are {people}, and each fold "
                "needs at least one. Add records, change the outcome, or use fewer folds."
            )


def _facility_folds(cohort: Cohort, folds: int, rng: np.random.Generator) -> Ints:
    if cohort.facility is None:
        raise InputError("To hold out whole facilities, say which column names the facility.")
    # Someone who moved home is held out with their first one, so that their rows stay together.
    _, first_row, person = np.unique(cohort.person, return_index=True, return_inverse=True)
    home = cohort.facility[first_row][person]
    homes = len(np.unique(home))
    if homes < 2:
        raise InputError("Whole facilities cannot be held out: the records have only one.")
    return whole_group_folds(home, min(folds, homes), rng)
