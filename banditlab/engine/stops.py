"""Agents that were stopped: how that is kept in a file, and whose code may not run."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Annotated

from pydantic import Field

from banditlab.agents.python import consent
from banditlab.agents.python.agent import PythonAgent
from banditlab.core.spec import Flag, Spec, Whole
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import AgentStopped, InputError, NotAllowed


class Stop(Spec):
    agent: Whole
    message: Annotated[str, Field(max_length=5000)]
    line: Whole | None = None
    awaits_consent: Flag = False

    @classmethod
    def of(cls, agent: int, error: AgentStopped) -> "Stop":
        awaits = isinstance(error, NotAllowed)
        return cls(agent=agent, message=str(error), line=error.line, awaits_consent=awaits)

    def error(self, place: str = "") -> AgentStopped:
        return (
            NotAllowed() if self.awaits_consent else AgentStopped(place + self.message, self.line)
        )


def sources(experiment: Experiment) -> dict[int, str]:
    """The Python agents' code, by their index."""
    return {i: a.source for i, a in enumerate(experiment.agents) if isinstance(a, PythonAgent)}


def unallowed(experiment: Experiment) -> list[int]:
    return [index for index, code in sources(experiment).items() if not consent.is_allowed(code)]


def trusting(experiment: Experiment, trust: bool) -> AbstractContextManager[None]:
    return consent.allowing(sources(experiment).values() if trust else ())


def require_trust(experiment: Experiment, agents: Iterable[int]) -> None:
    """Raises InputError if any of these agents has code that may not run."""
    for index in sorted(set(agents).intersection(unallowed(experiment))):
        raise InputError(
            f"agents[{index}]: {experiment.agent_names()[index]} is Python code, which can do all"
            " that a program on this computer can: there is no sandbox. Read it first. To run it,"
            " add --trust to the command, or trust=True in Python."
        )
