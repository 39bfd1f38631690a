"""Runs a study's points in order, on the engine's own cohorts."""

import time
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import get_args
from uuid import uuid4

import numpy as np

from banditlab.core.kernel import FloatArray
from banditlab.core.progress import Progress, unwatched
from banditlab.engine import compiler, survey
from banditlab.engine.cost import as_a_wait
from banditlab.engine.job import piece_cohort
from banditlab.engine.plan import MAX_BYTES, Plan
from banditlab.engine.pool import Pool, Work
from banditlab.engine.python.failures import earliest, is_fatal
from banditlab.engine.python.pieces import guarded
from banditlab.engine.results import per_run
from banditlab.engine.state import CURVES
from banditlab.engine.stops import Stop, sources
from banditlab.engine.study.grid import Point
from banditlab.engine.study.journal import Journal
from banditlab.engine.study.scores import StudyResults, Summaries, Summary, stops
from banditlab.experiment.errors import AgentStopped
from banditlab.experiment.study import SCORES, StudyScore

REMEMBERED_RUNS = 3 * 10**6  # whose scores are kept, for agents that the next point leaves alone
RunScores = dict[str, FloatArray]  # [score, run], by fingerprint


def score_runs(
    plan: Plan, agent: int, runs: range, skipped: int, check: Callable[[], None]
) -> FloatArray:
    """[score, run] over the steps after the skipped ones."""
    steps = plan.experiment.steps

    def totals_after(step: int) -> FloatArray:
        while cohort.step < step:
            check()
            cohort.advance_slice(step)
        return survey.totals(cohort)

    with piece_cohort(plan, plan.experiment.agents[agent], runs) as cohort:
        before = totals_after(skipped)[:CURVES] if skipped else 0
        totals = totals_after(steps)
    totals[:CURVES] -= before
    return np.array([per_run(score, totals, steps - skipped) for score in get_args(StudyScore)])


def _summaries(
    point: Point, scores: Mapping[str, FloatArray], failed: Mapping[str, AgentStopped]
) -> Summaries:
    pairs = zip(point.agents, point.fingerprints, strict=True)
    stopped = tuple(Stop.of(agent, failed[key]) for agent, key in pairs if key in failed)
    rows = [scores[key] for key in point.fingerprints if key not in failed]
    values = np.array(rows).reshape(len(rows), len(SCORES), point.experiment.runs)
    return {score: Summary.of(values[:, row].copy(), stopped) for row, score in enumerate(SCORES)}


def run_study(
    start: StudyResults,
    pool: Pool,
    progress: Progress = unwatched,
    remembered: RunScores | None = None,
) -> Iterator[StudyResults]:
    """The results so far, after each point. `remembered` is kept up to date for the next call."""
    grid, journal = start.grid, Journal(start.grid)
    found = {**journal.read(), **start.lasting()}
    remembered = {} if remembered is None else remembered
    points = list({p.key: p for p in grid.points.values() if p.key not in found}.values())
    total, done = len(grid.points), StudyResults(grid, found).done
    seconds = {**as_a_wait(found.keys() - start.found.keys()), **start.seconds}
    yield StudyResults(grid, dict(found), dict(seconds))

    # Decide up front what is run for each point and what is recalled, and keep that till then.
    room = REMEMBERED_RUNS // grid.experiment.runs
    wanted = Counter(key for point in points for key in point.fingerprints)
    for key in [key for key in remembered if key not in wanted][: max(0, len(remembered) - room)]:
        del remembered[key]
    kept = set(remembered) | set(
        [key for key, _ in wanted.most_common() if key not in remembered][
            : max(0, room - len(remembered))
        ]
    )
    known, fresh = set(remembered), list[dict[str, int]]()
    for point in points:
        fresh.append(
            {
                key: agent
                for key, agent in zip(point.fingerprints, point.agents, strict=True)
                if key not in known
            }
        )
        known |= fresh[-1].keys() & kept

    def pieces() -> Iterator[Work[FloatArray | AgentStopped]]:
        series = uuid4()
        for place, (point, agents) in enumerate(zip(points, fresh, strict=True)):
            plan = Plan(point.experiment)
            for agent, runs in product(agents.values(), plan.pieces(pool.width)):
                work = partial(score_runs, plan, agent, runs, point.skipped_steps)
                yield guarded(
                    work, point.experiment.agents[agent], (series, agent), (place, runs.start)
                )

    # A piece may be as large as the limit on memory allows, and then runs alone.
    largest = max((point.memory for point in points), default=1)
    may_stick = bool(sources(grid.experiment))
    results = pool.in_order(
        pieces(), lambda: progress(done / total), MAX_BYTES / largest, may_stick
    )
    failed: dict[str, AgentStopped] = {}  # by fingerprint
    lost: dict[int, AgentStopped] = {}  # agents that hung or crashed, and get no further try
    for point, agents in zip(points, fresh, strict=True):
        waited = compiler.stopwatch(time.perf_counter)
        parts = len(Plan(point.experiment).pieces(pool.width))
        new = {}
        for key, agent in agents.items():
            scores = [next(results) for _ in range(parts)]
            if failure := lost.get(agent) or earliest(scores):
                failed[key] = failure
                lost |= {agent: failure} if is_fatal(failure) else {}
            else:
                new[key] = np.hstack([part for part in scores if isinstance(part, np.ndarray)])
        found[point.key] = _summaries(point, ChainMap(new, remembered), failed)
        remembered.update((key, scores) for key, scores in new.items() if key in kept)
        if not stops(found[point.key]):
            journal.note(point.key, found[point.key])
        done, seconds[point.key] = done + 1, waited()
        yield StudyResults(grid, dict(found), dict(seconds))
        progress(done / total)
    journal.remove()
