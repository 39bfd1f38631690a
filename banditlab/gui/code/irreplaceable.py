"""Results that came with code that is not allowed, and so cannot be computed again."""

from banditlab.engine.results import Results
from banditlab.engine.stops import sources, unallowed


def irreplaceable(results: Results) -> Results:
    """Only those, of the Lab's."""
    barred = unallowed(results.experiment)
    outcomes = enumerate(results.to_build_on().outcomes)
    return Results(results.plan, tuple(each if i in barred else None for i, each in outcomes))


def lost_by(new: Results, old: Results) -> list[str]:
    """The agents whose results would go. Removing an agent is meant to remove its results."""
    code = sources(old.experiment)
    staying = sources(new.experiment).values()
    held = new.by_fingerprint()
    losing = {a.index for a in old.agents if old.plan.fingerprints[a.index] not in held}
    barred = [index for index in unallowed(old.experiment) if code[index] in staying]
    if barred:
        losing |= _losing_points(new, old)
    return [old.plan.agent_names[index] for index in barred if index in losing]


def _losing_points(new: Results, old: Results) -> set[int]:
    if not (saved := old.study and old.study.under(old.experiment)):
        return set()
    study = new.study and new.study.under(new.experiment)
    gone = saved.found.keys() - (study.grid.keys & study.found.keys() if study else set())
    points = (point for point in saved.grid.points.values() if point.key in gone)
    return {agent for point in points for agent in saved.found[point.key]["regret"].agents(point)}
