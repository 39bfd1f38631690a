"""A log through the engine's agents: the worked table, the next arm, and replay."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from banditlab.agents.base import Agent
from banditlab.agents.greedy import Greedy
from banditlab.analysis import stand_in
from banditlab.analysis.log_summary import LogSummary
from banditlab.analysis.narration import decimals_for
from banditlab.analysis.off_policy import Policies
from banditlab.analysis.recommendation import seed_for
from banditlab.analysis.working import Working
from banditlab.core.intervals import standard_error
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.core.numerals import brief
from banditlab.core.progress import Progress, portion, unwatched
from banditlab.engine import logged
from banditlab.engine.decision import Decision
from banditlab.engine.plan import Plan
from banditlab.engine.recording import LOG_ENTRY
from banditlab.engine.replay import Tally
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError
from banditlab.experiment.feedback import Feedback
from banditlab.experiment.log import Log

TRACED = "old_q", "new_q", "n"
REPLAYED_ROWS, MOST_REPLAYS = 10**6, 100
AT_ONCE = Feedback()
UNEQUAL = 3  # times as noisy


def _plan(log: Log, like: Experiment, steps: int, seed: int, feedback: Feedback = AT_ONCE) -> Plan:
    bandit = stand_in.as_bandit(log)
    return Plan(
        Experiment(
            bandit=bandit, agents=like.agents, steps=steps, runs=1, seed=seed, feedback=feedback
        )
    )


class Worked:
    """A log's incremental updates, with its final sample means standing in for the truth."""

    def __init__(self, summary: LogSummary, progress: Progress = unwatched) -> None:
        self._summary = summary
        log = summary.log.but(contexts=(), context=None)  # one Q for each arm
        plan = Plan(Experiment(bandit=stand_in.as_bandit(log), agents=(Greedy(),), runs=1))
        slices = logged.lessons(plan, 0, log, progress)
        self._trace = np.concatenate(
            [np.column_stack([each[k] for k in TRACED]) for each in slices]
        )
        decimals = decimals_for(len(log.arm), float(log.reward.values.std()))
        self.working = Working(Greedy(), plan.problem, AT_ONCE, decimals)
        self.regret = summary.gap[log.arm.indices].cumsum()

    def log(self, first: int, last: int) -> NDArray[Any]:
        """These rows, counted from 1, as the entries of a run's log."""
        rows, log = slice(first - 1, last), self._summary.log
        entries = np.zeros(len(self.regret[rows]), LOG_ENTRY)
        entries["arm"], entries["reward"] = log.arm.indices[rows], log.reward.values[rows]
        entries["old_q"], entries["new_q"], entries["n"] = self._trace[rows].T
        entries["gap"], entries["regret"] = self._summary.gap[entries["arm"]], self.regret[rows]
        return entries

    def tally(self, step: int) -> Tally:
        pulls = np.bincount(self._summary.log.arm.indices[:step], minlength=len(self._summary.n))
        return Tally(pulls.astype(float), pulls * self._summary.gap)


class Answer(NamedTuple):
    decision: Decision
    formula: str
    batch: IntArray  # the arms of the next batch
    caveat: str  # a setting that does not suit the log


def _caveat(agent: Agent, log: Log, sds: FloatArray) -> str:
    problem = stand_in.problem_of(log)
    if misfit := agent.misfit(problem):
        return misfit.sentence(agent.parameters()[misfit.key].label)
    one_noise = "sigma" in agent.parameters().keys() - agent.unused(problem)
    if one_noise and len(sds) and sds.max() > UNEQUAL * sds.min() and not log.binary:
        return (
            f"It gives every arm one σ, but their sds run from {brief(sds.min(), 2)}"
            f" to {brief(sds.max(), 2)}."
        )
    return ""


def next_pulls(
    log: Log, like: Experiment, context: int | None, count: int, progress: Progress = unwatched
) -> list[Answer | str]:
    """Each agent's answer after the log, or its reason for having none. None pools the contexts."""
    seed = seed_for(log, "" if context is None else log.contexts[context], like.seed)
    try:
        pulls = stand_in.as_single_pulls(stand_in.as_gains(log))
    except InputError as error:
        return [str(error)] * len(like.agents)
    pulls = pulls.but(contexts=(), context=None) if context is None else pulls
    plan = _plan(pulls, like, len(pulls.arm) + count, seed)
    variances = LogSummary(pulls).variance
    sds = np.sqrt(variances[np.isfinite(variances)])
    answers: list[Answer | str] = []
    for index, agent in enumerate(like.agents):
        try:
            cohort = logged.facing(logged.taught(plan, index, pulls, progress), context or 0)
            decision = Decision.at(cohort.copy())
            batch = logged.assignments(cohort, count, progress)
            formula = agent.formula(stand_in.problem_of(log))
            answers.append(Answer(decision, formula, batch, _caveat(agent, log, sds)))
        except InputError as error:
            answers.append(agent.objection(plan.problem) or str(error))
    return answers


class Replayed(NamedTuple):
    """Averages over replays. Every matched row has weight 1, so they are the effective size too."""

    reward: float
    se: float  # that of one replay: repeating it on the same log adds no evidence
    matched: float


def replay_agents(
    log: Log, like: Experiment, progress: Progress = unwatched, in_its_batches: bool = True
) -> list[Replayed | str]:
    """Agents learn with the experiment's batches and delay or, if it has none, in as many batches
    as the log has. Raises InputError, with the reason, where the log cannot support replay."""
    pulls = stand_in.as_single_pulls(stand_in.as_gains(log))
    if log.shares and not log.propensity:  # a random design's rows may since have been sorted
        pulls = stand_in.shuffled_in_batches(pulls, np.arange(len(pulls.arm)))
    policies = Policies(pulls)
    keep = policies.acceptance()
    steps = max(1, round(len(keep) * policies.chances.min()))
    feedback = like.feedback.but(opening=0)
    if in_its_batches and len(log.batches) > 1 and not feedback.holds_back:
        feedback = feedback.but(batch=stand_in.batch_of(log, steps))
    plan = _plan(pulls, like, steps, like.seed, feedback)
    runs = max(1, min(MOST_REPLAYS, REPLAYED_ROWS // len(keep)))
    found: list[Replayed | str] = []
    for index, agent in enumerate(like.agents):
        try:
            size = 1 / (runs * len(like.agents))
            parts = (portion(progress, (index * runs + run) * size, size) for run in range(runs))
            replays = [
                logged.replayed(plan, index, run, pulls, keep, part)
                for run, part in enumerate(parts)
            ]
        except InputError as error:
            found.append(agent.objection(plan.problem) or str(error))
            continue
        if log.lower_is_better:
            replays = [stand_in.ceiling_of(log) - gains for gains in replays]
        scores = [
            (rewards.mean(), float(standard_error(rewards)), len(rewards))
            for rewards in replays
            if len(rewards)
        ]
        found.append(Replayed(*np.mean(scores, axis=0).tolist()) if scores else "No row matched.")
    return found
