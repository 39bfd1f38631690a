"""What Check my agent says of an agent."""

from typing import NamedTuple

from banditlab.agents.python.agent import PythonAgent
from banditlab.analysis.checkup_integers import truncation
from banditlab.analysis.checkup_trial import trial
from banditlab.core.progress import Progress
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import AgentStopped

ONLY_0_OR_1 = (
    " It learns from rewards of 0 or 1, and may expect those alone, as a Beta posterior or a test"
    " such as reward == 1 does. This bandit pays other numbers: give it Bernoulli arms, or change"
    " the agent."
)


class Finding(NamedTuple):
    passed: bool
    title: str
    words: str
    line: int | None = None
    note: bool = False  # passed, with something to know that is no mistake


def in_source(agent: PythonAgent, lab: Experiment | None) -> list[Finding]:
    found = truncation(agent, binary=lab is None or lab.problem().binary)
    return [Finding(False, "Stores fractions in an integer array", *found)] if found else []


def in_the_lab(agent: PythonAgent, lab: Experiment, mistaken: bool, progress: Progress) -> Finding:
    """`mistaken` is whether other findings already account for a failure."""
    only_binary = "" if mistaken or lab.problem().binary else ONLY_0_OR_1
    try:
        learns, words = trial(agent, lab, progress)
    except AgentStopped as stop:
        words = f"{stop}\n{only_binary.strip()}".strip()
        return Finding(False, "Stops with an error on the Lab's bandit", words, stop.line)
    if learns:
        return Finding(True, "Beats random on the Lab's bandit", words)
    if learns is None:
        return Finding(True, "Too close to random to tell, on the Lab's bandit", words, note=True)
    cause = " Mend the other findings first." if mistaken else only_binary
    cause = cause or " Check that it comes to prefer the arms that pay most."
    return Finding(False, "No better than random on the Lab's bandit", words + cause)
