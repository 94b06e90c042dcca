"""What we know of NHANES, from resources/nhanes: variables, their codes, and the preset tasks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache

import msgspec

from costscreen.common.files import resource_path


@dataclass(frozen=True)
class Skip:
    """People who gave `answer` to `after` were not asked, and that stands for `means`."""

    after: str
    answer: float
    means: float


@dataclass(frozen=True)
class Measure:
    """A column of the records, made from one or more of CDC's variables."""

    # The first of these that a person has is used: names in different cycles, or repeat readings.
    sources: tuple[str, ...]
    label: str = ""
    missing: tuple[float, ...] = ()
    # The word to write for each code. Without any, the numbers are written.
    answers: dict[int, str] = field(default_factory=dict)
    skip: Skip | None = None


@dataclass(frozen=True)
class Variables:
    design: tuple[str, ...]
    administrative: tuple[str, ...]
    mixed_tables: tuple[str, ...]
    families: tuple[tuple[str, ...], ...]
    not_readings: dict[str, tuple[float, ...]]
    measures: dict[str, Measure]


@dataclass(frozen=True)
class OutcomeBand:
    """A class of an outcome: from above the band before, up to and including `up_to`."""

    name: str
    up_to: float = float("inf")


@dataclass(frozen=True)
class PresetTask:
    """A ready-made outcome, and the features to predict it from."""

    title: str
    summary: str
    # With bands, the outcome is the band of these variables' mean; else a yes to any of them.
    sources: tuple[str, ...]
    positive: str
    # Patterns of CDC's names, for variables that define or repeat the outcome.
    leaking: tuple[str, ...]
    features: tuple[str, ...]
    bands: tuple[OutcomeBand, ...] = ()


@cache
def known() -> Variables:
    return msgspec.toml.decode(_resource("variables.toml"), type=Variables)


@cache
def tasks() -> dict[str, PresetTask]:
    return msgspec.toml.decode(_resource("tasks.toml"), type=dict[str, PresetTask])


@cache
def measure_names() -> dict[str, str]:
    """Our name for each of CDC's variables that has one."""
    return {source: name for name, each in known().measures.items() for source in each.sources}


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _resource(name: str) -> bytes:
    return resource_path("nhanes", name).read_bytes()
