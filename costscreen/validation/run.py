"""Nested validation as a stream of snapshots, with the fits side by side on threads."""

import os
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Cancelled
from costscreen.methods.method import Preview
from costscreen.validation.curve import Curve
from costscreen.validation.jobs import Fit, Job, plan_jobs
from costscreen.validation.settings import Settings

_SECONDS_BETWEEN_SNAPSHOTS = 0.15
# Each thread holds a copy of its training rows, so more would cost memory for little gain.
_MOST_THREADS = 6


@dataclass(frozen=True)
class Provisional:
    """Training figures of a method that is still running."""

    name: str
    title: str
    points: tuple[Preview, ...]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The run so far. The last one has `done` equal to 1."""

    done: float
    seconds_left: float | None
    # The title of the method at work.
    working_on: str
    # Finished and validated. A curve is the same object in every later snapshot.
    curves: tuple[Curve, ...]
    provisional: tuple[Provisional, ...]


def validate(
    cohort: Cohort, settings: Settings, threads: int | None = None
) -> Generator[Snapshot, None, None]:
    """Validate the methods on shared folds. Close the generator to cancel.

    Results depend on the seed alone, never on the number of threads.
    """
    jobs = plan_jobs(cohort, settings)
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(threads or min(os.cpu_count() or 1, _MOST_THREADS), "fit")
    # One BLAS thread a fit: the cores are already busy, and sums then add up in one order.
    with threadpool_limits(1):
        try:
            yield from _watch([_Running(job, pool, cancelled) for job in jobs])
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


class _Running:
    def __init__(self, job: Job, pool: ThreadPoolExecutor, cancelled: threading.Event) -> None:
        self.job, self._cancelled = job, cancelled
        self.done = np.zeros(job.fits)
        self.previews: tuple[Preview, ...] = ()
        self.futures: list[Future[list[Fit]]] = [
            pool.submit(self._fit, fold) for fold in range(job.fits)
        ]

    def _fit(self, fold: int) -> list[Fit]:
        def progress(done: float) -> None:
            if self._cancelled.is_set():
                raise Cancelled
            self.done[fold] = done

        def preview(points: Sequence[Preview]) -> None:
            self.previews = tuple(points)

        fits = self.job.fit(fold, progress, preview)
        self.done[fold] = 1.0
        return fits


def _watch(running: list[_Running]) -> Generator[Snapshot, None, None]:
    started = time.monotonic()
    work = sum(each.job.method.work for each in running)
    curves: tuple[Curve, ...] = ()
    done = 0.0
    while running:
        first = running[0]
        finished, unfinished = wait(first.futures, _SECONDS_BETWEEN_SNAPSHOTS)
        for future in finished:
            future.result()  # A failed fit ends the run now, not when the others finish.
        if not unfinished:
            curves += tuple(first.job.curves([future.result() for future in first.futures]))
            running.pop(0)
        left = sum(each.job.method.work * (1 - each.done.mean()) for each in running) / work
        done = max(done, min(1 - float(left), 0.999)) if running else 1.0
        elapsed = time.monotonic() - started
        yield Snapshot(
            done=done,
            seconds_left=elapsed * (1 - done) / done if done > 0.02 else None,
            working_on=running[0].job.title if running else "",
            curves=curves,
            provisional=tuple(
                Provisional(each.job.name, each.job.title, each.previews)
                for each in running
                if each.previews
            ),
        )
