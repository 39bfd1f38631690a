"""A brief trial of a Python agent on the user's own bandit, against choosing at random."""

from typing import NamedTuple

from banditlab.agents.python.agent import PythonAgent
from banditlab.core.intervals import standard_error
from banditlab.core.kernel import FloatArray
from banditlab.core.numerals import brief
from banditlab.core.progress import Progress
from banditlab.engine.results import Results
from banditlab.engine.simulation import Simulation
from banditlab.experiment.document import Experiment

RUNS, MOST_STEPS = 32, 1000
CLEAR = 4  # standard errors
LEAST_SHARE = 0.25  # of a plain learner's lead over chance, below which a lead must be clear


class Trial(NamedTuple):
    learns: bool | None  # None where a plain learner does not show it either
    words: str


def trial(agent: PythonAgent, lab: Experiment, progress: Progress) -> Trial:
    """Raises AgentStopped if the agent fails."""
    steps = min(lab.steps, MOST_STEPS)
    rivals = [{"kind": "epsilon-greedy", "epsilon": epsilon} for epsilon in (1, 0.1)]
    short = lab.but(agents=[agent, *rivals], steps=steps, runs=RUNS, hindsight=False, study=None)
    results = Simulation(Results.empty(short)).finish(progress)
    for stop in results.stopped.values():
        raise stop
    own, blind, plain = (each.scores("regret") for each in results.agents)
    words = (
        f"Over {RUNS} runs of {steps:,} steps its regret was {brief(own.mean(), 3)}, against"
        f" {brief(blind.mean(), 3)} for random pulls and {brief(plain.mean(), 3)} for ε-greedy."
    )
    lead, plain_lead = blind - own, blind - plain
    if _is_clear(lead):
        return Trial(True, words)
    lags = _is_clear(plain_lead) and lead.mean() < LEAST_SHARE * plain_lead.mean()
    return Trial(False if lags else None, words)


def _is_clear(lead: FloatArray) -> bool:
    return bool(lead.mean() > CLEAR * standard_error(lead))
