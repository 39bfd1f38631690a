"""The `results` key of a saved run.

Arrays are little-endian 64-bit floats in base64: exact, and quick for a million runs.
"""

import base64
import math
from typing import Any

import numpy as np

from banditlab.core.spec import Spec, Whole
from banditlab.engine.plan import Plan
from banditlab.engine.results import CURVE_METRICS, METRICS, Outcome, Results
from banditlab.engine.revisions import revision
from banditlab.engine.stops import Stop, sources
from banditlab.engine.study.grid import Grid
from banditlab.engine.study.scores import StudyResults, Summaries, checked
from banditlab.experiment.document import COMPUTED_FROM, Experiment
from banditlab.experiment.errors import InputError, parse


class SavedOutcome(Spec):
    clock: Whole
    arrays: dict[str, str]


class Saved(Spec):
    summary: Any  # for people and other programs
    computed_for: Experiment  # shows whether the settings were edited by hand afterwards
    agents: tuple[SavedOutcome | None, ...]
    study: tuple[Summaries | None, ...] = ()  # for each point, in order
    revision: Whole = 0
    stopped: tuple[Stop, ...] = ()


def _shapes(plan: Plan, clock: int) -> dict[str, tuple[int, ...]]:
    rows, arms = plan.rows(plan.step(clock)), plan.problem.arms
    contexts, watched = plan.problem.contexts, plan.watched_count
    return {
        "moments": (rows, len(CURVE_METRICS), 2),
        "totals": (len(METRICS), plan.scored_runs(clock)),
        "pulls": (2, contexts, arms),
        "watched": (watched,),
        "pooled_pulls": (rows, 0 if plan.experiment.bandit.redrawn else watched),
        "picture": (3, contexts, arms),
        "trails": (rows, 3, watched),
        "weights": (2, arms, plan.problem.features),
    }


def encode(results: Results) -> dict[str, Any]:
    made_at = revision(results.experiment) - results.earlier
    stops = (Stop.of(agent, error) for agent, error in results.stopped.items())
    stopped = [stop.model_dump() for stop in stops if not stop.awaits_consent]
    return {
        "summary": results.summary(),
        **({"revision": made_at} if made_at else {}),
        **({"stopped": stopped} if stopped else {}),
        "computed_for": results.experiment.model_dump(mode="json", include=COMPUTED_FROM),
        "agents": [outcome and _encoded(outcome, results.plan) for outcome in results.outcomes],
        "study": _encoded_study(results.study) if results.study else [],
    }


def _encoded_study(study: StudyResults) -> list[Any]:
    found = (study.found.get(point.key) for point in study.grid.points.values())
    return [
        each and {score: summary.model_dump() for score, summary in each.items()} for each in found
    ]


def _decoded_study(saved: Saved, experiment: Experiment) -> StudyResults | None:
    """Points are matched by their settings, so those that an edit left alone are kept."""
    if not (saved.study and saved.computed_for.study and experiment.study):
        return None
    grid = Grid(saved.computed_for)
    points = list(grid.points.values())
    pairs = [(point, each) for point, each in zip(points, saved.study, strict=False) if each]
    if len(points) != len(saved.study) or not all(checked(each, point) for point, each in pairs):
        raise InputError("results.study: does not have the shape of the study.")
    return StudyResults(grid, {point.key: each for point, each in pairs}).under(experiment)


def _encoded(outcome: Outcome, plan: Plan) -> dict[str, Any]:
    raw = {k: getattr(outcome, k).astype("<f8").tobytes() for k in _shapes(plan, outcome.clock)}
    if not all(np.isfinite(np.frombuffer(content, "<f8")).all() for content in raw.values()):
        raise InputError("The results hold numbers too large to save. Reset them, and save again.")
    arrays = {key: base64.b64encode(content).decode() for key, content in raw.items()}
    return {"clock": outcome.clock, "arrays": arrays}


def decode(data: object, experiment: Experiment) -> Results | None:
    """The saved results, unless they belong to other settings than the experiment's."""
    saved, plan = parse(Saved, data, inside="results"), Plan(experiment)
    if Plan(saved.computed_for).fingerprints != plan.fingerprints:
        return None
    if len(saved.agents) != len(experiment.agents):
        raise InputError("results.agents: needs one entry for each agent.")
    outcomes = (
        _decoded(outcome, plan, f"results.agents[{index}]") if outcome else None
        for index, outcome in enumerate(saved.agents)
    )
    earlier = saved.revision < revision(experiment)
    stopped = {stop.agent: stop.error() for stop in saved.stopped}
    if not stopped.keys() <= sources(experiment).keys():
        raise InputError("results.stopped: names an agent that is not one in Python.")
    study = _decoded_study(saved, experiment)
    return Results(plan, tuple(outcomes), study, earlier, stopped=stopped)


def _decoded(saved: SavedOutcome, plan: Plan, place: str) -> Outcome:
    clock, texts = saved.clock, saved.arrays
    if not 0 < clock <= plan.end:
        raise InputError(f"{place}.clock: must be from 1 to {plan.end:,}, not {clock}.")
    arrays: dict[str, Any] = {}
    for key, shape in _shapes(plan, clock).items():
        try:
            array = np.frombuffer(base64.b64decode(texts[key], validate=True), "<f8").reshape(shape)
        except (KeyError, ValueError):
            array = np.array(math.nan)
        is_arm = (
            key != "watched"
            or np.isin(array, range(plan.problem.arms * plan.problem.contexts)).all()
        )
        if not (np.isfinite(array).all() and is_arm):
            advice = 'Delete the "results" key to open the settings alone.'
            raise InputError(f"{place}.arrays.{key}: is missing or damaged. {advice}")
        arrays[key] = array.astype(np.int64) if key == "watched" else array
    return Outcome(clock, **arrays)
