"""Python agents from .py files and folders of them, such as a class's homework."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from banditlab.agents.python.agent import PythonAgent
from banditlab.agents.python.files import read_source
from banditlab.agents.python.outline import outline
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError, parse

MOST_CHARACTERS = 150  # of a path in a name


def _files(places: Sequence[str]) -> Iterator[Path]:
    for place in map(Path, places):
        if not place.exists():
            raise InputError(f"{place}: there is no such file or folder.")
        found = (*place.glob("*.py"), *place.glob("[!._]*/*.py"))  # a folder for each student
        inside = sorted(file for file in found if file.name[0] not in "._")
        if place.is_dir() and not inside:
            raise InputError(f"{place}: holds no .py files.")
        yield from inside or [place]


def _labels(files: Sequence[Path]) -> list[str]:
    """Paths as given from the working folder. Any other gets just enough to tell it apart."""
    paths = [Path(os.path.abspath(file)) for file in files]

    def label(given: Path, path: Path) -> str:
        if not (given.anchor or ".." in given.parts):
            return given.as_posix()
        size = 1
        while sum(other.parts[-size:] == path.parts[-size:] for other in set(paths)) > 1:
            size += 1
        return Path(*path.parts[-size:]).as_posix()

    return [label(*pair)[-MOST_CHARACTERS:] for pair in zip(files, paths, strict=True)]


def with_agent_files(experiment: Experiment, places: Sequence[str]) -> tuple[Experiment, list[str]]:
    """Also gives a message for each file that holds no agent, which does not stop the others.

    An agent that came from the same file, as in a saved run, is replaced.
    """
    agents, complaints = list(experiment.agents), []
    files = list({os.path.abspath(file): file for file in _files(places)}.values())
    earlier = {
        agent.name.partition(" ")[2]: place
        for place, agent in enumerate(agents)
        if isinstance(agent, PythonAgent) and agent.name
    }
    for file, label in zip(files, _labels(files), strict=True):
        place = earlier.pop(f"({label})", None)
        try:
            source = read_source(file)
            name = f"{outline(source).class_name[:40]} ({label})"
            agent = parse(PythonAgent, {"source": source, "name": name})
        except ValueError as error:
            kept = "" if place is None else " Its earlier version stays."
            complaints.append(f"{file} was left out. {error}{kept}")
            continue
        if place is None:
            agents.append(agent)
        else:
            agents[place] = agents[place].adjusted({"source": source, "name": name})
    return parse(Experiment, dict(experiment) | {"agents": agents}), complaints
