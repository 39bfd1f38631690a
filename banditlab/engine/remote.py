"""An experiment's curves, from pieces that ran anywhere. Bit for bit what one machine gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any
from uuid import uuid4

import numpy as np

from banditlab.core.kernel import IntArray
from banditlab.core.progress import Progress
from banditlab.engine import compiler
from banditlab.engine.job import new_records, piece_cohort, surveyed
from banditlab.engine.plan import Plan
from banditlab.engine.pool import Pool
from banditlab.engine.python.failures import earliest
from banditlab.engine.python.pieces import guarded
from banditlab.engine.recording import merge
from banditlab.engine.results import Outcome, Results
from banditlab.engine.stops import sources
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import AgentStopped


def _piece(
    plan: Plan, agent: int, runs: range, check: Callable[[], None]
) -> tuple[Outcome, IntArray]:
    """An outcome that still has each block's own moments, and the runs that each block counts."""
    records = []
    with piece_cohort(plan, plan.experiment.agents[agent], runs) as cohort:
        while cohort.step < plan.experiment.steps:
            check()
            until = cohort.reach(plan.experiment.steps)
            steps = plan.checkpoints[plan.rows(cohort.step) : plan.rows(until)]
            records += new_records(cohort, steps, 1)
            cohort.tasks(until, records[-1:])[0]()
            cohort.check()
    moments = np.concatenate([record.moments for record in records], axis=1)
    pooled = np.concatenate([record.pooled_pulls for record in records])
    trails = np.concatenate([record.trails for record in records])
    return surveyed(
        cohort, plan.end, moments, pooled, records[0].watched, trails
    ), cohort.state.counted


def run_in_pieces(experiment: Experiment, pool: Pool, progress: Progress) -> Results:
    plan, outcomes = Plan(experiment), []
    plan.check_agents()
    work = list(product(range(len(experiment.agents)), plan.pieces(pool.width)))
    done, series, stopped = 0.0, uuid4(), {}
    attempts = (
        guarded(partial(_piece, plan, a, runs), experiment.agents[a], (series, a), (0, runs.start))
        for a, runs in work
    )
    pieces = pool.in_order(attempts, lambda: progress(done), may_stick=bool(sources(experiment)))
    for agent in range(len(experiment.agents)):
        whole, totals, failures = None, [], []
        for runs in plan.pieces(pool.width):
            found = next(pieces)
            progress(done := done + 1 / len(work))
            if isinstance(found, AgentStopped):
                failures.append(found)
                continue
            piece, counted = found
            if whole is None:
                sums: dict[str, Any] = {
                    "pulls": 0 * piece.pulls,
                    "pooled_pulls": 0 * piece.pooled_pulls,
                }
                whole = replace(piece, moments=np.zeros(piece.moments.shape[1:]), **sums)
            compiler.call(
                merge, whole.moments, runs.start, np.array(piece.moments), np.array(counted)
            )
            whole.pulls[:] += piece.pulls
            whole.pooled_pulls[:] += piece.pooled_pulls
            totals.append(piece.totals)
        if failure := earliest(failures):
            whole, stopped[agent] = None, failure
        outcomes.append(whole and replace(whole, totals=np.hstack(totals)))
    return Results(plan, tuple(outcomes), stopped=stopped)
