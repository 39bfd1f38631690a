"""Python agents from .py files and folders of them, such as a class's homework."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from banditlab.agents.python.agent import PythonAgent
from banditlab.agents.python.files import read_source
from banditlab.agents.python.outline import outline
from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError, parse


def _files(places: Sequence[str]) -> Iterator[Path]:
    for place in map(Path, places):
        if not place.exists():
            raise InputError(f"{place}: there is no such file or folder.")
        inside = sorted(file for file in place.glob("*.py") if file.name[0] not in "._")
        if place.is_dir() and not inside:
            raise InputError(f"{place}: holds no .py files.")
        yield from inside or [place]


def with_agent_files(experiment: Experiment, places: Sequence[str]) -> tuple[Experiment, list[str]]:
    """Also gives a message for each file that holds no agent, which does not stop the others."""
    agents, complaints = list(experiment.agents), []
    for file in _files(places):
        try:
            source = read_source(file)
            name = f"{outline(source).class_name} ({file.name})"[:200]
            agent = parse(PythonAgent, {"source": source, "name": name})
        except ValueError as error:
            complaints.append(f"{file} was left out. {error}")
            continue
        if agent not in agents:  # as it is in a run that was saved with it
            agents.append(agent)
    return parse(Experiment, dict(experiment) | {"agents": agents}), complaints
