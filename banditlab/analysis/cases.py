"""Runs a Python agent on small cases, for the checkup."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from banditlab.agents.python.agent import PythonAgent
from banditlab.core.kernel import IntArray
from banditlab.core.progress import Progress
from banditlab.engine import pool
from banditlab.engine.job import piece_cohort
from banditlab.engine.plan import Plan
from banditlab.engine.replay import logs
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import parse

Player = Callable[..., list[IntArray]]  # gives each case's pulls as [run, step]


class Case(NamedTuple):
    bandit: dict[str, Any]
    steps: int
    runs: range


def player(agent: PythonAgent, progress: Progress) -> Player:
    played = 0

    def tell() -> None:
        progress(played / (played + 4))

    def play(*cases: Case) -> list[IntArray]:
        nonlocal played
        found = []
        with pool.threads(None) as threads:
            for pulls in threads.in_order((partial(_pulls, agent, case) for case in cases), tell):
                found.append(pulls)
                played += 1
        return found

    return play


def _pulls(agent: PythonAgent, case: Case, carry_on: Callable[[], None]) -> IntArray:
    size = {"steps": case.steps, "runs": len(case.runs)}
    plan = Plan(parse(Experiment, {"bandit": case.bandit, "agents": [agent], **size}))
    slices = []
    with piece_cohort(plan, agent, case.runs) as cohort:
        for log in logs(cohort, case.steps):
            carry_on()
            slices.append(cohort.by_run(log["arm"]))
    return np.hstack(slices)
