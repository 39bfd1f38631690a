"""Runs all that a document asks for: its experiment and, if it has one, its study."""

from collections.abc import Iterator
from dataclasses import replace

from banditlab.agents.python.consent import is_allowed
from banditlab.core.progress import Progress, portion
from banditlab.engine import pool
from banditlab.engine.remote import run_in_pieces
from banditlab.engine.results import Results
from banditlab.engine.simulation import Simulation
from banditlab.engine.stops import require_trust, sources
from banditlab.engine.study.grid import Grid
from banditlab.engine.study.limits import check_study
from banditlab.engine.study.runner import run_study
from banditlab.engine.study.scores import StudyResults

LAYING_OUT = 0.01  # the share of the progress that goes to making the points


def run_stages(
    start: Results, workers: int | None, scheduler: str | None, progress: Progress
) -> Iterator[Results]:
    """The results after each stage, carrying on from `start`. The last are complete."""
    start, experiment = start.to_build_on(), start.experiment
    study = start.study
    unfinished = start.unfinished_agents()  # a cluster runs the others again too
    require_trust(experiment, sources(experiment) if unfinished and scheduler else unfinished)
    if experiment.study and not (study and study.without_stops(failures=False).finished):
        require_trust(experiment, sources(experiment))
    if experiment.study and not (study and study.finished):
        check_study(experiment)
        study = study or StudyResults(Grid(experiment, portion(progress, 0, LAYING_OUT)), {})
        progress = portion(progress, LAYING_OUT, 1 - LAYING_OUT)
    if study is None and scheduler is None:
        yield Simulation(start, workers).finish(progress)
        return
    share = 1 / (1 + len(study.grid.points)) if study else 1.0
    trusted = [*filter(is_allowed, sources(experiment).values())]
    with pool.threads(workers) if scheduler is None else pool.cluster(scheduler, trusted) as where:
        if scheduler is None or not unfinished:
            results = Simulation(start, workers).finish(portion(progress, 0, share))
        else:
            results = run_in_pieces(experiment, where, portion(progress, 0, share))
        yield replace(results, study=study)
        for found in run_study(study, where, portion(progress, share, 1 - share)) if study else ():
            yield replace(results, study=found)
