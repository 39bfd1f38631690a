"""Finding a Python agent again after edits, and giving it other code."""

import re
from collections import Counter
from typing import NamedTuple

from banditlab.agents.python.agent import PythonAgent
from banditlab.agents.python.outline import MAX_LENGTH, outline
from banditlab.experiment.document import Experiment
from banditlab.experiment.edits import with_agents, with_code

Tag = tuple[int, int]  # an agent's colour, which it keeps as it moves, and which of that colour


class Mistake(NamedTuple):
    words: str
    line: int | None


def tags(experiment: Experiment) -> list[Tag]:
    seen, found = Counter[int](), []
    for colour in experiment.agent_colours():
        found.append((colour, seen[colour]))
        seen[colour] += 1
    return found


def index_of(experiment: Experiment, tag: Tag | None) -> int | None:
    return next((index for index, each in enumerate(tags(experiment)) if each == tag), None)


def python_agent(experiment: Experiment, tag: Tag | None) -> PythonAgent | None:
    index = index_of(experiment, tag)
    agent = None if index is None else experiment.agents[index]
    return agent if isinstance(agent, PythonAgent) else None


def mistake_in(source: str) -> Mistake | None:
    """What keeps it from being an agent. Nothing is run."""
    if len(source) > MAX_LENGTH:
        return Mistake(f"An agent may have at most {MAX_LENGTH:,} characters.", None)
    try:
        outline(source)
    except ValueError as error:
        line = re.match(r"Line (\d+): ", str(error))
        return Mistake(str(error), int(line[1]) if line else None)
    return None


def with_source(experiment: Experiment, tag: Tag | None, source: str) -> tuple[Experiment, Tag]:
    """With no tag, a new agent has the source. Raises ValueError if there is no room for it."""
    if (index := index_of(experiment, tag)) is None:
        index = len(experiment.agents)
        edited = with_agents(experiment, index, index, [PythonAgent(source=source)])
    else:
        edited = with_code(experiment, index, source)
    return edited, tags(edited)[index]
