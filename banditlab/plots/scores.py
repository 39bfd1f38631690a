"""The table of scores, as text."""

from banditlab.core.intervals import critical_value
from banditlab.core.numerals import with_margin
from banditlab.engine.results import AgentResults, Metric, Score

COLUMNS: dict[Metric, str] = {"regret": "Regret", "reward": "Mean reward", "optimal": "Optimal"}


def score_cells(agent: AgentResults) -> list[str]:
    """Each column's mean, with the half-width of its 95% interval."""
    cells = []
    for metric in COLUMNS:
        scale, unit = (100, "%") if metric == "optimal" else (1, "")
        mean, se = Score.of(agent.scores(metric))
        margin = None if se is None else scale * se * critical_value(agent.runs)
        cells.append(with_margin(scale * mean, margin, unit))
    return cells
